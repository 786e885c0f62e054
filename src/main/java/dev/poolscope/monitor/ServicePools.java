package dev.poolscope.monitor;

import dev.poolscope.pool.Assessment;
import dev.poolscope.pool.Histograms;
import dev.poolscope.pool.PoolId;
import dev.poolscope.pool.PoolInfo;
import dev.poolscope.pool.PoolReading;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** Adds the services' pools to each snapshot, and keeps them while no replica runs. Not thread-safe. */
final class ServicePools {
    /** For a pool that its service no longer has. In a deploy, the new replicas may not have started it yet. */
    private static final Duration KEEP_UNUSED = Duration.ofMinutes(2);

    /** For a service that has left a source which still answers, as one does from Prometheus. */
    private static final Duration KEEP_GONE = Duration.ofDays(1);

    private static final int MAX_GONE = 200;

    private final Map<PoolId, ServiceMerger> mergers = new LinkedHashMap<>();

    private record Service(String source, String name) {
        static Service of(PoolInfo pool) {
            return new Service(pool.source(), pool.origin().service());
        }
    }

    FleetSnapshot addTo(FleetSnapshot fleet, Function<PoolId, Assessment> assessor) {
        var members = new HashMap<PoolId, List<PoolReading>>();
        var running = new HashSet<Service>();
        for (PoolReading pool : fleet.pools()) {
            if (pool.info().origin().isReplica()) {
                mergers.computeIfAbsent(pool.info().serviceId(), _ -> new ServiceMerger(pool));
                members.computeIfAbsent(pool.info().serviceId(), _ -> new ArrayList<>())
                        .add(pool);
                running.add(Service.of(pool.info()));
            }
        }
        var sources = new HashMap<String, SourceStatus>();
        fleet.sources().forEach(source -> sources.put(source.name(), source));
        forgetOld(fleet, members.keySet(), running, sources);
        var services = new ArrayList<ServicePool>();
        mergers.forEach((id, merger) -> services.add(merger.merge(
                fleet.time(), members.getOrDefault(id, List.of()), sources.get(id.source()), assessor.apply(id))));
        return new FleetSnapshot(
                fleet.time(),
                fleet.pools().stream()
                        .map(pool -> pool.withHistograms(Histograms.NONE))
                        .toList(),
                fleet.servers(),
                fleet.sources(),
                fleet.placements(),
                List.copyOf(services));
    }

    private void forgetOld(
            FleetSnapshot fleet, Set<PoolId> present, Set<Service> running, Map<String, SourceStatus> sources) {
        var standAlone = new HashSet<PoolId>();
        var gone = new ArrayList<ServiceMerger>();
        if (mergers.size() > present.size()) {
            fleet.pools().forEach(pool -> standAlone.add(pool.id()));
        }
        mergers.values().removeIf(merger -> {
            PoolInfo pool = merger.info();
            SourceStatus source = sources.get(pool.source());
            if (present.contains(pool.id())) {
                return false;
            } else if (source == null || standAlone.contains(pool.id())) {
                // The source was removed, or edited down to one target.
                return true;
            }
            long absent = fleet.time() - merger.lastMember();
            if (running.contains(Service.of(pool))) {
                return absent > KEEP_UNUSED.toMillis();
            } else if (source.fault() == null) {
                gone.add(merger);
                return absent > KEEP_GONE.toMillis();
            }
            return false;
        });
        gone.stream()
                .sorted(Comparator.comparingLong(ServiceMerger::lastMember).reversed())
                .skip(MAX_GONE)
                .forEach(merger -> mergers.remove(merger.info().id()));
    }
}
