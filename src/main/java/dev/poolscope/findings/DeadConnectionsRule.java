package dev.poolscope.findings;

import dev.poolscope.findings.Finding.BiggerPool;
import dev.poolscope.pool.ConnectionView;
import dev.poolscope.pool.Setting;
import dev.poolscope.server.JdbcUrl;
import dev.poolscope.server.ServerSession;
import dev.poolscope.server.Vendor;
import dev.poolscope.util.Durations;
import dev.poolscope.util.Words;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;

/** The pool counts connections whose server session has ended. */
final class DeadConnectionsRule extends Rule {
    DeadConnectionsRule() {
        super(FindingKind.DEAD_CONNECTIONS, Scope.ANY_POOL, Input.COUNTS, Input.OWN_SESSIONS);
    }

    @Override
    Optional<String> whyNot(PoolCase pool) {
        boolean spread = JdbcUrl.observed(pool.info().url())
                        .filter(url -> !url.vendor().has(Vendor.Trait.SEES_ALL_HOSTS)
                                && url.hosts().size() > 1)
                        .isPresent()
                && pool.views().stream().anyMatch(view -> view.session() == null);
        return super.whyNot(pool)
                .or(() -> spread
                        ? Optional.of("The pool's URL names several hosts, so a missing session may be on another.")
                        : Optional.empty());
    }

    @Override
    Optional<Finding> check(PoolCase pool, List<Finding> earlier) {
        // A connection that was opened after the server was read has no session in that reading.
        long young = pool.policy().millis(Threshold.CONFIRM_AFTER);
        List<ConnectionView> dead = pool.views().stream()
                .filter(view -> view.sessionIs(ServerSession.State.ENDING)
                        || (view.session() == null
                                && view.connection().claim() != null
                                && !pool.sessions().areBehindPooler()))
                .filter(view ->
                        !view.connection().retiring() && !(view.connection().ageMs() < young))
                .toList();
        if (dead.isEmpty()) {
            return Optional.empty();
        }
        // A borrowed one that is merely not found may be at work elsewhere.
        List<ConnectionView> replaceable = dead.stream()
                .filter(view -> !view.isLikely() && (!view.inUse() || view.session() != null))
                .toList();
        int counted = pool.views().size();
        OptionalDouble cut = idleCut(pool, dead);
        String summary = "The pool counts %s, but the server has a session for %s%s."
                .formatted(
                        Words.count(counted, "connection"),
                        dead.size() == counted ? "none" : "only " + (counted - dead.size()),
                        cut.isEmpty()
                                ? ""
                                : ": they were ended after about "
                                        + Durations.describe(cut.getAsDouble()).replace(".0 ", " ") + " idle");
        boolean blocksSlots =
                dead.stream().anyMatch(ConnectionView::inUse) && pool.recent().isStarving();
        return incident(pool, summary)
                .link(new Link.Pool(kind, pool.id()))
                .dueToServer(kind, String.valueOf(pool.sessions().user()))
                .seriousIf(blocksSlots)
                .list("No session", dead, Wording::connection)
                .remedy(
                        pool.observation().closable() && !replaceable.isEmpty(),
                        new Remedy.CloseConnections(Remedy.Closing.USELESS, Holders.refs(replaceable)))
                .advise(
                        BiggerPool.DOES_NOT_HELP,
                        "The server or the network ended them. Each idle one "
                                + (pool.info().checksBeforeLending()
                                        ? "costs its next borrower a failed check;"
                                        : "may fail its next borrower's first statement;")
                                + (cut.isEmpty()
                                        ? " set "
                                                + pool.info()
                                                        .keyOf(
                                                                Setting.KEEPALIVE_TIME,
                                                                pool.info().keyOf(Setting.MAX_LIFETIME, "a keepalive"))
                                                + " below the idle limit so that the pool notices first."
                                        : " look for an idle limit in a proxy or firewall. "
                                                + IdleLimitRule.advice(pool.info(), (long) cut.getAsDouble())));
    }

    /** The idle time, in whole seconds' worth of milliseconds, after which they all ended and which none has outlasted. */
    private static OptionalDouble idleCut(PoolCase pool, List<ConnectionView> dead) {
        double[] times = dead.stream()
                .flatMap(view -> pool.endedSession(view).stream())
                .mapToDouble(SessionLog.Ended::idleMs)
                .sorted()
                .toArray();
        if (times.length == 0) {
            return OptionalDouble.empty();
        }
        double median = times[times.length / 2];
        double tolerance = Math.max(2_000, median / 10);
        boolean alike = median >= 2 * tolerance
                && Arrays.stream(times)
                                .filter(time -> Math.abs(time - median) <= tolerance)
                                .count()
                        >= 0.75 * times.length
                && Holders.sessions(pool.views()).stream().noneMatch(session -> session.stateMs() > median + tolerance);
        return alike ? OptionalDouble.of(1_000 * Math.rint(median / 1_000)) : OptionalDouble.empty();
    }
}
