package dev.poolscope.recording.store;

import dev.poolscope.change.JournalEntry;
import dev.poolscope.findings.Evidence;
import dev.poolscope.findings.Finding;
import dev.poolscope.findings.FindingKind;
import dev.poolscope.pool.Certainty;
import dev.poolscope.pool.PoolId;
import dev.poolscope.recording.event.BudgetEntry;
import dev.poolscope.recording.event.Capture;
import dev.poolscope.recording.event.Events;
import dev.poolscope.recording.event.FindingSpan;
import dev.poolscope.recording.event.Participant;
import dev.poolscope.server.ServerSession;
import dev.poolscope.util.BadInputException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Reads the pools, journal, findings, captures and budget of a recording. The caller holds a transaction. */
final class EventReader {
    private static final String FINDING =
            "kind, pool, server, topic, severity, since, summary, bigger_pool, advice, method";

    private final Database database;

    /** By their row's id. */
    final Map<Integer, PoolId> pools = new HashMap<>();

    EventReader(Database database) {
        this.database = database;
        database.each(
                "SELECT id, source, name FROM pool",
                row -> pools.put(row.getInt(1), new PoolId(text(row, 2), text(row, 3))));
        sealed("pool", List.copyOf(pools.entrySet()), pool -> Checksums.of(pool.getKey(), pool.getValue()));
    }

    /** Each service's pool with its replicas. A service is listed as its own replica, so that it is known without one. */
    Map<PoolId, List<PoolId>> services() {
        record Link(long pool, long service) {}
        var services = new TreeMap<PoolId, List<PoolId>>();
        if (Migration.isNeeded(database)) {
            return services;
        }
        List<Link> links =
                database.list("SELECT pool, service FROM replica", row -> new Link(row.getLong(1), row.getLong(2)));
        for (Link link : sealed("replica", links, one -> Checksums.ofReplica(one.pool, one.service))) {
            List<PoolId> members = services.computeIfAbsent(pool(link.service), _ -> new ArrayList<>());
            if (link.pool != link.service) {
                members.add(pool(link.pool));
            }
        }
        services.values().forEach(Collections::sort);
        return services;
    }

    /** A capture's participants are read later, by a call that {@code guard} makes safe. */
    Events events(UnaryOperator<Supplier<List<Participant>>> guard) {
        return new Events(
                sealed("journal", changes(), Checksums::of),
                sealed("finding", findings(), Checksums::of),
                captures(guard),
                sealed("budget", budgets(), Checksums::of));
    }

    private <T> List<T> sealed(String table, List<T> rows, ToLongFunction<T> checksum) {
        if (rows.stream().mapToLong(checksum).sum()
                != database.number("SELECT ifnull((SELECT total FROM seal WHERE name = ?), -1)", table)) {
            throw database.damaged();
        }
        return rows;
    }

    private List<JournalEntry> changes() {
        return database.list(
                "SELECT id, time, user, action, status, result FROM journal ORDER BY time, rowid",
                row -> new JournalEntry(
                        text(row, 1),
                        row.getLong(2),
                        text(row, 3),
                        database.list(
                                "SELECT pool FROM journal_pool WHERE entry = ?",
                                link -> pool(link.getLong(1)),
                                text(row, 1)),
                        text(row, 4),
                        database.constant(JournalEntry.Status.class, text(row, 5)),
                        text(row, 6)));
    }

    private List<FindingSpan> findings() {
        return database.list(
                "SELECT " + FINDING + ", id, until FROM finding ORDER BY since, id",
                row -> new FindingSpan(
                        finding(row, row.getLong(11), null).withSymptoms(symptoms(row.getLong(11))),
                        optional(row, 12)));
    }

    private List<Finding> symptoms(long id) {
        return database.list(
                "SELECT " + FINDING + ", position FROM symptom WHERE finding = ? ORDER BY position",
                row -> finding(row, id, row.getInt(11)),
                id);
    }

