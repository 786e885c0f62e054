package dev.poolscope.findings;

import java.util.List;
import java.util.Optional;

/** One way in which a pool can go wrong. */
abstract class Rule {
    /** In which pools it can find anything. */
    enum Scope {
        ANY_POOL,
        /** Those of which {@link PoolCase#isTroubled} holds. */
        TROUBLED_POOL
    }

    final FindingKind kind;
    final Scope scope;
    private final List<Input> needs;

    /** It is run only with all that it {@code needs}, and is otherwise listed as not checked. */
    Rule(FindingKind kind, Scope scope, Input... needs) {
        this.kind = kind;
        this.scope = scope;
        this.needs = List.of(needs);
    }

    /** What keeps it from running, with how to enable it. */
    Optional<String> whyNot(PoolCase pool) {
        for (Input input : needs) {
            Optional<String> reason = pool.whyMissing(input);
            if (reason.isPresent()) {
                return reason;
            }
        }
        return Optional.empty();
    }

    /** {@code earlier} holds what the rules before it found in this pool, since a symptom gives way to its cause. */
    abstract Optional<Finding> check(PoolCase pool, List<Finding> earlier);

    final Draft draft(PoolCase pool, String summary) {
        // The window of samples still shows a queue for some seconds after the last caller has left.
        long time = Incidents.isAQueue(kind) ? pool.recent().lastStarvation() : pool.time();
        return new Draft(kind, pool.id(), pool.serverName(), time, summary).in(pool);
    }

    /** A live incident: it starts with the pool's numbers, and is serious while callers suffer. */
    final Draft incident(PoolCase pool, String summary) {
        return draft(pool, summary).seriousIf(pool.recent().isStarving()).fact("Pool", Wording.numbers(pool));
    }
}
