package dev.poolscope.util;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A statement for a table's cell, which shows only its start. */
public final class SqlLine {
    /** Only a list of plain columns: one with an expression may be what the statement is about. */
    private static final Pattern COLUMNS = Pattern.compile("(?i)select (?:distinct )?([\\w.\"`, ]+?) from ");

    private static final int MAX_COLUMNS_LENGTH = 30;

    private SqlLine() {}

    /** On one line, and without a long list of columns, as ORMs write, which would hide the table's name. */
    public static String of(String sql) {
        String line = sql.strip().replaceAll("\\s+", " ");
        Matcher columns = COLUMNS.matcher(line);
        return columns.lookingAt() && columns.group(1).length() > MAX_COLUMNS_LENGTH
                ? line.substring(0, columns.start(1)) + "…" + line.substring(columns.end(1))
                : line;
    }
}
