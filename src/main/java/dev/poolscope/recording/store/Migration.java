package dev.poolscope.recording.store;

import java.util.List;

/**
 * What format 3 adds to format 2. It only adds, and leaves every checksum as it was, so a file of format 2 can be read
 * through stand-ins in memory without being written to.
 */
final class Migration {
    static final int FROM = 2;

    private record Column(String table, String name, String type) {}

    private static final List<Column> COLUMNS = List.of(
            new Column("sample", "status", "INTEGER"),
            new Column("finding", "method", "TEXT"),
            new Column("evidence", "symptom", "INTEGER"),
            new Column("participant", "session_certainty", "TEXT"),
            new Column("participant", "holder_certainty", "TEXT"));

    private static final List<String> TABLES = List.of("""
        status (id INTEGER PRIMARY KEY, pool INTEGER NOT NULL, service TEXT, instance TEXT, server TEXT, state TEXT,
          checksum INTEGER NOT NULL)""", """
        replica (pool INTEGER PRIMARY KEY, service INTEGER NOT NULL, checksum INTEGER NOT NULL)""", """
        symptom (finding INTEGER NOT NULL REFERENCES finding ON DELETE CASCADE, position INTEGER NOT NULL,
          kind TEXT NOT NULL, pool INTEGER, server TEXT, topic TEXT NOT NULL, severity TEXT NOT NULL,
          since INTEGER NOT NULL, summary TEXT NOT NULL, bigger_pool TEXT NOT NULL, advice TEXT NOT NULL, method TEXT,
          PRIMARY KEY (finding, position))""", """
        term (id INTEGER PRIMARY KEY AUTOINCREMENT, used INTEGER NOT NULL, hash INTEGER NOT NULL,
          checksum INTEGER NOT NULL, text TEXT NOT NULL)""");

    private static final String PACKED = """
         (time INTEGER NOT NULL, since INTEGER NOT NULL, name INTEGER NOT NULL, step INTEGER NOT NULL,
          checksum INTEGER NOT NULL, data BLOB NOT NULL)""";

    private Migration() {}

    static boolean isNeeded(Database database) {
        return database.number("PRAGMA user_version") == FROM;
    }

    /** The caller holds a transaction, so a kill leaves the whole of one format or the other. No sample is rewritten. */
    static void apply(Database database) {
        COLUMNS.forEach(added -> database.run("ALTER TABLE " + added.table + " ADD " + added.name + " " + added.type));
        TABLES.forEach(table -> database.run("CREATE TABLE " + table));
        Schema.seal(database, "replica", "{row}checksum");
        database.run("CREATE INDEX term_by_hash ON term (hash)");
        for (String table : PackedTable.NAMES) {
            database.run("CREATE TABLE " + table + PACKED);
            database.run("CREATE INDEX %1$s_by_time ON %1$s (time, since, name, step, checksum)".formatted(table));
            Schema.seal(database, table, PackedTable.SEALED);
        }
        database.run(
                "UPDATE participant SET session_state = replace(session_state, ' ', '-') WHERE session_state LIKE '% %'");
        database.run("DROP VIEW IF EXISTS snapshot");
        database.run(Schema.snapshotView("snapshot", "NOT IN"));
        database.run(Schema.snapshotView("service_snapshot", "IN"));
        database.run("PRAGMA user_version = " + Schema.VERSION);
    }

    /** Makes a file of format 2 read as format 3 on this connection: SQLite looks among temporary tables first. */
    static void addStandIns(Database database) {
        database.run("PRAGMA temp_store = MEMORY");
        TABLES.forEach(table -> database.run("CREATE TEMP TABLE " + table));
        PackedTable.NAMES.forEach(table -> database.run("CREATE TEMP TABLE " + table + PACKED));
        for (String table : COLUMNS.stream().map(Column::table).distinct().toList()) {
            List<Column> missing = COLUMNS.stream()
                    .filter(column -> column.table.equals(table))
                    .toList();
            database.run("CREATE TEMP VIEW %1$s AS SELECT *, %2$s FROM main.%1$s"
                    .formatted(table, Schema.join(missing, column -> "NULL AS " + column.name)));
        }
    }

    /** SQLite drops all that is temporary when its place changes. */
    static void dropStandIns(Database database) {
        database.run("PRAGMA temp_store = DEFAULT");
    }
}
