package dev.poolscope.cli;

import dev.poolscope.monitor.FleetSnapshot;
import dev.poolscope.monitor.SourceStatus;
import dev.poolscope.pool.PoolId;
import dev.poolscope.pool.PoolInfo;
import dev.poolscope.pool.PoolReading;
import dev.poolscope.util.BadInputException;
import dev.poolscope.util.Fault;
import dev.poolscope.util.TargetException;
import dev.poolscope.util.Verdict;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.SequencedSet;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The pools that {@code --pool} and {@code --instance} mean, replicas that come and go included. */
final class Selection {
    private static final int MAX_NAMED = 10;

    /** Findings and slices come a little after their replica has ended, so the latest ended ones are remembered. */
    static final int MAX_ENDED = 2_000;

    private final @Nullable String pool;
    private final @Nullable String instance;
    private final SequencedSet<PoolId> chosen = new LinkedHashSet<>();
    /** The names of the other pools and replicas, as findings and gaps give them. */
    private final SequencedSet<String> others = new LinkedHashSet<>();

    Selection(@Nullable String pool, @Nullable String instance) {
        this.pool = pool;
        this.instance = instance;
    }

    /** An id does not say whose replica it is, so each snapshot must pass through here first. */
    synchronized void learn(FleetSnapshot snapshot) {
        if (pool == null && instance == null) {
            return;
        }
        Stream.concat(snapshot.pools().stream(), snapshot.merged().stream())
                .map(PoolReading::info)
                .forEach(info -> {
                    if (matches(info)) {
                        chosen.addLast(info.id());
                    } else {
                        others.addLast(info.id().toString());
                    }
                });
        for (SourceStatus source : instance == null ? List.<SourceStatus>of() : snapshot.sources()) {
            source.replicas().stream()
                    .filter(replica -> !replica.name().equals(instance))
                    .forEach(replica -> others.addLast(source.name() + "@" + replica.name()));
        }
        int present = snapshot.pools().size()
                + snapshot.services().size()
                + snapshot.sources().stream()
                        .mapToInt(source -> source.replicas().size())
                        .sum();
        for (SequencedSet<?> known : List.of(chosen, others)) {
            while (known.size() > present + MAX_ENDED) {
                known.removeFirst();
            }
        }
    }

    private boolean matches(PoolInfo info) {
        return (pool == null || isNamed(info.id(), pool) || isNamed(info.serviceId(), pool))
                && (instance == null || instance.equals(info.origin().instance()));
    }

    static boolean isNamed(PoolId id, String name) {
        return name.equals(id.name()) || name.equals(id.source() + "/" + id.name());
    }

    /** A service's pool passes only if all its replicas do. */
    synchronized boolean selects(PoolId id) {
        return (pool == null && instance == null) || chosen.contains(id);
    }

    /** Whether a finding or gap about that pool, replica, source or server matters. */
    synchronized boolean concerns(String subject) {
        return !others.contains(subject);
    }

    List<Verdict.Gap> gapsIn(FleetSnapshot snapshot) {
        learn(snapshot);
        return snapshot.sources().stream()
                .flatMap(source -> source.gaps().stream())
                .filter(gap -> concerns(gap.subject()))
                .toList();
    }

    /** The real pools. Throws if an option names none. */
    List<PoolId> pools(FleetSnapshot snapshot) {
        learn(snapshot);
        List<PoolId> found = snapshot.pools().stream()
                .map(PoolReading::id)
                .filter(this::selects)
                .toList();
        if (found.isEmpty() && instance != null) {
            requireInstance(snapshot, instance);
        }
        if (found.isEmpty() && pool != null) {
            List<PoolId> all = snapshot.merged().stream().map(PoolReading::id).toList();
            throw new BadInputException("There is no pool named '" + pool + "'"
                    + (instance == null ? "" : " in " + instance)
                    + (all.isEmpty() ? "." : "; there are: " + some(all) + "."));
        }
        return found;
    }

    private static void requireInstance(FleetSnapshot snapshot, String name) {
        List<SourceStatus.Replica> replicas = snapshot.sources().stream()
                .flatMap(source -> source.replicas().stream())
                .toList();
        for (SourceStatus.Replica replica : replicas) {
            if (replica.name().equals(name) && !replica.answers()) {
                throw new TargetException(Objects.requireNonNullElse(
                        replica.fault(), new Fault(Fault.Kind.NOT_ANSWERING, name + " does not answer.")));
            }
        }
        List<String> names = Stream.concat(
                        replicas.stream().map(SourceStatus.Replica::name),
                        snapshot.pools().stream()
                                .flatMap(one ->
                                        Stream.ofNullable(one.info().origin().instance())))
                .distinct()
                .toList();
        if (!names.contains(name)) {
            throw new BadInputException("There is no replica named '" + name + "'"
                    + (names.isEmpty() ? "." : "; there are: " + some(names) + "."));
        }
    }

    /** These real pools, with the replicas of a service that is meant as a whole folded into its pool. */
    List<PoolId> merged(FleetSnapshot snapshot, List<PoolId> pools) {
        Set<PoolId> wanted = Set.copyOf(pools);
        return snapshot.pools().stream()
                .map(PoolReading::info)
                .filter(info -> wanted.contains(info.id()))
                .map(info -> selects(info.serviceId()) ? info.serviceId() : info.id())
                .distinct()
                .toList();
    }

    static String some(List<?> names) {
        return names.stream().limit(MAX_NAMED).map(Object::toString).collect(Collectors.joining(", "))
                + (names.size() > MAX_NAMED ? ", …" : "");
    }
}
