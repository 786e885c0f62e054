package dev.poolscope.findings;

import dev.poolscope.findings.Finding.BiggerPool;
import dev.poolscope.pool.ConnectionView;
import dev.poolscope.pool.Metric;
import dev.poolscope.profile.Activity;
import dev.poolscope.server.ServerSession;
import dev.poolscope.server.ServerSession.State;
import dev.poolscope.util.Durations;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;

/** Statements that are not blocked take long. */
final class SlowSqlRule extends Rule {
    static final String ADVICE = "Make the statements faster or give them a pool of their own, and set a statement"
            + " timeout. More connections would run more of them at once.";
    private static final int MAX_STATEMENTS = 3;

    SlowSqlRule() {
        super(FindingKind.SLOW_SQL, Scope.TROUBLED_POOL, Input.COUNTS, Input.SESSIONS);
    }

    @Override
    Optional<Finding> check(PoolCase pool, List<Finding> earlier) {
        List<ServerSession> running = pool.workingSessions().stream()
                .filter(session ->
                        session.state() == State.ACTIVE && session.blockers().isEmpty())
                .sorted(Comparator.comparingDouble(ServerSession::stateMs).reversed())
                .toList();
        long limit = pool.limit(Threshold.SLOW_SQL_AFTER);
        List<ServerSession> slow =
                running.stream().filter(session -> session.stateMs() >= limit).toList();
        boolean explainsQueue = pool.isHeldUpBy(slow.size());
        double usage = pool.recent().total().get(Metric.USAGE_MEAN);
        String summary;
        if (explainsQueue
                || (pool.isOnItsServer()
                        && !slow.isEmpty()
                        && slow.getFirst().stateMs() >= pool.policy().millis(Threshold.SLOW_SQL_AFTER))) {
            summary = Wording.sessions(pool, slow, "has", "have") + " been running one statement for up to "
                    + Durations.describe(slow.getFirst().stateMs()) + ".";
        } else if (pool.recent().isStarving()
                && usage >= limit
                && running.stream().anyMatch(session -> 20 * session.stateMs() >= usage)
                && 2 * running.size() >= pool.maximum()
                && pool.isHeldUpBy(running.size())
                && earlier.isEmpty()) {
            // Slow statements that began a moment ago are still young, but those before them were not.
            slow = running;
            summary = "Borrows last " + Durations.describe(usage)
                    + " on average and are " + (pool.sessions().areProven(running) ? "" : "likely ")
                    + "spent running statements, while callers wait.";
        } else {
            return Optional.empty();
        }
        List<ConnectionView> views = pool.sessions().viewsOf(slow);
        Draft draft = incident(pool, summary).heldBy(slow).connections(views);
        var shown = new HashSet<String>();
        slow.stream()
                .filter(session -> shown.add(String.valueOf(session.sql())))
                .limit(MAX_STATEMENTS)
                .forEach(session -> draft.fact("Statement", Wording.sessionAndWait(session), session.sql()));
        if (!views.isEmpty()) {
            draft.blame(views.getFirst()).stack("Run at", Holders.stack(views.getFirst()));
        } else {
            pool.connectionTime()
                    .topMethod(use -> use.activity() == Activity.SQL)
                    .map(top -> top.typical().frames())
                    .ifPresent(stack -> draft.blame("in", stack).stack("Run at", stack));
        }
        // A queue lowers the threshold for the finding, but not for ending someone's work.
        List<ConnectionView> overdue = views.stream()
                .filter(view -> view.provenSession()
                        .filter(session -> session.stateMs() >= pool.policy().millis(Threshold.SLOW_SQL_AFTER))
                        .isPresent())
                .toList();
        return draft.remedy(
                        pool.observation().closable() && !overdue.isEmpty(),
                        new Remedy.CancelQueries(Holders.refs(overdue)))
                .advise(BiggerPool.ONLY_HIDES_IT, ADVICE);
    }
}
