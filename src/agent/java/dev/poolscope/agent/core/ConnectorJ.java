package dev.poolscope.agent.core;

import java.lang.reflect.Proxy;
import java.util.AbstractMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** MySQL's Connector/J, from version 8. Only its prepared statements keep their text. */
final class ConnectorJ extends MySqlDriver {
    private static final int MAX_PROXIES = 8;

    /** An application that leaks statements has any number of them, and the newest are the likely ones. */
    private static final int MAX_STATEMENTS = 32;

    private final Object connection;

    private ConnectorJ(Object connection, Reflection reflection) throws ReflectiveOperationException {
        super(reflection);
        this.connection = connection;
    }

    static MySqlDriver of(Object connection, Reflection reflection) throws ReflectiveOperationException {
        return new ConnectorJ(connection, reflection);
    }

    /** A URL with several hosts gives proxies around the connection that is in use. */
    private @Nullable Object current() {
        Object at = connection;
        for (int i = 0; i < MAX_PROXIES && at != null && Proxy.isProxyClass(at.getClass()); i++) {
            at = follow(Proxy.getInvocationHandler(at), "currentConnection");
        }
        return at;
    }

    private @Nullable Object protocol() {
        return follow(current(), "session", "protocol");
    }

    @Override
    long sessionId() {
        return number(protocol(), "serverSession", "capabilities", "threadId");
    }

    @Override
    @Nullable
    Object socket() {
        return follow(protocol(), "socketConnection", "mysqlSocket");
    }

    /** The driver clears the flags while a command runs. */
    @Override
    int status() {
        Object session = follow(protocol(), "serverSession");
        long flags = number(session, "statusFlags");
        return (int) (flags == 0 && (user() != null || running() != null) ? number(session, "oldStatusFlags") : flags);
    }

    /** Null before version 9, which uses {@code synchronized}. */
    @Override
    @Nullable
    Object lock() {
        return follow(
                Proxy.isProxyClass(connection.getClass()) ? Proxy.getInvocationHandler(connection) : connection,
                "lock");
    }

    @Override
    public boolean showsEveryCall() {
        return lock() != null;
    }

    @Override
    public boolean isBusyUnseen() {
        return running() != null;
    }

    private @Nullable Object running() {
        Object open = follow(current(), "openStatements");
        Object[] statements = open instanceof List ? ((List<?>) open).toArray() : new Object[0];
        for (int i = statements.length - 1; i >= Math.max(0, statements.length - MAX_STATEMENTS); i--) {
            Object executing = follow(statements[i], "query", "statementExecuting");
            if (executing instanceof AtomicBoolean && ((AtomicBoolean) executing).get()) {
                return follow(statements[i], "query");
            }
        }
        return null;
    }

    @Override
    public @Nullable Object execution() {
        Object sql = follow(running(), "originalSql");
        return sql == null ? null : new AbstractMap.SimpleImmutableEntry<>(number(protocol(), "commandCount"), sql);
    }

    @Override
    public Object queryOf(Object execution) {
        return String.valueOf(((Map.Entry<?, ?>) execution).getValue());
    }
}
