package dev.poolscope.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.poolscope.recording.store.RecordingFile;
import dev.poolscope.testing.CliRun;
import dev.poolscope.util.OutputFile;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.lang.classfile.ClassFile;
import java.lang.classfile.constantpool.PoolEntry;
import java.lang.classfile.constantpool.StringEntry;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Options are named only to those who can give them. */
class OptionAdviceTest {
    @Test
    void onlyTheCommandLineNamesTheOptionThatReplacesAFile(@TempDir Path folder) throws IOException {
        Path file = Files.createFile(folder.resolve("taken"));
        String neutral = file + " already exists; choose another name.";
        assertThatThrownBy(() -> OutputFile.check(file, false)).hasMessage(neutral);
        assertThatThrownBy(() -> RecordingFile.check(file, RecordingFile.IfExists.REFUSE))
                .hasMessage(neutral);

        CliRun jar = CliRun.of("agent-jar", "-o", file.toString());
        assertThat(jar.exit()).isEqualTo(2);
        assertThat(jar.err()).contains(file + " already exists; choose another name, or replace it with --force.");
        assertThat(CliRun.of("watch", "jdbc:h2:mem:unused", "--record", file.toString())
                        .err())
                .contains(file + " already exists; go on with it with --append, or replace it with --force.");
    }

    @Test
    void codeThatTheWindowRunsNamesNoOption() throws Exception {
        var unread = new PrintWriter(Writer.nullWriter());
        Set<String> options = Cli.commandLine(new Terminal(unread, unread, Map.of(), null), _ -> Optional.empty())
                .getSubcommands()
                .values()
                .stream()
                .flatMap(command -> command.getCommandSpec().optionsMap().keySet().stream())
                .filter(name -> name.startsWith("--"))
                .collect(Collectors.toSet());
        Path classes =
                Path.of(Cli.class.getResource("Cli.class").toURI()).getParent().getParent();
        var naming = new TreeSet<String>();
        try (Stream<Path> files = Files.walk(classes)) {
            for (Path file : files.filter(one -> one.toString().endsWith(".class")
                            && !one.getParent().endsWith("cli"))
                    .toList()) {
                for (PoolEntry entry : ClassFile.of().parse(file).constantPool()) {
                    if (entry instanceof StringEntry text
                            && text.stringValue().contains(" ")
                            && Stream.of(text.stringValue().split("[ .,;]+")).anyMatch(options::contains)) {
                        naming.add(file.getFileName().toString());
                    }
                }
            }
        }
        // Target refuses only what was typed after the program's name.
        assertThat(naming).containsExactly("HowTo.class", "Target.class");
    }

    @Test
    void theWindowTakesTheSameRouteAsTheCommands() {
        assertThat(CliRun.of("--help").out()).contains("--server", "--pooler", "--via");
        for (String option : new String[] {"--server", "--pooler", "--via"}) {
            assertThat(CliRun.of(option, "x", "watch", "shop.yml").err()).contains("The command comes first");
        }
    }
}
