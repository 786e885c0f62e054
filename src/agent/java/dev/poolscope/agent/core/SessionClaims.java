package dev.poolscope.agent.core;

import java.net.Socket;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.Properties;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/** Reads which server session a connection has from the driver's memory. It runs no SQL and takes no driver lock. */
final class SessionClaims {
    private final Reflection reflection;
    private final Map<Connection, Json> known = new WeakHashMap<>();

    SessionClaims(Reflection reflection) {
        this.reflection = reflection;
    }

    /** Null for a closed connection, another driver, or a driver version with other private fields. */
    @Nullable
    Json of(@Nullable Connection connection) {
        Json lasting = connection == null ? null : known.computeIfAbsent(connection, this::read);
        return connection == null || lasting != null ? lasting : mysql(connection);
    }

    private @Nullable Json read(Connection connection) {
        try {
            return connection.getClass().getName().startsWith("oracle.") ? oracle(connection) : postgres(connection);
        } catch (ReflectiveOperationException | SQLException | RuntimeException | LinkageError unreadable) {
            return null;
        }
    }

    private Json postgres(Connection connection) throws ReflectiveOperationException, SQLException {
        Object driver = PostgresDriver.unwrap(connection);
        Object executor = reflection.read(driver, "queryExecutor");
        Socket socket = (Socket) reflection.read(reflection.read(executor, "pgStream"), "connection");
        Object pid = reflection.method(executor.getClass(), "getBackendPID", 0).invoke(executor);
        int port = Math.max(0, socket.getLocalPort());
        Json claim = claim(((Number) pid).longValue(), 0, 0, port);
        if (port > 0) {
            Object threshold = reflection
                    .method(driver.getClass(), "getPrepareThreshold", 0)
                    .invoke(driver);
            Object mode = reflection
                    .method(driver.getClass(), "getPreferQueryMode", 0)
                    .invoke(driver);
            claim.put(
                    "client",
                    new Json()
                            .put("host", socket.getLocalAddress().getHostAddress())
                            .put("port", port)
                            .put(
                                    "namesStatements",
                                    ((Number) threshold).intValue() != 0 && !"SIMPLE".equals(String.valueOf(mode))));
        }
        return claim;
    }

    /** Never kept, since these drivers can reconnect by themselves. */
    private @Nullable Json mysql(Connection connection) {
        MySqlDriver driver = MySqlDriver.of(connection, reflection);
        return driver == null ? null : claim(driver.sessionId(), 0, 0, driver.clientPort());
    }

    /** The thin driver keeps what the server told it at login. */
    private Json oracle(Connection connection) throws ReflectiveOperationException {
        Properties login = (Properties) reflection.read(connection, "sessionProperties");
        return claim(
                Long.parseLong(login.getProperty("AUTH_SESSION_ID")),
                Integer.parseInt(login.getProperty("AUTH_INSTANCE_NO")),
                Long.parseLong(login.getProperty("AUTH_SERIAL_NUM")),
                0);
    }

    private static Json claim(long id, int instance, long birth, int clientPort) {
        Json key = new Json().put("id", id).put("instance", instance).put("birth", birth);
        return new Json().put("key", key).put("clientPort", clientPort);
    }
}
