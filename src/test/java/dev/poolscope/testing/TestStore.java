package dev.poolscope.testing;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import dev.poolscope.server.Login;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.function.IntFunction;

/**
 * A web store in a child JVM, on Spring Boot with JPA or on plain JDBC. Both have a HikariCP pool named {@code store},
 * products 1 to 1,000, the same classes in {@code com.example.store}, and these requests:
 *
 * <pre>
 * GET  /product?id=1                    a read: CatalogService.productName
 * GET  /order?id=1                      a read: OrderService.status
 * POST /order?product=1                 two inserts, with a generated key and a unique column: OrderService.place
 * POST /restock?product=1               an update, which waits for a stocktake: CatalogService.restock
 * POST /checkout?product=1              PaymentGateway.charge inside a transaction: OrderService.checkout
 * POST /deposit?product=1               the same with no transaction: OrderService.payDeposit
 * GET  /suppliers?size=100              N+1: CatalogService.listSuppliers
 * GET  /report?millis=500               slow SQL: OrderService.salesReport
 * POST /stocktake?product=1&amp;millis=500  holds a row lock: CatalogService.stocktake
 * POST /export                          leaks a connection: BackOfficeService.export
 * POST /audit                           leaves a session open beside the pool: BackOfficeService.audit
 * POST /reindex?tasks=1500&amp;millis=20    a background thread for each task: BackOfficeService.reindexOne
 * POST /clean-up                        undoes export, audit and reindex
 * </pre>
 */
public final class TestStore implements AutoCloseable {
    public static final String POOL = "store";

    private static final Duration REQUEST_TIMEOUT = Duration.ofMinutes(2);

    private final Login login;
    private final HttpClient client =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final TestHttpServer payments;
    private final ChildJvm jvm;
    private final String address;
    private volatile Duration paymentDelay = Duration.ZERO;
    private Runnable afterExit = () -> {};

    private TestStore(Login login, List<String> command, Map<String, String> environment) throws IOException {
        this.login = login;
        TestPostgres.execute(login, Files.readString(Path.of("src/test/apps/store-schema.sql")));
        payments = new TestHttpServer(this::charge);
        command.addAll(List.of("-Dpayments.url=" + payments.url("/charges"), "com.example.store.StoreApplication"));
        var builder = new ProcessBuilder(command);
        builder.environment().putAll(environment);
        try {
            jvm = new ChildJvm(builder);
            address = "http://127.0.0.1:" + jvm.nextAnswer();
        } catch (RuntimeException | AssertionError notStarted) {
            payments.close();
            throw notStarted;
        }
    }

    /** Spring Boot, Hibernate and Tomcat on this Java. The pool's settings go by HikariCP's own names. */
    public static TestStore jpa(Login login, Map<String, ?> pool, String... flags) throws IOException {
        StoreBuilds.Build build = StoreBuilds.jpa();
        List<String> command = command(TestShop.ownJava(), build, "spring.datasource.hikari.", pool);
        command.addAll(List.of(
                "-Dserver.address=127.0.0.1",
                "-Dserver.port=0",
                "-Dserver.shutdown=immediate",
                "-Dspring.main.banner-mode=off",
                "-Dlogging.level.root=warn"));
        // The first run with no flags saves its loaded classes as it exits, and later runs start from them.
        Path saved = Path.of(build.archive() + "." + UUID.randomUUID());
        if (Files.exists(build.archive())) {
            command.add("-XX:SharedArchiveFile=" + build.archive());
        } else if (flags.length == 0) {
            command.add("-XX:ArchiveClassesAtExit=" + saved);
        }
        command.addAll(List.of(flags));
        var store = new TestStore(
                login,
                command,
                Map.of(
                        "SPRING_DATASOURCE_URL",
                        login.url(),
                        "SPRING_DATASOURCE_USERNAME",
                        login.user(),
                        "SPRING_DATASOURCE_PASSWORD",
                        login.password().reveal()));
        store.afterExit = () -> saved.toFile().renameTo(build.archive().toFile());
        return store;
    }

