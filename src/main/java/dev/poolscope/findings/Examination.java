package dev.poolscope.findings;

import dev.poolscope.findings.Diagnostician.Look;
import dev.poolscope.findings.Observation.Configured;
import dev.poolscope.findings.Observation.Listing;
import dev.poolscope.monitor.FleetSnapshot;
import dev.poolscope.monitor.Monitor;
import dev.poolscope.monitor.PoolRegistry;
import dev.poolscope.pool.PoolId;
import dev.poolscope.pool.PoolInfo;
import dev.poolscope.pool.PoolReading;
import dev.poolscope.pool.PooledConnection;
import dev.poolscope.pool.Waiter;
import dev.poolscope.profile.ProfileService;
import dev.poolscope.server.ServerState;
import dev.poolscope.source.Capability;
import dev.poolscope.source.ConnectionClosing;
import dev.poolscope.source.ConnectionListing;
import dev.poolscope.source.Resizing;
import dev.poolscope.util.BadInputException;
import dev.poolscope.util.Fault;
import dev.poolscope.util.TargetException;
import dev.poolscope.util.Threads;
import dev.poolscope.workspace.SourceSpec;
import dev.poolscope.workspace.Workspace;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Gathers what the rules ask for, one round at a time. A pool or server that hangs holds up no other. */
final class Examination implements AutoCloseable {
    private static final Duration TIMEOUT = Duration.ofSeconds(2);

    private final PoolRegistry registry;
    private final ProfileService profiles;
    private final Diagnostician diagnostician;
    private final ConfigFiles configFiles;
    private final ExecutorService readers = Executors.newThreadPerTaskExecutor(Threads.virtual("findings-read"));
    /** The reads that outlasted their round, by pool or by server name. */
    private final Map<Object, Future<?>> late = new HashMap<>();

    Examination(PoolRegistry registry, Monitor monitor, ProfileService profiles, ConfigFiles configFiles) {
        this.profiles = profiles;
        this.registry = registry;
        this.diagnostician = new Diagnostician(monitor.history(), registry.surface());
        this.configFiles = configFiles;
    }

    Diagnosis round(FleetSnapshot snapshot, Workspace workspace, FindingPolicy policy) throws InterruptedException {
        long now = TimeUnit.NANOSECONDS.toMillis(System.nanoTime());
        long deadline = System.nanoTime() + TIMEOUT.toNanos();
        late.values().removeIf(Future::isDone);
        List<Look> looks = diagnostician.choose(snapshot, now, policy);
        var listings = new HashMap<PoolId, Future<Capability<Listing>>>();
        var servers = new HashMap<String, Future<ServerState>>();
        for (Look look : looks) {
            listings.put(look.pool().id(), listing(look, policy));
            String server = look.pool().info().server();
            if (look.suspect()
                    && server != null
                    && !late.containsKey(server)
                    && snapshot.server(server)
                            .filter(state -> state.fault() == null)
                            .isPresent()) {
                registry.link(server)
                        .ifPresent(link -> servers.computeIfAbsent(server, _ -> readers.submit(link::read)));
            }
        }
        for (Look look : looks) {
            PoolInfo pool = look.pool().info();
            Capability<Listing> listing = await(pool.id(), listings.get(pool.id()), deadline)
                    .orElseGet(() -> new Capability.Missing<>("The pool did not list its connections in time."));
            Optional<ServerState> followed = listing.whyNot().isEmpty()
                    ? Optional.ofNullable(listing.orThrow().server())
                    : Optional.empty();
            ServerState server = (followed.isPresent()
                            ? followed
                            : await(String.valueOf(pool.server()), servers.get(pool.server()), deadline))
                    .or(() -> snapshot.server(pool.server()))
                    .orElse(null);
            SourceSpec source = workspace.sources().stream()
                    .filter(spec -> spec.name().equals(pool.source()))
                    .findFirst()
                    .orElse(null);
            diagnostician.examine(
                    look.pool(),
                    observe(pool.id(), listing, configFiles.of(pool, source, snapshot)),
                    server,
                    now,
                    policy);
        }
        return diagnostician.conclude(snapshot, now, policy).and(configFiles.gaps(workspace));
    }

    private Future<Capability<Listing>> listing(Look look, FindingPolicy policy) {
        PoolId pool = look.pool().id();
        if (late.containsKey(pool) || look.pool().phase() == PoolReading.Phase.STALE) {
            return CompletableFuture.completedFuture(new Capability.Missing<>("The pool's source does not answer."));
        }
        Capability<ConnectionListing> capability = registry.capability(pool, ConnectionListing.class);
        if (capability.whyNot().isPresent()) {
            return CompletableFuture.completedFuture(
                    new Capability.Missing<>(capability.whyNot().get()));
        }
        Duration span = Duration.ofMillis(2 * policy.millis(Threshold.CONFIRM_AFTER));
        Callable<Capability<Listing>> read = () -> {
            try {
                ConnectionListing listing = capability.orThrow();
                List<PooledConnection> connections = listing.connections(look.withStacks());
                List<Waiter> waiters = listing.waiters(look.withStacks());
                var followed = registry.follow(pool, connections);
                return new Capability.Present<>(new Listing(
                        followed.map(through -> through.connections()).orElse(connections),
                        waiters,
                        followed.map(through -> through.server()).orElse(null),
                        listing.isSuspended(),
                        profiles.recent(List.of(pool), span),
                        profiles.code()));
            } catch (TargetException | BadInputException failed) {
                return new Capability.Missing<>(Fault.of(failed).message());
            }
        };
        var task = new FutureTask<>(read);
        // A hosted pool answers from memory, which is not worth a thread unless a pooler has to be asked too.
        (pool.isHosted() && registry.workspace().sources().isEmpty() ? (Executor) Runnable::run : readers)
                .execute(task);
        return task;
    }

    private <T> Optional<T> await(Object subject, @Nullable Future<T> read, long deadline) throws InterruptedException {
        try {
            return read == null
                    ? Optional.empty()
                    : Optional.of(read.get(deadline - System.nanoTime(), TimeUnit.NANOSECONDS));
        } catch (TimeoutException slow) {
            late.put(subject, read);
            return Optional.empty();
        } catch (ExecutionException failed) {
            throw new IllegalStateException("Reading " + subject + " failed", failed);
        }
    }

    private Observation observe(PoolId pool, Capability<Listing> listing, Capability<Configured> configured) {
        return new Observation(
                listing.whyNot().isEmpty() ? listing.orThrow() : null,
                listing.whyNot().orElse(""),
                registry.capability(pool, Resizing.class).whyNot().isEmpty(),
                registry.capability(pool, ConnectionClosing.class)
                                instanceof Capability.Present<ConnectionClosing>(var closing)
                        && closing.whyOnlyByForce().isEmpty(),
                configured.whyNot().isEmpty() ? configured.orThrow() : null,
                configured.whyNot().orElse(""));
    }

    @Override
    public void close() {
        readers.shutdownNow();
    }
}
