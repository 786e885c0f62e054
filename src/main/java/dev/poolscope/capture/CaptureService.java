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
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntConsumer;

/** Captures applications' workloads, and drafts them from servers. Its work blocks, and ends when interrupted. */
public final class CaptureService {
    public static final Duration DEFAULT_DURATION = Duration.ofSeconds(30);
    public static final List<String> CONSEQUENCES = List.of(
            "The capture records the application's statements with their values, which may be personal data or"
                    + " secrets. They go only into the folder, which only you can read.",
            "The application's calls are passed on unchanged. Three HikariCP classes are patched meanwhile, so an older"
                    + " JVM may be slower for some seconds while it compiles its code again.");
    private static final Duration MAX_DURATION = Duration.ofMinutes(10);
    private static final Duration READ_PERIOD = Duration.ofMillis(200);

    private final PoolRegistry registry;

    public CaptureService(PoolRegistry registry) {
        this.registry = registry;
    }

    /** Why this pool cannot be captured; empty if it can. It does no I/O. */
    public Optional<String> whyNot(PoolId pool) {
        return registry.capability(pool, Transcribing.class)
                .whyNot()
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

    /** The pools' borrows go into one mix, as suits the replicas of a service. {@code onProgress} gets their count. */
    public CaptureReport capture(List<PoolId> pools, Duration duration, Path folder, IntConsumer onProgress)
            throws InterruptedException {
        check(pools, duration, folder);
        var shapes = new Shapes();
        var notes = new LinkedHashSet<String>();
        var running = new LinkedHashMap<Transcribing, Long>();
        try {
            for (PoolId pool : pools) {
                Transcribing source =
                        registry.capability(pool, Transcribing.class).orThrow();
                running.put(source, source.startCapture(duration));
            }
            while (!running.isEmpty()) {
                onProgress.accept(shapes.borrows());
                Thread.sleep(READ_PERIOD);
                running.entrySet().removeIf(each -> read(each.getKey(), each.getValue(), shapes, notes));
            }
        } finally {
            running.forEach(CaptureService::stop);
        }
        if (shapes.borrows() == 0) {
            throw new TargetException(
                    Fault.Kind.OTHER,
                    "The application borrowed no connection in " + Durations.format(duration)
                            + ", so nothing was written; capture while it is in use.");
        }
        boolean returnsKeys = pools.stream()
                .map(pool -> registry.info(pool).map(PoolInfo::url).orElse(""))
                .flatMap(url -> JdbcUrl.observed(url).stream())
                .allMatch(url -> url.vendor().has(Vendor.Trait.RETURNS_KEYS));
        return shapes.write(folder, returnsKeys, List.copyOf(notes));
    }

    /** Returns whether the capture has ended. */
    private static boolean read(Transcribing source, long capture, Shapes shapes, Set<String> notes) {
        Transcribing.Page page;
        do {
            page = source.readCapture(capture);
            page.borrows().forEach(shapes::add);
        } while (page.more());
        if (page.ended()) {
            stop(source, capture);
            if (page.limited()) {
                notes.add("The capture reached its limit of count or size, and ended after "
                        + Durations.describe(page.nanos() / 1e6) + ".");
            }
        }
        return page.ended();
    }

    private static void stop(Transcribing source, long capture) {
        try {
            source.stopCapture(capture);
        } catch (TargetException | BadInputException _) {
            // The agent ends a capture that nobody reads.
        }
    }

    /** Reads the statistics of the server's database. */
    public Draft draft(String server) {
        return new Draft(registry.requireLink(server).statementStatistics());
    }
}
