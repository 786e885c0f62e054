package dev.poolscope.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsParameters;
import dev.poolscope.demo.Programs;
import dev.poolscope.server.Login;
import dev.poolscope.source.metrics.MetricsSource;
import dev.poolscope.source.pgbouncer.PgBouncerSource;
import dev.poolscope.testing.TestHttpServer;
import dev.poolscope.testing.TestPgBouncer;
import dev.poolscope.testing.TestPostgres;
import dev.poolscope.testing.TestShop;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import javax.net.ssl.SSLParameters;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.ssl.SslBundle;
import org.springframework.boot.ssl.SslBundleKey;
import org.springframework.boot.ssl.SslStoreBundle;

/** Each kind of source against a server with a private CA that also demands a client certificate. */
class TlsTest {
    private static PrivateCa ca;

    @BeforeAll
    static void sign(@TempDir Path folder) throws Exception {
        ca = PrivateCa.in(folder);
    }

    @Test
    void aMetricsPage() throws Exception {
        try (var server = new TestHttpServer(
                        exchange -> TestHttpServer.reply(
                                exchange,
                                200,
                                "hikaricp_connections{pool=\""
                                        + exchange.getRequestURI().getQuery() + "\"} 1"),
                        demandingClientCertificates());
                var plain = TestHttpServer.serving(() -> "")) {
            Function<String, PoolSource> source =
                    address -> new MetricsSource("app", address, Map.of(), () -> null, null);

            assertThat(source.apply(server.url("/metrics") + ca.trustedAndKnown() + "&own=1")
                            .poll())
                    .extracting(pool -> pool.id().name())
                    .containsExactly("own=1");
            explainsEachMistake(server.url("/metrics"), source);
            assertThat(failureOf(source.apply(server.url("/")))).contains("is not trusted");
            assertThatThrownBy(() -> source.apply(plain.url("/") + ca.trusted()))
                    .hasMessageContaining("https://");
        }
    }

    @Test
    void aJmxPort() throws Exception {
        Path store = ca.serverStoreFile();
        int port = Programs.freePort();
        Stream<String> jmx = Stream.of(
                        "host=127.0.0.1", "port=" + port, "authenticate=false", "ssl.need.client.auth=true")
                .map(flag -> "-Dcom.sun.management.jmxremote." + flag);
        Stream<String> stores = Stream.of("-Djavax.net.ssl.keyStore", "-Djavax.net.ssl.trustStore")
                .flatMap(flag -> Stream.of(flag + "=" + store, flag + "Password=" + PrivateCa.STORE_PASSWORD));
        String[] flags = Stream.of(jmx, stores, Stream.of("-Dshop.mbeans=true"))
                .flatMap(each -> each)
                .toArray(String[]::new);
        try (TestShop _ = TestShop.plain(TestPostgres.shared().newDatabase(), flags)) {
            Function<String, PoolSource> source =
                    address -> SourceType.create("app", address, Map.of(), () -> null, null);

            try (PoolSource known = source.apply("jmx://127.0.0.1:" + port + ca.trustedAndKnown())) {
                assertThat(known.poll()).hasSize(1);
            }
            explainsEachMistake("jmx://127.0.0.1:" + port, source);
            assertThat(failureOf(source.apply("jmx://127.0.0.1:" + port))).contains("is not trusted");
        }
    }

    @Test
    void aPgBouncer() {
        Login login = TestPostgres.shared().newDatabase();
        try (TestPgBouncer bouncer = TestPgBouncer.start(
                login,
                "transaction",
                "client_tls_sslmode = verify-full",
                "client_tls_ca_file = " + ca.file("ca.pem"),
                "client_tls_cert_file = " + ca.file("server.pem"),
                "client_tls_key_file = " + ca.file("server.key"))) {
            String console = "pgbouncer://" + login.user() + "@127.0.0.1:" + bouncer.port();
            Function<String, PoolSource> source =
                    address -> new PgBouncerSource("bouncer", address, Map.of(), login::password, null);

            try (PoolSource known =
                    source.apply(console + ca.trustedAndKnown().replace("?certificate", "?sslrootcert"))) {
                assertThat(known.poll()).hasSize(1);
            }
            explainsEachMistake(console, source);
            assertThat(failureOf(source.apply(console + "?sslmode=disable"))).contains("requires TLS");
        }
    }

    private static void explainsEachMistake(String address, Function<String, PoolSource> source) {
        Map.of(
                        address + "?certificate=" + ca.file("client.pem"), "is not trusted; give its CA's file",
                        address + ca.trusted(), "clientCertificate",
                        address.replace("127.0.0.1", "localhost") + ca.trustedAndKnown(), "is for another host",
                        address + ca.trusted() + "&clientCertificate=" + ca.file("client.pem"), "unencrypted PEM key",
                        address + "?certificate=" + ca.file("ca.key"), "not a PEM or DER certificate",
                        address + "?certificate=" + ca.file("no such file"), "no such file cannot be read")
                .forEach((mistake, advice) ->
                        assertThat(failureOf(source.apply(mistake))).as(mistake).contains(advice));
    }

    private static String failureOf(PoolSource source) {
        try (source) {
            return assertThrows(RuntimeException.class, source::poll).getMessage();
        }
    }

    private static HttpsConfigurator demandingClientCertificates() throws Exception {
        KeyStore store = ca.serverStore();
        SslBundle bundle = SslBundle.of(
                SslStoreBundle.of(store, PrivateCa.STORE_PASSWORD, store), SslBundleKey.of(PrivateCa.STORE_PASSWORD));
        return new HttpsConfigurator(bundle.createSslContext()) {
            @Override
            public void configure(HttpsParameters parameters) {
                SSLParameters demanding = getSSLContext().getDefaultSSLParameters();
                demanding.setNeedClientAuth(true);
                parameters.setSSLParameters(demanding);
            }
        };
    }
}
