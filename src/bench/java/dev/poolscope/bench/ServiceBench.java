package dev.poolscope.bench;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import dev.poolscope.app.Workbench;
import dev.poolscope.app.WorkbenchOptions;
import dev.poolscope.monitor.ServicePool;
import dev.poolscope.pool.Metric;
import dev.poolscope.pool.PoolId;
import dev.poolscope.server.Login;
import dev.poolscope.testing.TestPostgres;
import dev.poolscope.testing.TestShop;
import dev.poolscope.testing.TestSshd;
import dev.poolscope.testing.Workbenches;
import dev.poolscope.workspace.Prompt;
import dev.poolscope.workspace.Secrets;
import dev.poolscope.workspace.SourceSpec;
import dev.poolscope.workspace.Workspace;
import java.io.IOException;
import java.io.OutputStream;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * A service of 50 JVMs on this machine, each with five borrows a second, and its server: how soon all are shown, how
 * soon a new one is, and what watching them costs with findings on. The arguments are other numbers of replicas and of
 * seconds to measure, and {@code ssh} to reach them through an sshd on loopback.
 */
public final class ServiceBench {
    private static final PoolId SERVICE = new PoolId("shop", "orders");
    private static final Duration TIMEOUT = Duration.ofMinutes(3);

    private ServiceBench() {}

    public static void main(String[] arguments) throws Exception {
        int count = arguments.length > 0 ? Integer.parseInt(arguments[0]) : 50;
        var span = Duration.ofSeconds(arguments.length > 1 ? Integer.parseInt(arguments[1]) : 60);
        Login login = TestPostgres.shared().newDatabase();
        String marker = "replica-" + UUID.randomUUID();
        var replicas = new ArrayList<Process>();
        try (TestSshd sshd = arguments.length > 2 && arguments[2].equals("ssh") ? TestSshd.start() : null) {
            while (replicas.size() < count) {
                replicas.add(launch(marker, login));
            }
            WorkbenchOptions options =
                    WorkbenchOptions.of(new Secrets(sshd == null ? Map.of() : sshd.env(), Prompt.NONE));
            String place = sshd == null ? "jvm:" : "ssh://app:" + sshd.directPort() + "/";
            long start = System.nanoTime();
            try (Workbench workbench = Workbench.open(
                    Workspace.EMPTY
                            .withServer(options.secrets().adopt(Workbenches.server(login)))
                            .withSource(new SourceSpec("shop", place + marker, null, Map.of())),
                    options)) {
                workbench.findings().start();
                report("All " + count + " shown", start, workbench, count, 15);
                replicas.add(launch(marker, login));
                report("A new one shown", System.nanoTime(), workbench, count + 1, 5);
                // The first span lets the compiler settle.
                Thread.sleep(span);
                long cpu = cpuNanos(replicas);
                Thread.sleep(span);
                System.out.printf(
                        Locale.ROOT,
                        "Watching: %.1f%% of a core (target: 5), %d MB resident%n",
                        100.0 * (double) (cpuNanos(replicas) - cpu) / (double) span.toNanos(),
                        Usage.residentMegabytes(ProcessHandle.current()));
                ServicePool service = workbench.registry().service(SERVICE).orElseThrow();
                System.out.println("Borrows in the last second: "
                        + service.reading().sample().get(Metric.BORROWS) + "; the odd one: " + service.odd());
            }
        } finally {
            replicas.forEach(Process::destroyForcibly);
        }
    }

    /** Of this process and of the programs that Poolscope has started, such as its ssh clients. */
    private static long cpuNanos(List<Process> replicas) {
        return Stream.concat(
                        Stream.of(ProcessHandle.current()),
                        ProcessHandle.current().children())
                .filter(process -> replicas.stream().noneMatch(replica -> replica.pid() == process.pid()))
                .mapToLong(Usage::cpuNanos)
                .sum();
    }

    private static void report(String what, long start, Workbench workbench, int count, int target)
            throws InterruptedException {
        while (workbench.monitor().latest().members(SERVICE).size() < count) {
            if (System.nanoTime() - start > TIMEOUT.toNanos()) {
                throw new IllegalStateException(
                        "Not all are shown: " + workbench.monitor().latest().sources());
            }
            Thread.sleep(50);
        }
        System.out.printf(
                Locale.ROOT, "%s after %.1f s (target: %d)%n", what, (System.nanoTime() - start) / 1e9, target);
    }

    /** Returns once its pool runs. */
    private static Process launch(String marker, Login login) throws IOException {
        var builder = new ProcessBuilder(
                        TestShop.ownJava().toString(),
                        "-Xmx48m",
                        "-XX:+UseSerialGC",
                        "-XX:TieredStopAtLevel=1",
                        "-XX:+EnableDynamicAgentLoading",
                        "-Dlogback.configurationFile=dev/poolscope/demo/no-log.xml",
                        Replica.class.getName(),
                        marker)
                .redirectError(ProcessBuilder.Redirect.INHERIT);
        builder.environment().put("CLASSPATH", System.getProperty("java.class.path"));
        builder.environment()
                .putAll(Map.of(
                        "DB_URL",
                        login.url(),
                        "DB_USER",
                        login.user(),
                        "DB_PASSWORD",
                        login.password().reveal()));
        Process process = builder.start();
        if (process.inputReader().lines().noneMatch("ready"::equals)) {
            throw new IllegalStateException("A replica did not start");
        }
        return process;
    }

    static final class Replica {
        private Replica() {}

        static void main() throws IOException {
            var config = new HikariConfig();
            config.setPoolName(SERVICE.name());
            config.setJdbcUrl(System.getenv("DB_URL"));
            config.setUsername(System.getenv("DB_USER"));
            config.setPassword(System.getenv("DB_PASSWORD"));
            config.setMaximumPoolSize(1);
            try (var pool = new HikariDataSource(config)) {
                Thread.ofPlatform().daemon().start(() -> serve(pool));
                System.out.println("ready");
                System.in.transferTo(OutputStream.nullOutputStream());
            }
        }

        private static void serve(HikariDataSource pool) {
            try {
                while (!pool.isClosed()) {
                    try (Connection _ = pool.getConnection()) {
                        Thread.sleep(20);
                    }
                    Thread.sleep(180);
                }
            } catch (SQLException | InterruptedException _) {
                // The pool has closed.
            }
        }
    }
}
