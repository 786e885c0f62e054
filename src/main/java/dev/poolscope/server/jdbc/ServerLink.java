package dev.poolscope.server.jdbc;

import dev.poolscope.server.Login;
import dev.poolscope.server.ServerSession;
import dev.poolscope.server.ServerState;
import dev.poolscope.server.SessionKey;
import dev.poolscope.server.SessionTag;
import dev.poolscope.util.BadInputException;
import dev.poolscope.util.Fault;
import dev.poolscope.util.TargetException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The one monitor connection to a server. It opens on first use, is kept so that a full server can still be seen, and
 * reopens by itself. Calls from several threads take turns, and each has a deadline.
 */
public final class ServerLink implements AutoCloseable {
    private static final int DEADLINE_MILLIS = 4_000;
    private static final long FACTS_LIFE_NANOS = Duration.ofSeconds(10).toNanos();
    private static final System.Logger LOG = System.getLogger(ServerLink.class.getName());

    private interface Call<T> {
        T on(ServerQueries queries) throws SQLException;
    }

    private record Open(Login login, Dialect dialect, Connection connection, ServerQueries queries) {}

    private final String name;
    private final Supplier<Login> login;
    private final Function<Login, Connection> connect;
    private final ReentrantLock turn = new ReentrantLock();

    private volatile @Nullable Open open;
    private volatile boolean closed;
    private volatile String identity;
    private ServerQueries.@Nullable Facts facts;
    private long factsReadAt;

    /** The login is asked for at each new connection, so a changed password is picked up. */
    public ServerLink(String name, Supplier<Login> login, Connector connector) {
        this(name, login, now -> connector.openAs(now, SessionTag.MONITOR));
    }

    /** Over connections that are opened elsewhere. */
    public ServerLink(String name, Supplier<Login> login, Function<Login, Connection> connect) {
        this.name = name;
        this.login = login;
        this.connect = connect;
        this.identity = name;
    }

    public String name() {
        return name;
    }

    /** The sessions now, and limits at most ten seconds old. A failure comes back as the state's fault. */
    public ServerState read() {
        try {
            return call(this::state);
        } catch (TargetException e) {
            return ServerState.failed(name, identity, e.fault());
        } catch (BadInputException e) {
            return ServerState.failed(
                    name,
                    identity,
                    new Fault(Fault.Kind.BAD_ADDRESS, Fault.of(e).message()));
        }
    }

    /** Cancels the session's running statement. True means that the signal was sent, false that the session is gone. */
    public boolean cancel(SessionKey session) {
        return call(queries -> queries.signal(session, ServerQueries.Signal.CANCEL));
    }

    /** Cancels the statement that was seen running, and no later one. False means that it has ended. */
    public boolean cancelStatement(ServerSession seen) {
        return call(queries -> queries.cancelStatement(seen));
    }

    /** Ends the session and rolls its work back. True means that the signal was sent, false that it was gone already. */
    public boolean kill(SessionKey session) {
        return call(queries -> queries.signal(session, ServerQueries.Signal.KILL));
    }

    /** The right that is missing for cancelling or ending this user's sessions, as a clause; empty if none is. */
    public Optional<String> whyNotSignal(String user) {
        return call(queries -> queries.whyNotSignal(user));
    }

    /** The schemas that belong to users, by name. */
    public List<String> schemas() {
        return call(ServerQueries::schemas);
    }

    /** From pg_stat_statements; the user is told how to get that where it is missing. */
    public List<StatementStatistics> statementStatistics() {
        return call(ServerQueries::statementStatistics);
    }

    public static BadInputException ownSession(SessionKey session) {
        return new BadInputException("Session " + session + " is Poolscope's own monitor connection.");
    }

    private ServerState state(ServerQueries queries) throws SQLException {
        ServerQueries.Facts known = facts(queries);
        var sessions = new ServerQueries.Sessions(List.of(), List.of());
        Fault denied = null;
        try {
            sessions = queries.sessions();
        } catch (TargetException e) {
            denied = e.fault();
        }
        return new ServerState(
                name,
                known.identity(),
                known.product(),
                known.limits(),
                sessions.seen(),
                known.missingGrant(),
                known.signalGrant(),
                denied,
                known.standby(),
                Stream.concat(known.unseen().stream(), sessions.unseen().stream())
                        .toList());
    }

    private ServerQueries.Facts facts(ServerQueries queries) throws SQLException {
        ServerQueries.Facts known = facts;
        if (known == null || System.nanoTime() - factsReadAt > FACTS_LIFE_NANOS) {
            known = queries.facts();
            facts = known;
            factsReadAt = System.nanoTime();
            identity = known.identity();
        }
        return known;
    }

    private <T> T call(Call<T> call) {
        turn.lock();
        try {
            Open kept = open;
            if (kept != null) {
                try {
                    return attempt(kept, call);
                } catch (TargetException e) {
                    // The kept connection may have ended long ago; only a new one says how the server is now.
                    if (open != null || e.fault().kind() == Fault.Kind.NOT_ANSWERING) {
                        throw e;
                    }
                }
            }
            return attempt(connect(), call);
        } finally {
            if (closed) {
                disconnect();
            }
            turn.unlock();
        }
    }

    private <T> T attempt(Open on, Call<T> call) {
        try {
            return call.on(on.queries());
        } catch (SQLException e) {
            Fault fault = on.dialect().classify(e, on.login());
            // A full server fails statements too, and would not let the monitor in again.
            if (!isUsable(on.connection(), fault)) {
                disconnect();
            }
            throw new TargetException(fault);
        }
    }

    private static boolean isUsable(Connection connection, Fault fault) {
        try {
            return fault.kind() != Fault.Kind.UNREACHABLE
                    && fault.kind() != Fault.Kind.NOT_ANSWERING
                    && connection.isValid(DEADLINE_MILLIS / 1_000);
        } catch (SQLException e) {
            return false;
        }
    }

    private Open connect() {
        if (closed) {
            throw new TargetException(Fault.Kind.OTHER, "The link to " + name + " is closed.");
        }
        Login now = login.get();
        Dialect dialect = Dialect.forUrl(now.url());
        Connection connection = connect.apply(now.withProperties(dialect.monitorProperties()));
        try {
            connection.setNetworkTimeout(Runnable::run, DEADLINE_MILLIS);
            var opened = new Open(now, dialect, connection, dialect.queries(connection));
            facts = null;
            open = opened;
            return opened;
        } catch (SQLException e) {
            release(connection);
            throw new TargetException(dialect.classify(e, now));
        }
    }

    private void disconnect() {
        Open last = open;
        open = null;
        if (last != null) {
            release(last.connection());
        }
    }

    private void release(AutoCloseable ending) {
        try {
            ending.close();
        } catch (Exception e) {
            LOG.log(System.Logger.Level.DEBUG, "The monitor connection to {0} did not close cleanly", name);
        }
    }

    /** Does not wait for a call in flight, which is cut off. */
    @Override
    public void close() {
        closed = true;
        Open busy = open;
        if (turn.tryLock()) {
            try {
                disconnect();
            } finally {
                turn.unlock();
            }
        } else if (busy != null) {
            release(() -> busy.connection().abort(Runnable::run));
        }
    }
}
