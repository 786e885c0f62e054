package dev.poolscope.load.script;

import dev.poolscope.load.script.CommandReader.Command;
import dev.poolscope.load.script.CommandReader.Meta;
import dev.poolscope.load.script.CommandReader.Sql;
import dev.poolscope.util.BadInputException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Builds the tree of steps from a script's commands. */
final class ScriptParser {
    private static final int MAX_DEPTH = 64;
    private static final Set<String> BLOCK_ENDS = Set.of("elif", "else", "endif", "endnested", "endeach");
    private static final Pattern SLEEP =
            Pattern.compile("(?i)(?::(" + Variables.NAME + ")|(\\d{1,12})(?!\\d))\\s*(us|ms|s)?");

    private static final Pattern EACH = Pattern.compile(":(" + Variables.NAME + ")(\\s++batch)?");
    private static final String IDENTIFIER = "(?:[\\p{L}_][\\p{L}\\d_$]*+|\"[^\"]++\")";
    private static final Pattern TABLE = Pattern.compile(IDENTIFIER + "(?:\\." + IDENTIFIER + ")?");
    private static final Pattern COLUMN = Pattern.compile("\\s++(" + IDENTIFIER + ")=:(" + Variables.NAME + ")");

    private final String name;
    private final UnaryOperator<String> files;
    private final CommandReader reader;
    private final Map<String, List<Map<String, Value>>> rows = new HashMap<>();
    private int depth;

    /** Steps, and the command that ended them; null for the end of the script. */
    private record Block(List<Step> steps, @Nullable Meta end) {}

    ScriptParser(String name, String text, UnaryOperator<String> files) {
        this.files = files;
        this.name = name;
        reader = new CommandReader(text);
    }

    List<Step> parse() {
        try {
            Block all = block();
            if (all.end() != null) {
                throw outOfPlace(all.end());
            }
            return all.steps();
        } catch (ScriptException placed) {
            throw placed;
        } catch (BadInputException problem) {
            throw new ScriptException(name, reader.line(), String.valueOf(problem.getMessage()));
        }
    }

    private Block block() {
        List<Step> steps = new ArrayList<>();
        boolean capturable = false;
        for (Command command = reader.next(); command != null; command = reader.next()) {
            switch (command) {
                case Sql sql -> steps.addAll(SqlSteps.of(reader.line(), sql.parts()));
                case Meta meta
                when BLOCK_ENDS.contains(meta.name()) -> {
                    return new Block(List.copyOf(steps), meta);
                }
                case Meta meta
                when meta.name().matches("[ga]set") -> {
                    if (!capturable || steps.isEmpty() || !(steps.removeLast() instanceof Step.Query query)) {
                        throw new BadInputException("\\" + meta.name() + " must follow a query.");
                    }
                    String prefix = meta.arguments().isEmpty() ? "" : Variables.checkedName(meta.arguments());
                    steps.add(new Step.Query(
                            query.line(),
                            query.sql(),
                            new Step.Capture(prefix, meta.name().equals("gset"))));
                }
                case Meta meta -> steps.add(step(meta));
            }
            capturable = command instanceof Sql;
        }
        return new Block(List.copyOf(steps), null);
    }

    private Step step(Meta meta) {
        int line = reader.line();
        return switch (meta.name()) {
            case "set" -> {
                String[] words = meta.arguments().split("\\s+", 2);
                if (words.length < 2) {
                    throw new BadInputException("\\set needs a variable name and an expression.");
                }
                yield new Step.Assign(line, Variables.checkedName(words[0]), ExpressionParser.parse(words[1]));
            }
            case "sleep" -> sleep(line, meta.arguments());
            case "route" -> new Step.Route(line, meta.arguments().isEmpty() ? null : new RoutingKey(meta.arguments()));
            case "if" -> branch(meta, line);
            case "nested" -> {
                requireNoArguments(meta);
                yield new Step.Nested(line, closedBy("endnested", inner(), line));
            }
            case "draw" -> {
                if (!meta.arguments().matches("[^/\\\\:\\p{Cc}]{1,255}+")) {
                    throw new BadInputException("\\draw takes the name of a file beside the script.");
                }
                yield new Step.Draw(
                        line, rows.computeIfAbsent(meta.arguments(), file -> RowFile.parse(file, files.apply(file))));
            }
            case "each" -> each(line, meta.arguments());
            case "unique" -> unique(line, meta.arguments());
            case "leak" -> {
                requireNoArguments(meta);
                yield new Step.Leak(line);
            }
            case "shell", "setshell" ->
                throw new BadInputException(
                        "\\" + meta.name() + " is refused, because Poolscope runs no shell commands.");
            case "startpipeline", "syncpipeline", "endpipeline" ->
                throw new BadInputException("\\" + meta.name() + " is refused, because JDBC has no pipeline mode.");
            default -> throw new BadInputException("\\" + meta.name() + " is not a script command.");
        };
    }

