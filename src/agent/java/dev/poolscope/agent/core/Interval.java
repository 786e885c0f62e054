package dev.poolscope.agent.core;

import java.nio.DoubleBuffer;

/** What happened in one pool over a stretch of time. */
final class Interval {
    final Trace trace;

    private final long nanos;
    private final HistogramSnapshot served;
    private final HistogramSnapshot timedOut;
    private final HistogramSnapshot held;
    private final int peakActive;
    private final int peakWaiting;

    Interval(
            long nanos,
            HistogramSnapshot served,
            HistogramSnapshot timedOut,
            HistogramSnapshot held,
            int peakActive,
            int peakWaiting,
            Trace trace) {
        this.trace = trace;
        this.nanos = nanos;
        this.served = served;
        this.timedOut = timedOut;
        this.held = held;
        this.peakActive = peakActive;
        this.peakWaiting = peakWaiting;
    }

    Interval plus(Interval next) {
        return new Interval(
                nanos + next.nanos,
                served.plus(next.served),
                timedOut.plus(next.timedOut),
                held.plus(next.held),
                Math.max(peakActive, next.peakActive),
                Math.max(peakWaiting, next.peakWaiting),
                trace.plus(next.trace));
    }

    /** Its histograms, and that share of its trace. */
    Json describe(double traceShare) {
        return new Json()
                .put("acquire", served.plus(timedOut).buckets())
                .put("usage", held.buckets())
                .put("trace", trace.describe(traceShare));
    }

    /** The current counts were read after this interval ended, so they may exceed its peaks. */
    void write(int active, int waiting, DoubleBuffer row) {
        row.put(nanos / 1e6)
                .put((double) served.count())
                .put((double) timedOut.count())
                .put((double) held.count());
        row.put(Math.max(peakActive, active)).put(Math.max(peakWaiting, waiting));
        row.put(served.plus(timedOut).summary()).put(held.summary());
    }
}
