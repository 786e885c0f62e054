package dev.poolscope.util;

import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Removes the literals and comments from a statement, whose texts are in standard quoting, PostgreSQL's or Oracle's. It
 * is told neither the server nor its settings, so it gives up wherever they would decide where a literal ends.
 */
public final class SqlLexer {
    private static final Pattern WORD = Pattern.compile("[\\p{L}_][\\p{L}\\p{M}\\p{N}_$]*+");
    private static final Pattern NUMBER_OR_PARAMETER =
            Pattern.compile("\\$\\d++|(?<![\\w\\]]):\\d++|\\.?\\d(?:[eE][+-]\\d|[\\w.])*+");
    /** To PostgreSQL a backtick is an operator, so nothing that may start a literal passes as part of a name. */
    private static final Pattern BACKTICKED_NAME =
            Pattern.compile("`(?:[\\p{L}_][\\p{L}\\p{M}\\p{N}_]*+[ -]?)*+(?:`|\\z)");

    private static final Pattern DOLLAR_TAG = Pattern.compile("\\$[\\p{L}\\p{N}_]*+(?:\\$|\\z)");
    private static final Pattern LITERAL_PREFIX = Pattern.compile("(?i)(?:n?q|[enbx]|u&)'");
    private static final Pattern OPENS_SOMETHING = Pattern.compile("(?i)['\"$]|--|identified");
    private static final String SYMBOLS = "()[]{},;.:+-*/<>=~!@#%^&|?";
    private static final String CUT = "...";

    /** Oracle takes a password as a bare name, and the clauses after one may hold more. */
    private static final Set<String> BEFORE_PASSWORD =
            Set.of("identified by", "with secret", "encrypt using", "decrypt using", "key management");

    private static final Set<String> LOGIN_STATEMENTS =
            Set.of("create role", "alter role", "create user", "alter user", "create group", "alter group");

    private static final Pattern SIGN = Pattern.compile("([=<>(\\[,] ?)[-+]\\?");
    private static final Pattern LIST = Pattern.compile("(?i)\\b(in ?\\(|array ?\\[)\\?(?:, \\?)*+(?=[)\\]])");
    private static final Pattern ROWS = Pattern.compile("(?i)\\b(values ?(\\([^()]*+\\)))(?:, \\2)++");

    private final String sql;
    private final StringBuilder out = new StringBuilder();
    private int at;
    private boolean spaceDue;
    private boolean aboutLogin;
    private String lastWord = "";

    private SqlLexer(String sql) {
        this.sql = sql;
    }

    /**
     * The statement on one line, with {@code ?} for each literal and numbered parameter, and {@code ...} for a list of
     * them and for an end that is missing. Runs of one statement give the same text, which is its own normal form.
     *
     * @return empty if the lexer is unsure, or nothing is left
     */
    public static Optional<String> normalize(String sql) {
        var lexer = new SqlLexer(sql);
        while (lexer.at < sql.length()) {
            if (!lexer.next()) {
                return Optional.empty();
            }
        }
        String text = SIGN.matcher(lexer.out).replaceAll("$1?");
        text = LIST.matcher(text).replaceAll("$1" + CUT);
        text = ROWS.matcher(text).replaceAll("$1, " + CUT);
        return text.isEmpty() || text.equals(CUT) ? Optional.empty() : Optional.of(text);
    }

    /** Reads one token. Like the methods that it calls, it returns false if unsure. */
    private boolean next() {
        char first = sql.charAt(at);
        if (" \t\n\r\f".indexOf(first) >= 0) {
            return skipTo(at + 1);
        } else if (sql.startsWith("--", at)) {
            return lineComment();
        } else if (sql.startsWith("/*", at)) {
            return blockComment();
        } else if (first == '\'') {
            return string(at + 1, false);
        }
        String token = match(LITERAL_PREFIX).toLowerCase(Locale.ROOT);
        if (!token.isEmpty()) {
            int body = at + token.length();
            return token.endsWith("q'") ? alternativeQuote(body) : string(body, token.equals("e'"));
        } else if (aboutLogin && lastWord.equals("password") && first != '$' && first != '?') {
            return password();
        } else if (first == '"') {
            int end = sql.indexOf('"', at + 1);
            return end < 0 ? cut() : emit(sql.substring(at, end + 1), end + 1);
        }
        token = match(BACKTICKED_NAME);
        if (!token.isEmpty()) {
            return (token.length() > 1 && token.endsWith("`")) ? emit(token, at + token.length()) : cut();
        }
        token = match(NUMBER_OR_PARAMETER);
        if (!token.isEmpty()) {
            // A letter at its end may be the prefix of a string.
            return !sql.startsWith("'", at + token.length()) && emit("?", at + token.length());
        }
        token = match(DOLLAR_TAG);
        if (!token.isEmpty()) {
            // Oracle's $$PLSQL_UNIT and the like open nothing.
            return !sql.regionMatches(true, at, "$$plsql_", 0, 8) && literalUntil(token, at + token.length());
        }
        token = match(WORD);
        if (!token.isEmpty()) {
            return word(token);
        }
        return SYMBOLS.indexOf(first) >= 0 && emit(String.valueOf(first), at + 1);
    }

