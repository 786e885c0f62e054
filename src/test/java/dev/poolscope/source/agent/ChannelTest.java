package dev.poolscope.source.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.poolscope.demo.Programs;
import dev.poolscope.pool.Histograms;
import dev.poolscope.pool.Metric;
import dev.poolscope.pool.PoolReading;
import dev.poolscope.pool.TimeHistogram;
import dev.poolscope.source.PoolSource;
import dev.poolscope.source.host.FoundJvm;
import dev.poolscope.source.host.Machine;
import dev.poolscope.source.jmx.LocalJvm;
import dev.poolscope.source.jmx.ProcessPin;
import dev.poolscope.testing.Footprint;
import dev.poolscope.testing.Soon;
import dev.poolscope.testing.TestPostgres;
import dev.poolscope.testing.TestShop;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Both pairs of streams to a real agent. One application throughout. */
@Tag("slow")
@EnabledOnOs(OS.LINUX)
class ChannelTest {
    private static TestShop shop;
    private static Footprint footprint;

    enum Route {
        SOCKET,
        FIFOS;

        Dialer to(long pid) {
            return this == SOCKET
                    ? new LocalDialer(new LocalJvm(ProcessPin.asOf(pid, Instant.now())))
                    : new Relay(found(pid, new Footprint(pid).startTicks()));
        }

        PoolSource source(long pid) {
            return new AgentSource("app", new AgentSession(new StreamLink(to(pid)), AgentSession.LEASE));
        }
    }

    static FoundJvm found(long pid, long startTicks) {
        return new FoundJvm(Machine.local(), pid, startTicks, "tomcat", "one");
    }

    @BeforeAll
    static void start() {
        shop = TestShop.plain(TestPostgres.shared().newDatabase());
        footprint = new Footprint(shop.pid());
    }

    @AfterAll
    static void stop() {
        shop.close();
    }

    @ParameterizedTest
    @EnumSource
    void nothingListensAndNoJmxConnectorStarts(Route route) {
        try (var app = new Attached(route.source(shop.pid()), "shop")) {
            shop.ask("borrow 3");

            assertThat(app.sum(Metric.BORROWS)).isEqualTo(3);
            assertThat(footprint.listening()).isEmpty();
            assertThat(footprint.threads()).contains("poolscope-chann").noneMatch(name -> name.matches("(RMI|JMX).*"));
        }
        assertThat(shop.count("hooks")).isZero();
        awaitNoThread();
        assertThat(footprint.listening()).isEmpty();
        assertThat(footprint.threads()).noneMatch(name -> name.matches("(RMI|JMX).*"));
        assertThat(footprint.openFiles()).noneMatch(file -> file.matches(".*/(requests|replies).*"));
    }

    @Test
    void clientsOfBothKindsShareOneAgent() {
        try (var near = new Attached(Route.SOCKET.source(shop.pid()), "shop");
                var far = new Attached(Route.FIFOS.source(shop.pid()), "shop")) {
            shop.ask("borrow 5");

            assertThat(near.sum(Metric.BORROWS)).isEqualTo(5);
            assertThat(far.sum(Metric.BORROWS)).isEqualTo(5);
            assertThat(far.ids()).isEqualTo(near.ids());
            Soon.until(() -> shop.count("threads poolscope-agent") == 1);
            assertThat(footprint.openFiles())
                    .filteredOn(file -> file.matches(".*/tmp/poolscope-.*\\.jar.*"))
                    .hasSize(1);
        }
    }

    @Test
    void aReadingHasTheHistogramsOfItsInterval() {
        try (Attached app = Attached.to(shop)) {
            shop.ask("borrow 40");
            PoolReading reading = app.read();

            Histograms times = reading.histograms();
            assertThat(times.acquire().count()).isEqualTo(40);
            assertThat(times.usage().count()).isEqualTo(40);
            assertThat(TimeHistogram.percentile(List.of(times.usage()), 0.99))
                    .isEqualTo(reading.sample().get(Metric.USAGE_P99));
            assertThat(app.read().histograms().usage().count()).isZero();
        }
    }

