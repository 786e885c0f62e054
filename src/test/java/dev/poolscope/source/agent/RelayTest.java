package dev.poolscope.source.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.poolscope.pool.Metric;
import dev.poolscope.source.PoolSource;
import dev.poolscope.source.agent.ChannelTest.Route;
import dev.poolscope.testing.ChildJvm;
import dev.poolscope.testing.Footprint;
import dev.poolscope.testing.Prerequisites;
import dev.poolscope.testing.Signals;
import dev.poolscope.testing.Soon;
import dev.poolscope.testing.TestJdks;
import dev.poolscope.testing.TestPostgres;
import dev.poolscope.testing.TestShop;
import dev.poolscope.testing.TestStore;
import dev.poolscope.testing.Traffic;
import dev.poolscope.util.TargetException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The relay on this machine, with applications whose /tmp is their own, as systemd's PrivateTmp makes it. */
@Tag("slow")
@EnabledOnOs(OS.LINUX)
class RelayTest {
    @ParameterizedTest
    @ValueSource(ints = {8, 17, 25})
    void aKilledRelayComesBackAndNoBorrowFails(int version) throws Exception {
        try (TestStore store = processOne(TestJdks.java(version), "rw");
                Traffic traffic = store.traffic(4, Integer.MAX_VALUE, _ -> "GET /product?id=1")) {
            long pid = pidOf(store);
            var footprint = new Footprint(pid);
            List<String> ports = footprint.listening();
            try (var app = new Attached(Route.FIFOS.source(pid), TestStore.POOL)) {
                for (boolean withChildren : List.of(true, false)) {
                    Soon.until(() -> borrows(app) > 0);
                    ProcessHandle relay = relays(pid).getFirst();
                    Soon.until(() -> relay.children().count() == 2);
                    List<ProcessHandle> children = relay.children().toList();
                    relay.destroyForcibly();
                    if (withChildren) {
                        children.forEach(ProcessHandle::destroyForcibly);
                    }

                    Soon.until(() -> borrows(app) > 0 && relays(pid).stream().anyMatch(next -> !next.equals(relay)));
                    Soon.until(() -> children.stream()
                            .allMatch(cat ->
                                    new Footprint(cat.pid()).commandLine().isEmpty()));
                }
                assertThat(footprint.temporaryFiles()).noneMatch(name -> name.matches("poolscope.*|\\.attach.*"));
            }

            assertThat(relays(pid)).isEmpty();
            Soon.asserted(() -> assertThat(footprint.threads()).noneMatch(name -> name.startsWith("poolscope")));
            assertThat(footprint.listening()).isEqualTo(ports);
            assertThat(traffic.succeeded()).isPositive();
            assertThat(traffic.failed()).isZero();
            assertThat(store.log()).noneMatch(line -> line.contains("thread dump") || line.contains("Exception"));
        }
    }

    @Test
    void firstAttachesAtOnceTakeTurns() throws Exception {
        try (TestStore store = processOne(TestJdks.java(25), "rw");
                var clients = Executors.newCachedThreadPool()) {
            Callable<Integer> attach = () -> {
                try (PoolSource source = Route.FIFOS.source(pidOf(store))) {
                    return source.poll().size();
                }
            };
            for (Future<Integer> pools : clients.invokeAll(Collections.nCopies(4, attach))) {
                assertThat(pools.get()).isOne();
            }
            store.call("GET /product?id=1");
            assertThat(store.log()).noneMatch(line -> line.contains("thread dump") || line.contains("Exception"));
        }
    }

    @ParameterizedTest
    @CsvSource({
        "ro, -Xss1m, 'cannot be written (Read-only file system)', emptyDir",
        "size=16k, -XX:-UsePerfData, 'cannot be written (No space left on device)', emptyDir",
        "rw, -XX:+DisableAttachMechanism, without -XX:+DisableAttachMechanism, jmx://host:port",
        "rw, -XX:-EnableDynamicAgentLoading, with -XX:+EnableDynamicAgentLoading, metrics page"
    })
    void aRefusalNamesTheWayRoundAndLeavesNothing(String mount, String flag, String cause, String way)
            throws Exception {
        try (TestStore store = processOne(TestJdks.java(25), mount, flag);
                PoolSource source = Route.FIFOS.source(pidOf(store))) {
            assertThatThrownBy(source::poll).hasMessageContainingAll(cause, way);

            store.call("GET /product?id=1");
            assertThat(relays(pidOf(store))).isEmpty();
            assertThat(new Footprint(pidOf(store)).temporaryFiles()).noneMatch(name -> name.startsWith("poolscope"));
            assertThat(store.log()).noneMatch(line -> line.contains("thread dump"));
        }
    }

