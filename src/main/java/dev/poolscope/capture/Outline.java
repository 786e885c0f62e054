package dev.poolscope.capture;

import dev.poolscope.source.Transcript;
import dev.poolscope.util.BadInputException;
import dev.poolscope.util.SqlLexer;
import dev.poolscope.util.SqlMask;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;

/**
 * A statement without its comments, cut at its parameters and at the literals that could be ones.
 *
 * @param pieces the text around the holes, so one more than there are holes
 * @param table what it inserts into or changes, as written; empty if that is not plain
 */
record Outline(List<String> pieces, List<Hole> holes, String table) {
    private static final Pattern ABOUT_DATA = Pattern.compile(
            "(?i)[\\s({]*+(select|with|values|table|insert|update|delete|merge|call|set|reset|show|lock|begin|start"
                    + "|commit|rollback|end|savepoint|release|declare|fetch|close|notify)\\b");
    private static final String NAME = "(?:[\\p{L}_][\\p{L}\\d_$]*+|'++)";
    private static final Pattern TARGET = Pattern.compile(
            "(?i)\\s*+(?:insert\\s++into|update|delete\\s++from)\\s++(" + NAME + "(?:\\." + NAME + ")?)");
    private static final Pattern COLUMNS = Pattern.compile("(?i)\\s*+\\(([^()]++)\\)\\s*+values\\s*+(?=\\()");
    private static final Pattern UPSERT = Pattern.compile("(?i)\\bon\\s++conflict\\b");
    private static final Pattern TOKEN =
            Pattern.compile("\\?\\??|(?<![\\w$])\\$\\d++|'++|(?<![\\w$.])\\d++(?:\\.\\d++)?(?![\\w.])");
    private static final Pattern BEFORE_LITERAL =
            Pattern.compile("(?i)(?:[=<>(,]|\\b(?:like|limit|offset|between|and))\\s*+\\z");
    private static final Pattern COMPARED = Pattern.compile(
            "(?i)(?:(\\w++)\"?\\s*+(?:[=<>!]++|i?like|between|in\\s*+\\(|=\\s*+any\\s*+\\()|\\b(limit|offset))\\s*+\\z");
    private static final Pattern PLAIN_STRING = Pattern.compile("'(?:[^']++|'')*+'");
    /** Variables that every script has, which would be pasted into a quoted text that names them. */
    private static final Pattern AUTOMATIC =
            Pattern.compile("(?<!:):(scale|client_id|random_seed|default_seed|new\\d*_\\w+)\\b");

    /**
     * @param name what to call its variable
     * @param literal as written; null for a parameter
     * @param column the column that a plain insert fills with it, as written; else null
     * @param tuple which row of that insert it is in
     */
    record Hole(
            String name, @Nullable String literal, @Nullable String column, int tuple) {
        JsonNode literalValue() {
            String text = Objects.requireNonNull(literal);
            return text.startsWith("'")
                    ? JsonNodeFactory.instance
                            .objectNode()
                            .put("untyped", text.substring(1, text.length() - 1).replace("''", "'"))
                    : JsonNodeFactory.instance.numberNode(new BigDecimal(text));
        }
    }

    private record Place(String column, int tuple) {}

    /** For SQL as JDBC takes it. */
    static Outline ofJdbc(String sql) {
        return of(sql, true);
    }

    /** For SQL as PostgreSQL shows it, whose holes are its {@code $1}, given as their literals. */
    static Outline ofServer(String sql) {
        return of(sql, false);
    }

    private static Outline of(String original, boolean jdbc) {
        String sql;
        try {
            sql = tidy(original);
        } catch (BadInputException _) {
            throw new NotReplayable(Transcript.Obstacle.UNWRITABLE);
        }
        String code = SqlMask.mask(sql);
        if (!Stream.of(code.split(";", -1))
                .allMatch(part -> ABOUT_DATA.matcher(part).lookingAt())) {
            throw new NotReplayable(Transcript.Obstacle.NOT_DATA);
        }
        Matcher target = TARGET.matcher(code);
        String table = target.lookingAt() ? sql.substring(target.start(1), target.end(1)) : "";
        Map<Integer, Place> places = table.isEmpty() ? Map.of() : places(sql, code, target.end());
        boolean upsert = UPSERT.matcher(code).find();
        var pieces = new ArrayList<String>();
        var holes = new ArrayList<Hole>();
        int at = 0;
        for (Matcher token = TOKEN.matcher(code); token.find(); ) {
            String text = sql.substring(token.start(), token.end());
            String before = sql.substring(Math.max(0, token.start() - 80), token.start());
            boolean isLiteral = (Character.isDigit(text.charAt(0))
                            || PLAIN_STRING.matcher(text).matches())
                    && BEFORE_LITERAL.matcher(before).find();
            if (jdbc ? isLiteral || text.equals("?") : text.matches("\\$\\d+")) {
                Place place = places.get(token.start());
                pieces.add(piece(sql, code, at, token.start(), jdbc));
                holes.add(new Hole(
                        variableName(place == null ? compared(before) : place.column),
                        text.equals("?") ? null : text,
                        place == null || upsert ? null : place.column,
                        place == null ? 0 : place.tuple));
                at = token.end();
            }
        }
        pieces.add(piece(sql, code, at, sql.length(), jdbc));
        return new Outline(pieces, holes, table);
    }

