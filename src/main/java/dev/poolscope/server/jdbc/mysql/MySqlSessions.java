package dev.poolscope.server.jdbc.mysql;

import dev.poolscope.server.ServerSession;
import dev.poolscope.server.ServerSession.State;
import dev.poolscope.server.SessionTag;
import dev.poolscope.server.Vendor;
import dev.poolscope.server.jdbc.Sql;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads a server's sessions from its process list, and adds what InnoDB and performance_schema know of them. */
final class MySqlSessions {
    /** The server's own threads take no slot. It follows the column for the time. */
    private static final String PROCESSES = """
        id, user, host, db, command, state, left(info, 8192) as info
          from information_schema.processlist
         where user not in ('system user', 'event_scheduler') and command <> 'Daemon' order by id""";

    /** The timers count picoseconds from the server's start, and the monitor's own statement tells the time now. */
    private static final String STATEMENTS = """
        select t.processlist_id, s.sql_text, s.end_event_id is null, s.timer_start / 1000000000, s.timer_end / 1000000000
          from performance_schema.events_statements_current s join performance_schema.threads t using (thread_id)
         where t.processlist_id is not null and s.timer_start is not null order by s.event_id""";

    private static final String NAMES =
            "select processlist_id, attr_value from performance_schema.session_connect_attrs"
                    + " where attr_name = 'program_name' and attr_value is not null and processlist_id >= ?";

    private static final String LOGGING_IN = "unauthenticated user";
    private static final Pattern HOST_AND_PORT = Pattern.compile("(?s)(.*):(\\d{1,5})");
    private static final Pattern LOCK_WAIT =
            Pattern.compile("Waiting for (?!query cache)(.+) lock|(User) lock|Waiting for (table flush)");

    private record Listed(
            long id,
            String user,
            String host,
            @Nullable String database,
            String command,
            String state,
            @Nullable String sql,
            double ms) {
        boolean isIdle() {
            return command.equals("Sleep") || command.startsWith("Binlog Dump") || user.equals(LOGGING_IN);
        }
    }

    private record Statement(@Nullable String sql, boolean running, double startMs, double endMs) {}

    private final MySqlConnection monitor;
    private final ServerRun run;
    private final InnoDb innoDb;
    private final boolean instrumented;
    private final Map<Long, Optional<String>> names = new HashMap<>();

    /** {@code instrumented}: performance_schema is on. */
    MySqlSessions(MySqlConnection monitor, ServerRun run, InnoDb innoDb, boolean instrumented) {
        this.monitor = monitor;
        this.run = run;
        this.innoDb = innoDb;
        this.instrumented = instrumented;
    }

    /** {@code readsInstruments}: the login may read performance_schema. */
    List<ServerSession> read(boolean seesAll, boolean readsInstruments) throws SQLException {
        // MySQL subtracts whole seconds of the clock, so the true time may be a second less.
        List<Listed> processes = Sql.list(
                monitor,
                "select " + (monitor.isMariaDb() ? "time_ms" : "(time - 1) * 1000") + " as ms, " + PROCESSES,
                row -> new Listed(
                        row.getLong("id"),
                        row.getString("user"),
                        Objects.requireNonNullElse(row.getString("host"), ""),
                        row.getString("db"),
                        row.getString("command"),
                        Objects.requireNonNullElse(row.getString("state"), ""),
                        row.getString("info"),
                        Sql.millis(row, "ms")));
        boolean detailed = instrumented && readsInstruments;
        Map<Long, InnoDb.Transaction> transactions = seesAll ? innoDb.transactions() : Map.of();
        Map<Long, Statement> statements = detailed ? statements() : Map.of();
        Set<Long> waiting = processes.stream()
                .filter(process -> LOCK_WAIT.matcher(process.state).matches())
                .map(Listed::id)
                .collect(Collectors.toSet());
        Map<Long, List<Long>> blockers =
                waiting.isEmpty() ? Map.of() : MetadataLocks.blockersOf(waiting, monitor, detailed);
        if (detailed) {
            readNames(processes);
        }
        Statement own = statements.get(run.ownId());
        double now = own == null ? Double.NaN : own.startMs;
        return processes.stream()
                .map(process -> session(
                        refined(process, statements.get(process.id), now),
                        transactions.get(process.id),
                        waiting.contains(process.id)
                                ? blockers.getOrDefault(process.id, List.of(ServerSession.UNNAMED_BLOCKER))
                                : List.of(),
                        seesAll))
                .toList();
    }

