package dev.poolscope.bench;

import dev.poolscope.app.Workbench;
import dev.poolscope.app.WorkbenchOptions;
import dev.poolscope.monitor.ServicePool;
import dev.poolscope.pool.Metric;
import dev.poolscope.pool.PoolId;
import dev.poolscope.server.Login;
import dev.poolscope.testing.TestPostgres;
import dev.poolscope.testing.TestSshd;
import dev.poolscope.testing.Workbenches;
import dev.poolscope.workspace.Prompt;
import dev.poolscope.workspace.Secrets;
import dev.poolscope.workspace.SourceSpec;
import dev.poolscope.workspace.Workspace;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A service of 50 JVMs on this machine, each with five borrows a second, and its server: how soon all are shown, how
 * soon a new one is, and what watching them costs with findings on. The arguments are other numbers of replicas and of
 * seconds to measure, and {@code ssh} to reach them through an sshd on loopback.
 */
public final class ServiceBench {
    private static final PoolId SERVICE = new PoolId("shop", LightService.POOL);
    private static final Duration TIMEOUT = Duration.ofMinutes(3);

    private ServiceBench() {}

    public static void main(String[] arguments) throws Exception {
        int count = arguments.length > 0 ? Integer.parseInt(arguments[0]) : 50;
        var span = Duration.ofSeconds(arguments.length > 1 ? Integer.parseInt(arguments[1]) : 60);
        Login login = TestPostgres.shared().newDatabase();
        try (TestSshd sshd = arguments.length > 2 && arguments[2].equals("ssh") ? TestSshd.start() : null;
                var replicas = new LightService(login, count)) {
            WorkbenchOptions options =
                    WorkbenchOptions.of(new Secrets(sshd == null ? Map.of() : sshd.env(), Prompt.NONE));
            String target = sshd == null ? "jvm:" + replicas.marker : replicas.through(sshd);
            long start = System.nanoTime();
            try (Workbench workbench = Workbench.open(
                    Workspace.EMPTY
                            .withServer(options.secrets().adopt(Workbenches.server(login)))
                            .withSource(new SourceSpec("shop", target, null, Map.of())),
                    options)) {
                workbench.findings().start();
                report("All " + count + " shown", start, workbench, count, 15);
                replicas.add();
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
        }
    }

    /** Of this process and of the programs that Poolscope has started, such as its ssh clients. */
    private static long cpuNanos(LightService replicas) {
        return Stream.concat(
                        Stream.of(ProcessHandle.current()),
                        ProcessHandle.current().children())
                .filter(process -> !replicas.includes(process))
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
}
