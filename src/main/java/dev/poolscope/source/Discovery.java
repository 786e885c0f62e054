package dev.poolscope.source;

import dev.poolscope.pool.Deployment;
import dev.poolscope.pool.SourceKind;
import dev.poolscope.util.TargetException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Says which instances a service has now. The monitor opens the new ones, and closes those that have ended. */
public interface Discovery extends AutoCloseable {
    /**
     * One replica.
     *
     * @param id differs when the process does, even under the same name
     * @param name for people: the pod, the container, or the host and pid
     * @param open makes its source under the given {@link PoolSource#name}, without I/O
     * @param host the machine that {@code localhost} means to it; null for this one
     */
    record Instance(
            String id,
            String name,
            Function<String, PoolSource> open,
            @Nullable String host) {
        public Instance(String id, String name, Function<String, PoolSource> open) {
            this(id, name, open, null);
        }

        /** Equal however the process was found. The id of one on this machine starts with {@code pid:1234@}. */
        public String process() {
            return id.startsWith("pid:") && id.contains("@") ? id.substring(0, id.indexOf('@')) : id;
        }
    }

    SourceKind kind();

    /**
     * Lists every instance that runs now; one that is left out has ended. Constructors do no I/O. It may block, has its
     * own timeouts, and is never called twice at once.
     *
     * @throws TargetException if it cannot tell; the known instances are then kept
     */
    List<Instance> find();

    /** The pause between two calls of {@link #find}. */
    default Duration interval() {
        return Duration.ofSeconds(2);
    }

    /** What the last {@link #find} left out, a sentence each. It does no I/O. */
    default List<String> gaps() {
        return List.of();
    }

    /** How many replicas are wanted, and how many more may run during a deploy, as of the last {@link #find}. */
    default Optional<Deployment> deployment() {
        return Optional.empty();
    }

    /** Why no instance was found, as a sentence. */
    default String whyNone() {
        return "No replica is running.";
    }

    /** Called after the instances' sources are closed. */
    @Override
    default void close() {}
}
