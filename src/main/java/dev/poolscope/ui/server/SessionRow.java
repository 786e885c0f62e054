package dev.poolscope.ui.server;

import dev.poolscope.pool.SessionMatcher;
import dev.poolscope.server.ServerSession;
import dev.poolscope.server.ServerState;
import dev.poolscope.server.SessionKey;
import dev.poolscope.server.SessionTag;
import dev.poolscope.server.Vendor;
import dev.poolscope.sessions.BlockingTree;
import dev.poolscope.sessions.Owner;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A session in the table, with its owner and the sessions that it blocks.
 *
 * @param group its pool, or else its application
 * @param blocking how many sessions wait for it
 * @param depth in the blocking tree
 * @param listed false for a stand-in of a blocker that is no client session
 */
record SessionRow(ServerSession session, String group, boolean pooled, int blocking, int depth, boolean listed) {
    /** Work shorter than this is not ranked, or rows would move at every sample. */
    private static final double LONG_WORK_MS = 1_000;

    /** Those that block others come first, then those that wait, then long work; the rest go by group. */
    static List<SessionRow> of(List<ServerSession> sessions, Map<SessionKey, SessionMatcher.Tie> owners) {
        Map<Long, Integer> waiters = sessions.stream()
                .flatMap(session -> session.blockers().stream())
                .collect(Collectors.toMap(id -> id, _ -> 1, Integer::sum));
        return sessions.stream()
                .map(session -> new SessionRow(
                        session,
                        groupOf(session, owners.get(session.key())),
                        owners.containsKey(session.key()),
                        waiters.getOrDefault(session.key().id(), 0),
                        0,
                        true))
                .sorted(Comparator.comparing((SessionRow row) -> row.blocking == 0)
                        .thenComparing(row -> !row.isBlocked())
                        .thenComparingDouble(row -> -row.longWorkMs())
                        .thenComparing(row -> !row.pooled)
                        .thenComparing(SessionRow::group))
                .toList();
    }

    /** The blocking tree, root first. */
    static List<SessionRow> tree(List<ServerSession> sessions, Map<SessionKey, SessionMatcher.Tie> owners) {
        return BlockingTree.of(sessions).stream()
                .map(node -> {
                    ServerSession session = Objects.requireNonNullElseGet(node.session(), () -> standIn(node));
                    return new SessionRow(
                            session,
                            groupOf(session, owners.get(session.key())),
                            owners.containsKey(session.key()),
                            node.blocked(),
                            node.depth(),
                            node.session() != null);
                })
                .toList();
    }

    private static ServerSession standIn(BlockingTree.Node node) {
        return new ServerSession(
                new SessionKey(node.id(), 0, 0),
                null,
                null,
                node.describeUnlisted(),
                null,
                0,
                ServerSession.State.HIDDEN,
                null,
                null,
                List.of(),
                Double.NaN,
                Double.NaN);
    }

    private static String groupOf(ServerSession session, SessionMatcher.@Nullable Tie tie) {
        if (tie == null) {
            return Objects.requireNonNullElse(session.application(), "No application name");
        }
        return new Owner(tie.pool(), tie.certainty()).label();
    }

    private double longWorkMs() {
        boolean atWork = session.state() == ServerSession.State.ACTIVE
                || session.state() == ServerSession.State.IDLE_IN_TRANSACTION;
        double age = Double.isNaN(session.transactionMs()) ? session.stateMs() : session.transactionMs();
        return atWork && age >= LONG_WORK_MS ? age : 0;
    }

    String sqlOnOneLine() {
        return Objects.requireNonNullElse(session.sql(), "")
                .replaceAll("\\s+", " ")
                .strip();
    }

    String describe() {
        return session.user()
                + (session.database() == null ? "" : " in " + session.database())
                + (session.clientHost() == null ? "" : " from " + session.clientHost())
                + (session.waitEvent() == null ? "" : " · " + session.waitEvent());
    }

    boolean isBlocked() {
        return !session.blockers().isEmpty();
    }

    /** What it waits for and whom it holds up. */
    String waits() {
        String blockedBy = "waits for " + session.blockersLabel();
        if (blocking == 0) {
            return isBlocked() ? blockedBy : Objects.requireNonNullElse(session.waitEvent(), "");
        }
        return "blocks " + blocking + (isBlocked() ? ", " + blockedBy : "");
    }

    /** Why the monitor login cannot cancel or kill it, if that can be told beforehand. */
    Optional<String> whyCannotSignal(ServerState server) {
        if (session.key().id() == ServerSession.UNNAMED_BLOCKER) {
            return Optional.of(server.vendor().aboutUnknownBlockers());
        } else if (!listed) {
            return Optional.of(
                    session.key().id() == 0
                            ? "Find it in pg_prepared_xacts, and end it with COMMIT PREPARED or ROLLBACK PREPARED."
                            : "This is no client session, so it cannot be ended from here.");
        } else if (SessionTag.MONITOR.equals(session.application())) {
            return Optional.of("This is Poolscope's monitor connection.");
        } else if (session.key().birth() == 0) {
            return Optional.of("The monitor login needs " + server.missingGrant()
                    + (server.signalGrant() == null ? "" : " and " + server.signalGrant()) + ".");
        }
        boolean ownUser = server.vendor().has(Vendor.Trait.SIGNALS_OWN_SESSIONS)
                && server.sessions().stream()
                        .anyMatch(other -> SessionTag.MONITOR.equals(other.application())
                                && Objects.equals(other.user(), session.user()));
        return server.signalGrant() == null || ownUser
                ? Optional.empty()
                : Optional.of("The monitor login needs " + server.signalGrant() + ".");
    }
}
