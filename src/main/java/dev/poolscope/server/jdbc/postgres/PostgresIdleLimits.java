package dev.poolscope.server.jdbc.postgres;

import dev.poolscope.server.IdleLimits;
import dev.poolscope.server.jdbc.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads idle_session_timeout for every role and database. */
final class PostgresIdleLimits {
    private static final String RULES = """
        select r.rolname, d.datname, split_part(c.setting, '=', 2)
          from pg_db_role_setting s
         cross join unnest(s.setconfig) c(setting)
          left join pg_roles r on r.oid = s.setrole
          left join pg_database d on d.oid = s.setdatabase
         where split_part(c.setting, '=', 1) = 'idle_session_timeout'
        """;

    private static final String OWN = """
        select setting, source in ('default', 'environment variable', 'configuration file', 'command line'),
               has_table_privilege('pg_file_settings', 'select')
                 and has_function_privilege('pg_show_all_file_settings()', 'execute')
          from pg_settings where name = 'idle_session_timeout'
        """;

    private static final String IN_FILES = """
        select coalesce((select setting from pg_file_settings
                          where lower(name) = 'idle_session_timeout' and error is null
                          order by seqno desc limit 1), '0')
        """;

    private static final Pattern VALUE = Pattern.compile(
            "\\s*[+-]?(?:(0[xX]\\p{XDigit}+|0[0-7]+)(?![.\\d])|([\\d.]+(?:[eE][+-]?\\d+)?))\\s*(\\w*)\\s*");
    private static final Map<String, Double> UNIT_MILLIS =
            Map.of("us", 0.001, "", 1.0, "ms", 1.0, "s", 1e3, "min", 6e4, "h", 3.6e6, "d", 8.64e7);

    private PostgresIdleLimits() {}

    static IdleLimits read(Connection monitor) throws SQLException {
        return new IdleLimits(
                serverWide(monitor),
                Sql.list(
                        monitor,
                        RULES,
                        row -> new IdleLimits.Rule(row.getString(1), row.getString(2), parse(row.getString(3)))));
    }

    /** A setting of the monitor's own role or database hides the server's, which few logins may read from its files. */
    private static @Nullable Duration serverWide(Connection monitor) throws SQLException {
        record Own(String value, boolean isServerWide, boolean readsFiles) {}
        List<Own> own = Sql.list(monitor, OWN, row -> new Own(row.getString(1), row.getBoolean(2), row.getBoolean(3)));
        if (own.isEmpty()) {
            // The setting came with PostgreSQL 14.
            return Duration.ZERO;
        } else if (own.getFirst().isServerWide()) {
            return parse(own.getFirst().value());
        }
        return own.getFirst().readsFiles() ? parse(Sql.one(monitor, IN_FILES, row -> row.getString(1))) : null;
    }

    /** The server keeps the value as it was typed, such as {@code 1.5 min}, once it has checked it. */
    private static Duration parse(String text) throws SQLException {
        Matcher value = VALUE.matcher(text);
        Double unit = value.matches() ? UNIT_MILLIS.get(value.group(3)) : null;
        if (unit == null) {
            throw new SQLException("The server's idle_session_timeout of '" + text + "' is not a duration");
        }
        double number = value.group(1) == null ? Double.parseDouble(value.group(2)) : Long.decode(value.group(1));
        return Duration.ofMillis(Math.round(number * unit));
    }
}
