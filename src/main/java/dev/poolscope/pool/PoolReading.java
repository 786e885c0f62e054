package dev.poolscope.pool;

import dev.poolscope.util.Fault;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * One pool at one poll.
 *
 * @param fault why it cannot connect, failed to start or is stale
 * @param assessment what the rules said at their last look, which is before this poll
 * @param histograms for merging replicas; the monitor drops them once it has
 */
public record PoolReading(
        PoolInfo info,
        Phase phase,
        Sample sample,
        @Nullable Fault fault,
        Assessment assessment,
        Histograms histograms) {
    private static final double BUSY_SHARE = 0.8;

    public enum Phase {
        /** Also a pool that its application has not started yet. */
        STOPPED,
        STARTING,
        RUNNING,
        /** Waiting for its borrowed connections before it closes. */
        STOPPING,
        /** Its source did not answer in time, so the sample is all unknown. */
        STALE
    }

    /** As a source gives it. */
    public PoolReading(PoolInfo info, Phase phase, Sample sample, @Nullable Fault fault) {
        this(info, phase, sample, fault, Assessment.NONE, Histograms.NONE);
    }

    public PoolReading withHistograms(Histograms times) {
        return times.equals(histograms) ? this : new PoolReading(info, phase, sample, fault, assessment, times);
    }

    public PoolReading assessed(Assessment latest) {
        return new PoolReading(info, phase, sample, fault, latest, histograms);
    }

    /** Its state in words, which name its open finding if it has one. */
    public String stateLabel() {
        Assessment.OpenFinding finding = assessment.finding();
        PoolState state = state();
        if (finding == null) {
            return state.label();
        }
        return switch (state) {
            case FINDING, NOTE -> finding.label();
            case TIMING_OUT, QUEUING ->
                state.label() + ": "
                        + finding.label()
                                .toLowerCase(Locale.ROOT)
                                .replaceFirst("^pool ", "")
                                .replace("sql", "SQL");
            default -> state.label();
        };
    }

    public PoolReading withInfo(PoolInfo other) {
        return new PoolReading(other, phase, sample, fault, assessment, histograms);
    }

    public PoolId id() {
        return info.id();
    }

    public PoolState state() {
        return switch (phase) {
            case STALE -> PoolState.STALE;
            case STARTING -> PoolState.STARTING;
            case STOPPED -> fault == null ? PoolState.STOPPED : PoolState.UNREACHABLE;
            case STOPPING -> PoolState.STOPPING;
            case RUNNING -> runningState();
        };
    }

    private PoolState runningState() {
        if (fault != null && (fault.kind() != Fault.Kind.SERVER_FULL || sample.get(Metric.TOTAL) == 0)) {
            return PoolState.UNREACHABLE;
        } else if (sample.get(Metric.TIMEOUTS) > 0 || sample.get(Metric.REFUSALS) > 0) {
            return PoolState.TIMING_OUT;
        } else if (sample.get(Metric.WAITING) > 0) {
            return PoolState.QUEUING;
        } else if (!sample.has(Metric.ACTIVE)) {
            return PoolState.STALE;
        }
        Assessment.OpenFinding finding = assessment.finding();
        if (finding != null) {
            return finding.isNote() ? PoolState.NOTE : PoolState.FINDING;
        } else if (!assessment.verdict().isFine()) {
            return PoolState.UNSURE;
        }
        boolean busy = sample.get(Metric.ACTIVE) >= BUSY_SHARE * sample.get(Metric.MAX_SIZE);
        return busy ? PoolState.BUSY : PoolState.HEALTHY;
    }

    /** From the sample, or else from the settings. An unknown size is 0. */
    public PoolSize requestedSize() {
        return new PoolSize(
                count(Metric.MAX_SIZE, Setting.MAXIMUM_POOL_SIZE), count(Metric.MIN_IDLE, Setting.MINIMUM_IDLE));
    }

    private int count(Metric metric, Setting setting) {
        return sample.has(metric)
                ? (int) sample.get(metric)
                : info.known(setting).map(Integer::parseInt).orElse(0);
    }

    /** Whether it still holds more connections than its maximum, as after a shrink. */
    public boolean isDraining() {
        return sample.get(Metric.TOTAL) > sample.get(Metric.MAX_SIZE);
    }

    /** Whether it is stopped, and is Poolscope's to start. */
    public boolean canBeStarted() {
        return id().isHosted() && phase == Phase.STOPPED;
    }
}
