package dev.poolscope.change;

import dev.poolscope.change.CanaryResult.Kind;
import dev.poolscope.monitor.PoolRegistry;
import dev.poolscope.monitor.history.Rollup;
import dev.poolscope.pool.Metric;
import dev.poolscope.pool.PoolId;
import dev.poolscope.pool.Sample;
import dev.poolscope.source.Resizing;
import dev.poolscope.util.BadInputException;
import dev.poolscope.util.TargetException;
import java.time.Duration;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** Chooses the replica that is resized first, and watches it. */
final class Canary {
    private static final Duration WATCH = Duration.ofSeconds(8);
    private static final int MIN_TICKS = 4;
    private static final Duration PAST = Duration.ofMinutes(1);
    private static final Duration PAUSE = Duration.ofMillis(200);

    private final PoolRegistry registry;
    private final PoolId service;
    private final BooleanSupplier isOvertaken;
    private final int ticks;

    Canary(PoolRegistry registry, PoolId service, BooleanSupplier isOvertaken) {
        this.registry = registry;
        this.service = service;
        this.isOvertaken = isOvertaken;
        ticks = (int) Math.max(MIN_TICKS, WATCH.dividedBy(registry.interval()));
    }

    Duration duration() {
        return registry.interval().multipliedBy(ticks);
    }

    /** The busiest, as it is the likeliest to show harm. A command has only just attached, so it first gathers a past. */
    PoolId choose(Collection<PoolId> replicas) {
        Polling.until(
                duration(),
                () -> replicas.stream()
                        .allMatch(
                                replica -> known(replica, PAST.plus(duration())).size() > ticks / 2),
                enough -> enough || whyCalledOff().isPresent());
        return replicas.stream().max(Comparator.comparingDouble(this::load)).orElseThrow();
    }

    private double load(PoolId replica) {
        List<Sample> past = known(replica, PAST);
        double busy = past.stream()
                .mapToDouble(sample -> sample.get(Metric.ACTIVE) + sample.getOr(Metric.WAITING, 0))
                .average()
                .orElse(-1);
        // Short borrows are seldom caught in use, so their count breaks a tie.
        return busy + 1e-6 * Rollup.of(past).getOr(Metric.BORROWS, 0);
    }

    boolean isOvertaken() {
        return isOvertaken.getAsBoolean();
    }

    Optional<String> whyCalledOff() {
        return Thread.currentThread().isInterrupted()
                ? Optional.of("Poolscope was closed")
                : isOvertaken() ? Optional.of("a later change took over") : Optional.empty();
    }

    /** Call it right after the resize. It ends early on harm. */
    CanaryResult watch(PoolId replica, String instance, int oldMaximum, int newMaximum) {
        long since = System.currentTimeMillis();
        long start = System.nanoTime();
        while (true) {
            Optional<String> lost = whyCalledOff().or(() -> whyLost(replica, instance, newMaximum));
            if (lost.isPresent()) {
                return new CanaryResult(instance, Kind.LOST, "Stopped, since " + lost.get() + ".");
            }
            var judge = new CanaryJudge(
                    samples(replica, since),
                    registry.members(service).stream()
                            .filter(other -> !other.equals(replica))
                            .map(other -> samples(other, since))
                            .filter(other ->
                                    !other.before().isEmpty() && !other.after().isEmpty())
                            .toList(),
                    oldMaximum,
                    newMaximum,
                    ticks);
            Optional<String> harm = judge.harm();
            int seen = judge.canary().after().size();
            long elapsed = System.nanoTime() - start;
            if (harm.isPresent()) {
                return new CanaryResult(
                        instance,
                        Kind.WORSE,
                        "Stopped after " + Polling.since(start) + ", since " + instance + " got worse: " + harm.get()
                                + ".");
            } else if (elapsed >= duration().toNanos() && 4 * seen >= 3 * ticks) {
                return passed(instance, judge, Polling.since(start));
            } else if (elapsed >= 3 * duration().toNanos()) {
                return new CanaryResult(
                        instance, Kind.LOST, "Stopped, since " + instance + " gave too few samples to judge it by.");
            }
            LockSupport.parkNanos(PAUSE.toNanos());
        }
    }

    static CanaryResult passed(String instance, CanaryJudge judge, String watched) {
        List<String> unseen = judge.unseen();
        return judge.whyUntested()
                .map(reason -> new CanaryResult(
                        instance,
                        Kind.UNTESTED,
                        instance + " went first, but in " + watched + " it " + reason + ", which proves nothing."))
                .orElseGet(() -> !unseen.isEmpty()
                        ? new CanaryResult(
                                instance,
                                Kind.UNTESTED,
                                instance + " went first for " + watched
                                        + ", but harm may have gone unseen: its pool reports no "
                                        + String.join(" or ", unseen) + ".")
                        : new CanaryResult(
                                instance,
                                Kind.NO_WORSE,
                                instance + " went first, and got no worse in " + watched + "."));
    }

    private Optional<String> whyLost(PoolId replica, String instance, int maximum) {
        try {
            int now = registry.capability(replica, Resizing.class)
                    .orThrow()
                    .size()
                    .maximum();
            return now == maximum
                    ? Optional.empty()
                    : Optional.of("something else set the maximum of " + instance + " to " + now);
        } catch (TargetException | BadInputException _) {
            return whyCalledOff().or(() -> Optional.of(instance + " left or stopped answering while it was watched"));
        }
    }

    /** The interval in which the resize fell belongs to neither side. */
    private CanaryJudge.Samples samples(PoolId replica, long since) {
        List<Sample> all = known(replica, PAST.plusMillis(System.currentTimeMillis() - since));
        return new CanaryJudge.Samples(
                all.stream().filter(sample -> sample.time() < since).toList(),
                all.stream().filter(sample -> sample.time() >= since).skip(1).toList());
    }

    private List<Sample> known(PoolId replica, Duration span) {
        return registry.recent(replica, span).stream()
                .filter(sample -> sample.has(Metric.ACTIVE))
                .toList();
    }
}
