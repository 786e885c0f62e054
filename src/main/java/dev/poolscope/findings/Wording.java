package dev.poolscope.findings;

import dev.poolscope.pool.Caller;
import dev.poolscope.pool.ConnectionView;
import dev.poolscope.pool.Metric;
import dev.poolscope.pool.PooledConnection;
import dev.poolscope.pool.Sample;
import dev.poolscope.pool.Setting;
import dev.poolscope.server.ServerSession;
import dev.poolscope.util.Durations;
import dev.poolscope.util.Words;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The phrases that findings share. */
final class Wording {
    private static final List<String> POOL_CODE = List.of(
            "com.zaxxer.hikari.",
            "oracle.ucp.",
            ".tomcat.jdbc.pool.",
            ".dbcp2.",
            "io.agroal.",
            "com.mchange.",
            "com.alibaba.druid.",
            "dev.poolscope.engine.",
            "dev.poolscope.agent.");

    private Wording() {}

    /** Such as "3 of 10 connections have", or "1 of 10 connections has". */
    static String share(PoolCase pool, int count, String singular, String plural) {
        int all = Math.max(
                count, (int) Math.max(pool.now(Metric.TOTAL), pool.views().size()));
        return count + " of " + Words.count(all, "connection") + " " + (count == 1 ? singular : plural);
    }

    /** Such as "3 of its 10 connections", or "3 connections" for a pool with no maximum. */
    static String open(PoolCase pool) {
        return pool.info().isUnlimited()
                ? Words.count(pool.total(), "connection")
                : pool.total() + " of its " + pool.maximum() + " connections";
    }

    /** The same for sessions, which are called the pool's only where that is shown. */
    static String sessions(PoolCase pool, List<ServerSession> sessions, String singular, String plural) {
        int count = sessions.size();
        return pool.sessions().areProven(sessions)
                ? share(pool, count, singular, plural)
                : Words.count(count, "session") + (count == 1 ? " that is" : " that are") + " likely the pool's "
                        + (count == 1 ? singular : plural);
    }

    /** Shows the last queue's numbers between bursts, when the current ones would contradict the finding. */
    static String numbers(PoolCase pool) {
        Recent recent = pool.recent();
        Sample shown = recent.samples().reversed().stream()
                .filter(sample -> recent.isStarving() && sample.get(Metric.WAITING) > 0)
                .findFirst()
                .orElse(pool.reading().sample());
        long age = pool.time() - shown.time();
        var text = new StringJoiner(", ", age > 0 ? Durations.describe((double) age) + " earlier: " : "", "");
        for (Metric metric : List.of(Metric.ACTIVE, Metric.IDLE, Metric.WAITING, Metric.TOTAL, Metric.MAX_SIZE)) {
            if (shown.has(metric)) {
                text.add(metric.label().toLowerCase(Locale.ROOT) + " " + metric.format(shown.get(metric)));
            }
        }
        if (recent.failures() > 0) {
            text.add(Words.count(Math.round(recent.failures()), "failed borrow") + " in "
                    + Durations.describe(recent.countedMs()));
        }
        if (shown.get(Metric.WAITING) > 0 && pool.info().waitsForEver()) {
            text.add("callers wait for ever, as " + pool.info().keyOf(Setting.CONNECTION_TIMEOUT, "the pool")
                    + " sets no limit");
        }
        return text.toString();
    }

    /** How long the oldest of some borrows has lasted, or gone unused. One from before the attach may be far older. */
    static String longest(ConnectionView oldest, double millis) {
        boolean open = oldest.connection().heldAtLeast()
                && millis == oldest.connection().heldMs();
        return (open ? "for at least " : "for up to ") + Durations.describe(millis);
    }

    static String connection(ConnectionView view) {
        PooledConnection connection = view.connection();
        var text = new StringBuilder("Connection ").append(connection.ref().connection());
        if (connection.inUse()) {
            text.append(connection.heldAtLeast() ? ", held at least " : ", held ")
                    .append(Durations.describe(connection.heldMs()));
            Caller holder = connection.holder();
            text.append(
                    holder == null
                            ? " by an unknown thread"
                            : " by " + holder.name() + (holder.alive() ? "" : " (ended)"));
        } else {
            text.append(", idle in the pool");
        }
        ServerSession session = view.session();
        if (session != null) {
            text.append(view.isLikely() ? "; likely session " : "; session ")
                    .append(session.key())
                    .append(" ")
                    .append(state(session));
        }
        return text.toString();
    }

    static String session(ServerSession session) {
        String who = Stream.of(session.user(), session.application(), session.clientHost())
                .filter(part -> part != null && !part.isBlank())
                .collect(Collectors.joining(", "));
        return "Session " + session.key() + (who.isEmpty() ? "" : " (" + who + ")") + " " + state(session);
    }

    static String sessionAndWait(ServerSession session) {
        return session(session) + (session.waitEvent() == null ? "" : " on " + session.waitEvent());
    }

    private static String state(ServerSession session) {
        return session.state().label()
                + (Double.isNaN(session.stateMs()) ? "" : " for " + Durations.describe(session.stateMs()));
    }

    static List<String> callerFrames(List<String> stack) {
        if (!isBorrowing(stack)) {
            return stack;
        }
        return stack.reversed().stream()
                .takeWhile(frame -> !isPoolCode(frame))
                .toList()
                .reversed();
    }

    static boolean isBorrowing(List<String> stack) {
        return stack.stream().anyMatch(frame -> frame.contains(".getConnection") && isPoolCode(frame));
    }

    private static boolean isPoolCode(String frame) {
        return POOL_CODE.stream().anyMatch(frame::contains);
    }
}
