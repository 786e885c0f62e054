package dev.poolscope.load;

import dev.poolscope.load.script.Script;
import dev.poolscope.server.Vendor;
import dev.poolscope.server.jdbc.LoadRules;
import dev.poolscope.util.BadInputException;
import java.util.Arrays;
import java.util.stream.Collectors;

/** The workloads that need no script. All but the TPC-B-like one only read, and need no table. */
public enum BuiltIn {
    SHORT("short", "Short transaction", "A query, then 5 ms of application work while the connection is held."),
    PING("ping", "Ping", "The cheapest query, to show what the pool and the link cost."),
    CATALOG("catalog", "Catalog query", "Counts rows in the system catalog, which keeps a server processor busy."),
    SLOW("slow", "Slow transaction", "Holds a connection for 20 to 200 ms, most often briefly."),
    NESTED("nested", "Two connections", "Borrows a second connection while it holds the first, as REQUIRES_NEW does."),
    KNEE(
            "knee",
            "Simulated knee at 12",
            "Acts like a server that runs 12 transactions of 20 ms at once, and slows down beyond that."),
    TPCB(
            "tpcb",
            "TPC-B-like (writes)",
            "pgbench's standard transaction, in a schema that is created for the run and dropped after it.");

    private final String key;
    private final String label;
    private final String description;

    BuiltIn(String key, String label, String description) {
        this.key = key;
        this.label = label;
        this.description = description;
    }

    public static BuiltIn named(String key) {
        return Arrays.stream(values())
                .filter(builtIn -> builtIn.key.equalsIgnoreCase(key))
                .findFirst()
                .orElseThrow(() -> new BadInputException("There is no built-in workload '" + key + "'; choose from "
                        + Arrays.stream(values()).map(BuiltIn::key).collect(Collectors.joining(", ")) + "."));
    }

    public String key() {
        return key;
    }

    public String label() {
        return label;
    }

    public String description() {
        return description;
    }

    public boolean runsOn(Vendor server) {
        return this != KNEE || LoadRules.of(server).kneeScript().isPresent();
    }

    public Script script(Vendor server) {
        return Script.parse(key, text(server)).asBuiltIn();
    }

    public String text(Vendor server) {
        LoadRules rules = LoadRules.of(server);
        String ping = rules.ping() + ";\n";
        return switch (this) {
            case PING -> ping;
            case SHORT -> ping + "\\sleep 5 ms\n";
            case SLOW -> "\\set pause random_exponential(20, 200, 4)\n" + ping + "\\sleep :pause ms\n";
            case NESTED -> ping + "\\sleep 20 ms\n\\nested\n" + ping + "\\endnested\n";
            case CATALOG -> rules.catalogQuery() + ";\n";
            case KNEE ->
                rules.kneeScript().orElseThrow(() -> new BadInputException("The simulated knee needs PostgreSQL."));
            case TPCB -> """
                \\set aid random(1, 100000 * :scale)
                \\set bid random(1, :scale)
                \\set tid random(1, 10 * :scale)
                \\set delta random(-5000, 5000)
                BEGIN;
                UPDATE :schema.accounts SET balance = balance + :delta WHERE aid = :aid;
                SELECT balance FROM :schema.accounts WHERE aid = :aid;
                UPDATE :schema.tellers SET balance = balance + :delta WHERE tid = :tid;
                UPDATE :schema.branches SET balance = balance + :delta WHERE bid = :bid;
                INSERT INTO :schema.history VALUES (:tid, :bid, :aid, :delta, CURRENT_TIMESTAMP);
                END;
                """;
        };
    }
}
