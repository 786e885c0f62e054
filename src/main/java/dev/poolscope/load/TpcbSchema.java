package dev.poolscope.load;

import dev.poolscope.load.script.Script;
import dev.poolscope.server.Vendor;
import dev.poolscope.server.jdbc.LoadRules;
import dev.poolscope.server.jdbc.LoadRules.ScratchSchemas;
import dev.poolscope.util.BadInputException;
import dev.poolscope.util.Fault;
import dev.poolscope.util.TargetException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import javax.sql.DataSource;

/** The tables of the TPC-B-like workload, in a schema of their own that {@link #close} drops. */
public final class TpcbSchema implements AutoCloseable {
    public static final int DEFAULT_SCALE = 10;
    public static final int MAX_SCALE = 100;

    private static final String PREFIX = "poolscope_tpcb_";
    private static final Duration POLL = Duration.ofMillis(10);
    private static final Duration TIMEOUT = Duration.ofSeconds(10);

    private final DataSource source;
    private final Vendor server;
    private final int scale;
    private final SchemaClaim claim;

    private TpcbSchema(DataSource source, Vendor server, int scale, SchemaClaim claim) {
        this.source = source;
        this.server = server;
        this.scale = scale;
        this.claim = claim;
    }

    /** Refuses what {@link #create} cannot do. */
    public static void check(Vendor server, int scale) {
        var _ = schemasOf(server);
        if (scale < 1 || scale > MAX_SCALE) {
            throw new BadInputException("The scale must be from 1 to " + MAX_SCALE + ".");
        }
    }

    private static ScratchSchemas schemasOf(Vendor server) {
        return LoadRules.of(server).scratchSchemas();
    }

    /**
     * First drops the schemas that earlier runs could not.
     *
     * @param scale each unit is one branch with 100,000 accounts, about 15 MB
     * @param claims the folder in which this user's runs note their schemas
     */
    public static TpcbSchema create(DataSource source, Vendor server, int scale, Path claims, StopSignal stop) {
        check(server, scale);
        for (String earlier : existing(source, server)) {
            try {
                SchemaClaim.onAbandoned(claims, earlier).ifPresent(claim -> drop(source, server, claim, stop));
            } catch (TargetException _) {
                // It belongs to another login, or someone has a table open; the next run tries again.
            }
        }
        String name =
                PREFIX + HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong());
        var schema = new TpcbSchema(source, server, scale, SchemaClaim.onNew(claims, name));
        try {
            // Filling may take minutes, so give up only if the server does not answer a second session either.
            run(source, schema.filling(), stop, () -> requireAnswer(source, server));
            return schema;
        } catch (RuntimeException failure) {
            schema.close();
            throw failure instanceof TargetException cause
                    ? explained("Could not create the TPC-B-like tables", cause)
                    : failure;
        }
    }

    private static List<String> existing(DataSource source, Vendor server) {
        List<String> names = new ArrayList<>();
        try (Connection connection = source.getConnection()) {
            connection.setNetworkTimeout(Runnable::run, (int) TIMEOUT.toMillis());
            try (ResultSet schemas = schemasOf(server).list(connection)) {
                while (schemas.next()) {
                    names.add(schemas.getString(1).toLowerCase(Locale.ROOT));
                }
            }
        } catch (SQLException failure) {
            throw new TargetException(Fault.of(failure));
        }
        return names.stream()
                .filter(name -> name.matches(PREFIX + "\\p{XDigit}+"))
                .toList();
    }

    private static void requireAnswer(DataSource source, Vendor server) {
        try {
            existing(source, server);
        } catch (TargetException failure) {
            if (failure.fault().kind() != Fault.Kind.SERVER_FULL) {
                throw failure;
            }
        }
    }

    private String filling() {
        var script = new StringBuilder("""
            CREATE SCHEMA :schema;
            CREATE TABLE :schema.branches (bid int PRIMARY KEY, balance int, filler char(88));
            CREATE TABLE :schema.tellers (tid int PRIMARY KEY, bid int, balance int, filler char(84));
            CREATE TABLE :schema.accounts (aid int NOT NULL, bid int, balance int, filler char(84));
            CREATE TABLE :schema.history (tid int, bid int, aid int, delta int, mtime timestamp);
            """);
        for (int branch = 1; branch <= scale; branch++) {
            script.append("INSERT INTO :schema.branches VALUES (" + branch + ", 0, NULL);\n")
                    .append(rows("tellers", branch, 10, "NULL"))
                    .append(rows("accounts", branch, 100_000, "''"));
        }
        script.append("ALTER TABLE :schema.accounts ADD PRIMARY KEY (aid);\n");
        script.append(schemasOf(server).analyze(":schema.branches, :schema.tellers, :schema.accounts"));
        return script.toString().replace(":schema", name());
    }

    private String rows(String table, int branch, int each, String filler) {
        String numbers = schemasOf(server).numbers((branch - 1) * each + 1, branch * each);
        return "INSERT INTO :schema." + table + " SELECT x, " + branch + ", 0, " + filler + " FROM " + numbers + ";\n";
    }

    public String name() {
        return claim.schema();
    }

    public Workload workload(boolean lazy) {
        // The name goes in before parsing, so that each statement keeps one text.
        Script script =
                Script.parse(BuiltIn.TPCB.key(), BuiltIn.TPCB.text(server).replace(":schema", name()));
        return new Workload(List.of(new Weighted<>(script, 1)), Map.of("scale", String.valueOf(scale)), lazy, true);
    }

    @Override
    public void close() {
        drop(source, server, claim, new StopSignal());
    }

    private static void drop(DataSource source, Vendor server, SchemaClaim claim, StopSignal stop) {
        try (claim) {
            run(source, schemasOf(server).drop(claim.schema()), stop, () -> {
                throw new TargetException(Fault.Kind.NOT_ANSWERING, "It took more than " + TIMEOUT.toSeconds() + " s.");
            });
            claim.withdraw();
        } catch (TargetException cause) {
            throw explained(
                    "Could not drop the schema " + claim.schema() + ", which is left to your next TPC-B-like run there",
                    cause);
        }
    }

    /** As one pass of load, so that a stop or a throw from {@code whenSlow} cancels the statement on the server. */
    private static void run(DataSource source, String sql, StopSignal stop, Runnable whenSlow) {
        try (var run = LoadRun.start("tpcb", Workload.writing(Script.parse("tpcb", sql)), source, new Pace.Once())) {
            var pass = new Tally();
            for (int polls = 1; pass.transactions() == 0; polls++) {
                stop.sleep(POLL);
                if (pass.add(run.drain()).failures() > 0) {
                    throw new TargetException(
                            Fault.Kind.OTHER, pass.causes().getFirst().failure().problem() + ".");
                } else if (pass.transactions() == 0 && polls % TIMEOUT.dividedBy(POLL) == 0) {
                    whenSlow.run();
                }
            }
        }
    }

    private static TargetException explained(String what, TargetException cause) {
        return new TargetException(
                cause.fault().kind(), what + ": " + cause.fault().message());
    }
}
