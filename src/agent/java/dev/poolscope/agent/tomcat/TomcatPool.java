package dev.poolscope.agent.tomcat;

import dev.poolscope.agent.core.Json;
import dev.poolscope.agent.core.Login;
import dev.poolscope.agent.core.PoolAction;
import dev.poolscope.agent.probe.LibraryCopy;
import dev.poolscope.agent.probe.ProbedPool;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Properties;
import java.util.Queue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.Lock;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** One ConnectionPool. Its entries are PooledConnections, which keep their identity when they reconnect. */
final class TomcatPool extends ProbedPool {
    private static final String SETTINGS = "maxActive minIdle maxIdle initialSize maxWait maxAge"
            + " minEvictableIdleTimeMillis timeBetweenEvictionRunsMillis testWhileIdle testOnBorrow validationInterval"
            + " validationQuery removeAbandoned removeAbandonedTimeout suspectTimeout defaultAutoCommit defaultReadOnly";

    TomcatPool(Object pool, LibraryCopy copy) {
        super(pool, copy);
    }

    @Override
    public int active() {
        return queue("busy").size();
    }

    @Override
    public int total() {
        return size().get();
    }

    @Override
    public int waiting() {
        return members.count(pool, "getWaitCount");
    }

    @Override
    public int maximum() {
        return members.count(properties(), "getMaxActive");
    }

    @Override
    public int minimumIdle() {
        return members.count(properties(), "getMinIdle");
    }

    @Override
    protected @Nullable String name() {
        String name = (String) members.ask(pool, "getName");
        return name == null || name.startsWith("Tomcat Connection Pool[") ? null : name;
    }

    @Override
    protected boolean isClosed() {
        return members.is(pool, "isClosed");
    }

    @Override
    protected boolean isRunning() {
        return !isClosed() && members.find(pool, "idle") != null;
    }

    @Override
    protected Json settings() {
        return read(new Json(), properties(), SETTINGS);
    }

    @Override
    protected Login login() {
        Object properties = properties();
        return login(
                members.ask(properties, "getDataSource"),
                members.ask(properties, "getUrl"),
                members.ask(properties, "getUsername"),
                members.ask(properties, "getPassword"),
                (Properties) members.ask(properties, "getDbProperties"));
    }

    @Override
    protected @Nullable String whyNot(PoolAction action) {
        if (action != PoolAction.CAPTURE) {
            return null;
        } else if (String.valueOf(members.ask(properties(), "getJdbcInterceptors"))
                .contains("StatementCache")) {
            return CACHES_STATEMENTS;
        }
        return Boolean.TRUE.equals(members.ask(properties(), "getUseStatementFacade"))
                ? null
                : "Without useStatementFacade this pool hands out the driver's own statements, which a capture would"
                        + " have to replace.";
    }

    @Override
    protected boolean isTimeout(Throwable thrown) {
        return thrown.getClass().getName().endsWith(".PoolExhaustedException");
    }

    @Override
    protected boolean isWaitedOn(Object blocker) {
        Object idle = queue("idle");
        Collection<?> latches = (Collection<?>) members.find(idle, "waiters");
        if (latches == null) {
            return blocker.equals(members.find(idle, "notEmpty"));
        }
        List<Object> waiting = new ArrayList<>();
        holding((Lock) members.get(idle, "lock"), () -> waiting.addAll(latches));
        for (Object latch : waiting) {
            if (blocker.equals(members.find(latch, "sync"))) {
                return true;
            }
        }
        return false;
    }

    /** The fair queue has an iterator, but no toArray. */
    @Override
    protected Collection<?> entries() {
        Collection<Object> entries = new LinkedHashSet<>(queue("busy"));
        queue("idle").forEach(entries::add);
        return entries;
    }

    @Override
    protected boolean isInUse(Object entry) {
        return queue("busy").contains(entry);
    }

    @Override
    protected boolean isRemoved(Object entry) {
        return members.is(entry, "isReleased");
    }

    @Override
    protected @Nullable Connection connection(Object entry) {
        return (Connection) members.find(entry, "connection");
    }

    @Override
    protected void lend(Object entry, Connection connection) {
        members.set(entry, "connection", connection);
    }

    @Override
    protected long lastReturn(Object entry) {
        return (Long) members.call(entry, "getTimestamp");
    }

    /** The timestamp of a borrow is from before its wait. */
    @Override
    protected long borrowedBy(Object entry) {
        int maxWait = members.count(properties(), "getMaxWait");
        return maxWait <= 0 ? 0 : lastReturn(entry) + maxWait;
    }

    @Override
    protected void setSize(int maximum, int minimumIdle) {
        Object properties = properties();
        members.run(
                properties, "setMaxIdle", maxIdleFor(members.count(properties, "getMaxIdle"), maximum, minimumIdle));
        members.run(properties, "setMaxActive", maximum);
        members.run(properties, "setMinIdle", minimumIdle);
    }

    /** The caller that gets an unconnected entry connects it. */
    @Override
    protected void addConnection() {
        if (size().incrementAndGet() > maximum()) {
            size().decrementAndGet();
        } else {
            offer(members.call(pool, "create", false));
        }
    }

    @Override
    protected boolean closeIdleIf(Object entry, BooleanSupplier condition) {
        if (!queue("idle").remove(entry)) {
            return false;
        } else if (!condition.getAsBoolean()) {
            offer(entry);
            return false;
        }
        close(entry);
        return true;
    }

    /** Releasing it also cuts off the holder's proxy, so a later return, which would add a slot, never reaches the pool. */
    @Override
    protected void evict(Object entry) {
        if (queue("busy").remove(entry)) {
            close(entry);
        }
    }

    @Override
    protected boolean closeOnReturn(Object entry) {
        if (queue("busy").remove(entry)) {
            try {
                if (connection(entry) != null) {
                    members.run(pool, "terminateTransaction", entry);
                    rollBack(entry);
                }
            } finally {
                close(entry);
            }
        }
        return true;
    }

    @Override
    protected void softEvict() {
        members.run(pool, "purgeOnReturn");
    }

    /** The pool's own release adds a connection whenever a caller waits, so a busy pool would never shrink. */
    private void close(Object entry) {
        members.run(entry, "lock");
        try {
            if (members.is(entry, "release")) {
                size().decrementAndGet();
                members.set(entry, "handler", null);
            }
        } finally {
            members.run(entry, "unlock");
        }
    }

    private void offer(Object entry) {
        members.run(queue("idle"), "offer", entry);
    }

    private Object properties() {
        return members.get(pool, "poolProperties");
    }

    private AtomicInteger size() {
        return (AtomicInteger) members.get(pool, "size");
    }

    private Queue<?> queue(String name) {
        return (Queue<?>) members.get(pool, name);
    }
}
