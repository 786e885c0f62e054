package dev.poolscope.load.script;

import dev.poolscope.server.jdbc.LoadRules;
import dev.poolscope.util.BadInputException;
import dev.poolscope.util.SqlMask;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A statement with {@code :name} variables. In pgbench they are replaced as text. Here one becomes a parameter where
 * that means the same, so that the server parses the statement once.
 */
public final class SqlTemplate {
    private static final Pattern VARIABLE = Pattern.compile("(?<!:):(" + Variables.NAME + ")");
    private static final Pattern TAKES_PARAMETERS =
            Pattern.compile("(?i)[\\s(]*+(select|with|values|insert|update|delete|merge)\\b");
    private static final Pattern BEFORE_VALUE = Pattern.compile(
            "(?i)([=<>+*/%|(,\\[-]|\\b(select|where|and|or|between|limit|offset|when|then|else|like))\\s*+\\z");
    private static final Pattern BEFORE_TYPE_SIZE = Pattern.compile(
            "(?i)\\b(numeric|decimal|number|float|bit|varying|n?(var)?char(acter|2)?|time(stamp)?(tz)?|interval)\\s*\\([^()]*\\z");
    private static final Pattern GROUPS = Pattern.compile("(?i)\\b(group\\s+by|distinct)\\b");
    private static final Pattern COLUMN_POSITIONS = Pattern.compile("(?i)\\b(group|order)\\s+by\\b");
    private static final Pattern ONE_LITERAL = Pattern.compile("'(?:[^'\\\\]++|'')*+'");
    private static final Pattern PLACEHOLDER = Pattern.compile("(?<![\\w$])\\$\\d{1,5}");
    private static final int LOOK_BACK = 80;

    private final String sql;
    private final String code;
    private final Slot[] slots;
    private volatile boolean largeResult;

    private record Slot(String name, int start, int end, boolean bindable, boolean inString) {}

    SqlTemplate(String sql) {
        this.sql = sql;
        code = SqlMask.mask(sql);
        var found = VARIABLE.matcher(sql)
                .results()
                .filter(match -> code.charAt(match.start()) != ' ')
                .toList();
        var uses = found.stream().collect(Collectors.groupingBy(match -> match.group(1), Collectors.counting()));
        boolean takesParameters = Arrays.stream(code.split(";", -1))
                .allMatch(part -> TAKES_PARAMETERS.matcher(part).lookingAt());
        Matcher placeholder = PLACEHOLDER.matcher(code);
        if (takesParameters && placeholder.find()) {
            throw new BadInputException(
                    placeholder.group() + " has no value; write a variable such as :id, and give it one with \\set.");
        }
        // The server cannot tell that two parameters are equal, which grouping by an expression needs.
        boolean groups = GROUPS.matcher(code).find();
        Matcher positions = COLUMN_POSITIONS.matcher(code);
        int positionsFrom = positions.find() ? positions.end() : code.length();
        slots = found.stream()
                .map(match -> {
                    boolean inString = code.charAt(match.start()) == '\'';
                    boolean bindable = takesParameters
                            && !inString
                            && !(groups && uses.getOrDefault(match.group(1), 0L) > 1)
                            && standsForValue(match.start(), match.end(), match.start() > positionsFrom);
                    return new Slot(match.group(1), match.start(), match.end(), bindable, inString);
                })
                .toArray(Slot[]::new);
    }

    private boolean standsForValue(int start, int end, boolean mayBeColumnPosition) {
        String before = code.substring(Math.max(0, start - LOOK_BACK), start);
        return BEFORE_VALUE.matcher(before).find()
                && !BEFORE_TYPE_SIZE.matcher(before).find()
                && !(mayBeColumnPosition && before.stripTrailing().endsWith(","))
                && !SqlMask.isWordPart(code, start - 1)
                && !code.startsWith(".", end)
                && !(code.startsWith(":", end) && !code.startsWith("::", end));
    }

    /** As it was written. */
    public String text() {
        return sql;
    }

