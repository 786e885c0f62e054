package dev.poolscope.recording.store;

import dev.poolscope.monitor.history.Stretch;
import dev.poolscope.pool.Metric;
import dev.poolscope.recording.event.Participant;
import dev.poolscope.util.BadInputException;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The layout of a recording: that of format 2, which stays as it is, and what {@link Migration} adds to it. */
final class Schema {
    static final int VERSION = 3;
    /** "Pool" in ASCII. */
    static final int APPLICATION_ID = 0x506F6F6C;

    static final long MINUTE = 60_000;
    /** The tables whose checksums add up to their row in {@code seal}, so that a lost row shows too. */
    private static final List<String> SEALED = List.of("pool", "journal", "finding", "capture", "budget");

    // Samples are keyed by time first, so that a tick writes one page and not one per pool. Reading one pool goes
    // through the table of ticks.
    private static final String DEFINITION = """
        CREATE TABLE about (key TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;
        CREATE TABLE pool (id INTEGER PRIMARY KEY, source TEXT NOT NULL, name TEXT NOT NULL,
          checksum INTEGER NOT NULL, UNIQUE (source, name));
        CREATE TABLE seal (name TEXT PRIMARY KEY, total INTEGER NOT NULL) WITHOUT ROWID;
        CREATE TABLE tick (time INTEGER PRIMARY KEY, pools BLOB NOT NULL, checksum INTEGER NOT NULL);
        CREATE TABLE minute_tick (time INTEGER PRIMARY KEY, pools BLOB NOT NULL, checksum INTEGER NOT NULL);
        CREATE TABLE sample (time INTEGER NOT NULL, pool INTEGER NOT NULL, {metrics},
          checksum INTEGER NOT NULL, PRIMARY KEY (time, pool)) WITHOUT ROWID;
        CREATE TABLE minute (start INTEGER NOT NULL, time INTEGER NOT NULL, pool INTEGER NOT NULL, {metrics},
          {peaks}, checksum INTEGER NOT NULL, PRIMARY KEY (pool, start)) WITHOUT ROWID;
        CREATE TABLE journal (id TEXT PRIMARY KEY, time INTEGER NOT NULL, user TEXT NOT NULL,
          action TEXT NOT NULL, status TEXT NOT NULL, result TEXT NOT NULL, checksum INTEGER NOT NULL);
        CREATE TABLE journal_pool (entry TEXT NOT NULL REFERENCES journal ON DELETE CASCADE,
          pool INTEGER NOT NULL, PRIMARY KEY (entry, pool)) WITHOUT ROWID;
        CREATE TABLE finding (id INTEGER PRIMARY KEY, key TEXT NOT NULL, since INTEGER NOT NULL, until INTEGER,
          kind TEXT NOT NULL, pool INTEGER, server TEXT, topic TEXT NOT NULL, severity TEXT NOT NULL,
          summary TEXT NOT NULL, bigger_pool TEXT NOT NULL, advice TEXT NOT NULL, checksum INTEGER NOT NULL,
          UNIQUE (key, since));
        CREATE TABLE evidence (finding INTEGER NOT NULL REFERENCES finding ON DELETE CASCADE,
          position INTEGER NOT NULL, label TEXT NOT NULL, text TEXT NOT NULL, sql TEXT,
          PRIMARY KEY (finding, position));
        CREATE TABLE capture (id INTEGER PRIMARY KEY AUTOINCREMENT, time INTEGER NOT NULL, pool INTEGER NOT NULL,
          note TEXT NOT NULL, participants_checksum INTEGER NOT NULL, checksum INTEGER NOT NULL);
        CREATE TABLE participant (capture INTEGER NOT NULL REFERENCES capture ON DELETE CASCADE,
          position INTEGER NOT NULL, {participant}, PRIMARY KEY (capture, position));
        CREATE TABLE budget (time INTEGER NOT NULL, server TEXT NOT NULL, usable INTEGER,
          ceiling INTEGER NOT NULL, fits INTEGER, summary TEXT NOT NULL, checksum INTEGER NOT NULL)\
        """;

    private Schema() {}

    static void create(Database database) {
        String definition = DEFINITION
                .replace("{metrics}", join(Metric.ALL, metric -> column(metric) + " NUMERIC"))
                .replace("{peaks}", join(Stretch.COUNTS, metric -> peakColumn(metric) + " NUMERIC"))
                .replace(
                        "{participant}",
                        join(
                                Participant.COLUMNS.subList(0, Participant.COLUMNS.indexOf("sql") + 1),
                                name -> name + (name.endsWith("_ms") ? " REAL" : " TEXT")));
        Pattern.compile(";").splitAsStream(definition).forEach(database::run);
        SEALED.forEach(table -> seal(database, table, "{row}checksum"));
        database.run("PRAGMA application_id = " + APPLICATION_ID);
        Migration.apply(database);
    }

    /** The merged samples of services have a view of their own, so that a sum counts nothing twice. */
    static String snapshotView(String name, String inServices) {
        return """
            CREATE VIEW {name} AS SELECT strftime('%Y-%m-%dT%H:%M:%fZ', time / 1000.0, 'unixepoch') AS time,
              time AS epoch_ms, source, name AS pool, {readable}, service, instance, server, state
              FROM sample JOIN pool ON pool.id = sample.pool LEFT JOIN status ON status.id = sample.status
              WHERE sample.pool {in} (SELECT service FROM replica)\
            """.replace("{name}", name).replace("{in}", inServices).replace(
                "{readable}",
                join(
                        Metric.ALL,
                        metric ->
                                isTime(metric) ? column(metric) + " / 1000.0 AS " + metric.column() : column(metric)));
    }

    /** Has triggers keep the sum of {@code term} over the table's rows. */
    static void seal(Database database, String table, String term) {
        String trigger =
                "CREATE TRIGGER %1$s_%2$s AFTER %2$s ON %1$s BEGIN UPDATE seal SET total = total %3$s WHERE name = '%1$s'; END";
        database.run("INSERT INTO seal VALUES (?, 0)", table);
        database.run(trigger.formatted(table, "INSERT", "+ " + term.replace("{row}", "new.")));
        database.run(trigger.formatted(table, "DELETE", "- " + term.replace("{row}", "old.")));
    }

    /** Refuses a file that is not a recording of a format that can be read. */
    static void check(Database database) {
        if (database.number("PRAGMA application_id") != APPLICATION_ID) {
            throw database.notARecording();
        }
        long version = database.number("PRAGMA user_version");
        if (version < Migration.FROM || version > VERSION) {
            throw new BadInputException(database.file() + " was written by "
                    + (version > VERSION ? "a newer" : "an older") + " Poolscope (format " + version
                    + ", and this one reads " + Migration.FROM + " and " + VERSION + "); it was left as it is.");
        }
    }

    /** Times are stored as whole microseconds, which take a third of the room of fractions of a millisecond. */
    static String column(Metric metric) {
        return metric.column().replace("_ms", "_us");
    }

    static String peakColumn(Metric metric) {
        return "most_" + metric.column();
    }

    static boolean isTime(Metric metric) {
        return metric.unit() == Metric.Unit.MILLISECONDS;
    }

    static long minuteOf(long time) {
        return time - Math.floorMod(time, MINUTE);
    }

    static <T> String join(List<T> parts, Function<T, String> text) {
        return parts.stream().map(text).collect(Collectors.joining(", "));
    }

    static String placeholders(int count) {
        return String.join(", ", Collections.nCopies(count, "?"));
    }
}
