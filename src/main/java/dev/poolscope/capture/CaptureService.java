package dev.poolscope.capture;

import dev.poolscope.monitor.PoolRegistry;
import dev.poolscope.pool.PoolId;
import dev.poolscope.pool.PoolInfo;
import dev.poolscope.server.JdbcUrl;
import dev.poolscope.server.Vendor;
import dev.poolscope.source.Transcribing;
import dev.poolscope.util.BadInputException;
import dev.poolscope.util.Durations;
import dev.poolscope.util.Fault;
import dev.poolscope.util.TargetException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.IntConsumer;

/** Captures applications' workloads, and drafts them from servers. Its work blocks, and ends when interrupted. */
public final class CaptureService {
    public static final Duration DEFAULT_DURATION = Duration.ofSeconds(30);
    public static final List<String> CONSEQUENCES = List.of(
            "The capture records the application's statements with their values, which may be personal data or"
                    + " secrets. They go only into the folder, which only you can read.",
            "The application's calls are passed on unchanged. A few of the pool's classes are patched meanwhile, so an older"
                    + " JVM may be slower for some seconds while it compiles its code again.");
    private static final Duration MAX_DURATION = Duration.ofMinutes(10);

    private final PoolRegistry registry;

    public CaptureService(PoolRegistry registry) {
        this.registry = registry;
    }

    /** Why this pool cannot be captured; empty if it can. It does no I/O. */
    public Optional<String> whyNot(PoolId pool) {
        return registry.whyNot(pool, Transcribing.class)
                .map(reason -> "Only an application with Poolscope's agent can be captured. " + reason);
    }

    /** Refuses what would fail later, so that it can be called before the user is asked. */
    public void check(List<PoolId> pools, Duration duration, Path folder) {
        if (duration.toMillis() < 100 || duration.compareTo(MAX_DURATION) > 0) {
            throw new BadInputException("A capture lasts from 100ms to 10min, not " + Durations.format(duration) + ".");
        }
        pools.forEach(pool -> whyNot(pool).ifPresent(reason -> {
            throw new BadInputException(reason);
        }));
        checkFolder(folder);
    }

    public static void checkFolder(Path folder) {
        CaptureFolder.check(folder);
    }

    /** The borrows of the pools, and of each replica of a service's pool, go into one mix. {@code onProgress} gets their count. */
    public CaptureReport capture(List<PoolId> pools, Duration duration, Path folder, IntConsumer onProgress)
            throws InterruptedException {
        check(pools, duration, folder);
        List<PoolId> replicas = replicasOf(pools);
        // Afterwards the pools may be gone.
        boolean returnsKeys = pools.stream()
                .map(pool -> registry.info(pool).map(PoolInfo::url).orElse(""))
                .flatMap(url -> JdbcUrl.observed(url).stream())
                .allMatch(url -> url.vendor().has(Vendor.Trait.RETURNS_KEYS));
        var shapes = new Shapes();
        var recorder = new Recorder(registry, shapes);
        var notes = new ArrayList<>(recorder.record(replicas, duration, onProgress));
        replicasOf(pools).stream()
                .filter(replica -> !replicas.contains(replica))
                .forEach(replica -> notes.add(replica + " started meanwhile, and was not captured."));
        if (shapes.borrows() == 0) {
            throw new TargetException(
                    Fault.Kind.OTHER,
                    "The application borrowed no connection in " + Durations.format(duration)
                            + ", so nothing was written; capture while it is in use.");
        }
        CaptureReport report = shapes.write(folder, returnsKeys, List.copyOf(notes));
        return recorder.lostAny() ? report.asCutShort() : report;
    }

    private List<PoolId> replicasOf(List<PoolId> pools) {
        return pools.stream()
                .flatMap(pool -> registry.members(pool).stream())
                .distinct()
                .toList();
    }

    /** Reads the statistics of the server's database. */
    public Draft draft(String server) {
        return new Draft(registry.requireLink(server).statementStatistics());
    }
}
