package dev.poolscope.monitor;

import dev.poolscope.monitor.ServicePool.Odd;
import dev.poolscope.pool.Metric;
import dev.poolscope.pool.PoolId;
import dev.poolscope.pool.PoolReading;
import dev.poolscope.util.Durations;
import dev.poolscope.util.Words;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Points out the replica that clearly differs from the others of its service, and holds on to it through a lull. */
final class OddOne {
    private static final long RAISE_AFTER_MS = 3_000;
    private static final long CLEAR_AFTER_MS = 10_000;
    private static final int MIN_TIMEOUTS = 5;
    private static final int QUEUE_FACTOR = 5;
    private static final int HOLD_FACTOR = 2;
    private static final double MIN_HOLD_DIFFERENCE_MS = 10;

    /** Of more than five others, a few may be odd as well. */
    private static final double MOST_OTHERS = 0.8;

    private Map<PoolId, RecentUse> replicas = Map.of();
    private @Nullable Odd shown;
    private long lastTrue;
    private @Nullable PoolId candidate;
    private long candidateSince;

    @Nullable
    Odd update(long time, List<PoolReading> running) {
        if (running.size() < 2) {
            replicas = Map.of();
            shown = null;
            return null;
        }
        var next = new HashMap<PoolId, RecentUse>();
        for (PoolReading pool : running) {
            RecentUse use = Optional.ofNullable(replicas.get(pool.id())).orElseGet(() -> new RecentUse(time));
            use.add(time, pool.sample());
            next.put(pool.id(), use);
        }
        replicas = next;
        List<Odd> found = Stream.of(byTimeouts(), byWaiters(), byHoldTime(), bySize(running))
                .flatMap(Optional::stream)
                .toList();
        settle(time, found);
        // The mark outlasts the queue, but its words must not contradict the count beside them.
        return shown != null
                        && shown.kind() == Odd.Kind.WAITERS
                        && !Objects.requireNonNull(replicas.get(shown.pool())).queuesNow()
                ? new Odd(shown.pool(), shown.kind(), "Had a queue lately; none now")
                : shown;
    }

    private void settle(long time, List<Odd> found) {
        Odd first = found.isEmpty() ? null : found.getFirst();
        if (first == null || !first.pool().equals(candidate)) {
            candidate = first == null ? null : first.pool();
            candidateSince = time;
        }
        Odd before = shown;
        Odd still = found.stream()
                .filter(odd -> before != null && odd.pool().equals(before.pool()))
                .findFirst()
                .orElse(null);
        // A size is no matter of chance, so it needs no time to fade.
        if (before != null
                && still == null
                && (!replicas.containsKey(before.pool())
                        || before.kind() == Odd.Kind.SIZE
                        || time - lastTrue > CLEAR_AFTER_MS)) {
            shown = null;
        } else if (still != null) {
            shown = still;
            lastTrue = time;
        }
        if (first != null
                && time - candidateSince >= RAISE_AFTER_MS
                && (shown == null || first.kind().compareTo(shown.kind()) < 0)) {
            shown = first;
            lastTrue = time;
        }
    }

    /** The replica with the highest figure, and the figure that most others stay within. */
    private record Contrast(PoolId pool, RecentUse use, double own, double others) {}

    private Optional<Contrast> contrast(ToDoubleFunction<RecentUse> ofOne, ToDoubleFunction<RecentUse> ofOthers) {
        return replicas.entrySet().stream()
                .map(replica ->
                        new Contrast(replica.getKey(), replica.getValue(), ofOne.applyAsDouble(replica.getValue()), 0))
                .filter(one -> one.own > 0)
                .max(Comparator.comparingDouble(Contrast::own).thenComparing(Contrast::pool))
                .map(worst -> new Contrast(
                        worst.pool,
                        worst.use,
                        worst.own,
                        RecentUse.quantile(
                                replicas.entrySet().stream()
                                        .filter(other -> !other.getKey().equals(worst.pool))
                                        .mapToDouble(other -> ofOthers.applyAsDouble(other.getValue())),
                                MOST_OTHERS)));
    }

    private Optional<Odd> byTimeouts() {
        return contrast(RecentUse::timeouts, RecentUse::timeouts)
                .filter(one -> one.own >= MIN_TIMEOUTS + QUEUE_FACTOR * one.others)
                .map(one -> new Odd(
                        one.pool,
                        Odd.Kind.TIMEOUTS,
                        Words.count(Math.round(one.own), "timeout") + " lately; " + othersHave(one.others)));
    }

    private Optional<Odd> byWaiters() {
        return contrast(use -> use.waiting(0.5), use -> use.waiting(MOST_OTHERS))
                .filter(one -> one.own >= 1 + QUEUE_FACTOR * one.others)
                .map(one -> new Odd(
                        one.pool,
                        Odd.Kind.WAITERS,
                        Metric.WAITING.format(one.own) + " waiting lately; " + othersHave(one.others)));
    }

    /** Its quick intervals against the others' slow ones, so that a few long borrows mark nobody. */
    private Optional<Odd> byHoldTime() {
        return contrast(use -> use.holdMs(0.2), use -> use.holdMs(0.9))
                .filter(one -> one.own >= Math.max(HOLD_FACTOR * one.others, one.others + MIN_HOLD_DIFFERENCE_MS))
                .map(one -> new Odd(
                        one.pool,
                        Odd.Kind.HOLD_TIME,
                        "Holds for " + Durations.describe(one.use.holdMs(0.5)) + "; " + others() + " up to "
                                + Durations.describe(one.others)));
    }

    private Optional<Odd> bySize(List<PoolReading> running) {
        Map<Double, List<PoolReading>> bySize = running.stream()
                .filter(pool -> pool.sample().has(Metric.MAX_SIZE))
                .collect(Collectors.groupingBy(pool -> pool.sample().get(Metric.MAX_SIZE)));
        List<Map.Entry<Double, List<PoolReading>>> sizes = bySize.entrySet().stream()
                .sorted(Comparator.comparingInt(size -> size.getValue().size()))
                .toList();
        if (sizes.size() != 2
                || sizes.getFirst().getValue().size() > 1
                || sizes.getLast().getValue().size() < 2) {
            return Optional.empty();
        }
        return Optional.of(new Odd(
                sizes.getFirst().getValue().getFirst().id(),
                Odd.Kind.SIZE,
                "Maximum " + Metric.MAX_SIZE.format(sizes.getFirst().getKey()) + "; the others have "
                        + Metric.MAX_SIZE.format(sizes.getLast().getKey())));
    }

    private String others() {
        return replicas.size() == 2
                ? "the other"
                : (replicas.size() - 1) * (1 - MOST_OTHERS) < 0.999 ? "the others" : "most others";
    }

    private String othersHave(double count) {
        return others()
                + (replicas.size() == 2 ? " has " : " have ")
                + (count == 0 ? "none" : "up to " + Metric.WAITING.format(count));
    }
}
