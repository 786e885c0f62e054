package dev.poolscope.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpsConfigurator;
import dev.poolscope.demo.Programs;
import dev.poolscope.server.Host;
import dev.poolscope.server.Login;
import dev.poolscope.server.jdbc.Connector;
import dev.poolscope.source.host.SshTunnel;
import dev.poolscope.testing.CliRun;
import dev.poolscope.testing.Soon;
import dev.poolscope.testing.TestHttpServer;
import dev.poolscope.testing.TestPgBouncer;
import dev.poolscope.testing.TestPostgres;
import dev.poolscope.testing.TestShop;
import dev.poolscope.testing.TestSshd;
import dev.poolscope.util.Secret;
import dev.poolscope.util.TargetException;
import dev.poolscope.workspace.Prompt;
import dev.poolscope.workspace.Secrets;
import dev.poolscope.workspace.ServerSpec;
import dev.poolscope.workspace.SourceSpec;
import dev.poolscope.workspace.WorkspaceFile;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Both bastions are on this machine, so each kind of address is also tried through one that forwards nothing. */
@Tag("slow")
class TunnelTest {
    private static final String VIA = "ssh://inner";
    private static final String JMX = "-Dcom.sun.management.jmxremote.";
    private static final String PAGE = """
        hikaricp_connections_active{pool="shop"} 2
        hikaricp_connections_idle{pool="shop"} 3
        hikaricp_connections_pending{pool="shop"} 0
        hikaricp_connections_max{pool="shop"} 5
        """;

    private static TestSshd bastion;
    private static TestSshd closed;

    @TempDir
    Path folder;

    @BeforeAll
    static void start() throws IOException {
        bastion = TestSshd.start();
        closed = TestSshd.start("AllowTcpForwarding no");
    }

    @AfterAll
    static void stop() throws IOException {
        for (TestSshd each : new TestSshd[] {bastion, closed}) {
            if (each != null) {
                each.close();
            }
        }
    }

    private static Secrets secrets(TestSshd sshd) {
        return new Secrets(sshd.env(), Prompt.NONE);
    }

    private static Connector connector(TestSshd sshd) {
        return new Connector(via -> new SshTunnel(via, secrets(sshd)));
    }

    private static PoolSource source(TestSshd sshd, String target, String via) {
        Secrets secrets = secrets(sshd);
        return Sources.create(
                Sources.adopt(new SourceSpec("far", target, null, Map.of()).withVia(via), secrets), secrets);
    }

    private static void needsTheTunnelAndComesBack(String target) throws IOException {
        try (PoolSource barred = source(closed, target, "ssh://app")) {
            assertThatThrownBy(barred::poll).hasMessageContaining("The bastion app cannot reach");
        }
        try (PoolSource source = source(bastion, target, VIA)) {
            assertThat(source.poll()).isNotEmpty();
            long logins = bastion.logins();
            bastion.cut();
            Soon.asserted(() -> {
                try {
                    assertThat(source.poll()).isNotEmpty();
                } catch (TargetException broken) {
                    throw new AssertionError(broken);
                }
                assertThat(bastion.logins()).isGreaterThan(logins);
            });
        }
    }

    @Test
    void aDatabasesConnectionsShareOneLoginAndComeBackAfterACut() throws Exception {
        Login login = TestPostgres.shared().newDatabase().withVia("ssh://app");
        Connector connector = connector(bastion);
        long before = bastion.logins();
        var open = new ArrayList<Connection>();
        for (int i = 0; i < 12; i++) {
            open.add(connector.open(login, "far"));
        }
        assertThat(bastion.logins()).isEqualTo(before + 1);
        assertThat(open.getLast().isValid(20)).isTrue();

        bastion.cut();
        for (Connection cut : open) {
            assertThat(cut.isValid(20)).isFalse();
            cut.close();
        }
        try (Connection again = connector.open(login, "far")) {
            assertThat(again.isValid(20)).isTrue();
        }
        assertThatThrownBy(() -> connector(closed).open(login, "far")).hasMessageContaining("cannot reach");
    }

