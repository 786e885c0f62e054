package dev.poolscope.bench;

import dev.poolscope.app.Target;
import dev.poolscope.app.Workbench;
import dev.poolscope.app.WorkbenchOptions;
import dev.poolscope.server.Login;
import dev.poolscope.server.SessionTag;
import dev.poolscope.testing.CliRun;
import dev.poolscope.testing.Soon;
import dev.poolscope.testing.TestPostgres;
import dev.poolscope.testing.Workbenches;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Locale;
import java.util.Map;

/** The server's CPU time for sampling 1,000 sessions each second, beside pg_activity at the same rate and time. */
public final class SessionsBench {
    private static final int SESSIONS = 1_000;
    private static final int ROUNDS = 3;
    private static final Duration ROUND = Duration.ofSeconds(10);

    private SessionsBench() {}

    /** The arguments are how many of the sessions sit in a transaction, rising; the rest are idle. */
    public static void main(String[] arguments) throws Exception {
        var clients = new ArrayList<Connection>();
        try (TestPostgres postgres = TestPostgres.startPrivate(SESSIONS + 20)) {
            Login admin = postgres.admin();
            for (int i = 0; i < SESSIONS; i++) {
                clients.add(TestPostgres.connect(admin.withProperties(Map.of("ApplicationName", "service-" + i % 40))));
                execute(clients.getLast(), query(i));
            }
            Process peer = startPgActivity(postgres);
            try (Workbench _ = new Target(CliRun.urlOf(admin), null)
                    .openWithoutPool(Workbenches.options().every(WorkbenchOptions.DEFAULT_INTERVAL))) {
                Soon.until(() -> pid(admin, "pg_activity") > 0 && pid(admin, SessionTag.MONITOR) > 0);
                int begun = 0;
                for (String atWork : arguments.length == 0 ? new String[] {"100", "500"} : arguments) {
                    for (; begun < Integer.parseInt(atWork); begun++) {
                        execute(clients.get(begun), "begin; " + query(begun));
                    }
                    measure(admin, begun);
                }
            } finally {
                peer.descendants().forEach(ProcessHandle::destroy);
                peer.destroy();
                for (Connection client : clients) {
                    client.close();
                }
            }
        }
    }

    private static String query(int number) {
        return "select c.oid, c.relname, c.relkind, c.relpages, c.reltuples, n.nspname from pg_class c"
                + " join pg_namespace n on n.oid = c.relnamespace where c.oid = " + number;
    }

    private static void execute(Connection client, String sql) throws SQLException {
        try (Statement statement = client.createStatement()) {
            statement.execute(sql);
        }
    }

    /** It needs a terminal, which script gives it. Its optional queries are off, so that it runs at its cheapest. */
    private static Process startPgActivity(TestPostgres postgres) throws IOException {
        var command = new ProcessBuilder(
                "script",
                "-qec",
                "stty rows 50 cols 200; exec pg_activity --refresh 1 --no-db-size --no-tempfiles --no-walreceiver"
                        + " -h 127.0.0.1 -d postgres -p " + postgres.port() + " -U "
                        + postgres.admin().user(),
                "/dev/null");
        command.environment()
                .putAll(Map.of("PGPASSWORD", postgres.admin().password().reveal(), "TERM", "xterm"));
        return command.redirectOutput(ProcessBuilder.Redirect.DISCARD).start();
    }

    private static void measure(Login admin, int atWork) throws IOException, InterruptedException {
        long ourPid = pid(admin, SessionTag.MONITOR);
        long peerPid = pid(admin, "pg_activity");
        var ours = new ArrayList<Double>();
        var peers = new ArrayList<Double>();
        Thread.sleep(Duration.ofSeconds(6));
        for (int round = 0; round < ROUNDS; round++) {
            long ourStart = cpuMicros(ourPid);
            long peerStart = cpuMicros(peerPid);
            Thread.sleep(ROUND);
            ours.add((double) (cpuMicros(ourPid) - ourStart) / ROUND.toSeconds());
            peers.add((double) (cpuMicros(peerPid) - peerStart) / ROUND.toSeconds());
        }
        System.out.printf(
                Locale.ROOT,
                "%d of %d in a transaction, microseconds of server CPU a second: Poolscope %s, pg_activity %s, ratio %.2f%n",
                atWork,
                SESSIONS,
                new Spread(ours),
                new Spread(peers),
                new Spread(ours).median() / new Spread(peers).median());
    }

    private static long pid(Login admin, String application) {
        return TestPostgres.queryLong(
                admin,
                "select coalesce(max(pid), 0) from pg_stat_activity where application_name = '" + application + "'");
    }

    /** The scheduler's count, since the usual one moves in steps of 10 ms. */
    private static long cpuMicros(long pid) throws IOException {
        return Long.parseLong(Files.readString(Path.of("/proc", String.valueOf(pid), "schedstat"))
                        .split(" ", 2)[0])
                / 1_000;
    }
}
