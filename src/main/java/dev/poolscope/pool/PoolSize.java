package dev.poolscope.pool;

/** A pool's maximum with its minimum idle. */
public record PoolSize(int maximum, int minimumIdle) {
    public boolean isFixed() {
        return maximum > 0 && minimumIdle >= maximum;
    }

    /** For a pool whose minimum does not move with its maximum, even where the two are equal. */
    public PoolSize unfixed() {
        return new PoolSize(Integer.MAX_VALUE, minimumIdle);
    }

    /** A fixed-size pool stays fixed. Any other keeps its minimum idle, as far as the new maximum allows. */
    public PoolSize withMaximum(int newMaximum) {
        return new PoolSize(newMaximum, isFixed() ? newMaximum : Math.min(minimumIdle, newMaximum));
    }
}
