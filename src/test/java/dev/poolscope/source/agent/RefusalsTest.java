package dev.poolscope.source.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.poolscope.pool.Metric;
import dev.poolscope.pool.PoolReading;
import dev.poolscope.server.Login;
import dev.poolscope.source.AttachRefusedException;
import dev.poolscope.source.ConnectionClosing;
import dev.poolscope.source.PoolSource;
import dev.poolscope.source.Resizing;
import dev.poolscope.source.SourceType;
import dev.poolscope.source.jmx.JavaProcess;
import dev.poolscope.source.jmx.ProcessPin;
import dev.poolscope.testing.Prerequisites;
import dev.poolscope.testing.ShopBuilds;
import dev.poolscope.testing.Soon;
import dev.poolscope.testing.TestPostgres;
import dev.poolscope.testing.TestShop;
import dev.poolscope.util.BadInputException;
import dev.poolscope.util.TargetException;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Whatever stands in the way, the message says what to change and the other process lives on. */
@Tag("slow")
class RefusalsTest {
    /** As recent builds of Java 8 do by themselves. */
    private static final String PROXIES_AS_STUBS = "-Djava.rmi.server.ignoreStubClasses=true";

    @Test
    void offersTheJmxPortWhereAttachingIsOff() {
        try (TestShop shop = TestShop.plain(TestPostgres.shared().newDatabase(), "-XX:+DisableAttachMechanism")) {
            assertThat(failureOf(shop.target())).contains("without -XX:+DisableAttachMechanism", "jmx://host:port");
            try (PoolSource source = Attached.sourceOf(shop.target())) {
                assertThatThrownBy(source::poll)
                        .isInstanceOfSatisfying(
                                AttachRefusedException.class,
                                refused -> assertThat(refused.alternative()).isEqualTo(SourceType.JMX_PORT));
            }
            assertThat(shop.count("borrow 1")).isZero();
        }
    }

    @ParameterizedTest
    @CsvSource({"jdk.management.agent, java.instrument, ''", "java.instrument, jdk.management.agent, jmx://"})
    void namesTheModuleThatAStrippedRuntimeLacks(String kept, String lacking, String scheme, @TempDir Path folder) {
        Path runtime = folder.resolve("runtime");
        String[] link = {"--add-modules", "java.sql,java.naming,java.management," + kept, "--output", runtime.toString()
        };
        assertThat(ToolProvider.findFirst("jlink").orElseThrow().run(System.out, System.err, link))
                .isZero();
        try (TestShop shop = TestShop.plain(
                TestPostgres.shared().newDatabase(), runtime.resolve("bin/java"), ShopBuilds.hikari(7))) {
            assertThat(failureOf(scheme + shop.target())).contains("without the module " + lacking);
            assertThat(shop.count("borrow 1")).isZero();
        }
    }

    @Test
    void neverSignalsAProgramThatIsNotJava() throws IOException {
        Process other = new ProcessBuilder(Prerequisites.program("cat").toString()).start();
        try {
            assertThat(failureOf("pid:" + other.pid())).endsWith("is not a Java process.");
            assertThat(other.isAlive()).isTrue();
        } finally {
            other.destroyForcibly().onExit().join();
        }
        assertThat(failureOf("pid:" + other.pid())).endsWith("is not running.");
        assertThat(failureOf("pid:" + ProcessHandle.current().pid())).endsWith("is Poolscope itself.");
    }

    @Test
    void aProcessThatHasEndedUnnoticedIsNotRunning() throws IOException {
        // The shell becomes a cat, which never collects the child that it had.
        Process parent = new ProcessBuilder("sh", "-c", "sleep 60 & echo $!; exec cat").start();
        try {
            long child = Long.parseLong(parent.inputReader().readLine());
            ProcessHandle.of(child).orElseThrow().destroyForcibly();
            Soon.asserted(() -> assertThat(failureOf("pid:" + child)).endsWith("is not running."));
        } finally {
            parent.destroyForcibly();
        }
    }

    @Test
    void listingAndSavedSourcesLeaveAProcessWithAReusedPidAlone() {
        try (TestShop shop = TestShop.plain(TestPostgres.shared().newDatabase(), PROXIES_AS_STUBS)) {
            JavaProcess listed = JavaProcess.list().stream()
                    .filter(process -> process.pid() == shop.pid())
                    .findFirst()
                    .orElseThrow();
            assertThat(listed.name()).isEqualTo("shop.PlainShop");

            Instant earlier = listed.started().minusSeconds(60);
            Map<String, String> pinned = Map.of(ProcessPin.STARTED, earlier.toString());
            assertThat(failureOf(SourceType.create("app", shop.target(), pinned, () -> null, null)))
                    .contains("another has its number now");
            assertThat(ProcessPin.asOf(shop.pid(), earlier).started()).isEqualTo(Instant.EPOCH);
            assertThat(ProcessPin.asOf(shop.pid(), Instant.now()).started()).isEqualTo(listed.started());
            assertThat(shop.count("threads Attach Listener")).isZero();

            assertThat(failureOf("jmx://pid:" + shop.pid())).contains("registerMbeans=true");
        }
    }

    @Test
    void anUnknownHikariKeepsItsCountsAndSaysWhatIsMissing() throws IOException {
        Login login = TestPostgres.shared().newDatabase();
        try (TestShop shop = TestShop.plain(login, TestShop.ownJava(), ShopBuilds.unknownHikari());
                Attached app = Attached.to(shop)) {
            shop.ask("leak");
            PoolReading reading = app.read();
            assertThat(reading.sample().get(Metric.ACTIVE)).isEqualTo(1);
            assertThat(reading.sample().has(Metric.BORROWS)).isFalse();
            assertThat(reading.info().unknown().get(Metric.BORROWS)).contains("does not know this version");
            assertThat(app.source.capability("shop", ConnectionClosing.class).whyNot())
                    .isPresent();
            app.feature(Resizing.class).resize(6, 6);
            app.awaitValue(Metric.TOTAL, 6);
            assertThat(shop.count("borrow 2")).isZero();
        }
    }

    @ParameterizedTest
    @CsvSource({
        "pid:, pid:1234",
        "pid:-1, pid:1234",
        "pid:12x, pid:1234",
        "jmx://host, jmx://host:9010",
        "jmx://host:99999, jmx://host:9010",
        "jmx://ann:hunter2@host:1, POOLSCOPE_TARGET_PASSWORD",
        "jmx://host:1?password=hunter2, POOLSCOPE_TARGET_PASSWORD",
        "jmx://host:1?ssl=true, only the options",
        "jmx://host:1?tls=yes, true or false"
    })
    void aMalformedTargetIsRefusedWithoutQuotingIt(String target, String advice) {
        assertThatThrownBy(() -> Attached.sourceOf(target))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(advice)
                .hasMessageNotContaining("hunter2");
    }

    private static String failureOf(String target) {
        return failureOf(Attached.sourceOf(target));
    }

    private static String failureOf(PoolSource source) {
        try (source) {
            return assertThrows(TargetException.class, source::poll).getMessage();
        }
    }
}
