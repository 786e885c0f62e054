package dev.poolscope.server;

import java.util.ArrayList;
import java.util.List;

/** Cuts a statement into code, texts, names and comments by MySQL's rules, in its default SQL mode. */
public final class MySqlText {
    public enum Kind {
        CODE,
        /** In apostrophes or double quotes. */
        TEXT,
        /** In backticks. */
        NAME,
        LINE_COMMENT,
        BLOCK_COMMENT
    }

    /**
     * One piece, as written.
     *
     * @param closed false if the statement ends before the piece does
     */
    public record Piece(Kind kind, String text, boolean closed) {
        /** Between its quotes, with its escapes as written. */
        public String body() {
            return text.substring(1, text.length() - (closed ? 1 : 0));
        }
    }

    private MySqlText() {}

    public static List<Piece> pieces(String sql) {
        var pieces = new ArrayList<Piece>();
        int code = 0;
        for (int at = 0; at < sql.length(); ) {
            Kind kind = kindAt(sql, at);
            if (kind == Kind.CODE) {
                at++;
                continue;
            }
            int end = switch (kind) {
                case LINE_COMMENT -> sql.indexOf('\n', at);
                case BLOCK_COMMENT -> sql.indexOf("*/", at + 2) < 0 ? -1 : sql.indexOf("*/", at + 2) + 2;
                default -> endOfQuoted(sql, at);
            };
            pieces.add(new Piece(Kind.CODE, sql.substring(code, at), true));
            code = end < 0 ? sql.length() : end;
            pieces.add(new Piece(kind, sql.substring(at, code), end >= 0));
            at = code;
        }
        pieces.add(new Piece(Kind.CODE, sql.substring(code), true));
        return pieces;
    }

    private static Kind kindAt(String sql, int at) {
        return switch (sql.charAt(at)) {
            case '\'', '"' -> Kind.TEXT;
            case '`' -> Kind.NAME;
            case '#' -> Kind.LINE_COMMENT;
            case '-' ->
                sql.startsWith("--", at) && (at + 2 == sql.length() || sql.charAt(at + 2) <= ' ')
                        ? Kind.LINE_COMMENT
                        : Kind.CODE;
            case '/' -> sql.startsWith("/*", at) ? Kind.BLOCK_COMMENT : Kind.CODE;
            default -> Kind.CODE;
        };
    }

    private static int endOfQuoted(String sql, int start) {
        char quote = sql.charAt(start);
        for (int at = start + 1; at < sql.length(); at++) {
            char c = sql.charAt(at);
            if (c == quote ? at + 1 < sql.length() && sql.charAt(at + 1) == quote : c == '\\' && quote != '`') {
                at++;
            } else if (c == quote) {
                return at + 1;
            }
        }
        return -1;
    }

    /**
     * An open text may be due to NO_BACKSLASH_ESCAPES, where a backslash and a quote end a text. Then those stay as they
     * are, and make the lexer give up.
     */
    static String standardQuoting(String sql) {
        List<Piece> pieces = pieces(sql);
        boolean sure = pieces.stream().allMatch(piece -> piece.closed || piece.kind != Kind.TEXT);
        var standard = new StringBuilder(sql.length());
        for (Piece piece : pieces) {
            switch (piece.kind) {
                case CODE ->
                    standard.append(piece.text.contains("--") ? piece.text.replaceAll("-(?=-)", "- ") : piece.text);
                case LINE_COMMENT ->
                    standard.append(piece.text.startsWith("#") ? "-- " + piece.text.substring(1) : piece.text);
                case TEXT -> inApostrophes(piece, sure, standard);
                default -> standard.append(piece.text);
            }
        }
        return standard.toString();
    }

    private static void inApostrophes(Piece piece, boolean sure, StringBuilder standard) {
        char quote = piece.text.charAt(0);
        String body = piece.body();
        standard.append('\'');
        for (int at = 0; at < body.length(); at++) {
            char c = body.charAt(at);
            if (c == '\\' && at + 1 < body.length()) {
                char escaped = body.charAt(++at);
                standard.append(!sure && escaped == quote ? "\\'" : escaped == '\'' ? "''" : "\\" + escaped);
            } else {
                at += c == quote ? 1 : 0;
                standard.append(c == '\'' ? "''" : String.valueOf(c));
            }
        }
        standard.append(piece.closed ? "'" : "");
    }
}
