package dev.poolscope.server.jdbc;

import dev.poolscope.server.ServerLimits;
import dev.poolscope.server.ServerSession;
import dev.poolscope.server.SessionKey;
import dev.poolscope.util.BadInputException;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What one monitor connection can ask of its server. */
public interface ServerQueries {
    /** What seldom changes; the fields are those of {@link ServerState}. */
    record Facts(
            String identity,
            String product,
            @Nullable ServerLimits limits,
            @Nullable String missingGrant,
            @Nullable String signalGrant,
            boolean standby,
            List<String> unseen) {}

    /** With a sentence for each part of the server that this reading had to leave out. */
    record Sessions(List<ServerSession> seen, List<String> unseen) {}

    enum Signal {
        CANCEL,
        KILL
    }

    Facts facts() throws SQLException;

    /** Throws {@link TargetException} if the login may not see any. */
    Sessions sessions() throws SQLException;

    /** What the monitor login lacks for signalling this user's sessions, as in "the monitor login needs GRANT …". */
    default Optional<String> whyNotSignal(String user) throws SQLException {
        return Optional.ofNullable(facts().signalGrant()).map(grant -> "the monitor login needs " + grant);
    }

    /** Returns false if that very session is gone; throws {@link TargetException} if a grant is missing. */
    boolean signal(SessionKey session, Signal signal) throws SQLException;

    /** Those that belong to users, by name. */
    List<String> schemas() throws SQLException;

    /** Those that took longest in all come first. */
    default List<StatementStatistics> statementStatistics() throws SQLException {
        throw new BadInputException("Drafts need PostgreSQL's pg_stat_statements; capture the application instead.");
    }

    /** Needed only where a pooler passes sessions from client to client. */
    default boolean cancelStatement(ServerSession seen) throws SQLException {
        return signal(seen.key(), Signal.CANCEL);
    }
}