    private boolean word(String word) {
        // Such as AS$$text$$, which was meant as a literal.
        if (word.indexOf('$') != word.lastIndexOf('$')) {
            return false;
        }
        String lower = word.toLowerCase(Locale.ROOT);
        String pair = lastWord + " " + lower;
        emit(word, at + word.length());
        lastWord = lower;
        aboutLogin |= LOGIN_STATEMENTS.contains(pair);
        return !BEFORE_PASSWORD.contains(pair) || password();
    }

    private boolean password() {
        spaceDue = true;
        return emit("?", sql.length());
    }

    private boolean string(int body, boolean backslashEscapes) {
        if (lastWord.equals("escape") && sql.startsWith("'\\'", at) && !sql.startsWith("'", at + 3)) {
            // An escape is one character long, so this string ends here under any setting.
            return emit("?", at + 3);
        }
        boolean escaped = false;
        for (int i = body; i < sql.length(); i++) {
            char c = sql.charAt(i);
            if (c == '\'' && escaped && !backslashEscapes) {
                // standard_conforming_strings decides whether this quote ends the string.
                return false;
            } else if (c == '\'' && !escaped) {
                if (!sql.startsWith("'", i + 1)) {
                    return emit("?", i + 1);
                }
                i++;
            }
            escaped = c == '\\' && !escaped;
        }
        return emit("?", sql.length()) && cut();
    }

    /** Oracle's {@code q'[text]'}. */
    private boolean alternativeQuote(int body) {
        if (body == sql.length()) {
            return emit("?", body) && cut();
        }
        int open = sql.codePointAt(body);
        int bracket = "[{(<".indexOf(open);
        String close = Character.toString(bracket < 0 ? open : "]})>".charAt(bracket));
        return open != '\'' && !Character.isWhitespace(open) && literalUntil(close + "'", body + close.length());
    }

    private boolean literalUntil(String close, int body) {
        int end = sql.indexOf(close, body);
        return end < 0 ? emit("?", sql.length()) && cut() : emit("?", end + close.length());
    }

    private boolean lineComment() {
        int newline = sql.indexOf('\n', at);
        int end = newline < 0 ? sql.length() : newline;
        // A carriage return alone ends the comment on PostgreSQL only.
        return sql.indexOf('\r', at, end - 1) < 0 && skipTo(end);
    }

    /** Comments nest on PostgreSQL but not on Oracle, so a nested one is accepted only if both readings are safe. */
    private boolean blockComment() {
        int depth = 1;
        int end = at + 2;
        while (depth > 0 && end < sql.length()) {
            int step = sql.startsWith("/*", end) ? 1 : sql.startsWith("*/", end) ? -1 : 0;
            depth += step;
            end += step == 0 ? 1 : 2;
        }
        if (depth > 0) {
            return cut();
        }
        int firstEnd = sql.indexOf("*/", at + 2) + 2;
        return !OPENS_SOMETHING.matcher(sql).region(firstEnd, end).find() && skipTo(end);
    }

    private String match(Pattern pattern) {
        Matcher matcher = pattern.matcher(sql).useTransparentBounds(true).region(at, sql.length());
        return matcher.lookingAt() ? matcher.group() : "";
    }

    private boolean skipTo(int end) {
        spaceDue = true;
        at = end;
        return true;
    }

    private boolean cut() {
        spaceDue = true;
        return emit(CUT, sql.length());
    }

    private boolean emit(String token, int end) {
        char last = out.isEmpty() ? '(' : out.charAt(out.length() - 1);
        if ((spaceDue || last == ',') && last != '(' && last != '[' && ",;)]".indexOf(token.charAt(0)) < 0) {
            out.append(' ');
        }
        out.append(token);
        spaceDue = false;
        lastWord = "";
        at = end;
        return true;
    }
}