    private Finding finding(ResultSet row, long id, @Nullable Integer symptom) throws SQLException {
        Long pool = optional(row, 2);
        return new Finding(
                FindingKind.byKey(text(row, 1)).orElseThrow(database::damaged),
                pool == null ? null : pool(pool),
                row.getString(3),
                text(row, 4),
                database.constant(Finding.Severity.class, text(row, 5)),
                row.getLong(6),
                text(row, 7),
                database.list(
                        "SELECT label, text, sql FROM evidence WHERE finding = ? AND symptom IS ? ORDER BY position",
                        fact -> new Evidence(text(fact, 1), text(fact, 2), fact.getString(3)),
                        id,
                        symptom),
                database.constant(Finding.BiggerPool.class, text(row, 8)),
                text(row, 9),
                null,
                row.getString(10),
                Set.of(),
                List.of(),
                List.of());
    }

    private List<Capture> captures(UnaryOperator<Supplier<List<Participant>>> guard) {
        record Stored(Capture capture, long lines) {}
        List<Stored> stored = database.list(
                "SELECT id, pool, time, note, participants_checksum FROM capture ORDER BY time, id", row -> {
                    long id = row.getLong(1);
                    long lines = row.getLong(5);
                    return new Stored(
                            new Capture(
                                    pool(row.getLong(2)),
                                    row.getLong(3),
                                    text(row, 4),
                                    guard.apply(() -> participants(id, lines))),
                            lines);
                });
        return sealed("capture", stored, one -> Checksums.of(one.capture, one.lines)).stream()
                .map(Stored::capture)
                .toList();
    }

    private List<Participant> participants(long capture, long checksum) {
        List<Participant> participants = participants(capture);
        if (Checksums.of(participants) == checksum) {
            return participants;
        } else if (database.number("SELECT count(*) FROM capture WHERE id = ?", capture) == 0) {
            throw new BadInputException(
                    "A capture has expired from " + database.file() + " since it was opened; open it again.");
        }
        throw database.damaged();
    }

    private List<Participant> participants(long capture) {
        return database.list(
                "SELECT " + String.join(", ", Participant.COLUMNS)
                        + " FROM participant WHERE capture = ? ORDER BY position",
                row -> new Participant(
                        database.constant(Participant.Role.class, text(row, 1)),
                        text(row, 2),
                        millis(row, 3),
                        text(row, 4),
                        text(row, 5),
                        text(row, 6),
                        text(row, 7),
                        text(row, 8),
                        text(row, 9),
                        text(row, 10).isEmpty() ? null : database.constant(ServerSession.State.class, text(row, 10)),
                        text(row, 11),
                        millis(row, 12),
                        text(row, 13),
                        text(row, 14),
                        certainty(row, 15),
                        certainty(row, 16)),
                capture);
    }

    private List<BudgetEntry> budgets() {
        return database.list(
                "SELECT time, server, usable, ceiling, fits, summary FROM budget ORDER BY time, rowid", row -> {
                    Long fits = optional(row, 5);
                    return new BudgetEntry(
                            row.getLong(1),
                            text(row, 2),
                            optional(row, 3),
                            row.getLong(4),
                            fits == null ? null : fits != 0,
                            text(row, 6));
                });
    }

    private PoolId pool(long id) {
        PoolId pool = pools.get((int) id);
        if (pool == null) {
            throw database.damaged();
        }
        return pool;
    }

    private Certainty certainty(ResultSet row, int column) throws SQLException {
        return text(row, column).isEmpty() ? Certainty.NONE : database.constant(Certainty.class, text(row, column));
    }

    private static String text(ResultSet row, int column) throws SQLException {
        return Objects.requireNonNullElse(row.getString(column), "");
    }

    private static double millis(ResultSet row, int column) throws SQLException {
        double value = row.getDouble(column);
        return row.wasNull() ? Double.NaN : value;
    }

    private static @Nullable Long optional(ResultSet row, int column) throws SQLException {
        long value = row.getLong(column);
        return row.wasNull() ? null : value;
    }
}
