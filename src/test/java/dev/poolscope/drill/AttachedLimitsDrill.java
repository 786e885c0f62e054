package dev.poolscope.drill;

import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import dev.poolscope.server.Login;
import dev.poolscope.source.PoolSource;
import dev.poolscope.source.SourceType;
import dev.poolscope.testing.CliRun;
import dev.poolscope.testing.TestPgBouncer;
import dev.poolscope.testing.TestPostgres;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The limits on what applications and PgBouncer send, in a heap of 128 MB. */
class AttachedLimitsDrill {
    @TempDir
    Path home;

    private Commands poolscope;

    @BeforeEach
    void start() throws IOException {
        poolscope = new Commands(home, Map.of());
    }

    @AfterEach
    void stop() {
        poolscope.close();
    }

    @Test
    void thePoolsOfAnApplication() throws IOException {
        try (Child application = application()) {
            List<String> targets = Stream.of("pid:", "jmx://pid:")
                    .map(route -> route + application.handle().pid())
                    .toList();
            application.ask(Boolean.class, List.of("pools", "1000"));
            targets.forEach(this::assertRead);

            application.ask(Boolean.class, List.of("pools", "1"));
            targets.forEach(target -> assertRefused(target, "more than 1,000 pools"));
        }
    }

    @Test
    void theClientsOfAnAgent() throws IOException {
        var clients = new ArrayList<PoolSource>();
        try (Child application = application()) {
            application.ask(Boolean.class, List.of("pools", "1"));
            String target = "pid:" + application.handle().pid();
            while (clients.size() < 16) {
                clients.add(SourceType.create("app", target, Map.of(), () -> null, null));
                clients.getLast().poll();
            }
            assertRefused(target, "16 clients");

            clients.removeLast().close();
            assertRead(target);
        } finally {
            clients.forEach(PoolSource::close);
        }
    }

    @Test
    void aJmxReply() throws IOException {
        try (Child application = application()) {
            application.ask(Boolean.class, List.of("pools", "1"));
            application.ask(Boolean.class, List.of("catalog", "200000000"));

            assertRefused("jmx://pid:" + application.handle().pid(), "8 MB");
        }
    }

    @ParameterizedTest
    @CsvSource({"49000, 1, 1,", "50001, 1, 1, '50,000 rows'", "100000, 100, 1, 8 MB", "1, 1, 10001, '10,000 pools'"})
    void whatPgBouncerLists(int users, int nameLength, int databases, String refusal) throws IOException {
        Login login = TestPostgres.shared().newDatabase();
        try (TestPgBouncer bouncer = TestPgBouncer.start(login, "transaction")) {
            // PgBouncer keeps both lists sorted, and takes minutes over an order that does not suit it.
            Files.write(
                    bouncer.ini().resolveSibling("users.txt"),
                    IntStream.range(0, users)
                            .mapToObj(n -> "\"%s%06d\" \"x\"".formatted("u".repeat(nameLength), 999_999 - n))
                            .toList(),
                    StandardOpenOption.APPEND);
            Files.write(
                    bouncer.ini(),
                    Stream.concat(
                                    Stream.of("[databases]"),
                                    IntStream.range(1, databases)
                                            .mapToObj(n -> "d" + n + " = host=127.0.0.1 port="
                                                    + TestPostgres.shared().port()))
                            .toList(),
                    StandardOpenOption.APPEND);
            TestPostgres.execute(bouncer.console(), "RELOAD");
            String target =
                    "pgbouncer://" + login.user() + ":" + login.password().reveal() + "@127.0.0.1:" + bouncer.port();

            if (refusal == null) {
                assertRead(target);
            } else {
                assertRefused(target, refusal);
            }
        }
    }

    private void assertRead(String target) {
        CliRun run = poolscope.run(List.of("watch", target, "--duration", "1s"));
        assertThat(run.exit()).as(run.err()).isZero();
    }

    private void assertRefused(String target, String refusal) {
        LimitsDrill.assertRefused(poolscope, List.of("connections", target), refusal);
    }

    private Child application() throws IOException {
        return new Child(home, Map.of(Child.OPTIONS, "-Xmx600m"), Application.class);
    }

    /** Opens as many pools as it is asked to, or gives the last a catalog of that many characters. */
    static final class Application {
        private Application() {}

        static void main() {
            var housekeeper = new ScheduledThreadPoolExecutor(1);
            var pools = new ArrayList<HikariDataSource>();
            Child.serve(request -> {
                int count = Integer.parseInt(request.getLast());
                if (request.getFirst().equals("catalog")) {
                    pools.getLast().getHikariConfigMXBean().setCatalog("x".repeat(count));
                    return true;
                }
                for (int pool = 0; pool < count; pool++) {
                    var config = new HikariConfig();
                    config.setJdbcUrl("jdbc:h2:mem:a");
                    config.setMinimumIdle(0);
                    config.setInitializationFailTimeout(-1);
                    config.setRegisterMbeans(true);
                    config.setScheduledExecutor(housekeeper);
                    pools.add(new HikariDataSource(config));
                }
                return true;
            });
        }
    }
}
