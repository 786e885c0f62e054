package dev.poolscope.server.jdbc.postgres;

import dev.poolscope.server.JdbcUrl;
import dev.poolscope.server.SessionClaim;
import dev.poolscope.server.SessionKey;
import dev.poolscope.server.SessionTag;
import dev.poolscope.server.UrlParameters;
import dev.poolscope.server.jdbc.Dialect;
import dev.poolscope.server.jdbc.DriverWatch;
import dev.poolscope.server.jdbc.LoadRules;
import dev.poolscope.server.jdbc.ProxySockets;
import dev.poolscope.server.jdbc.ServerQueries;
import dev.poolscope.server.jdbc.Sql;
import dev.poolscope.util.BadInputException;
import java.lang.reflect.Field;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import org.jspecify.annotations.Nullable;
import org.postgresql.Driver;
import org.postgresql.PGConnection;
import org.postgresql.core.BaseConnection;
import org.postgresql.core.PGStream;
import org.postgresql.core.QueryExecutorBase;
import org.postgresql.jdbc.PreferQueryMode;

/** PostgreSQL through pgjdbc, directly or behind PgBouncer. */
public final class PostgresDialect extends Dialect {
    private static final String LOGIN_STEP_SECONDS = "4";
    private static final String SOCKET_TIMEOUT = "socketTimeout";

    @Override
    protected void checkUrl(String url) {
        // The driver would take a login before the host for a part of the host's name, and quote it in errors.
        String address = url.split("\\?", 2)[0];
        if (address.contains("@") && !JdbcUrl.parse(url).login().url().startsWith(address.strip())) {
            throw new BadInputException(
                    "A JDBC URL cannot hold user:password@ before the host; give the user and password separately.");
        }
        parse(url);
    }

    private static Properties parse(String url) {
        // An empty password keeps the driver from reading .pgpass for a mere look at the URL.
        var defaults = new Properties();
        defaults.setProperty("password", "");
        Properties parts = Driver.parseURL(url, defaults);
        if (parts == null) {
            throw new BadInputException("The URL is not of the form jdbc:postgresql://host:port/database, with a port"
                    + " up to 65535, a slash after it, and any % written as %25.");
        }
        return parts;
    }

    @Override
    protected Connection connect(String url, Properties properties, String application) throws SQLException {
        properties.putIfAbsent("ApplicationName", application);
        if (application.equals(SessionTag.MONITOR)) {
            // Under the name in an application's URL, the monitor would be counted as that application.
            properties.put("ApplicationName", application);
            url = UrlParameters.take(url, (key, _) -> key.equals("ApplicationName"))
                    .rest();
        }
        if (UrlParameters.take(url, (key, _) -> key.equals("service")).taken().isEmpty()
                && !properties.containsKey("service")) {
            // Or the driver would read a .pgpass that was passed over for its size or permissions. A service file's
            // password is the driver's to find.
            properties.putIfAbsent("password", "");
        }
        // The driver holds a whole result in memory. A load that meets this limit goes on in batches.
        properties.putIfAbsent("maxResultBuffer", "4M");
        properties.putIfAbsent("adaptiveFetch", "true");
        properties.putIfAbsent("adaptiveFetchMaximum", "1000");
        properties.putIfAbsent("connectTimeout", LOGIN_STEP_SECONDS);
        // loginTimeout would cost a platform thread for each login, and leave it behind on a frozen server.
        boolean forLoginOnly = parse(url).getProperty(SOCKET_TIMEOUT) == null
                && properties.putIfAbsent(SOCKET_TIMEOUT, LOGIN_STEP_SECONDS) == null;
        Connection connection = Objects.requireNonNull(new Driver().connect(url, properties));
        if (forLoginOnly) {
            connection.setNetworkTimeout(Runnable::run, 0);
        }
        return connection;
    }

    @Override
    protected void useProxy(String url, Properties properties, InetSocketAddress proxy) {
        requireNoSocketFactory(url, properties);
        ProxySockets.useIn(properties, proxy);
    }

    /** Named statements break behind PgBouncer in transaction mode, and a list of sessions can be long. */
    @Override
    protected Map<String, String> monitorProperties() {
        return Map.of("prepareThreshold", "0", "maxResultBuffer", "25p");
    }

    @Override
    public SessionClaim identify(Connection connection) throws SQLException {
        SessionClaim claim = Sql.one(
                connection,
                "select pid, " + PostgresQueries.BIRTH + ", client_port from pg_stat_get_activity(pg_backend_pid())",
                row -> new SessionClaim(new SessionKey(row.getLong(1), 0, row.getLong(2)), Math.max(0, row.getInt(3))));
        return claim.key().id() == announcedPid(connection)
                ? claim
                : new SessionClaim(SessionClaim.NO_SESSION, 0, clientOf(connection), null);
    }

    /** The driver has no public way to its socket, and SQL would only show the pooler's. */
    private static SessionClaim.Client clientOf(Connection connection) throws SQLException {
        BaseConnection driver = connection.unwrap(BaseConnection.class);
        try {
            Field stream = QueryExecutorBase.class.getDeclaredField("pgStream");
            stream.setAccessible(true);
            Socket socket = ((PGStream) stream.get(driver.getQueryExecutor())).getSocket();
            return new SessionClaim.Client(
                    socket.getLocalAddress().getHostAddress(),
                    socket.getLocalPort(),
                    driver.getPrepareThreshold() != 0 && driver.getPreferQueryMode() != PreferQueryMode.SIMPLE);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("This pgjdbc keeps its socket elsewhere", e);
        }
    }

    /** A pooler announces a made-up pid at login. */
    static int announcedPid(Connection connection) throws SQLException {
        return connection.unwrap(PGConnection.class).getBackendPID();
    }

    @Override
    protected void selectSchema(Connection connection, String schema) throws SQLException {
        // Behind a pooler the setting would stay on a shared session and send other clients to this schema.
        String problem =
                Sql.one(connection, """
                    select case when pg_backend_pid() <> ? then 'pooled'
                                when not exists (select from pg_namespace where nspname = ?) then 'missing'
                                when not has_schema_privilege(?, 'usage') then 'denied'
                                else left(set_config('search_path', quote_ident(?), false), 0) end
                    """, row -> row.getString(1), announcedPid(connection), schema, schema, schema);
        switch (problem) {
            case "pooled" ->
                throw new SQLException(
                        "A pool behind PgBouncer cannot choose a schema, since it would reach other clients;"
                                + " use ALTER ROLE … SET search_path instead",
                        "3F000");
            case "missing" -> throw new SQLException("The database has no schema " + quoted(schema), "3F000");
            case "denied" -> throw new SQLException("The login needs GRANT USAGE ON SCHEMA " + quoted(schema), "42501");
            default -> {}
        }
    }

    @Override
    public @Nullable DriverWatch watch(Connection connection) {
        return PostgresWatch.of(connection);
    }

    @Override
    protected LoadRules loadRules() {
        return new PostgresLoad();
    }

    @Override
    protected ServerQueries queries(Connection monitor) {
        return new PostgresQueries(monitor);
    }
}
