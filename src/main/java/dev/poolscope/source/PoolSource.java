package dev.poolscope.source;

import dev.poolscope.pool.PoolId;
import dev.poolscope.pool.PoolReading;
import dev.poolscope.pool.PoolerLinks;
import dev.poolscope.pool.SourceKind;
import dev.poolscope.server.Pooler;
import dev.poolscope.util.Verdict;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** A place that has pools: this process, an application, a metrics page or a PgBouncer. */
public interface PoolSource extends AutoCloseable {
    /** The {@link PoolId#source} of its pools. */
    String name();

    SourceKind kind();

    /**
     * Reads all its pools; counts and times cover the interval since the previous poll. Constructors do no I/O: the
     * first poll connects, and a poll after a failure connects again. It may block, has its own timeouts, and is never
     * called twice at once.
     *
     * @throws TargetException if the source cannot be read
     */
    List<PoolReading> poll();

    /** What can be done with one pool, or why not. It does no I/O, so the window may ask. */
    <T extends PoolFeature> Capability<T> capability(String pool, Class<T> feature);

    /**
     * Hands over the pools at each moment before the first poll, oldest first, where the source keeps a history. A
     * sample has the time at which it was taken, which may be that of the moment before. It may block.
     */
    default void backfill(Duration span, Consumer<List<PoolReading>> moments) {}

    /** What a PgBouncer may ask of its servers, as of the last poll. It does no I/O. */
    default Optional<Pooler> pooler() {
        return Optional.empty();
    }

    /** Asks a PgBouncer which server connection serves each of its clients now. It blocks. */
    default PoolerLinks links() {
        return new PoolerLinks(List.of(), Set.of());
    }

    /** What the last poll could not see, such as a pool of a library that it cannot read. It does no I/O. */
    default List<Verdict.Gap> gaps() {
        return List.of();
    }

    /** Disconnects, and leaves nothing behind in the target. */
    @Override
    void close();
}
