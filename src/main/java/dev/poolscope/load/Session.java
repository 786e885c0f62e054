package dev.poolscope.load;

import dev.poolscope.load.script.RowFile;
import dev.poolscope.load.script.Step;
import dev.poolscope.load.script.Value;
import dev.poolscope.load.script.Variables;
import dev.poolscope.server.Vendor;
import dev.poolscope.server.jdbc.LoadRules;
import dev.poolscope.server.jdbc.LoadRules.Guard;
import dev.poolscope.util.BadInputException;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One borrowed connection and its transaction. In read-only load every transaction ends in a rollback. */
final class Session {
    private static final Pattern SETS_TRANSACTION = Pattern.compile("(?i)set\\s+transaction\\b");
    private static final Set<String> SYNTAX_ERRORS = Set.of("42601", "42000", "42001");
    /** The driver's adaptiveFetch sizes the later batches by the rows that it has seen. */
    private static final int FIRST_BATCH = 1;

    private static final LoadRules NOT_CONNECTED = LoadRules.of(Vendor.OTHER);

    private Route route;
    private final Activity activity;
    private @Nullable Connection connection;
    private LoadRules rules = NOT_CONNECTED;
    private boolean inTransaction;
    private boolean guarded;
    private boolean leaked;
    private int fetchSize;
    /** The parameters that wait for {@link #sendBatch}, by statement; null outside a batch. */
    private @Nullable Map<String, List<List<Object>>> batch;

    Session(Route route, Activity activity) {
        this.route = route;
        this.activity = activity;
    }

    /** Borrows on first use. */
    Connection connection() throws SQLException {
        Connection held = connection;
        if (held == null) {
            held = activity.borrow(route);
            connection = held;
            rules = route.prepare(held);
            rules.guardSession(held, route.isReadOnly());
            if (held.getAutoCommit() == inTransaction) {
                held.setAutoCommit(!inTransaction);
            }
        }
        return held;
    }

    /** Returns the connection, so that the next one comes from {@code next}. An open transaction keeps its connection. */
    void switchTo(Route next) throws SQLException {
        if (connection == null) {
            route = next;
        } else if (!inTransaction && !next.equals(route)) {
            try {
                release();
            } finally {
                connection = null;
                route = next;
            }
        }
    }

    boolean isInTransaction() {
        return inTransaction;
    }

    void begin() throws SQLException {
        if (!inTransaction) {
            inTransaction = true;
            guarded = false;
            if (connection != null) {
                connection.setAutoCommit(false);
            }
        }
    }

    void end(boolean commit) throws SQLException {
        if (inTransaction && connection != null) {
            if (commit && !route.isReadOnly()) {
                connection.commit();
            } else {
                connection.rollback();
            }
            connection.setAutoCommit(true);
        }
        inTransaction = false;
    }

    void run(Step.Query query, Variables variables) throws SQLException {
        List<Object> parameters = new ArrayList<>();
        Route.SqlText sql = route.render(query.sql(), variables, connection(), parameters);
        if (batch != null) {
            batch.computeIfAbsent(sql.plain(), _ -> new ArrayList<>()).add(parameters);
            return;
        }
        boolean batched = query.sql().hasLargeResult();
        try {
            if (batched && rules.buffersResults()) {
                sendBatched(sql, parameters, query.capture(), variables);
            } else {
                send(sql, parameters, query.capture(), variables);
            }
        } catch (SQLException failure) {
            if (rules.isResultTooLarge(failure)) {
                query.sql().noteLargeResult();
                if (batched) {
                    throw new BadInputException(
                            "the rows of this result are too wide to be read; select less of each.");
                }
                throw new SQLException(
                        "The result was too large to hold, and is read in batches from now on.", failure);
            }
            // Not known beforehand, since an array slice such as [1:n] also looks like a variable.
            Optional<String> unset = query.sql().firstUnset(variables);
            if (unset.isPresent() && SYNTAX_ERRORS.contains(String.valueOf(failure.getSQLState()))) {
                throw new BadInputException(
                        Failure.firstLine(failure) + "; the variable :" + unset.get() + " is not set.");
            }
            throw failure;
        }
    }

    void makeUnique(Step.Unique step, Variables variables) throws SQLException {
        route.freshValues().assign(step, variables, connection());
    }

    /** Read-only statements go one by one, since each needs its guard. */
    void startBatch() {
        batch = route.isReadOnly() ? null : new LinkedHashMap<>();
    }

