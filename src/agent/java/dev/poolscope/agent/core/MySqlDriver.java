package dev.poolscope.agent.core;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.net.Socket;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * What the two drivers for MySQL and MariaDB have in common. Both can reconnect under a pool, so every look starts again
 * from the connection. For one thread at a time.
 */
abstract class MySqlDriver implements DriverProbe {
    private static final int IN_TRANSACTION = 1;
    private static final int NO_BACKSLASH_ESCAPES = 512;

    private final Reflection reflection;
    private final Method lockOwner;
    private final Map<Class<?>, Map<String, @Nullable Field>> fields = new HashMap<>();

    MySqlDriver(Reflection reflection) throws ReflectiveOperationException {
        this.reflection = reflection;
        lockOwner = reflection.method(ReentrantLock.class, "getOwner", 0);
    }

    static @Nullable MySqlDriver of(Connection connection, Reflection reflection) {
        try {
            Object own = unwrap(connection, "org.mariadb.jdbc.Connection");
            Object other = own != null ? null : unwrap(connection, "com.mysql.cj.jdbc.JdbcConnection");
            MySqlDriver driver = own != null
                    ? MariaDbClient.of(own, reflection)
                    : other != null ? ConnectorJ.of(other, reflection) : null;
            return driver != null && driver.sessionId() > 0 && driver.status() >= 0 ? driver : null;
        } catch (ReflectiveOperationException | SQLException | RuntimeException | LinkageError unreadable) {
            return null;
        }
    }

    /** Such a connection is never asked to unwrap, since one for several hosts would take its lock. */
    static boolean isOwn(Connection connection) {
        Object own = Proxy.isProxyClass(connection.getClass()) ? Proxy.getInvocationHandler(connection) : connection;
        return own.getClass().getName().startsWith("com.mysql.")
                || own.getClass().getName().startsWith("org.mariadb.");
    }

    private static @Nullable Object unwrap(Connection connection, String typeName) throws SQLException {
        try {
            Class<?> type = Class.forName(typeName, false, connection.getClass().getClassLoader());
            if (type.isInstance(connection)) {
                return connection;
            }
            return !isOwn(connection) && connection.isWrapperFor(type) ? connection.unwrap(type) : null;
        } catch (ClassNotFoundException otherDriver) {
            return null;
        }
    }

    /** Not above zero if it cannot be read. */
    abstract long sessionId();

    abstract @Nullable Object socket();

    /** The flags of the server's last answer; negative if they cannot be read. */
    abstract int status();

    abstract @Nullable Object lock();

    final int clientPort() {
        Object socket = socket();
        return socket instanceof Socket ? Math.max(0, ((Socket) socket).getLocalPort()) : 0;
    }

    @Override
    public final boolean inTransaction() {
        return has(IN_TRANSACTION);
    }

    private boolean has(int flag) {
        return (Math.max(0, status()) & flag) != 0;
    }

    @Override
    public final @Nullable Thread user() {
        Object lock = lock();
        return lock instanceof ReentrantLock ? (Thread) Reflection.call(lockOwner, lock) : null;
    }

    @Override
    public final String sqlOf(Object query) {
        return MySqlLiterals.removedFrom((String) query, !has(NO_BACKSLASH_ESCAPES));
    }

    /** Null if a field on the way is missing or empty, as in a closed connection. */
    final @Nullable Object follow(@Nullable Object start, String... names) {
        Object at = start;
        for (int i = 0; i < names.length && at != null; i++) {
            Field field = field(at.getClass(), names[i]);
            at = field == null ? null : Reflection.get(field, at);
        }
        return at;
    }

    final long number(@Nullable Object start, String... names) {
        Object value = follow(start, names);
        return value instanceof Number ? ((Number) value).longValue() : -1;
    }

    private @Nullable Field field(Class<?> type, String name) {
        Map<String, @Nullable Field> known = fields.get(type);
        if (known == null) {
            known = new HashMap<>();
            fields.put(type, known);
        }
        if (!known.containsKey(name)) {
            try {
                known.put(name, reflection.field(type, name));
            } catch (ReflectiveOperationException missing) {
                known.put(name, null);
            }
        }
        return known.get(name);
    }
}