    @Test
    void aRuntimeNeedsJavaInstrumentAndNoOtherExtra(@TempDir Path folder) throws Exception {
        try (TestStore store = TestStore.jdbc(
                        TestPostgres.shared().newDatabase(),
                        List.of(link(folder.resolve("a"), "").toString()),
                        Map.of());
                PoolSource source = Route.FIFOS.source(store.pid())) {
            assertThatThrownBy(source::poll).hasMessageContaining("without the module java.instrument");
        }
        Path java = link(folder.resolve("with space"), ",java.instrument");
        try (TestStore store = TestStore.jdbc(
                        TestPostgres.shared().newDatabase(), List.of(java.toString()), Map.of(), "-Xrs");
                PoolSource source = Route.FIFOS.source(store.pid())) {
            assertThat(source.poll()).hasSize(1);
        }
    }

    @Test
    void aProcessWithItsOwnNetworkTakesTheRelayButNotAPid() throws Exception {
        String unshare = Prerequisites.program("unshare").toString();
        Prerequisites.require(
                new ProcessBuilder(unshare, "--net", "true").start().waitFor() == 0,
                "This user may not create namespaces");
        var builder = new ProcessBuilder(unshare, "--net", TestShop.ownJava().toString(), Idle.class.getName());
        builder.environment().put("CLASSPATH", System.getProperty("java.class.path"));
        var jvm = new ChildJvm(builder);
        jvm.nextAnswer();
        try (PoolSource near = Route.SOCKET.source(jvm.process.pid());
                PoolSource far = Route.FIFOS.source(jvm.process.pid())) {
            assertThatThrownBy(near::poll).hasMessageContainingAll("a network of its own", "jvm:");
            assertThat(new Footprint(jvm.process.pid()).threads()).doesNotContain("Attach Listener");
            assertThat(far.poll()).isEmpty();
        } finally {
            jvm.kill();
        }
    }

    static final class Idle {
        private Idle() {}

        static void main() throws IOException {
            System.out.println(ChildJvm.ANSWER + "ready");
            System.in.transferTo(System.out);
        }
    }

    @Test
    void onlyTheSameRunningJvmIsSignalled() throws Exception {
        Process other = new ProcessBuilder("cat").start();
        long started = new Footprint(other.pid()).startTicks();
        try {
            assertThat(failureOf(other.pid(), started)).endsWith("is still starting, or is not Java.");
            assertThat(failureOf(other.pid(), started - 1)).endsWith("another has its number now.");
            Signals.send("STOP", List.of(other.pid()));
            assertThat(failureOf(other.pid(), started)).endsWith("is paused.");
            assertThat(other.isAlive()).isTrue();
        } finally {
            other.destroyForcibly().onExit().join();
        }
        assertThat(failureOf(other.pid(), started)).endsWith("is not running.");
    }

    /** A runtime without jdk.attach or a JMX agent. */
    static Path link(Path runtime, String moreModules) {
        String modules = "java.sql,java.naming,java.management,jdk.httpserver" + moreModules;
        assertThat(ToolProvider.findFirst("jlink")
                        .orElseThrow()
                        .run(System.out, System.err, "--add-modules", modules, "--output", runtime.toString()))
                .isZero();
        return runtime.resolve("bin/java");
    }

    /** The build's own files stay in view, since a checkout may be under /tmp. */
    private static TestStore processOne(Path java, String mount, String... flags) throws Exception {
        String unshare = Prerequisites.program("unshare").toString();
        Prerequisites.require(
                new ProcessBuilder(unshare, "--pid", "--fork", "--mount-proc", "true")
                                .start()
                                .waitFor()
                        == 0,
                "This user may not create namespaces");
        String script = """
            mount -t tmpfs tmpfs /tmp && mkdir -p "$PWD" && mount -c --bind . "$PWD" &&
            mount -o "remount,$0" /tmp && exec "$@"
            """;
        return TestStore.jdbc(
                TestPostgres.shared().newDatabase(),
                List.of(unshare, "--pid", "--kill-child", "--mount-proc", "sh", "-c", script, mount, java.toString()),
                Map.of(),
                flags);
    }

    static long pidOf(TestStore store) {
        return ProcessHandle.of(store.pid())
                .orElseThrow()
                .children()
                .findFirst()
                .orElseThrow()
                .pid();
    }

    private static List<ProcessHandle> relays(long pid) {
        return ProcessHandle.current()
                .children()
                .filter(child -> new Footprint(child.pid()).commandLine().contains(" sh " + pid + " poolscope-"))
                .toList();
    }

    /** None while the link is down. */
    static double borrows(Attached app) {
        try {
            return app.read().sample().getOr(Metric.BORROWS, 0);
        } catch (TargetException down) {
            return 0;
        }
    }

    private static String failureOf(long pid, long startTicks) {
        try (PoolSource source = JvmSources.withAgent("app", ChannelTest.found(pid, startTicks))) {
            return assertThrows(TargetException.class, source::poll).getMessage();
        }
    }
}
