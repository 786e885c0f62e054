package dev.poolscope.monitor;

import dev.poolscope.pool.PoolReading;
import dev.poolscope.source.PoolSource;
import java.util.List;
import java.util.Optional;

/** What the monitor reads at each tick for one source of the workspace. Deadlines are in monotonic nanoseconds. */
sealed interface Watch permits SourceWatch, ServiceWatch {
    /** Starts the polls that are due. */
    void begin();

    /** Lets the next {@link #finish} wait for all that is late or new. It may block until the deadline. */
    void bePatient(long deadline);

    List<PoolReading> finish(long time, long deadline);

    SourceStatus status();

    /** The source whose pools have this name as their {@code PoolId.source}. Any thread may ask. */
    Optional<PoolSource> source(String name);
}
