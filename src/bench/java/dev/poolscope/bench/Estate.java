package dev.poolscope.bench;

import dev.poolscope.server.Login;
import dev.poolscope.testing.TestPostgres;
import dev.poolscope.util.Secret;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.springframework.util.FileSystemUtils;

/**
 * A PostgreSQL and the files of someone who looks after it. At scale 1 there are 84 pools: {@code orders} with 100
 * connections, and tenants of 1 to 10 connections, whose ceiling is over the server's limit.
 */
final class Estate implements AutoCloseable {
    /** Workspaces may not hold it, so the processes that open them get it as {@code POOLSCOPE_PASSWORD}. */
    static final String PASSWORD = "only-on-loopback";

    static final int HOUR = 3_600;

    final int scale;
    final int pools;
    final int connections;
    final Path folder;
    final Login login;
    private final TestPostgres postgres;

    Estate(int scale) throws IOException {
        this.scale = scale;
        pools = 84 * scale;
        connections = 100 * scale;
        folder = Files.createTempDirectory("poolscope-estate");
        postgres = TestPostgres.startPrivate(500 * scale);
        Login owner = postgres.newDatabase();
        TestPostgres.execute(owner, "alter role current_user password '" + PASSWORD + "'");
        login = new Login(owner.url(), owner.user(), new Secret(PASSWORD));
    }

    static List<String> tenants(int count) {
        return IntStream.rangeClosed(1, count)
                .mapToObj(number -> String.format(Locale.ROOT, "tenant_%03d", number))
                .toList();
    }

    String url() {
        return login.url() + "?user=" + login.user();
    }

    /** Written afresh. The needless test query gives each tenant a finding. */
    Path workspace() throws IOException {
        return write(
                "estate.yml",
                "servers:\n  - {name: main, url: '" + login.url() + "', user: " + login.user() + "}\npools:\n"
                        + "  - {name: orders, server: main, maximumPoolSize: " + connections + "}\n",
                pools - 1,
                "  - {name: NAME, server: main, maximumPoolSize: 10, minimumIdle: 1, connectionTestQuery: select 1}\n");
    }

    Path springConfiguration() throws IOException {
        return write(
                "application.yml",
                "spring.datasource.dynamic:\n  hikari: {maximum-pool-size: 10, minimum-idle: 1}\n  datasource:\n",
                pools,
                "    NAME: {url: '" + login.url() + "?currentSchema=NAME', username: " + login.user() + "}\n");
    }

    Path spreadsheet() throws IOException {
        return write(
                "pools.csv",
                "Name,URL,User,Schema,Max\n",
                pools,
                "NAME," + login.url() + "," + login.user() + ",NAME,10\n");
    }

    /** A Deployment with a ConfigMap for each pool. */
    Path manifests() throws IOException {
        return write("manifests.yml", "", pools, """
            ---
            apiVersion: v1
            kind: ConfigMap
            metadata: {name: NAME-settings}
            data: {SPRING_DATASOURCE_URL: '%s?currentSchema=NAME', SPRING_DATASOURCE_USERNAME: shop}
            ---
            apiVersion: apps/v1
            kind: Deployment
            metadata: {name: NAME}
            spec:
              replicas: 3
              template:
                spec:
                  containers:
                    - name: app
                      image: shop
                      envFrom: [{configMapRef: {name: NAME-settings}}]
                      env: [{name: SPRING_DATASOURCE_HIKARI_MAXIMUMPOOLSIZE, value: '8'}]
            """.formatted(login.url()));
    }

    /** A service for each pool. */
    Path compose() throws IOException {
        return write("compose.yml", "services:\n", pools, """
              NAME:
                image: shop
                deploy: {replicas: 3}
                environment:
                  SPRING_DATASOURCE_URL: '%s?currentSchema=NAME'
                  SPRING_DATASOURCE_USERNAME: shop
                  SPRING_DATASOURCE_HIKARI_MAXIMUMPOOLSIZE: 8
            """.formatted(login.url()));
    }

    /** An hour of every pool. */
    Path recording() {
        return record("hour.poolscope", pools);
    }

    /** An hour of one pool, which has all the connection time. */
    Path profile() {
        return record("profile.poolscope", 1);
    }

    /** With 200 stacks at scale 1. */
    private Path record(String name, int poolCount) {
        Path file = folder.resolve(name);
        if (!Files.exists(file)) {
            ExportBench.record(file, poolCount, HOUR, 200 * scale);
        }
        return file;
    }

    private Path write(String name, String head, int count, String line) throws IOException {
        return Files.writeString(
                folder.resolve(name),
                tenants(count).stream()
                        .map(tenant -> line.replace("NAME", tenant))
                        .collect(Collectors.joining("", head, "")));
    }

    @Override
    public void close() throws IOException {
        postgres.close();
        FileSystemUtils.deleteRecursively(folder);
    }
}
