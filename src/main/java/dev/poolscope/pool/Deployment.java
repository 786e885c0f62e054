package dev.poolscope.pool;

import dev.poolscope.util.BadInputException;
import java.util.Optional;
import java.util.OptionalInt;

/**
 * How the application runs the pool that a hosted pool stands for. Poolscope itself runs one HikariCP pool.
 *
 * @param replicas the most instances outside an update
 * @param surge further instances during a rolling update
 */
public record Deployment(PoolLibrary library, int replicas, int surge) {
    public static final Deployment SINGLE = new Deployment(PoolLibrary.HIKARI, 1, 0);
    public static final int MAX_REPLICAS = 10_000;

    public Deployment {
        if (replicas < 1 || replicas > MAX_REPLICAS) {
            throw new BadInputException("replicas must be between 1 and " + MAX_REPLICAS + ".");
        } else if (surge < 0 || surge > MAX_REPLICAS) {
            throw new BadInputException("surge must be between 0 and " + MAX_REPLICAS + ".");
        }
    }

    /**
     * Reads a maxSurge such as 2 or 25%; empty if it is neither. Kubernetes rounds a percentage up, and starts no more
     * new instances than there are replicas.
     */
    public static OptionalInt surgeOf(String maxSurge, int replicas) {
        if (!maxSurge.matches("\\d{1,9}%?")) {
            return OptionalInt.empty();
        }
        long number = Long.parseLong(maxSurge.replace("%", ""));
        long surge = maxSurge.endsWith("%") ? Math.ceilDiv(number * replicas, 100) : number;
        return OptionalInt.of((int) Math.min(surge, replicas));
    }

    public int instances() {
        return replicas + surge;
    }

    /** What to tell whoever starts the pool; empty if the application runs HikariCP too. */
    public Optional<String> hostingNote() {
        return library == PoolLibrary.HIKARI
                ? Optional.empty()
                : Optional.of("Poolscope runs it on HikariCP, with the sizes of the " + library.label() + " pool.");
    }
}
