package dev.poolscope.pool;

import org.jspecify.annotations.Nullable;

/** The times behind one sample's percentiles. Null where the source has none to give. */
public record Histograms(
        @Nullable TimeHistogram acquire, @Nullable TimeHistogram usage) {
    public static final Histograms NONE = new Histograms(null, null);
}
