package dev.poolscope.server.jdbc.postgres;

import dev.poolscope.server.jdbc.Sql;
import dev.poolscope.server.jdbc.StatementStatistics;
import dev.poolscope.util.BadInputException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/** Reads pg_stat_statements. */
final class PostgresStatistics {
    private static final int MAX_STATEMENTS = 5_000;

    private PostgresStatistics() {}

    /** The statements that read the server's own state are left out. */
    static List<StatementStatistics> read(Connection connection) throws SQLException {
        List<String> schemas = Sql.list(
                connection,
                "select extnamespace::regnamespace::text from pg_catalog.pg_extension where extname = 'pg_stat_statements'",
                row -> row.getString(1));
        if (schemas.isEmpty()) {
            throw new BadInputException(
                    "This database has no pg_stat_statements. Add it to shared_preload_libraries and"
                            + " run CREATE EXTENSION pg_stat_statements, or capture the application instead.");
        }
        // PostgreSQL 13 renamed total_time, and 14 added toplevel.
        return Sql.list(
                connection,
                """
                select left(query, 100000), sum(calls), sum(coalesce(to_jsonb(s) ->> 'total_exec_time', to_jsonb(s) ->> 'total_time')::float8)
                from %s.pg_stat_statements s
                where dbid = (select oid from pg_catalog.pg_database where datname = current_database())
                  and coalesce((to_jsonb(s) ->> 'toplevel')::boolean, true) and calls > 0
                  and query !~* '\\m(pg_(?!sleep|advisory|try_advisory)\\w+|information_schema|current_setting)\\M'
                  and query !~* '^\\s*(begin|start|commit|end|rollback|savepoint|release|set|show|reset|discard|deallocate)\\M'
                group by query order by 3 desc limit %d""".formatted(schemas.getFirst(), MAX_STATEMENTS),
                row -> new StatementStatistics(row.getString(1), row.getLong(2), row.getDouble(3)));
    }
}