    /** Drops comments, which may differ from run to run, but keeps hints. */
    private static String tidy(String sql) {
        String code = SqlMask.mask(sql);
        var tidy = new StringBuilder();
        for (int at = 0; at < sql.length(); at++) {
            int hintEnd = code.charAt(at) == ' ' && sql.startsWith("/*+", at) ? sql.indexOf("*/", at) : -1;
            if (hintEnd > 0) {
                tidy.append(sql, at, hintEnd + 2);
                at = hintEnd + 1;
            } else if (!Character.isWhitespace(code.charAt(at))) {
                tidy.append(sql.charAt(at));
            } else if (!tidy.isEmpty() && !Character.isWhitespace(tidy.charAt(tidy.length() - 1))) {
                tidy.append(sql.charAt(at) == '\n' ? "\n  " : " ");
            }
        }
        String text = tidy.toString().strip().replaceFirst(";\\z", "").strip();
        SqlMask.mask(text);
        return text;
    }

    /** Where each value of an insert's rows starts. */
    private static Map<Integer, Place> places(String sql, String code, int afterTable) {
        Matcher list = COLUMNS.matcher(code).region(afterTable, code.length());
        var places = new HashMap<Integer, Place>();
        if (!list.lookingAt()) {
            return places;
        }
        String[] columns = sql.substring(list.start(1), list.end(1)).split(",", -1);
        int depth = 0;
        int column = 0;
        int tuple = 0;
        boolean starts = false;
        for (int at = list.end(); at < code.length() && (depth > 0 || !Character.isLetter(code.charAt(at))); at++) {
            char c = code.charAt(at);
            if (starts && !Character.isWhitespace(c) && column < columns.length) {
                places.put(at, new Place(columns[column].strip(), tuple));
                starts = false;
            }
            depth += c == '(' || c == '[' ? 1 : c == ')' || c == ']' ? -1 : 0;
            if (depth == 1 && (c == '(' || c == ',')) {
                column = c == '(' ? 0 : column + 1;
                tuple += c == '(' ? 1 : 0;
                starts = true;
            }
        }
        return places;
    }

    /** In the script's spelling. A backslash outside quotes would start a command, so it is refused. */
    private static String piece(String sql, String code, int from, int to, boolean jdbc) {
        var piece = new StringBuilder();
        for (int at = from; at < to; at++) {
            if (code.charAt(at) == '\\') {
                throw new NotReplayable(Transcript.Obstacle.UNWRITABLE);
            }
            piece.append(code.charAt(at) == ';' ? "\\" : "").append(sql.charAt(at));
            at += jdbc && code.startsWith("??", at) ? 1 : 0;
        }
        if (AUTOMATIC.matcher(piece).find()) {
            throw new NotReplayable(Transcript.Obstacle.UNWRITABLE);
        }
        return piece.toString();
    }

    private static String compared(String before) {
        Matcher column = COMPARED.matcher(before);
        return column.find() ? Objects.requireNonNullElse(column.group(1), column.group(2)) : "";
    }

    private static String variableName(String column) {
        String name = column.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9_]", "");
        return name.matches("[a-z_].*") ? name : "value";
    }

    /** The statement, with these texts in its holes. */
    String filled(List<String> fillings) {
        var text = new StringBuilder(pieces.getFirst());
        for (int i = 0; i < fillings.size(); i++) {
            // A colon or a letter next to a variable would make it something else.
            boolean touches = !text.isEmpty()
                    && (text.charAt(text.length() - 1) == ':'
                            || Character.isLetterOrDigit(text.charAt(text.length() - 1)));
            text.append(touches ? " " : "").append(fillings.get(i));
            text.append(pieces.get(i + 1).matches("(?s)\\w.*") ? " " : "").append(pieces.get(i + 1));
        }
        return text.toString();
    }

    /** Such as {@code insert-orders}, in letters that are safe in a file's name. */
    String title() {
        // The name is printed, so no word of a literal or a hint may get into it.
        String sql = SqlLexer.normalize(String.join("?", pieces).replace("\\;", ";"))
                .orElse("statement")
                .toLowerCase(Locale.ROOT);
        Matcher from = Pattern.compile("\\bfrom\\s+([\\w.\"]+)").matcher(sql);
        String subject = table.isEmpty() && from.find() ? from.group(1) : table.toLowerCase(Locale.ROOT);
        String title = sql.replaceFirst("(?s)^\\W*(\\w*).*", "$1") + "-" + subject.replaceFirst(".*\\.", "");
        return title.replaceAll("[^a-z0-9_-]", "")
                .replaceFirst("(.{40}).*", "$1")
                .replaceFirst("-$", "");
    }
}