    @Test
    void eachFailureNamesWhereItWas() throws IOException {
        Login login = TestPostgres.shared().newDatabase();
        var wrong = new Login(login.url(), login.user(), new Secret("not this one")).withVia(VIA);
        assertThatThrownBy(() -> connector(bastion).open(wrong, "far")).hasMessageContaining("refused the password");
        assertThatThrownBy(() -> connector(bastion).open(login.withVia("ssh://denied"), "far"))
                .hasMessageContaining("ssh login to denied was refused");
        var stopped = new Login("jdbc:postgresql://127.0.0.1:" + Programs.freePort() + "/shop", "dba", null);
        assertThatThrownBy(() -> connector(bastion).open(stopped.withVia(VIA), "far"))
                .hasMessageContaining("The bastion inner cannot reach 127.0.0.1:");
    }

    /** No Oracle server runs here, so this shows only that the driver's first packet takes the tunnel. */
    @Test
    void oraclesDriverTakesTheTunnel() throws Exception {
        try (var listener = new ServerSocket(0, 5, InetAddress.getLoopbackAddress())) {
            var login = new Login(
                    "jdbc:oracle:thin:@//localhost:" + listener.getLocalPort() + "/shop", "dba", new Secret("x"));
            assertThatThrownBy(() -> connector(closed).open(login.withVia("ssh://app"), "far"))
                    .hasMessageContaining("The bastion app cannot reach localhost:");
            var attempt = CompletableFuture.runAsync(() -> connector(bastion).open(login.withVia(VIA), "far"));
            listener.setSoTimeout(40_000);
            try (Socket driver = listener.accept()) {
                assertThat(driver.getInputStream().readNBytes(5)[4])
                        .as("a connect packet")
                        .isEqualTo((byte) 1);
            }
            assertThatThrownBy(attempt::join).hasCauseInstanceOf(TargetException.class);
        }
    }

    @Test
    void theProxyLeadsOnlyToTheNamedHosts() throws IOException {
        try (var named = TestHttpServer.serving(() -> PAGE);
                var other = new ServerSocket(0, 5, InetAddress.getLoopbackAddress())) {
            InetSocketAddress proxy = new SshTunnel(VIA, secrets(bastion)).proxyTo(Host.listOf(named.hostAndPort(), 0));
            assertThat(proxy.getAddress().isLoopbackAddress()).isTrue();
            try (var socket = new Socket(new Proxy(Proxy.Type.SOCKS, proxy))) {
                assertThatThrownBy(() -> socket.connect(other.getLocalSocketAddress()))
                        .hasMessageContaining("not allowed");
            }
        }
        assertThatThrownBy(() -> new SshTunnel(VIA, secrets(bastion)).proxyTo(List.of(new Host("-oProxyCommand=x", 1))))
                .hasMessageContaining("no host name");
    }

    /** A client with no password, and one with a wrong one, as another program on this machine would be. */
    @Test
    void theProxyServesOnlyThisProgram() throws IOException {
        try (var named = new ServerSocket(0, 5, InetAddress.getLoopbackAddress())) {
            int port = named.getLocalPort();
            InetSocketAddress proxy =
                    new SshTunnel(VIA, secrets(bastion)).proxyTo(List.of(new Host("127.0.0.1", port)));
            byte[] connect = {5, 1, 0, 1, 127, 0, 0, 1, (byte) (port >> 8), (byte) port};
            assertThat(answerTo(proxy, connect)).as("hung up on").isEmpty();
            assertThat(answerTo(proxy, new byte[] {1, 1, 'u', 1, 'p'})).containsExactly(1, 2);
        }
    }

    private static byte[] answerTo(InetSocketAddress proxy, byte[] afterGreeting) throws IOException {
        try (var client = new Socket(proxy.getAddress(), proxy.getPort())) {
            client.setSoTimeout(20_000);
            client.getOutputStream().write(new byte[] {5, 2, 0, 2});
            assertThat(client.getInputStream().readNBytes(2))
                    .as("asks for a password")
                    .containsExactly(5, 2);
            client.getOutputStream().write(afterGreeting);
            return client.getInputStream().readAllBytes();
        } catch (SocketException reset) {
            return new byte[0];
        }
    }

    @Test
    void aMetricsPage() throws IOException {
        try (var server = TestHttpServer.serving(() -> PAGE)) {
            needsTheTunnelAndComesBack(server.url("/metrics").replace("127.0.0.1", "localhost"));
        }
    }