    /** Plain JDBC on HikariCP 4 and that Java: 8, 17 or 25. Only 25 has virtual threads. */
    public static TestStore jdbc(Login login, int javaVersion, Map<String, ?> pool, String... flags)
            throws IOException {
        return jdbc(login, List.of(TestJdks.java(javaVersion).toString()), pool, flags);
    }

    /** The same, started by a command that ends in a {@code java}, such as one that first enters namespaces. */
    public static TestStore jdbc(Login login, List<String> java, Map<String, ?> pool, String... flags)
            throws IOException {
        List<String> command = command(Path.of(java.getLast()), StoreBuilds.jdbc(), "hikari.", pool);
        command.addAll(0, java.subList(0, java.size() - 1));
        // Without it, the JDK's HTTP server adds 40 ms to each reply.
        command.add("-Dsun.net.httpserver.nodelay=true");
        command.addAll(List.of(flags));
        return new TestStore(
                login,
                command,
                Map.of(
                        "DB_URL",
                        login.url(),
                        "DB_USER",
                        login.user(),
                        "DB_PASSWORD",
                        login.password().reveal()));
    }

    public long pid() {
        return jvm.process.pid();
    }

    public String target() {
        return "pid:" + pid();
    }

    public List<String> log() {
        return jvm.printed();
    }

    /** How long the payment service takes to answer. A change also applies to the calls that are waiting. */
    public void paymentDelay(Duration delay) {
        paymentDelay = delay;
    }

    /** How long the server takes for each query of the N+1. */
    public void supplierDelay(Duration delay) {
        TestPostgres.execute(
                login,
                "create or replace view supplier as select * from supplier_data where (select pg_sleep("
                        + delay.toMillis() + " / 1000.0)) is not null");
    }

    /** Sends a request such as {@code GET /product?id=1}, which must succeed, and returns the reply's body. */
    public String call(String request) throws IOException, InterruptedException {
        HttpResponse<String> reply = send(request);
        assertThat(reply.statusCode())
                .as(() -> request + ": " + reply.body() + "\n" + String.join("\n", log()))
                .isEqualTo(200);
        return reply.body();
    }

    public HttpResponse<String> send(String request) throws IOException, InterruptedException {
        String[] parts = request.split(" ", 2);
        return client.send(
                HttpRequest.newBuilder(URI.create(address + parts[1]))
                        .method(parts[0], HttpRequest.BodyPublishers.noBody())
                        .timeout(REQUEST_TIMEOUT)
                        .build(),
                HttpResponse.BodyHandlers.ofString());
    }

    /** Starts that many concurrent callers. The function gives the request for each number from 0 on. */
    public Traffic traffic(int callers, int maxRequests, IntFunction<String> requests) {
        return new Traffic(this, callers, maxRequests, requests);
    }

    @Override
    public void close() throws IOException {
        client.shutdownNow();
        payments.close();
        jvm.process.getOutputStream().close();
        jvm.process
                .onExit()
                .completeOnTimeout(jvm.process, 60, TimeUnit.SECONDS)
                .join();
        jvm.kill();
        if (jvm.process.exitValue() == 0) {
            afterExit.run();
        }
    }

    private static List<String> command(Path java, StoreBuilds.Build build, String prefix, Map<String, ?> pool) {
        var command = new ArrayList<>(List.of(
                java.toString(),
                "-Xms128m",
                "-Xmx256m",
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-Djava.rmi.server.hostname=127.0.0.1",
                "-cp",
                build.classPath(),
                "-D" + prefix + "poolName=" + POOL));
        pool.forEach((name, value) -> command.add("-D" + prefix + name + "=" + value));
        return command;
    }

    private void charge(HttpExchange exchange) throws IOException {
        long start = System.nanoTime();
        try {
            long left;
            while ((left = paymentDelay.toNanos() - (System.nanoTime() - start)) > 0) {
                Thread.sleep(Duration.ofNanos(Math.min(left, 50_000_000)));
            }
            // With no body the reply is one packet, so Nagle's algorithm adds nothing to the delay.
            exchange.getResponseHeaders().set("Receipt", "charged");
            TestHttpServer.reply(exchange, 200, "");
        } catch (InterruptedException closed) {
            exchange.close();
        }
    }
}
