package dev.poolscope.load;

import dev.poolscope.util.BadInputException;
import dev.poolscope.util.Durations;
import dev.poolscope.util.Fault;
import dev.poolscope.util.TargetException;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What the callers did in a stretch of time. Not thread-safe. */
public final class Tally {
    private static final int MAX_CAUSES = 20;
    private static final int MAX_ERRORS_WITHOUT_SUCCESS = 5;

    private final Times latency = new Times();
    private final Times waiting = new Times();
    private final Times working = new Times();
    private final Mix mix = new Mix();
    private final Map<String, Cause> causes = new LinkedHashMap<>();
    private long nanos;
    private long transactions;
    private long timeouts;
    private long refusals;
    private long offered;
    private long unserved;
    private long lateNanos;
    private long processorNanos;

    /** Errors of one kind, with the message of the first. */
    public record Cause(Failure failure, long count) {}

    void completed(int script, long waitedNanos, long totalNanos) {
        mix.add(script, 1, totalNanos - waitedNanos);
        transactions++;
        latency.add(totalNanos);
        waiting.add(waitedNanos);
        working.add(totalNanos - waitedNanos);
    }

    void failed(Failure failure, long totalNanos) {
        switch (failure.kind()) {
            case TIMEOUT -> {
                timeouts++;
                waitedInVain(totalNanos);
            }
            case REFUSAL -> refusals++;
            case SCRIPT, SERVER -> {}
        }
        add(new Cause(failure, 1));
    }

    /** Left out, these waits would make a starved pool look fast. */
    void waitedInVain(long waitedNanos) {
        latency.add(waitedNanos);
        waiting.add(waitedNanos);
    }

    void addUnserved(long count) {
        unserved += count;
    }

    void addOffered(long count, long late) {
        offered += count;
        lateNanos += late;
    }

    void addTime(long elapsed, long processor) {
        nanos += elapsed;
        processorNanos += processor;
    }

    private void add(Cause cause) {
        Failure failure =
                causes.size() < MAX_CAUSES || causes.containsKey(cause.failure().key())
                        ? cause.failure()
                        : Failure.OTHER;
        causes.merge(
                failure.key(),
                new Cause(failure, cause.count()),
                (old, more) -> new Cause(old.failure(), old.count() + more.count()));
    }

    /** Appends a later stretch, and returns this tally. */
    public Tally add(Tally other) {
        latency.add(other.latency);
        waiting.add(other.waiting);
        working.add(other.working);
        mix.add(other.mix);
        other.causes.values().forEach(this::add);
        transactions += other.transactions;
        timeouts += other.timeouts;
        refusals += other.refusals;
        unserved += other.unserved;
        addOffered(other.offered, other.lateNanos);
        addTime(other.nanos, other.processorNanos);
        return this;
    }

    public double seconds() {
        return (double) nanos / 1e9;
    }

    /** Passes that ran to their end. */
    public long transactions() {
        return transactions;
    }

    public double perSecond() {
        return (double) transactions / seconds();
    }

    /**
     * The rate with each pass weighed by its script's mean time in {@code whole}, which includes this tally. A short
     * stretch that happened to draw quick scripts then looks no faster than one that drew slow ones.
     */
    public double perSecondAtMixOf(Tally whole) {
        return mix.worth(whole.mix) / seconds();
    }

    /**
     * The time that a pass takes so many callers that never rest, by Little's law. The mean of the passes that ended is
     * far shorter while a queue builds up, since those that wait in it have not ended.
     */
    public double cycleMillis(int callers) {
        return callers * 1_000 * seconds() / (double) Math.max(1, transactions + failures());
    }

    /** How much the scripts' times differ: their variance over their mean. It is 0 for one script. */
    public double spreadMillis() {
        return mix.spreadNanos() / 1e6;
    }

    /** Arrivals a second; NaN when callers set the pace themselves. */
    public double offeredPerSecond() {
        return offered == 0 ? Double.NaN : (double) offered / seconds();
    }

    public long timeouts() {
        return timeouts;
    }

    /** Passes that a pool turned away at once. */
    public long refusals() {
        return refusals;
    }

    /** Passes that failed for another reason than a timeout or a refusal. */
    public long errors() {
        return failures() - timeouts - refusals;
    }

    public long failures() {
        return causes.values().stream().mapToLong(Cause::count).sum();
    }

    /** Arrivals that had no connection when the run ended, or callers that got none in the whole measurement. */
    public long unserved() {
        return unserved;
    }

    /** From the scheduled start to the end. It includes the waits that timed out or were never served. */
    public Times latency() {
        return latency;
    }

    /** From the scheduled start to having a connection, plus any wait for a nested one. */
    public Times waiting() {
        return waiting;
    }

    public Times working() {
        return working;
    }

    /** Every kind of failure, the most frequent first. */
    public List<Cause> causes() {
        return causes.values().stream()
                .sorted(Comparator.comparingLong(Cause::count).reversed())
                .toList();
    }

    /** Throws if passes have failed and none has succeeded: as bad input where the script is at fault. */
    public void requireProgress() {
        requireSoundScript();
        if (transactions == 0 && errors() >= MAX_ERRORS_WITHOUT_SUCCESS) {
            throw new TargetException(
                    Fault.Kind.OTHER,
                    "Every pass fails: " + causes().getFirst().failure().message());
        }
    }

    /** Throws if no pass has succeeded and the script is at fault. */
    public void requireSoundScript() {
        for (Cause cause : causes.values()) {
            if (transactions == 0 && cause.failure().kind() == Failure.Kind.SCRIPT) {
                throw new BadInputException(cause.failure().message());
            }
        }
    }

    /** A sentence, if this computer rather than the pool or the server limited the result. */
    public Optional<String> bottleneck() {
        double share =
                (double) processorNanos / (double) nanos / Runtime.getRuntime().availableProcessors();
        double lateMillis = (double) lateNanos / 1e6 / (double) offered;
        if (seconds() < 0.5) {
            return Optional.empty();
        } else if (share > 0.8) {
            return Optional.of(
                    "This workstation is the bottleneck: Poolscope uses " + Math.min(100, Math.round(100 * share))
                            + "% of its processors, so the server may do more than this shows.");
        } else if (lateMillis > 2 && lateMillis > latency.mean() / 4) {
            return Optional.of("This workstation is the bottleneck: it starts passes " + Durations.describe(lateMillis)
                    + " late on average, which counts in the latency.");
        }
        return Optional.empty();
    }
}