    /** A session's outermost statement comes first. */
    private Map<Long, Statement> statements() throws SQLException {
        return Sql.list(
                        monitor,
                        STATEMENTS,
                        row -> Map.entry(
                                row.getLong(1),
                                new Statement(row.getString(2), row.getBoolean(3), row.getDouble(4), row.getDouble(5))))
                .stream()
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue, (outer, _) -> outer));
    }

    /** A name is set at login, so only new sessions are asked for. */
    private void readNames(List<Listed> processes) throws SQLException {
        List<Long> ids = processes.stream()
                .filter(process -> !process.user.equals(LOGGING_IN))
                .map(Listed::id)
                .toList();
        names.keySet().retainAll(Set.copyOf(ids));
        Optional<Long> firstNew =
                ids.stream().filter(id -> !names.containsKey(id)).findFirst();
        if (firstNew.isPresent()) {
            Sql.list(monitor, NAMES, row -> Map.entry(row.getLong(1), row.getString(2)), firstNew.get())
                    .forEach(name -> names.put(name.getKey(), Optional.of(name.getValue())));
            ids.forEach(id -> names.putIfAbsent(id, Optional.empty()));
        }
    }

    /** With an exact time, and an idle session's last statement, if both readings met the session in the same state. */
    private static Listed refined(Listed process, @Nullable Statement statement, double now) {
        if (statement == null) {
            return process;
        } else if (statement.running == process.isIdle()) {
            return new Listed(
                    process.id,
                    process.user,
                    process.host,
                    process.database,
                    process.command,
                    process.state,
                    process.sql,
                    0);
        }
        double ms = now - (statement.running ? statement.startMs : statement.endMs);
        return new Listed(
                process.id,
                process.user,
                process.host,
                process.database,
                process.command,
                process.state,
                process.isIdle() ? statement.sql : process.sql,
                // The timers start again after 213 days.
                Double.isNaN(ms) || ms < process.ms - 1_000 ? process.ms : Math.max(0, ms));
    }

    private ServerSession session(
            Listed process, InnoDb.@Nullable Transaction transaction, List<Long> metadataBlockers, boolean seesAll) {
        State state = stateOf(process, transaction != null, seesAll);
        boolean waitsForRow = state == State.ACTIVE
                && transaction != null
                && !transaction.blockers().isEmpty();
        Matcher address = HOST_AND_PORT.matcher(process.host);
        boolean hasPort = address.matches();
        String tag = process.id == run.ownId() ? SessionTag.MONITOR : monitor.tagOf(process.id, run);
        return new ServerSession(
                run.keyOf(process.id),
                process.user.equals(LOGGING_IN) ? null : process.user,
                process.database,
                names.getOrDefault(process.id, Optional.empty()).orElse(tag),
                hasPort ? address.group(1) : process.host.isEmpty() ? null : process.host,
                hasPort ? Integer.parseInt(address.group(2)) : 0,
                state,
                process.sql == null ? null : Vendor.MYSQL.standardQuoting(process.sql),
                waitsForRow ? "Lock: row" : state == State.ACTIVE ? waitOf(process.state) : null,
                waitsForRow ? Objects.requireNonNull(transaction).blockers() : metadataBlockers,
                process.ms,
                transactionMs(process, transaction, state));
    }

    private static State stateOf(Listed process, boolean inTransaction, boolean seesAll) {
        if (process.command.equals("Killed")) {
            return State.ENDING;
        } else if (!process.isIdle()) {
            return State.ACTIVE;
        }
        return !seesAll ? State.HIDDEN : inTransaction ? State.IDLE_IN_TRANSACTION : State.IDLE;
    }

    /** At least this long, since InnoDB counts whole seconds. A killed session is listed until it has rolled back. */
    private static double transactionMs(Listed process, InnoDb.@Nullable Transaction transaction, State state) {
        if (transaction == null) {
            return state == State.ENDING ? process.ms : Double.NaN;
        }
        return Math.max(process.ms, (transaction.seconds() - 1) * 1_000.0);
    }

    private static @Nullable String waitOf(String state) {
        Matcher lock = LOCK_WAIT.matcher(state);
        if (lock.matches()) {
            return "Lock: " + lock.replaceFirst("$1$2$3").toLowerCase(Locale.ROOT);
        }
        return switch (state.toLowerCase(Locale.ROOT)) {
            case "user sleep" -> "Timeout: sleep";
            case "writing to net", "sending to client" -> "Client: write";
            case "reading from net", "receiving from client" -> "Client: read";
            case "commit", "waiting for handler commit" -> "Commit: log";
            default -> null;
        };
    }
}
