package dev.poolscope.change;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import dev.poolscope.pool.Metric;
import dev.poolscope.pool.PoolConfig;
import dev.poolscope.pool.PoolId;
import dev.poolscope.pool.PoolInfo;
import dev.poolscope.pool.PoolLibrary;
import dev.poolscope.pool.PoolReading;
import dev.poolscope.pool.PoolSettings;
import dev.poolscope.pool.PoolSize;
import dev.poolscope.util.Durations;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.json.JsonMapper;

/**
 * The latest resize of each attached pool, which lasts only until its application restarts. Each is kept in a file,
 * since the restart may be met by another run of the program.
 */
public final class LiveResizes {
    public static final String WARNING =
            "A restart of the application undoes this resize, unless its configuration has the new size.";

    private static final Logger LOG = LoggerFactory.getLogger(LiveResizes.class);
    private static final Duration MAX_AGE = Duration.ofDays(14);

    /** A poll that was under way during the resize still shows the old size. */
    private static final long GRACE_MILLIS = 3_000;

    /**
     * One resize.
     *
     * @param oldMaximum from before the first of several resizes in a row
     * @param config null in the files of a release that resized only HikariCP
     * @param service null unless the pool is a replica
     */
    public record Resized(
            @JsonIgnoreProperties("hosted") PoolId pool,
            @Nullable String url,
            int oldMaximum,
            int maximum,
            int minimumIdle,
            long time,
            @Nullable PoolConfig config,
            @JsonIgnoreProperties("hosted") @Nullable PoolId service) {
        public Resized {
            Objects.requireNonNull(pool);
        }

        /** A process has another id after a restart, but its pool keeps its name and database. */
        private boolean mayBe(PoolInfo other) {
            return pool.equals(other.id())
                    || other.serviceId().equals(service)
                    || (url != null
                            && url.equals(other.url())
                            && pool.name().equals(other.id().name()));
        }
    }

    /** A pool that has the size from before a resize. For a service it stays equal, however many replicas are so. */
    public record Undone(PoolId pool, Resized resize) {
        public String sentence() {
            String ago = Durations.describe((double) (System.currentTimeMillis() - resize.time)) + " ago";
            return pool
                    + (resize.oldMaximum == Integer.MAX_VALUE
                            ? " has no maximum again"
                            : " is back at its old size of " + resize.oldMaximum)
                    + (pool.equals(resize.service) ? " in at least one replica" : "")
                    + (pool.equals(resize.pool)
                            ? ": the resize to " + resize.maximum + ", " + ago + ", did not last."
                            : ", if it is the restart of " + resize.pool + ", which " + ago + " was resized to "
                                    + resize.maximum + ".")
                    + " Put the size in its configuration.";
        }
    }

    private final Path folder;
    private final Map<PoolId, Resized> resizes = new ConcurrentHashMap<>();

    /** Reads what earlier runs noted. */
    LiveResizes(Path folder) {
        this.folder = folder;
        if (Files.isDirectory(folder)) {
            try (DirectoryStream<Path> files = Files.newDirectoryStream(folder)) {
                files.forEach(this::load);
            } catch (IOException e) {
                LOG.warn("Could not read {}: {}", folder, e.toString());
            }
        }
    }

    /** The resizes of these pools from that time on, in epoch milliseconds. */
    public List<Resized> since(long time, Collection<PoolId> pools) {
        return pools.stream()
                .distinct()
                .map(resizes::get)
                .filter(resize -> resize != null && resize.time >= time)
                .toList();
    }

    /** Those among the pools of one tick. It does no I/O. */
    public List<Undone> undone(List<PoolReading> fleet) {
        return resizes.isEmpty()
                ? List.of()
                : fleet.stream()
                        .flatMap(pool -> undone(pool, fleet).stream())
                        .collect(Collectors.toMap(Undone::pool, one -> one, (first, _) -> first, LinkedHashMap::new))
                        .values()
                        .stream()
                        .toList();
    }

