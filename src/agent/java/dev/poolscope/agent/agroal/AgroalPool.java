package dev.poolscope.agent.agroal;

import dev.poolscope.agent.core.Json;
import dev.poolscope.agent.core.Login;
import dev.poolscope.agent.core.Taps;
import dev.poolscope.agent.probe.LibraryCopy;
import dev.poolscope.agent.probe.ProbedPool;
import java.sql.Connection;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** One ConnectionPool. Its entries are ConnectionHandlers, and a borrow's result is a wrapper around one. */
final class AgroalPool extends ProbedPool {
    /** Quarkus's names, and Agroal's getters. */
    private static final String[][] SETTINGS = {
        {"max-size", "maxSize"},
        {"min-size", "minSize"},
        {"initial-size", "initialSize"},
        {"acquisition-timeout", "acquisitionTimeout"},
        {"max-lifetime", "maxLifetime"},
        {"idle-removal-interval", "reapTimeout"},
        {"background-validation-interval", "validationTimeout"},
        {"foreground-validation-interval", "idleValidationTimeout"},
        {"validate-on-borrow", "validateOnBorrow"},
        {"leak-detection-interval", "leakTimeout"}
    };

    private final Object configuration;
    private final Class<?> flushModes;

    /** The wrapper of each borrow that was seen to begin. */
    private final Map<Object, Object> wrappers = new ConcurrentHashMap<>();

