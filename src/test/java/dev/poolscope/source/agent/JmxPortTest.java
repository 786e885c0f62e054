package dev.poolscope.source.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.poolscope.demo.Programs;
import dev.poolscope.pool.Metric;
import dev.poolscope.pool.PoolReading;
import dev.poolscope.pool.Setting;
import dev.poolscope.pool.SourceKind;
import dev.poolscope.source.ConnectionListing;
import dev.poolscope.source.PoolSource;
import dev.poolscope.source.PrivateCa;
import dev.poolscope.source.Resizing;
import dev.poolscope.source.SourceType;
import dev.poolscope.source.jmx.HikariFacts;
import dev.poolscope.testing.TestPostgres;
import dev.poolscope.testing.TestShop;
import dev.poolscope.util.Fault;
import dev.poolscope.util.Secret;
import dev.poolscope.util.TargetException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class JmxPortTest {
    private static final String JMX = "-Dcom.sun.management.jmxremote.";

    @TempDir
    Path folder;

    private int port;

    @BeforeEach
    void choosePort() throws IOException {
        port = Programs.freePort();
    }

    @Test
    void plainJmxCountsResizesAndComesBackAfterARestart() {
        String[] open = {JMX + "authenticate=false", JMX + "ssl=false"};
        try (PoolSource source = source("", "", null)) {
            try (TestShop shop = start(open)) {
                var app = new Attached(source, "shop");
                shop.ask("hold 5");
                app.awaitValue(Metric.ACTIVE, 4);
                app.awaitValue(Metric.WAITING, 1);
                PoolReading reading = app.read();
                assertThat(reading.info().settings().text(Setting.CONNECTION_TIMEOUT))
                        .isEqualTo("1min");
                assertThat(reading.sample().has(Metric.ACQUIRE_MEAN)).isFalse();
                assertThat(reading.info().unknown().get(Metric.ACQUIRE_MEAN)).contains("agent");
                assertThat(source.capability("shop", ConnectionListing.class).whyNot())
                        .isPresent();

                Resizing resizing = app.feature(Resizing.class);
                assertThat(resizing.sideEffects(2, 2)).containsExactly(HikariFacts.SHRINK_REPLACES);
                resizing.resize(2, 2);
                assertThat(shop.count("release")).isZero();
                app.awaitValue(Metric.TOTAL, 2);
                assertThat(faultOf(source("", "?tls=true", null)).message()).contains("does not use TLS");
            }
            assertThat(assertThrows(TargetException.class, source::poll).fault().kind())
                    .isEqualTo(Fault.Kind.UNREACHABLE);
            try (TestShop _ = start(open[0], open[1], "-Dhikaricp.jmx.register2.0=true")) {
                assertThat(new Attached(source, "shop").now(Metric.MAX_SIZE)).isEqualTo(4);
            }
        }
    }

    @Test
    void anAgentGivenAtStartServesOtherHostsBehindLoginAndTls() throws Exception {
        PrivateCa ca = PrivateCa.in(folder);
        Path agent = Files.write(folder.resolve(AgentJar.FILE_NAME), AgentJar.bytes());
        String tls = ca.trusted();
        try (TestShop shop = start(
                "-javaagent:" + agent,
                JMX + "password.file=" + privateFile("passwords", "dba right\nviewer right\n"),
                JMX + "access.file=" + privateFile("access", "dba readwrite\nviewer readonly\n"),
                JMX + "registry.ssl=true",
                "-Djavax.net.ssl.keyStore=" + ca.serverStoreFile(),
                "-Djavax.net.ssl.keyStorePassword=" + PrivateCa.STORE_PASSWORD)) {
            try (var app = new Attached(source("dba@", tls, "right"), "shop")) {
                shop.ask("borrow 3");
                assertThat(app.source.kind()).isEqualTo(SourceKind.AGENT);
                assertThat(app.sum(Metric.BORROWS)).isEqualTo(3);
            }
            assertThat(shop.count("hooks")).isZero();
            try (var viewer = new Attached(source("viewer@", tls, "right"), "shop")) {
                assertThat(viewer.source.kind()).isEqualTo(SourceKind.JMX);
                assertThatThrownBy(() -> viewer.feature(Resizing.class).resize(5, 5))
                        .hasMessageContaining("readwrite");
            }
            assertThat(faultOf(source("dba@", tls, "wrong")).kind()).isEqualTo(Fault.Kind.BAD_LOGIN);
            assertThat(faultOf(source("", tls, null)).message()).contains("needs a JMX login");
            assertThat(faultOf(source("dba@", "?tls=true", "right")).message()).contains("certificate");
            assertThat(faultOf(source("dba@", "", "right")).message()).contains("tls=true");
        }
    }

    private TestShop start(String... flags) {
        List<String> listening =
                List.of(JMX + "host=127.0.0.1", JMX + "port=" + port, JMX + "rmi.port=" + port, "-Dshop.mbeans=true");
        return TestShop.plain(
                TestPostgres.shared().newDatabase(),
                Stream.concat(listening.stream(), Stream.of(flags)).toArray(String[]::new));
    }

    private PoolSource source(String user, String query, String password) {
        String target = "jmx://" + user + "127.0.0.1:" + port + query;
        return SourceType.create("app", target, Map.of(), () -> password == null ? null : new Secret(password), null);
    }

    private static Fault faultOf(PoolSource source) {
        try (source) {
            return assertThrows(TargetException.class, source::poll).fault();
        }
    }

    private Path privateFile(String name, String content) throws IOException {
        Path file = Files.writeString(folder.resolve(name), content);
        return Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-------"));
    }
}