    /** What makes these resizes last. Replicas share theirs. */
    public static Map<String, PoolConfig> configs(List<Resized> resizes) {
        var byName = new LinkedHashMap<String, PoolConfig>();
        for (Resized resize : resizes) {
            PoolConfig config = Objects.requireNonNullElseGet(
                    resize.config,
                    () -> PoolConfig.sized(
                            PoolLibrary.HIKARI,
                            PoolSettings.DEFAULTS,
                            new PoolSize(resize.maximum, resize.minimumIdle)));
            if (!config.equals(byName.computeIfAbsent(resize.pool.name(), _ -> config))) {
                byName.put(resize.pool.toString(), config);
            }
        }
        return byName;
    }

    /** A full disk must not stand in the way of a resize. */
    void note(PoolInfo pool, int before, PoolSize after) {
        Resized last = resizes.get(pool.id());
        int old = last != null && last.maximum == before ? last.oldMaximum : before;
        PoolConfig config = PoolConfig.sized(pool.library(), pool.settings(), after);
        var resize = new Resized(
                pool.id(),
                pool.url(),
                old,
                after.maximum(),
                after.minimumIdle(),
                System.currentTimeMillis(),
                config,
                pool.origin().servicePool());
        write(pool.id(), resize);
    }

    /** Run the result to forget the resizes of this pool from now on, once they have been taken back. */
    Runnable checkpoint(PoolId pool) {
        Resized last = resizes.get(pool);
        return () -> write(pool, last);
    }

    private void write(PoolId pool, @Nullable Resized resize) {
        resizes.compute(pool, (_, _) -> resize);
        String name = UUID.nameUUIDFromBytes(pool.toString().getBytes(StandardCharsets.UTF_8)) + ".json";
        try {
            if (resize == null) {
                Files.deleteIfExists(folder.resolve(name));
                return;
            }
            Files.writeString(
                    Files.createDirectories(folder).resolve(name),
                    JsonMapper.shared().writeValueAsString(resize));
        } catch (IOException e) {
            LOG.warn("Could not write to {}: {}", folder, e.toString());
        }
    }

    private Optional<Undone> undone(PoolReading pool, List<PoolReading> fleet) {
        if (pool.id().isHosted()) {
            return Optional.empty();
        }
        Resized own = resizes.get(pool.id());
        PoolId service = pool.info().origin().servicePool();
        List<Resized> earlier = resizes.values().stream()
                .filter(resize -> resize.mayBe(pool.info()))
                .filter(resize -> resize.pool.equals(pool.id())
                        || ((own == null || service == null) && !isRunning(resize.pool, fleet)))
                .sorted(Comparator.comparingLong(Resized::time).reversed())
                .toList();
        double size =
                pool.info().isUnlimited() ? Integer.MAX_VALUE : pool.sample().get(Metric.MAX_SIZE);
        if (earlier.isEmpty() || size == earlier.getFirst().maximum) {
            return Optional.empty();
        }
        Resized last = earlier.getFirst();
        // Replicas may have had different sizes, and a new one comes up with any of them.
        boolean isOld = earlier.stream()
                .limit(service == null ? 1 : earlier.size())
                .anyMatch(resize -> resize.oldMaximum == size && resize.maximum == last.maximum);
        if (!isOld || (last.pool.equals(pool.id()) && pool.sample().time() <= last.time + GRACE_MILLIS)) {
            return Optional.empty();
        } else if (service == null) {
            return Optional.of(new Undone(pool.id(), last));
        }
        long time = resizes.values().stream()
                .filter(resize -> resize.mayBe(pool.info()) && resize.maximum == last.maximum)
                .mapToLong(Resized::time)
                .max()
                .orElse(last.time);
        return Optional.of(new Undone(
                service,
                new Resized(
                        Objects.requireNonNullElse(last.service, last.pool),
                        last.url,
                        (int) size,
                        last.maximum,
                        last.minimumIdle,
                        time,
                        last.config,
                        service)));
    }

    private static boolean isRunning(PoolId pool, List<PoolReading> fleet) {
        return fleet.stream().anyMatch(other -> other.id().equals(pool) && other.phase() == PoolReading.Phase.RUNNING);
    }

    private void load(Path file) {
        try {
            Resized resize = JsonMapper.shared().readValue(Files.readString(file), Resized.class);
            if (resize == null || resize.time < System.currentTimeMillis() - MAX_AGE.toMillis()) {
                Files.delete(file);
            } else {
                resizes.put(resize.pool, resize);
            }
        } catch (IOException | JacksonException e) {
            LOG.warn("Could not read {}: {}", file, e.toString());
        }
    }
}
