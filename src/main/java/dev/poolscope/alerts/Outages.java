package dev.poolscope.alerts;

import dev.poolscope.monitor.FleetSnapshot;
import dev.poolscope.monitor.ServicePool;
import dev.poolscope.monitor.SourceStatus;
import dev.poolscope.pool.PoolReading;
import dev.poolscope.pool.SourceKind;
import dev.poolscope.util.Durations;
import dev.poolscope.util.Fault;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** Decides when a source or server is lost, and when it is back. Not thread-safe. */
final class Outages {
    /** A replica that is shutting down is listed for a while without answering, which is no loss. */
    private static final Duration MAX_SHUTDOWN = Duration.ofMinutes(2);

    private static final class Outage {
        final long start;
        final long startedAt;
        long lastFault;
        long hold;
        boolean told;

        Outage(long start, long startedAt) {
            this.start = start;
            this.startedAt = startedAt;
        }
    }

    private record Place(String kind, String name) {
        String key() {
            return kind + ":" + name;
        }

        String title() {
            return kind + " " + name;
        }
    }

    private final Map<Place, Outage> open = new HashMap<>();
    private final Hold holds = new Hold();

    /** Either change must last for {@code settleMs}; {@code now} is monotonic milliseconds. */
    List<Notice> update(FleetSnapshot snapshot, long now, long settleMs) {
        var places = new LinkedHashMap<Place, Optional<Fault>>();
        snapshot.sources().stream()
                .filter(SourceStatus::isAttached)
                .forEach(source -> places.put(new Place("source", source.name()), Optional.ofNullable(source.fault())));
        addServices(snapshot, places);
        snapshot.servers()
                .forEach(server -> places.put(
                        new Place("server", server.name()),
                        Optional.ofNullable(server.fault()).filter(_ -> !server.admitsLogin())));
        open.keySet().retainAll(places.keySet());
        var notices = new ArrayList<Notice>();
        places.forEach((place, fault) -> {
            if (fault.isPresent()) {
                Outage outage = open.computeIfAbsent(place, _ -> new Outage(now, snapshot.time()));
                outage.lastFault = now;
                if (!outage.told && now - outage.start >= settleMs) {
                    outage.told = true;
                    outage.hold = holds.forReturnOf(place.key(), now);
                    notices.add(notice(
                            Notice.Event.SOURCE_LOST,
                            place,
                            outage,
                            snapshot,
                            fault.get().message()));
                }
                return;
            }
            Outage outage = open.get(place);
            if (outage != null && !outage.told) {
                open.remove(place);
            } else if (outage != null && now - outage.lastFault >= Math.max(settleMs, outage.hold)) {
                open.remove(place);
                holds.ended(place.key(), outage.lastFault);
                String detail = "It answers again after "
                        + Durations.describe((double) (outage.lastFault - outage.start)) + ".";
                notices.add(notice(Notice.Event.SOURCE_BACK, place, outage, snapshot, detail));
            }
        });
        return notices;
    }

    /** What a source that answers may still lose: a replica that runs on, or under Prometheus a whole service. */
    private void addServices(FleetSnapshot snapshot, Map<Place, Optional<Fault>> places) {
        for (SourceStatus source : snapshot.sources()) {
            var own = new LinkedHashMap<Place, Optional<Fault>>();
            if (source.kind().has(SourceKind.Trait.SCRAPED)) {
                snapshot.services().stream()
                        .map(ServicePool::reading)
                        .filter(pool -> pool.id().source().equals(source.name()))
                        .forEach(pool -> own.merge(
                                new Place(
                                        "service",
                                        source.name() + "/"
                                                + pool.info().origin().service()),
                                Optional.ofNullable(pool.fault()).filter(_ -> pool.phase() == PoolReading.Phase.STALE),
                                (one, other) -> one.isEmpty() ? one : other));
            } else if (source.isAttached()) {
                own.put(new Place("replicas of", source.name()), silence(source, snapshot.time()));
            }
            // While the source itself is lost, that says it all, and nothing below it is back.
            own.forEach((place, fault) -> places.put(
                    place,
                    source.fault() == null ? fault : Optional.of(source.fault()).filter(_ -> isTold(place))));
        }
    }

    private boolean isTold(Place place) {
        Outage outage = open.get(place);
        return outage != null && outage.told;
    }

    private static Optional<Fault> silence(SourceStatus source, long time) {
        List<SourceStatus.Replica> silent = source.replicas().stream()
                .filter(replica -> replica.fault() != null
                        && replica.lastAnswer() > 0
                        && time - replica.lastAnswer() > MAX_SHUTDOWN.toMillis())
                .toList();
        return silent.stream().findFirst().map(first -> {
            Fault fault = Objects.requireNonNull(first.fault());
            return new Fault(
                    fault.kind(),
                    silent.size() + " of " + source.replicas().size() + " cannot be read. " + first.name() + ": "
                            + fault.message());
        });
    }

    private static Notice notice(
            Notice.Event event, Place place, Outage outage, FleetSnapshot snapshot, String detail) {
        return new Notice(event, place.key() + "@" + outage.startedAt, snapshot.time(), place.title(), detail, null);
    }
}