    /**
     * Adds the values to bind to {@code parameters}. True if that covers every variable, so that {@link #render} gives
     * the same text as on every other such pass.
     */
    public boolean bind(Variables variables, List<Object> parameters) {
        boolean complete = true;
        for (Slot slot : slots) {
            Object parameter = parameter(slot, valueOf(slot, variables));
            if (parameter == null) {
                complete = false;
            } else {
                parameters.add(parameter);
            }
        }
        return complete;
    }

    /** The text for JDBC. A variable that is not set stays as written. */
    public String render(Variables variables, LoadRules rules) {
        String questionMark = rules.questionMark();
        var text = new StringBuilder(sql.length());
        int at = 0;
        for (Slot slot : slots) {
            copy(at, slot.start(), text, questionMark);
            at = slot.end();
            Value value = valueOf(slot, variables);
            if (value == null) {
                text.append(':').append(slot.name());
            } else if (parameter(slot, value) != null) {
                text.append('?');
            } else if (slot.inString() && value instanceof Value.Text(String data, boolean fetched) && fetched) {
                text.append(rules.escaped(data));
            } else {
                text.append(value.text());
            }
        }
        copy(at, sql.length(), text, questionMark);
        return text.toString();
    }

    /** The first variable outside quotes that has no value. */
    public Optional<String> firstUnset(Variables variables) {
        return Arrays.stream(slots)
                .filter(slot -> !slot.inString() && valueOf(slot, variables) == null)
                .map(Slot::name)
                .findFirst();
    }

    /** Whether {@link #render} writes in anything but plain values, and so may change what the statement does. */
    public boolean pastesText(Variables variables) {
        for (Slot slot : slots) {
            Value value = valueOf(slot, variables);
            boolean negative = value != null && value.text().startsWith("-");
            // A number can complete a name, as in orders_:n.
            boolean inName = value != null && (SqlMask.isWordPart(code, slot.start() - 1) || isInQuotedName(slot));
            if ((negative || inName || value instanceof Value.Text) && parameter(slot, value) == null) {
                return true;
            }
        }
        return false;
    }

    /** Drawn values are data, so a name inside quotes never stands for one. */
    private static @Nullable Value valueOf(Slot slot, Variables variables) {
        Value value = variables.find(slot.name());
        return slot.inString() && (value instanceof Value.Bound || value instanceof Value.Rows) ? null : value;
    }

    private boolean isInQuotedName(Slot slot) {
        int start = slot.start();
        while (slot.inString() && start > 0 && code.charAt(start - 1) == '\'') {
            start--;
        }
        return sql.charAt(start) == '"';
    }

    /** Whether a result of it has been too large to be read in one piece. */
    public boolean hasLargeResult() {
        return largeResult;
    }

    public void noteLargeResult() {
        largeResult = true;
    }

    private void copy(int from, int to, StringBuilder text, String questionMark) {
        int at = from;
        for (int mark = code.indexOf('?', at, to); mark >= 0; mark = code.indexOf('?', at, to)) {
            text.append(sql, at, mark).append(questionMark);
            at = mark + 1;
        }
        text.append(sql, at, to);
    }

    /** Of the type that the server would give the literal; null if the variable goes in as text. */
    private static @Nullable Object parameter(Slot slot, @Nullable Value value) {
        if (value instanceof Value.Bound) {
            return value;
        } else if (!slot.bindable() || value == null) {
            return null;
        }
        return switch (value) {
            case Value.Int(long number) -> integer(number);
            case Value.Real real when Double.isFinite(real.value()) -> number(real.text());
            case Value.Text text when text.isNumber() -> number(text.text());
            case Value.Text(String data, boolean fetched)
            when fetched && !ONE_LITERAL.matcher(data).matches() -> data;
            default -> null;
        };
    }

    private static Object number(String text) {
        var number = new BigDecimal(text);
        return number.scale() == 0 && number.precision() < 19 ? integer(number.longValue()) : number;
    }

    private static Object integer(long number) {
        if (number == (int) number) {
            return (int) number;
        }
        return number;
    }
}