    private Step each(int line, String arguments) {
        Matcher each = EACH.matcher(arguments);
        if (!each.matches()) {
            throw new BadInputException("\\each takes a variable that holds rows, and then may take the word batch.");
        }
        boolean batch = each.group(2) != null;
        List<Step> body = closedBy("endeach", inner(), line);
        List<Step> sent =
                body.stream().filter(step -> !(step instanceof Step.Unique)).toList();
        if (batch && !(sent.size() == 1 && sent.getFirst() instanceof Step.Query query && query.capture() == null)) {
            throw new ScriptException(name, line, "a batch holds one statement, and nothing else but \\unique.");
        }
        return new Step.Each(line, each.group(1), batch, body);
    }

    private static Step unique(int line, String arguments) {
        Matcher table = TABLE.matcher(arguments);
        var columns = new LinkedHashMap<String, String>();
        int at = table.lookingAt() ? table.end() : 0;
        for (Matcher next = COLUMN.matcher(arguments);
                next.region(at, arguments.length()).lookingAt();
                at = next.end()) {
            columns.put(next.group(1), next.group(2));
        }
        if (columns.isEmpty() || at < arguments.length()) {
            throw new BadInputException("\\unique takes a table, then column=:variable for each column.");
        }
        return new Step.Unique(line, table.group(), columns);
    }

    private static Step sleep(int line, String arguments) {
        Matcher sleep = SLEEP.matcher(arguments);
        if (!sleep.matches()) {
            throw new BadInputException("\\sleep takes a whole number or a variable, then us, ms or s.");
        }
        String variable = sleep.group(1);
        TimeUnit unit = switch (Objects.requireNonNullElse(sleep.group(3), "s").toLowerCase(Locale.ROOT)) {
            case "us" -> TimeUnit.MICROSECONDS;
            case "ms" -> TimeUnit.MILLISECONDS;
            default -> TimeUnit.SECONDS;
        };
        return new Step.Sleep(line, ExpressionParser.parse(variable == null ? sleep.group(2) : ":" + variable), unit);
    }

    private Step branch(Meta meta, int ifLine) {
        int line = reader.line();
        Expression condition = ExpressionParser.parse(meta.arguments());
        Block then = inner();
        Meta end = then.end();
        if (end != null && end.name().equals("elif")) {
            return new Step.Branch(line, condition, then.steps(), List.of(deeper(() -> branch(end, ifLine))));
        } else if (end != null && end.name().equals("else")) {
            requireNoArguments(end);
            return new Step.Branch(line, condition, then.steps(), closedBy("endif", inner(), ifLine));
        }
        return new Step.Branch(line, condition, closedBy("endif", then, ifLine), List.of());
    }

    private Block inner() {
        return deeper(this::block);
    }

    private <T> T deeper(Supplier<T> part) {
        if (++depth > MAX_DEPTH) {
            throw new BadInputException("blocks and \\elif branches are nested more than " + MAX_DEPTH + " deep.");
        }
        T parsed = part.get();
        depth--;
        return parsed;
    }

    private List<Step> closedBy(String wanted, Block block, int openingLine) {
        Meta end = block.end();
        if (end == null) {
            throw new ScriptException(
                    name, openingLine, "\\" + wanted.substring("end".length()) + " has no \\" + wanted + ".");
        } else if (!end.name().equals(wanted)) {
            throw outOfPlace(end);
        }
        requireNoArguments(end);
        return block.steps();
    }

    private static BadInputException outOfPlace(Meta end) {
        String opening = end.name().startsWith("end") ? "\\" + end.name().substring("end".length()) : "\\if";
        return new BadInputException("\\" + end.name() + " has no matching " + opening + ".");
    }

    private static void requireNoArguments(Meta meta) {
        if (!meta.arguments().isEmpty()) {
            throw new BadInputException("\\" + meta.name() + " takes no arguments.");
        }
    }
}
