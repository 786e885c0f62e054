package dev.poolscope.server.jdbc.h2;

import dev.poolscope.server.JdbcUrl;
import dev.poolscope.server.SessionClaim;
import dev.poolscope.server.SessionKey;
import dev.poolscope.server.jdbc.Dialect;
import dev.poolscope.server.jdbc.LoadRules;
import dev.poolscope.server.jdbc.ServerQueries;
import dev.poolscope.server.jdbc.Sql;
import dev.poolscope.util.BadInputException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Objects;
import java.util.Properties;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** H2, on which the demo runs where no PostgreSQL is installed. It has no session tags and no session limit. */
public final class H2Dialect extends Dialect {
    /** H2 runs its settings as SQL, which can run any code, and a workspace or imported file is opened unread. */
    private static final Pattern PLAIN_SETTING = Pattern.compile("(?i)\\s*((?!INIT\\b)\\w+\\s*=[\\w ,-]*)?");

    @Override
    protected void checkUrl(String url) {
        Stream.of(url.split(";", -1)).skip(1).forEach(H2Dialect::checkSetting);
        if (JdbcUrl.parse(url).service().isBlank()) {
            throw new BadInputException("The URL names no H2 database; write it like jdbc:h2:mem:name.");
        }
    }

    private static void checkSetting(String setting) {
        if (!PLAIN_SETTING.matcher(setting).matches()) {
            throw new BadInputException(
                    "H2 settings must be plain words or numbers; INIT, class names and SQL are refused, since they can"
                            + " run any code.");
        }
    }

    @Override
    protected Connection connect(String url, Properties properties, String application) throws SQLException {
        properties.stringPropertyNames().stream()
                .filter(key -> !Set.of("user", "password").contains(key))
                .forEach(key -> checkSetting(key + "=" + properties.getProperty(key)));
        return Objects.requireNonNull(new org.h2.Driver().connect(url, properties));
    }

    @Override
    public SessionClaim identify(Connection connection) throws SQLException {
        return Sql.one(
                connection,
                "select session_id, " + H2Queries.BIRTH
                        + " from information_schema.sessions where session_id = session_id()",
                row -> new SessionClaim(new SessionKey(row.getLong(1), 0, row.getLong(2)), 0));
    }

    @Override
    protected void selectSchema(Connection connection, String schema) throws SQLException {
        String known = Sql.one(
                connection,
                "select coalesce(max(schema_name), upper(?)) from information_schema.schemata where schema_name = ?",
                row -> row.getString(1),
                schema,
                schema);
        Sql.execute(connection, "set schema " + quoted(known));
    }

    @Override
    protected LoadRules loadRules() {
        return new H2Load();
    }

    @Override
    protected ServerQueries queries(Connection monitor) {
        return new H2Queries(monitor);
    }
}