    void sendBatch() throws SQLException {
        Map<String, List<List<Object>>> waiting = batch == null ? Map.of() : batch;
        batch = null;
        for (Map.Entry<String, List<List<Object>>> each : waiting.entrySet()) {
            try (PreparedStatement statement = connection().prepareStatement(each.getKey())) {
                for (List<Object> parameters : each.getValue()) {
                    for (int i = 0; i < parameters.size(); i++) {
                        bind(statement, i + 1, parameters.get(i));
                    }
                    statement.addBatch();
                }
                activity.executeBatch(statement);
            }
        }
    }

    private void send(Route.SqlText sql, List<Object> parameters, Step.@Nullable Capture capture, Variables variables)
            throws SQLException {
        if (!route.isReadOnly() || rules.guard() == Guard.SESSION) {
            execute(sql.plain(), parameters, capture, variables);
        } else if (rules.guard() != Guard.INLINE) {
            sendInTransaction(sql.plain(), parameters, capture, variables);
        } else if (inTransaction) {
            execute(guarded ? sql.plain() : sql.opening(), parameters, capture, variables);
            guarded = true;
        } else {
            try {
                execute(sql.enclosed(), parameters, capture, variables);
            } catch (SQLException failure) {
                if (!isDead()) {
                    // The server skipped the closing ROLLBACK; this makes release() send one.
                    begin();
                }
                throw failure;
            }
        }
    }

    /** A driver that buffers results reads in batches only inside a transaction. */
    private void sendBatched(
            Route.SqlText sql, List<Object> parameters, Step.@Nullable Capture capture, Variables variables)
            throws SQLException {
        boolean own = !inTransaction;
        begin();
        fetchSize = FIRST_BATCH;
        try {
            send(sql, parameters, capture, variables);
        } finally {
            fetchSize = 0;
        }
        if (own) {
            end(true);
        }
    }

    private void sendInTransaction(
            String sql, List<Object> parameters, Step.@Nullable Capture capture, Variables variables)
            throws SQLException {
        boolean own = !inTransaction;
        begin();
        if (rules.guard() == Guard.FIRST_STATEMENT && !guarded) {
            execute("SET TRANSACTION READ ONLY", List.of(), null, variables);
            guarded = true;
        }
        // Such a read-only transaction already reads from one snapshot.
        if (rules.guard() != Guard.FIRST_STATEMENT
                || !SETS_TRANSACTION.matcher(sql).lookingAt()) {
            execute(sql, parameters, capture, variables);
        }
        if (own) {
            end(false);
        }
    }

    private void execute(String sql, List<Object> parameters, Step.@Nullable Capture capture, Variables variables)
            throws SQLException {
        try (PreparedStatement statement = connection().prepareStatement(sql)) {
            for (int i = 0; i < parameters.size(); i++) {
                bind(statement, i + 1, parameters.get(i));
            }
            if (fetchSize > 0 || rules.fetchSize() > 0) {
                statement.setFetchSize(Math.max(fetchSize, rules.fetchSize()));
            }
            boolean hasRows = activity.execute(statement);
            if (capture != null) {
                Results.capture(statement, hasRows, capture, variables);
            } else if (fetchSize > 0 || (hasRows && !rules.buffersResults())) {
                Results.fetchAll(statement, hasRows);
            }
        }
    }

    private void bind(PreparedStatement statement, int position, Object value) throws SQLException {
        switch (value) {
            case Value.Bound(RowFile.SqlNull(int type)) -> statement.setNull(position, type);
            case Value.Bound(RowFile.Untyped(String text)) -> bind(statement, position, text);
            case Value.Bound(Object drawn) -> statement.setObject(position, drawn);
            case Integer number -> statement.setInt(position, number);
            case Long number -> statement.setLong(position, number);
            case BigDecimal number -> statement.setBigDecimal(position, number);
            default -> statement.setObject(position, value, rules.textType());
        }
    }

    /** Keeps the connection borrowed past the end of the pass. */
    void leak() throws SQLException {
        connection();
        activity.connectionReleased();
        leaked = true;
    }

    boolean isLeaked() {
        return leaked;
    }

    /** Rolls back what is open, since Oracle would commit it, and returns the connection. */
    void release() throws SQLException {
        try (Connection _ = connection) {
            end(false);
        } finally {
            if (connection != null && !leaked) {
                activity.connectionReleased();
            }
        }
    }

    /** For when the pass has failed already. */
    void releaseQuietly() {
        try {
            release();
        } catch (SQLException _) {
            // The connection is broken or was force-closed; its pool replaces it.
        }
    }

    /** Whether the connection is gone, as after a force-close. */
    boolean isDead() {
        try {
            return connection == null
                    || connection.isClosed()
                    || connection.unwrap(Connection.class).isClosed();
        } catch (SQLException _) {
            return true;
        }
    }
}
