package dev.poolscope.source;

import dev.poolscope.model.BadInputException;
import dev.poolscope.model.Fault;
import dev.poolscope.model.PoolDefinition;
import java.util.List;
import java.util.Optional;

/** Creating, starting and stopping the pools of this process. Failures are {@link TargetException}s. */
public interface Hosting {
    List<PoolDefinition> definitions();

    Optional<PoolDefinition> definition(String pool);

    /** As {@link #definition}, with a {@link BadInputException} where there is none. */
    default PoolDefinition require(String pool) {
        return definition(pool).orElseThrow(() -> noSuchPool(pool));
    }

    static BadInputException noSuchPool(String pool) {
        return new BadInputException("There is no hosted pool named '" + pool + "'.");
    }

    /** Why it could not start, or cannot open a connection just now. */
    Optional<Fault> fault(String pool);

    /** Whether it lends connections. */
    boolean isRunning(String pool);

    /** Whether a stopped or replaced pool still waits for borrowed connections. */
    boolean isDraining(String pool);

    /** Adds a stopped pool or changes one. A running pool that needs a restart is replaced, and no caller fails. */
    void define(PoolDefinition definition);

    /** Logs in once, then fills in the background. */
    void start(String pool);

    /** Turns new callers away. The pool closes by itself once its borrowed connections are back. */
    void stop(String pool);

    /** Forgets a pool that has stopped and drained. */
    void remove(String pool);
}