    /** Agroal 3 frees a place each time that a handler comes back, so one that we close may do so only once. */
    private final Set<Object> closed = Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));

    private volatile @Nullable Object anyEntry;

    AgroalPool(Object pool, LibraryCopy copy) throws ClassNotFoundException {
        super(pool, copy);
        configuration = members.get(pool, "configuration");
        flushModes = copy.type(".agroal.api.AgroalDataSource$FlushMode");
    }

    /** Its own count stands still unless its metrics are on. */
    @Override
    public int active() {
        int active = 0;
        for (Object entry : all()) {
            active += isInUse(entry) ? 1 : 0;
        }
        return active;
    }

    @Override
    public int total() {
        return all().size();
    }

    @Override
    public int waiting() {
        return members.count(pool, "awaitingCount");
    }

    @Override
    public int maximum() {
        return members.count(configuration, "maxSize");
    }

    @Override
    public int minimumIdle() {
        return members.count(configuration, "minSize");
    }

    /** Agroal has no names. Quarkus's listener has the data source's, as "Datasource 'users'". */
    @Override
    protected @Nullable String name() {
        for (Object listener : (Object[]) members.get(pool, "listeners")) {
            String label = String.valueOf(members.find(listener, "datasourceName"));
            if (label.startsWith("Datasource '") && !label.contains("<default>")) {
                return label.substring(label.indexOf('\'') + 1, label.length() - 1);
            }
        }
        return null;
    }

    @Override
    protected boolean isClosed() {
        return ((ExecutorService) members.get(pool, "housekeepingExecutor")).isShutdown();
    }

    @Override
    protected Json settings() {
        Json settings = new Json().put("datasource", name());
        for (String[] setting : SETTINGS) {
            Object value = members.ask(configuration, setting[1]);
            settings.put(
                    setting[0], Login.firstOf(value instanceof Duration ? ((Duration) value).toMillis() : value, null));
        }
        return settings;
    }

    @Override
    protected Login login() {
        Object factory = members.call(configuration, "connectionFactoryConfiguration");
        Object password = null;
        for (Object credential : (Collection<?>) members.call(factory, "credentials")) {
            password = Login.firstOf(password, members.ask(credential, "getWord"));
        }
        return login(
                members.find(members.get(pool, "connectionFactory"), "dataSource"),
                members.ask(factory, "jdbcUrl"),
                members.ask(members.ask(factory, "principal"), "getName"),
                password,
                (Properties) members.ask(factory, "jdbcProperties"));
    }

    /** In a JTA transaction, each further borrow gets the handler that the thread has already. */
    @Override
    protected @Nullable Object entryOf(Object lent) {
        if (!(lent instanceof Connection)) {
            wrappers.remove(lent);
            return lent;
        }
        Object entry = members.get(lent, "handler");
        return wrappers.put(entry, lent) != null && isEnlisted(entry) ? null : entry;
    }

    /** It has no class for this error. */
    @Override
    protected boolean isTimeout(Throwable thrown) {
        return String.valueOf(thrown.getMessage()).toLowerCase(Locale.ROOT).contains("acquisition timeout");
    }

    @Override
    protected boolean isWaitedOn(Object blocker) {
        return blocker.equals(members.find(pool, "handlerTransferQueue synchronizer"));
    }

    @Override
    protected Collection<?> entries() {
        List<Object> entries = new ArrayList<>();
        for (Object entry : all()) {
            entries.add(entry);
            anyEntry = entry;
        }
        wrappers.keySet().removeIf(this::isRemoved);
        return entries;
    }

    /** A borrowed handler that is to be flushed stays in the pool until it is returned. */
    @Override
    protected boolean isInUse(Object entry) {
        String state = ((Enum<?>) members.get(entry, "state")).name();
        return state.equals("CHECKED_OUT") || state.equals("FLUSH");
    }

    @Override
    protected boolean isRemoved(Object entry) {
        for (Object each : all()) {
            if (each.equals(entry)) {
                return false;
            }
        }
        return true;
    }

    @Override
    protected @Nullable Connection connection(Object entry) {
        return (Connection) members.find(entry, "connection");
    }

    /** A wrapper keeps its tap to the end, since writing to it later could reopen one that is being closed. */
    @Override
    protected void lend(Object entry, Connection connection) {
        members.set(entry, "connection", connection);
        Object wrapper = wrappers.get(entry);
        if (wrapper != null && Taps.isTap(connection)) {
            members.set(wrapper, "wrappedConnection", connection);
        }
    }

    @Override
    protected long lastReturn(Object entry) {
        return datesBorrows() ? (Long) members.get(entry, "lastAccess") : System.nanoTime();
    }

    @Override
    protected long borrowedBy(Object entry) {
        return datesBorrows()
                ? System.currentTimeMillis() - TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - lastReturn(entry))
                : 0;
    }

    @Override
    protected void setSize(int maximum, int minimumIdle) {
        int minimumBefore = minimumIdle();
        members.run(configuration, "setMinSize", Math.min(minimumBefore, minimumIdle));
        members.run(configuration, "setMaxSize", maximum);
        members.run(configuration, "setMinSize", minimumIdle);
        if (minimumIdle > minimumBefore) {
            flush("FILL");
        }
    }

    /** A caller that is woken and cannot have the handler looks again, and then opens a connection itself. */
    @Override
    protected boolean mayShrinkItself() {
        return true;
    }

    @Override
    protected void addConnection() {
        Object entry = anyEntry;
        if (entry != null) {
            wakeCaller(entry);
        }
    }

    @Override
    protected boolean closeIdleIf(Object entry, BooleanSupplier condition) {
        if (!members.is(entry, "acquire")) {
            return false;
        } else if (!condition.getAsBoolean()) {
            members.set(entry, "state", members.get(members.get(entry, "state").getClass(), "CHECKED_IN"));
            wakeCaller(entry);
            return false;
        }
        members.run(entry, "setFlushOnly");
        members.run(pool, "removeFromPool", entry);
        return true;
    }

    /**
     * Returns it for its holder, whose own close then does nothing, as for an enlisted handler. One that is enlisted
     * belongs to the transaction manager, which returns it when the transaction ends.
     */
    @Override
    protected void evict(Object entry) {
        members.run(entry, "setFlushOnly");
        if (!isEnlisted(entry) && !isRemoved(entry)) {
            members.set(entry, "enlisted", true);
            members.run(pool, "returnConnectionHandler", entry);
        }
    }

    @Override
    protected boolean closeOnReturn(Object entry) {
        members.run(entry, "setFlushOnly");
        return !closed.add(entry);
    }

    @Override
    protected void softEvict() {
        flush("GRACEFUL");
    }

    private void wakeCaller(Object entry) {
        Object queue = members.find(pool, "handlerTransferQueue");
        if (queue == null) {
            members.run(members.get(pool, "synchronizer"), "releaseConditional");
        } else {
            members.run(queue, "tryTransfer", entry);
        }
    }

    private void flush(String mode) {
        members.run(pool, "flushPool", members.get(flushModes, mode));
    }

    private boolean isEnlisted(Object entry) {
        return members.is(entry, "isEnlisted");
    }

    private boolean datesBorrows() {
        return (Boolean) members.get(pool, "leakEnabled") || (Boolean) members.get(pool, "reapEnabled");
    }

    private Collection<?> all() {
        return (Collection<?>) members.get(pool, "allConnections");
    }
}
