package dev.poolscope.server.jdbc;

import dev.poolscope.server.JdbcUrl;
import dev.poolscope.server.Login;
import dev.poolscope.server.SessionClaim;
import dev.poolscope.server.Vendor;
import dev.poolscope.server.jdbc.h2.H2Dialect;
import dev.poolscope.server.jdbc.mysql.MySqlDialect;
import dev.poolscope.server.jdbc.oracle.OracleDialect;
import dev.poolscope.server.jdbc.postgres.PostgresDialect;
import dev.poolscope.util.BadInputException;
import dev.poolscope.util.Fault;
import java.net.InetSocketAddress;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/** What differs between kinds of server. Dialects hold no state. */
public abstract class Dialect {
    private static final int MAX_URL_LENGTH = 8_192;

    /** The dialect that serves a URL, or a {@link BadInputException} that says what is wrong with the URL. */
    public static Dialect forUrl(String url) {
        if (url.length() > MAX_URL_LENGTH) {
            throw new BadInputException("The URL is longer than " + MAX_URL_LENGTH + " characters.");
        }
        // The drivers that wrap another are not shipped.
        Dialect dialect = Optional.of(url)
                .filter(_ -> JdbcUrl.unwrapped(url.stripLeading()).equals(url))
                .map(JdbcUrl::parse)
                .filter(JdbcUrl::hasDriver)
                .flatMap(parsed -> of(parsed.vendor()))
                .orElseThrow(() -> new BadInputException("The URL must start with " + Vendor.urlStarts("or")
                        + ", as in jdbc:postgresql://host:5432/database."));
        dialect.checkUrl(url);
        return dialect;
    }

    /** Empty for a kind of server that is only ever seen through an application. */
    static Optional<Dialect> of(Vendor vendor) {
        return switch (vendor) {
            case POSTGRESQL -> Optional.of(new PostgresDialect());
            case ORACLE -> Optional.of(new OracleDialect());
            case H2 -> Optional.of(new H2Dialect());
            case MYSQL -> Optional.of(new MySqlDialect());
            case SQL_SERVER, OTHER -> Optional.empty();
        };
    }

    /** Null where only a stack shows whether the driver is at work. */
    public @Nullable DriverWatch watch(Connection connection) {
        return null;
    }

    /** Says in one plain sentence, without the login's secrets, why a call on this login failed. */
    public final Fault classify(SQLException failure, Login login) {
        return Failure.describe(failure, login);
    }

    /** Asks a new connection in autocommit for its server session; null if that cannot be told. */
    public abstract @Nullable SessionClaim identify(Connection connection) throws SQLException;

    /** Makes the schema the connection's default, or fails if there is none of that name. Leaves no open transaction. */
    public final void useSchema(Connection connection, String schema) throws SQLException {
        boolean autoCommit = connection.getAutoCommit();
        connection.setAutoCommit(true);
        selectSchema(connection, schema);
        connection.setAutoCommit(autoCommit);
    }

    protected abstract void checkUrl(String url);

    protected abstract void selectSchema(Connection connection, String schema) throws SQLException;

    /** Logs in within a bounded time. The connection that comes back has only the timeouts that the user set. */
    protected abstract Connection connect(String url, Properties properties, String application) throws SQLException;

    /** Has the driver make every connection through this SOCKS proxy, and leave host names to it. */
    protected void useProxy(String url, Properties properties, InetSocketAddress proxy) {
        throw new BadInputException("This kind of database cannot be reached through a bastion; leave out via.");
    }

    /** A socket factory of the user's would take the driver round the tunnel. */
    protected static void requireNoSocketFactory(String url, Properties properties) {
        if (properties.containsKey("socketFactory") || url.contains("socketFactory=")) {
            throw new BadInputException("A server with via cannot have a socketFactory too.");
        }
    }

    /** Driver properties for the monitor connection alone. */
    protected Map<String, String> monitorProperties() {
        return Map.of();
    }

    protected abstract LoadRules loadRules();

    protected abstract ServerQueries queries(Connection monitor) throws SQLException;

    public static String quoted(String identifier) {
        return '"' + identifier.replace("\"", "\"\"") + '"';
    }
}
