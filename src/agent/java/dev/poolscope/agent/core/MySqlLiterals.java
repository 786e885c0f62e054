package dev.poolscope.agent.core;

/** Takes the values and comments out of a MySQL statement, since these drivers write a statement's parameters into it. */
final class MySqlLiterals {
    static final int MAX_LENGTH = 4_000;

    private MySqlLiterals() {}

    static String removedFrom(String whole, boolean backslashEscapes) {
        String sql = whole.substring(0, Math.min(whole.length(), MAX_LENGTH));
        StringBuilder shape = new StringBuilder();
        int at = 0;
        while (at < sql.length()) {
            char first = sql.charAt(at);
            int end = at + 1;
            if (first == '\'' || first == '"') {
                end = endOfText(sql, at, backslashEscapes);
                shape.append('?');
            } else if (first == '#'
                    || (sql.startsWith("--", at) && at + 2 < sql.length() && sql.charAt(at + 2) <= ' ')) {
                end = after(sql, "\n", at);
                shape.append(' ');
            } else if (sql.startsWith("/*", at)) {
                end = after(sql, "*/", at + 2);
                shape.append(' ');
            } else if (first == '`') {
                end = after(sql, "`", at + 1);
                shape.append(sql, at, end);
            } else if (Character.isJavaIdentifierPart(first)) {
                boolean number = Character.isDigit(first);
                while (end < sql.length()
                        && (Character.isJavaIdentifierPart(sql.charAt(end)) || (number && sql.charAt(end) == '.'))) {
                    end++;
                }
                shape.append(number ? "?" : sql.substring(at, end));
            } else {
                shape.append(first);
            }
            at = end;
        }
        return shape.toString();
    }

    private static int after(String sql, String close, int from) {
        int at = sql.indexOf(close, from);
        return at < 0 ? sql.length() : at + close.length();
    }

    private static int endOfText(String sql, int start, boolean backslashEscapes) {
        char quote = sql.charAt(start);
        for (int at = start + 1; at < sql.length(); at++) {
            char c = sql.charAt(at);
            if (c == quote ? at + 1 < sql.length() && sql.charAt(at + 1) == quote : backslashEscapes && c == '\\') {
                at++;
            } else if (c == quote) {
                return at + 1;
            }
        }
        return sql.length();
    }
}