    @Test
    void aMetricsPageOverTls() throws Exception {
        PrivateCa ca = PrivateCa.in(folder);
        var keys = KeyManagerFactory.getInstance("PKIX");
        keys.init(ca.serverStore(), PrivateCa.STORE_PASSWORD.toCharArray());
        var context = SSLContext.getInstance("TLS");
        context.init(keys.getKeyManagers(), null, null);
        try (var server = new TestHttpServer(
                exchange -> TestHttpServer.reply(exchange, 200, PAGE), new HttpsConfigurator(context))) {
            needsTheTunnelAndComesBack(server.url("/metrics") + ca.trusted());
        }
    }

    @Test
    void aPgBouncer() throws Exception {
        Login login = TestPostgres.shared().newDatabase();
        try (TestPgBouncer bouncer = TestPgBouncer.start(login, "transaction");
                Connection client = TestPostgres.connect(bouncer.login())) {
            assertThat(client.isValid(20)).isTrue();
            needsTheTunnelAndComesBack(
                    "pgbouncer://" + login.user() + ":" + login.password().reveal() + "@127.0.0.1:" + bouncer.port());
        }
    }

    /** Nothing listens at the address that this JVM gives itself, and its second port is a random one. */
    @Test
    void aJmxPortThatSendsItsClientsElsewhere() throws IOException {
        int port = Programs.freePort();
        try (TestShop _ = shop(port, JMX + "ssl=false", "-Djava.rmi.server.hostname=127.0.0.2")) {
            needsTheTunnelAndComesBack("jmx://127.0.0.1:" + port);
        }
    }

    @Test
    void aJmxPortOverTls() throws Exception {
        PrivateCa ca = PrivateCa.in(folder);
        int port = Programs.freePort();
        try (TestShop _ = shop(
                port,
                "-Djavax.net.ssl.keyStore=" + ca.serverStoreFile(),
                "-Djavax.net.ssl.keyStorePassword=" + PrivateCa.STORE_PASSWORD)) {
            needsTheTunnelAndComesBack("jmx://127.0.0.1:" + port + ca.trusted());
        }
    }

    private static TestShop shop(int port, String... flags) {
        var all = new ArrayList<>(List.of(
                JMX + "host=127.0.0.1", JMX + "port=" + port, JMX + "authenticate=false", "-Dshop.mbeans=true"));
        all.addAll(List.of(flags));
        return TestShop.plain(TestPostgres.shared().newDatabase(), all.toArray(String[]::new));
    }

    @Test
    @Tag("smoke")
    void theCommandLineTakesVia() {
        String url = CliRun.urlOf(TestPostgres.shared().newDatabase());
        CliRun run = CliRun.of(bastion.env(), "sessions", url, "--via", VIA, "--json");
        assertThat(run.json().has("clients")).as(run.err()).isTrue();
        CliRun barred = CliRun.of(closed.env(), "sessions", url, "--via", "ssh://app");
        assertThat(barred.err()).contains("The bastion app cannot reach");
        assertThat(CliRun.of("watch", "jvm:nothing-of-this-name", "--via", VIA).err())
                .contains("via");
        assertThat(CliRun.of("sessions", url, "--via", "bastion").err()).contains("ssh://[user@]host[:port]");
    }

    @Test
    void aWorkspaceKeepsItsBastionsAndTheirPasswordsApart() throws IOException {
        Path path = Files.writeString(folder.resolve("far.yaml"), """
            version: 1
            servers:
              - {name: east, url: 'jdbc:postgresql://localhost/shop', user: dba, via: 'ssh://east'}
              - {name: west, url: 'jdbc:postgresql://localhost/shop', user: dba, via: 'ssh://west'}
            sources:
              - {name: bouncer, target: 'pgbouncer://localhost', via: 'ssh://east', options: {user: dba}}
            """);
        var workspace = WorkspaceFile.open(path).workspace();
        assertThat(workspace.sources().getFirst().via()).isEqualTo("ssh://east");
        Path copy = folder.resolve("copy.yaml");
        WorkspaceFile _ = WorkspaceFile.replace(copy, workspace);
        assertThat(WorkspaceFile.open(copy).workspace()).isEqualTo(workspace);

        var secrets = new Secrets(Map.of("PGPASSFILE", folder.resolve("none").toString()), Prompt.NONE);
        ServerSpec east = workspace.servers().getFirst();
        assertThat(secrets.via(east.via()).remember(east.url(), "dba", new Secret("east's own"), false))
                .isTrue();
        assertThat(secrets.login(east).password()).isEqualTo(new Secret("east's own"));
        assertThat(secrets.login(workspace.servers().getLast()).password()).isNull();
    }
}
