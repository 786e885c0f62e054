package dev.poolscope.source.hosted;

import dev.poolscope.pool.PoolDefinition;
import dev.poolscope.pool.Setting;
import dev.poolscope.server.Login;
import dev.poolscope.server.SessionClaim;
import dev.poolscope.server.jdbc.Dialect;
import dev.poolscope.util.BadInputException;
import dev.poolscope.util.Fault;
import dev.poolscope.util.Redaction;
import dev.poolscope.util.TargetException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Opens one pool's physical connections, and remembers why the last attempt failed. */
final class Dialer {
    /** How long a failure counts as current. HikariCP retries sooner, so a lasting failure is renewed. */
    private static final long FAULT_LIFETIME = Duration.ofSeconds(8).toNanos();

    private record Failure(Fault fault, long at) {}

    private final PoolDefinition definition;
    private final Engine.Shared shared;
    private volatile @Nullable Failure failure;
    private volatile boolean dialing;

    Dialer(PoolDefinition definition, Engine.Shared shared) {
        this.definition = definition;
        this.shared = shared;
    }

    MeteredConnection open() {
        dialing = true;
        try {
            MeteredConnection slot = connect();
            failure = null;
            return slot;
        } catch (TargetException | BadInputException e) {
            failure = new Failure(Fault.of(e), System.nanoTime());
            throw e;
        } finally {
            dialing = false;
        }
    }

    @Nullable
    Fault fault() {
        Failure last = failure;
        return last != null && (dialing || System.nanoTime() - last.at < FAULT_LIFETIME) ? last.fault : null;
    }

    /** Why HikariCP could not set a connection up, as when its connectionInitSql is wrong. */
    TargetException explain(Throwable cause) {
        Fault known = fault();
        if (known == null && cause instanceof SQLException sql) {
            Login login = shared.logins().addressOf(definition);
            Fault refusal = Dialect.forUrl(login.url()).classify(sql, login);
            String message = refusal.message();
            for (Setting statement : List.of(Setting.CONNECTION_INIT_SQL, Setting.CONNECTION_TEST_QUERY)) {
                message =
                        Redaction.withoutLiterals(message, definition.settings().text(statement));
            }
            known = new Fault(refusal.kind(), message);
        }
        return new TargetException(known == null ? Fault.of(cause) : known);
    }

    private MeteredConnection connect() {
        Login login = shared.logins().loginFor(definition);
        Dialect dialect = Dialect.forUrl(login.url());
        Connection connection = shared.connector().open(login, definition.name());
        try {
            // Without a deadline, a server that freezes now would hold up this pool's only adder for good.
            int usualTimeout = connection.getNetworkTimeout();
            connection.setNetworkTimeout(Runnable::run, (int)
                    definition.settings().duration(Setting.VALIDATION_TIMEOUT).toMillis());
            SessionClaim claim = dialect.identify(connection);
            String schema = definition.schema();
            if (schema != null) {
                // HikariCP's own schema setting leaves connections idle in a transaction when autoCommit is off.
                dialect.useSchema(connection, schema);
            }
            connection.setNetworkTimeout(Runnable::run, usualTimeout);
            return new MeteredConnection(
                    String.valueOf(shared.connectionIds().incrementAndGet()),
                    connection,
                    claim,
                    dialect.watch(connection));
        } catch (SQLException e) {
            abort(connection);
            throw new TargetException(dialect.classify(e, login));
        } catch (RuntimeException e) {
            abort(connection);
            throw e;
        }
    }

    /** Unlike close, this neither waits for a running call nor lets Oracle commit. */
    static void abort(Connection connection) {
        try {
            connection.abort(Runnable::run);
        } catch (SQLException e) {
            LoggerFactory.getLogger(Dialer.class).debug("Could not abort a connection", e);
        }
    }
}
