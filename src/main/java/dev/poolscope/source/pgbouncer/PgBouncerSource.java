package dev.poolscope.source.pgbouncer;

import dev.poolscope.pool.PoolId;
import dev.poolscope.pool.PoolReading;
import dev.poolscope.pool.PoolerLinks;
import dev.poolscope.pool.SourceKind;
import dev.poolscope.server.Pooler;
import dev.poolscope.server.Tunnel;
import dev.poolscope.source.Capability;
import dev.poolscope.source.ConnectionClosing;
import dev.poolscope.source.ConnectionListing;
import dev.poolscope.source.PoolCommands;
import dev.poolscope.source.PoolFeature;
import dev.poolscope.source.RemoteSource;
import dev.poolscope.source.Resizing;
import dev.poolscope.util.Secret;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The pools of one PgBouncer, 1.18 or newer, named {@code database/user}. */
public final class PgBouncerSource extends RemoteSource {
    private final Console console;
    private volatile @Nullable BouncerState latest;
    private volatile @Nullable Pooler pooler;
    private Map<String, Traffic> traffic = new HashMap<>();
    private long previousNanos;

    /**
     * Connects to nothing yet.
     *
     * @param address {@code pgbouncer://user@host:port}; it may hold a password and options
     * @param password asked at each login
     */
    public PgBouncerSource(
            String name,
            String address,
            Map<String, String> options,
            Supplier<@Nullable Secret> password,
            @Nullable Tunnel tunnel) {
        super(name, SourceKind.PGBOUNCER);
        this.console = new Console(ConsoleAddress.parse(address, options, tunnel), password);
    }

    @Override
    public List<PoolReading> poll() {
        // If this poll fails, the next must not book the whole gap as one interval.
        Map<String, Traffic> before = traffic;
        traffic = new HashMap<>();
        BouncerState state = BouncerState.read(console);
        long nanos = System.nanoTime();
        var readings = new BouncerReadings(name(), console.address(), state, before, (nanos - previousNanos) / 1e6);
        before.keySet().retainAll(state.poolsByName().keySet());
        traffic = before;
        previousNanos = nanos;
        latest = state;
        setGaps(
                state.entries().isEmpty()
                        ? Stream.of("It shows no database yet; those of a * entry appear at their first use.")
                        : Stream.empty());
        pooler = WorstCase.of(state, console.address());
        return state.pools().stream().map(readings::of).toList();
    }

    @Override
    public PoolerLinks links() {
        BouncerState state = latest;
        return BouncerLinks.read(name(), console, state == null ? BouncerState.read(console) : state);
    }

    @Override
    public Optional<Pooler> pooler() {
        return Optional.ofNullable(pooler);
    }

    @Override
    public <T extends PoolFeature> Capability<T> capability(String poolName, Class<T> feature) {
        BouncerState state = latest;
        BouncerPool pool = state == null ? null : state.poolsByName().get(poolName);
        if (state == null || pool == null) {
            return new Capability.Missing<>("PgBouncer has not shown a pool named " + poolName + ".");
        }
        String user = console.address().user();
        PoolFeature offered;
        if (feature == ConnectionListing.class) {
            offered = new BouncerConnections(console, new PoolId(name(), poolName), pool);
        } else if (feature != Resizing.class
                && feature != PoolCommands.class
                && !(feature == ConnectionClosing.class && canKillClient(pool, state))) {
            return new Capability.Missing<>(
                    "PgBouncer closes one server connection only from version 1.24, and not in session mode; end the session from the server's list of sessions instead.");
        } else if (!state.listed("admin_users").contains(user)) {
            return new Capability.Missing<>(
                    "PgBouncer lets " + user + " only read; list the user in admin_users to make changes.");
        } else if (feature == ConnectionClosing.class) {
            offered = new BouncerConnections(console, new PoolId(name(), poolName), pool);
        } else if (feature == PoolCommands.class) {
            offered = new BouncerCommands(console, state, pool);
        } else if (BouncerResizing.followsDefault(pool, state)) {
            offered = new BouncerResizing(console, poolName);
        } else {
            return new Capability.Missing<>(BouncerResizing.ownSizeReason(pool, "N"));
        }
        return new Capability.Present<>(feature.cast(offered));
    }

    /** KILL_CLIENT came with the client caps. In session mode the server connection would go on to the next client. */
    private static boolean canKillClient(BouncerPool pool, BouncerState state) {
        return state.config().columns().containsKey("max_db_client_connections")
                && !pool.mode().equals("session");
    }

    @Override
    public void close() {
        console.close();
    }
}
