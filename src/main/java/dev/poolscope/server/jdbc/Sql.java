package dev.poolscope.server.jdbc;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Runs a query and reads its rows. */
public final class Sql {
    private static final int FETCH_SIZE = 500;

    public interface RowReader<T> {
        T read(ResultSet row) throws SQLException;
    }

    private Sql() {}

    public static <T> List<T> list(Connection connection, String sql, RowReader<T> reader, Object... parameters)
            throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            statement.setFetchSize(FETCH_SIZE);
            for (int i = 0; i < parameters.length; i++) {
                statement.setObject(i + 1, parameters[i]);
            }
            try (ResultSet row = statement.executeQuery()) {
                var rows = new ArrayList<T>();
                while (row.next()) {
                    rows.add(reader.read(row));
                }
                return List.copyOf(rows);
            }
        }
    }

    public static <T> T one(Connection connection, String sql, RowReader<T> reader, Object... parameters)
            throws SQLException {
        List<T> rows = list(connection, sql, reader, parameters);
        if (rows.isEmpty()) {
            throw new SQLException("The server gave no row where one was expected");
        }
        return rows.getFirst();
    }

    /** Reads a query of two columns, a name and its limit. */
    public static Map<String, Integer> limits(Connection connection, String sql, Object... parameters)
            throws SQLException {
        return list(connection, sql, row -> Map.entry(row.getString(1), row.getInt(2)), parameters).stream()
                .collect(Collectors.toUnmodifiableMap(Map.Entry::getKey, Map.Entry::getValue, Math::min));
    }

    public static void execute(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
            statement.execute(sql);
        }
    }

    /** NaN for NULL. Two clock readings in one statement can cross, so a time is never below zero. */
    public static double millis(ResultSet row, String column) throws SQLException {
        double value = row.getDouble(column);
        return row.wasNull() ? Double.NaN : Math.max(0, value);
    }
}
