package dev.poolscope.server.jdbc.oracle;

import dev.poolscope.server.JdbcUrl;
import dev.poolscope.server.SessionClaim;
import dev.poolscope.server.SessionKey;
import dev.poolscope.server.jdbc.Dialect;
import dev.poolscope.server.jdbc.LoadRules;
import dev.poolscope.server.jdbc.ServerQueries;
import dev.poolscope.server.jdbc.Sql;
import dev.poolscope.util.BadInputException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.net.InetSocketAddress;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.Properties;
import oracle.jdbc.OracleDriver;
import org.jspecify.annotations.Nullable;

/** Oracle through the thin driver. */
public final class OracleDialect extends Dialect {
    private static final int NO_SUCH_USER = 1435;
    private static final String CONNECT_MILLIS = "4000";
    private static final String LOGIN_SECONDS = "8";
    private static final String SESSION = "select sys_context('USERENV', 'SID'), sys_context('USERENV', 'INSTANCE'), ";
    /** Sites may revoke the package, and the view needs a grant; with neither, the serial number stays unknown. */
    private static final List<String> SERIAL_SOURCES = List.of(
            "dbms_debug_jdwp.current_session_serial from dual",
            "serial# from v$session where sid = sys_context('USERENV', 'SID')");

    @Override
    protected void checkUrl(String url) {
        String[] halves = JdbcUrl.parse(url).login().url().split("@", 2);
        String target = halves.length == 1 ? "" : halves[1].split("\\?", 2)[0];
        if (target.isBlank()) {
            throw new BadInputException(
                    "The URL names no database; write it like jdbc:oracle:thin:@//host:1521/service.");
        }
        if (target.chars().filter(c -> c == '(').count()
                != target.chars().filter(c -> c == ')').count()) {
            throw new BadInputException("The brackets of the URL's connect descriptor do not match.");
        }
    }

    @Override
    protected Connection connect(String url, Properties properties, String application) throws SQLException {
        properties.putIfAbsent("v$session.program", application);
        properties.putIfAbsent("oracle.net.CONNECT_TIMEOUT", CONNECT_MILLIS);
        properties.putIfAbsent("oracle.jdbc.loginTimeout", LOGIN_SECONDS);
        return rollingBackOnClose(Objects.requireNonNull(new OracleDriver().connect(url, properties)));
    }

    @Override
    protected void useProxy(String url, Properties properties, InetSocketAddress proxy) {
        properties.setProperty("oracle.net.socksProxyHost", proxy.getAddress().getHostAddress());
        properties.setProperty("oracle.net.socksProxyPort", String.valueOf(proxy.getPort()));
        properties.setProperty("oracle.net.socksRemoteDNS", "true");
    }

    /** The driver's own close() commits open work. */
    @SuppressWarnings("ReferenceEquality") // A connection equals only itself.
    static Connection rollingBackOnClose(Connection connection) {
        return (Connection) Proxy.newProxyInstance(
                OracleDialect.class.getClassLoader(), new Class<?>[] {Connection.class}, (proxy, method, arguments) -> {
                    if (method.getName().equals("equals")) {
                        return proxy == arguments[0];
                    } else if (method.getName().equals("close")) {
                        closeWithoutCommit(connection);
                        return null;
                    }
                    try {
                        return method.invoke(connection, arguments);
                    } catch (InvocationTargetException e) {
                        throw Objects.requireNonNull(e.getCause());
                    }
                });
    }

    private static void closeWithoutCommit(Connection connection) throws SQLException {
        try {
            if (!connection.isClosed() && !connection.getAutoCommit()) {
                connection.rollback();
            }
        } catch (SQLException e) {
            // Dropping the socket makes the server roll back; an orderly close might still commit.
            connection.abort(Runnable::run);
            throw e;
        }
        connection.close();
    }

    @Override
    public @Nullable SessionClaim identify(Connection connection) throws SQLException {
        for (String serial : SERIAL_SOURCES) {
            try {
                return Sql.one(
                        connection,
                        SESSION + serial,
                        row -> new SessionClaim(new SessionKey(row.getLong(1), row.getInt(2), row.getLong(3)), 0));
            } catch (SQLException e) {
                if (!OracleViews.isMissingGrant(e)) {
                    throw e;
                }
            }
        }
        return null;
    }

    @Override
    protected void selectSchema(Connection connection, String schema) throws SQLException {
        List<String> names = Sql.list(
                connection,
                "select username from all_users where username in (?, upper(?))",
                row -> row.getString(1),
                schema,
                schema);
        if (names.isEmpty()) {
            throw new SQLException("The database has no schema " + quoted(schema), "3F000", NO_SUCH_USER);
        }
        Sql.execute(
                connection,
                "alter session set current_schema = " + quoted(names.contains(schema) ? schema : names.getFirst()));
    }

    @Override
    protected LoadRules loadRules() {
        return new OracleLoad();
    }

    @Override
    protected ServerQueries queries(Connection monitor) {
        return new OracleQueries(monitor);
    }
}
