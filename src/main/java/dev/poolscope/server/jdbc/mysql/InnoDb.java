package dev.poolscope.server.jdbc.mysql;

import dev.poolscope.server.ServerSession;
import dev.poolscope.server.jdbc.Sql;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** InnoDB's open transactions, and who waits for whose rows. */
final class InnoDb {
    /** The server renews these tables only if nobody has read them for 100 ms, so quicker reads would freeze them. */
    private static final long REST_NANOS = Duration.ofMillis(110).toNanos();

    /** Each waiter for a row is paired with all those before it. */
    private static final int MAX_WAITS = 100_000;

    private static final String TRANSACTIONS = """
        select trx_mysql_thread_id, trx_id, timestampdiff(second, trx_started, now()), trx_state = 'LOCK WAIT', trx_lock_structs
          from information_schema.innodb_trx""";
    private static final String MARIADB_WAITS =
            "select distinct requesting_trx_id, blocking_trx_id from information_schema.innodb_lock_waits limit "
                    + MAX_WAITS;
    private static final String MYSQL_WAITS =
            "select distinct requesting_engine_transaction_id, blocking_engine_transaction_id"
                    + " from performance_schema.data_lock_waits limit " + MAX_WAITS;

    /** {@code blockers} is empty unless it waits for a lock. */
    record Transaction(long seconds, List<Long> blockers) {}

    private record Row(long session, String id, long seconds, boolean waits, long locks) {}

    private final MySqlConnection monitor;
    private Map<Long, Transaction> last = Map.of();
    private long readAt = System.nanoTime() - REST_NANOS;

    InnoDb(MySqlConnection monitor) {
        this.monitor = monitor;
    }

    /** By session id. Needs PROCESS. */
    Map<Long, Transaction> transactions() throws SQLException {
        if (System.nanoTime() - readAt >= REST_NANOS) {
            last = read();
            readAt = System.nanoTime();
        }
        return last;
    }

    private Map<Long, Transaction> read() throws SQLException {
        List<Row> rows = Sql.list(
                monitor,
                TRANSACTIONS,
                row -> new Row(row.getLong(1), row.getString(2), row.getLong(3), row.getBoolean(4), row.getLong(5)));
        Map<String, Set<String>> waits = rows.stream().anyMatch(Row::waits) ? waits() : Map.of();
        Map<String, List<Row>> locking =
                rows.stream().filter(row -> row.locks > 0).collect(Collectors.groupingBy(Row::id));
        var transactions = new HashMap<Long, Transaction>();
        for (Row row : rows) {
            transactions.put(
                    row.session, new Transaction(row.seconds, row.waits ? blockersOf(row, waits, locking) : List.of()));
        }
        return transactions;
    }

    private Map<String, Set<String>> waits() throws SQLException {
        return MySqlGrants.ifAllowed(() -> Sql.list(
                        monitor,
                        monitor.isMariaDb() ? MARIADB_WAITS : MYSQL_WAITS,
                        row -> Map.entry(row.getString(1), row.getString(2))))
                .orElse(List.of())
                .stream()
                .collect(Collectors.groupingBy(
                        Map.Entry::getKey, Collectors.mapping(Map.Entry::getValue, Collectors.toSet())));
    }

    private static List<Long> blockersOf(Row waiter, Map<String, Set<String>> waits, Map<String, List<Row>> locking) {
        // MariaDB gives the id 0 to every transaction that has written nothing, so an id may fit several.
        boolean ambiguous = locking.getOrDefault(waiter.id, List.of()).stream()
                        .filter(Row::waits)
                        .count()
                > 1;
        Set<String> ahead = waits.getOrDefault(waiter.id, Set.of());
        List<String> holders = ahead.stream()
                .filter(id -> id.equals(waiter.id) || Collections.disjoint(waits.getOrDefault(id, Set.of()), ahead))
                .toList();
        var blockers = new TreeSet<Long>();
        for (String id : holders.isEmpty() ? ahead : holders) {
            List<Row> possible = locking.getOrDefault(id, List.of()).stream()
                    .filter(row -> !row.equals(waiter))
                    .toList();
            // An XA transaction whose client has gone has session 0.
            blockers.add(
                    possible.size() == 1 && possible.getFirst().session != 0
                            ? possible.getFirst().session
                            : ServerSession.UNNAMED_BLOCKER);
        }
        return blockers.isEmpty() || (ambiguous && blockers.size() > 1)
                ? List.of(ServerSession.UNNAMED_BLOCKER)
                : List.copyOf(blockers);
    }
}
