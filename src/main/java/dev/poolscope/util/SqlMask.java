package dev.poolscope.util;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Tells SQL's code from its quoted text and comments, by PostgreSQL's rules. */
public final class SqlMask {
    private static final Pattern DOLLAR_TAG = Pattern.compile("\\$(?:[\\p{L}_][\\p{L}\\d_]{0,62})?\\$");

    private SqlMask() {}

    /** The same text, just as long, with each comment turned into spaces and each quoted piece into apostrophes. */
    public static String mask(String sql) {
        var masked = new StringBuilder(sql.length());
        for (int at = 0; at < sql.length(); at = masked.length()) {
            int comment = endOfComment(sql, at);
            int quoted = endOfQuoted(sql, at);
            if (comment > at) {
                masked.repeat(' ', comment - at);
            } else if (quoted > at) {
                masked.repeat('\'', quoted - at);
            } else {
                masked.append(sql.charAt(at));
            }
        }
        return masked.toString();
    }

    /** Just past the comment that starts here; {@code at} if none does. */
    public static int endOfComment(String sql, int at) {
        int end = at;
        if (sql.startsWith("--", at)) {
            while (end < sql.length() && sql.charAt(end) != '\n' && sql.charAt(end) != '\r') {
                end++;
            }
        } else if (sql.startsWith("/*", at)) {
            int depth = 0;
            do {
                if (end >= sql.length()) {
                    throw new BadInputException("a comment is opened with /* and never closed.");
                }
                int change = sql.startsWith("/*", end) ? 1 : sql.startsWith("*/", end) ? -1 : 0;
                depth += change;
                end += change == 0 ? 1 : 2;
            } while (depth > 0);
        }
        return end;
    }

    /** Just past the string or quoted name that starts here; {@code at} if none does. */
    public static int endOfQuoted(String sql, int at) {
        char quote = sql.charAt(at);
        if (quote == '$' && !isWordPart(sql, at - 1)) {
            Matcher tag = DOLLAR_TAG.matcher(sql).region(at, sql.length());
            if (!tag.lookingAt()) {
                return at;
            }
            int closing = sql.indexOf(tag.group(), tag.end());
            if (closing < 0) {
                throw unclosed(tag.group());
            }
            return closing + tag.group().length();
        } else if (quote != '\'' && quote != '"') {
            return at;
        }
        boolean escapes = quote == '\'' && sql.regionMatches(true, at - 1, "e", 0, 1) && !isWordPart(sql, at - 2);
        for (int i = at + 1; i < sql.length(); i++) {
            boolean isQuote = sql.charAt(i) == quote;
            if (isQuote ? i + 1 < sql.length() && sql.charAt(i + 1) == quote : escapes && sql.charAt(i) == '\\') {
                i++;
            } else if (isQuote) {
                return i + 1;
            }
        }
        throw unclosed(String.valueOf(quote));
    }

    public static boolean isWordPart(String sql, int at) {
        if (at < 0 || at >= sql.length()) {
            return false;
        }
        char c = sql.charAt(at);
        return Character.isLetterOrDigit(c) || c == '_' || c == '$' || c > 0x7f;
    }

    private static BadInputException unclosed(String quote) {
        return new BadInputException("a text is opened with " + quote + " and never closed.");
    }
}
