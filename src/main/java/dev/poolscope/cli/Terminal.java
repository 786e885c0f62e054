package dev.poolscope.cli;

import dev.poolscope.app.WorkbenchOptions;
import dev.poolscope.util.BadInputException;
import dev.poolscope.util.Secret;
import dev.poolscope.util.Surface;
import dev.poolscope.workspace.Prompt;
import dev.poolscope.workspace.Secrets;
import java.io.Console;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Where a command writes and asks. Results go to {@code out}, progress and warnings to {@code err}.
 *
 * @param console null where nobody can answer
 */
public record Terminal(
        PrintWriter out,
        PrintWriter err,
        Map<String, String> env,
        @Nullable Console console) {
    public static Terminal system() {
        return new Terminal(
                new PrintWriter(System.out, true, StandardCharsets.UTF_8),
                new PrintWriter(System.err, true, StandardCharsets.UTF_8),
                System.getenv(),
                Optional.ofNullable(System.console())
                        .filter(Console::isTerminal)
                        .orElse(null));
    }

    /** The exit status of the process: an error if its output was lost, unless a pipe's reader left, as head does. */
    public int finish(int status) {
        if (!out.checkError() || isPipe()) {
            return status;
        }
        tell("Cannot write to standard output: its disk is full or failing.");
        return Exit.TARGET_FAILED;
    }

    private static boolean isPipe() {
        try {
            new FileOutputStream(FileDescriptor.out).getChannel().position();
            return false;
        } catch (IOException notSeekable) {
            return true;
        }
    }

    WorkbenchOptions options() {
        return WorkbenchOptions.of(new Secrets(env, new Prompt() {
                    @Override
                    public Optional<Answer> ask(Question question) {
                        return readSecret(question.text()).map(password -> new Answer(password, false));
                    }

                    @Override
                    public Optional<Secret> askSsh(SshQuestion question) {
                        String text = question.text()
                                .strip()
                                .lines()
                                .map(Terminal::plain)
                                .collect(Collectors.joining("\n"));
                        return question.kind() == SshQuestion.Kind.SECRET
                                ? readSecret(text)
                                : Optional.ofNullable(console == null ? null : console.readLine("%s ", text))
                                        .map(String::strip)
                                        .filter(typed -> typed.matches("(?i)y|yes|SHA256:.+"))
                                        .map(typed -> new Secret(typed.length() == 1 ? "yes" : typed));
                    }
                }))
                .on(Surface.COMMAND_LINE);
    }

    /** Prints aligned columns. Control characters in the cells, which may come from a server, are shown as spaces. */
    void table(List<String> header, List<List<String>> rows) {
        List<List<String>> lines = Stream.concat(Stream.of(header), rows.stream())
                .map(row -> row.stream().map(Terminal::plain).toList())
                .toList();
        int[] widths = IntStream.range(0, header.size())
                .map(column -> lines.stream()
                        .mapToInt(line -> line.get(column).length())
                        .max()
                        .orElse(0))
                .toArray();
        for (List<String> line : lines) {
            out.println(IntStream.range(0, widths.length)
                    .mapToObj(column -> line.get(column)
                            + " ".repeat(widths[column] - line.get(column).length()))
                    .collect(Collectors.joining("  "))
                    .stripTrailing());
        }
    }

    static String plain(String text) {
        return text.replaceAll("\\p{Cc}+", " ");
    }

    /** One line on standard output. Its text may come from a server. */
    void print(String line) {
        out.println(plain(line));
    }

    /** One line on standard error. Its text may come from a server. */
    void tell(String sentence) {
        err.println(plain(sentence));
    }

    void warn(String sentence) {
        tell("Warning: " + sentence);
    }

    /** Returns if the user agrees, or has with {@code --yes}; otherwise throws {@link BadInputException}. */
    void confirm(String action, List<String> consequences, boolean yes) {
        consequences.forEach(this::tell);
        if (yes) {
            return;
        } else if (console == null) {
            throw new BadInputException(action + ": nothing was done, since this needs --yes.");
        }
        String answer = console.readLine("%s? [y/N] ", action);
        if (answer == null || !answer.strip().matches("(?i)y|yes")) {
            throw new BadInputException("Nothing was done.");
        }
    }

    private Optional<Secret> readSecret(String question) {
        char[] typed = console == null ? null : console.readPassword("%s ", question);
        return typed == null || typed.length == 0 ? Optional.empty() : Optional.of(new Secret(new String(typed)));
    }
}