    @ParameterizedTest
    @EnumSource
    void aClientThatStopsReadingBlocksNobodyAndLosesItsLease(Route route) throws IOException {
        shop.ask("load 4");
        try (Pipe pipe = open(route, Duration.ofSeconds(3))) {
            assertThat(pipe.readLine()).contains("\"session\"");
            // The replies overflow a FIFO, so the agent's thread is left in a write.
            pipe.write(String.join(
                    "\n", Collections.nCopies(1_000, "{\"op\":\"connections\",\"pool\":\"shop\",\"stacks\":true}")));
            try (Attached other = Attached.to(shop)) {
                Soon.until(() -> other.sum(Metric.BORROWS) > 100);
            }

            awaitNoThread();
            assertThat(shop.count("hooks")).isZero();
        } finally {
            assertThat(shop.count("release")).isZero();
        }
    }

    @Test
    void badRequestsGetErrorsAndAnOverlongOneEndsTheSession() throws IOException {
        try (Pipe pipe = open(Route.SOCKET, Duration.ofMinutes(1))) {
            pipe.readLine();
            Map<String, String> errors = Map.of(
                    "",
                    "cannot read",
                    "{\"op\":\"size\"",
                    "cannot read",
                    "{\"op\":{\"op\":\"size\"}}",
                    "cannot read",
                    "{\"op\":" + "[".repeat(10_000) + "}",
                    "cannot read",
                    "{\"op\":\"dance\"}",
                    "no operation dance",
                    "{\"op\":\"size\",\"pool\":7}",
                    "lacks a valid pool",
                    "{\"op\":\"size\",\"pool\":\"caf\\u00e9\"}",
                    "no running pool named café",
                    "{\"op\":\"resize\",\"pool\":\"shop\",\"maximum\":4294967297,\"minimumIdle\":1}",
                    "cannot read",
                    "{\"op\":\"open\",\"version\":3,\"leaseMs\":1}",
                    "another version");
            for (Map.Entry<String, String> error : errors.entrySet()) {
                pipe.write(error.getKey());
                String reply = pipe.readLine();
                assertThatThrownBy(() -> Messages.read(reply, Object.class, "it"))
                        .hasMessageContaining(error.getValue());
            }

            pipe.write("x".repeat(20_000));
            assertThatThrownBy(pipe::readLine).isInstanceOf(IOException.class);
            awaitNoThread();
        }
    }

    /** A class with the name of the first release's entry point, and an MBean with its name, stand in for it. */
    @Test
    void theReleasedAgentGetsTheUpgradeStepOnEveryRoute(@TempDir Path folder) throws IOException {
        Path source = Files.writeString(
                folder.resolve("Launcher.java"), "package dev.poolscope.agent; public class Launcher {}");
        assertThat(ToolProvider.findFirst("javac")
                        .orElseThrow()
                        .run(System.out, System.err, "-d", folder.toString(), source.toString()))
                .isZero();
        int port = Programs.freePort();
        String jmx = "-Dcom.sun.management.jmxremote.";
        try (TestShop old = TestShop.plain(
                TestPostgres.shared().newDatabase(),
                "-Xbootclasspath/a:" + folder,
                jmx + "host=127.0.0.1",
                jmx + "port=" + port,
                jmx + "authenticate=false",
                jmx + "ssl=false")) {
            old.ask("publish dev.poolscope:type=Agent,protocol=1");
            assertThat(new Footprint(old.pid()).listening()).isNotEmpty();

            for (PoolSource each : List.of(
                    Route.SOCKET.source(old.pid()),
                    Route.FIFOS.source(old.pid()),
                    Attached.sourceOf("jmx://127.0.0.1:" + port))) {
                try (each) {
                    assertThatThrownBy(each::poll)
                            .hasMessageContainingAll("earlier Poolscope", "Restart the application");
                }
            }
            assertThat(old.count("hooks")).isZero();
        }
    }

    private static Pipe open(Route route, Duration lease) {
        return route.to(shop.pid()).dial(Map.of("op", "open", "version", 2, "leaseMs", lease.toMillis()));
    }

    private static void awaitNoThread() {
        Soon.until(() -> shop.count("threads poolscope") == 0);
    }
}
