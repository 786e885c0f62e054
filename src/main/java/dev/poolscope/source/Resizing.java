package dev.poolscope.source;

import dev.poolscope.pool.PoolSize;
import java.util.List;

/** Changing the size of a pool that is in use. */
public interface Resizing extends PoolFeature {
    /** The configured size, and the actual counts. */
    record Size(int maximum, int minimumIdle, int total, int idle, int waiting) {
        public PoolSize requested() {
            return new PoolSize(maximum, minimumIdle);
        }

        public boolean isUnlimited() {
            return maximum == Integer.MAX_VALUE;
        }

        /** No surplus is left, the minimum is open if the pool fills, and nobody waits for a connection that it could add. */
        public boolean isSettled(boolean fills) {
            return total == maximum || (total < maximum && (!fills || total >= minimumIdle) && waiting == 0);
        }
    }

    /** Read now, without ending the metrics' interval. */
    Size size();

    /** Starts the resize and returns; {@link #size} shows when it is complete. */
    void resize(int maximum, int minimumIdle);

    /** The side effects of this resize, a sentence each. If there are any, the user is asked first. */
    default List<String> sideEffects(int maximum, int minimumIdle) {
        return List.of();
    }

    /** How many more server sessions the resize may open. */
    default int addedSessions(int maximum) {
        return Math.max(0, maximum - size().maximum());
    }
}
