package dev.poolscope.monitor;

import dev.poolscope.pool.SourceKind;
import dev.poolscope.server.Pooler;
import dev.poolscope.util.Fault;
import dev.poolscope.util.Verdict;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Whether a source answers.
 *
 * @param lastAnswer epoch milliseconds; 0 before the first answer
 * @param server the server that the workspace says its pools use
 * @param pooler null unless it is a PgBouncer
 * @param gaps what it answered without, so that no verdict takes its pools for all that there are
 * @param replicas empty unless it is a service
 */
public record SourceStatus(
        String name,
        SourceKind kind,
        long lastAnswer,
        @Nullable Fault fault,
        @Nullable String server,
        @Nullable Pooler pooler,
        List<Verdict.Gap> gaps,
        List<Replica> replicas) {
    /** One instance of a service. Its {@code lastAnswer} is 0 while it is being attached. */
    public record Replica(
            String name, long lastAnswer, @Nullable Fault fault) {
        public boolean answers() {
            return lastAnswer > 0 && fault == null;
        }
    }

    public SourceStatus(
            String name,
            SourceKind kind,
            long lastAnswer,
            @Nullable Fault fault,
            @Nullable String server,
            @Nullable Pooler pooler,
            List<Verdict.Gap> gaps) {
        this(name, kind, lastAnswer, fault, server, pooler, gaps, List.of());
    }

    /** False for the source of the hosted pools. */
    public boolean isAttached() {
        return kind.has(SourceKind.Trait.ATTACHED);
    }

    /** True even while {@link #pooler} is unknown. */
    public boolean isPooler() {
        return kind.has(SourceKind.Trait.POOLER);
    }
}
