package dev.poolscope.monitor;

import dev.poolscope.monitor.history.History;
import dev.poolscope.pool.Assessment;
import dev.poolscope.pool.PoolId;
import dev.poolscope.pool.PoolReading;
import dev.poolscope.pool.PoolStatus;
import dev.poolscope.pool.Sample;
import dev.poolscope.source.PoolSource;
import dev.poolscope.util.TargetException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.slf4j.LoggerFactory;

/** Reads what a source has kept from before watching began into the history, with its services merged. */
final class Backfill {
    private static final Duration SPAN = Duration.ofHours(1);

    private record Past(PoolStatus status, List<Sample> samples) {}

    private final Map<PoolId, Past> pools = new HashMap<>();
    private final ServicePools services = new ServicePools();

    private Backfill() {}

    /** It blocks. */
    static void run(PoolSource source, History history) {
        var backfill = new Backfill();
        try {
            source.backfill(SPAN, backfill::add);
            backfill.pools.values().forEach(past -> history.backfill(past.status, past.samples));
        } catch (TargetException e) {
            LoggerFactory.getLogger(Backfill.class)
                    .warn("Could not read the history of {}: {}", source.name(), e.getMessage());
        }
    }

    private void add(List<PoolReading> moment) {
        moment.forEach(this::keep);
        long time =
                moment.stream().mapToLong(pool -> pool.sample().time()).max().orElse(0);
        services.addTo(new FleetSnapshot(time, moment, List.of(), List.of()), _ -> Assessment.NONE)
                .services()
                .forEach(service -> keep(service.reading()));
    }

    private void keep(PoolReading pool) {
        List<Sample> samples =
                pools.computeIfAbsent(pool.id(), _ -> new Past(PoolStatus.of(pool), new ArrayList<>())).samples;
        if (samples.isEmpty() || samples.getLast().time() < pool.sample().time()) {
            samples.add(pool.sample());
        }
    }
}
