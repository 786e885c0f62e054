package dev.poolscope.source.agent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.poolscope.pool.Metric;
import dev.poolscope.pool.PooledConnection;
import dev.poolscope.pool.Sample;
import dev.poolscope.server.Login;
import dev.poolscope.source.ConnectionClosing;
import dev.poolscope.source.PoolSource;
import dev.poolscope.source.Resizing;
import dev.poolscope.source.Transcribing;
import dev.poolscope.testing.CliRun;
import dev.poolscope.testing.Footprint;
import dev.poolscope.testing.LoopbackProxy;
import dev.poolscope.testing.PoolBuild;
import dev.poolscope.testing.Soon;
import dev.poolscope.testing.TestPostgres;
import dev.poolscope.testing.TestShop;
import java.io.IOException;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Where one library differs from the others. To Agroal, c3p0 and Druid, a wait of 0 is for ever. */
@Tag("slow")
class LibraryQuirksTest {
    private final Login login = TestPostgres.shared().newDatabase();

    @ParameterizedTest
    @CsvSource({
        "C3P0, checkoutTimeout, 3 of 4 connections are borrowed but idle on the server",
        "DRUID, maxWait, 3 of 4 connections have been borrowed since before watching began"
    })
    void aLeakFromBeforeTheAttachIsFoundThoughNobodyTimesOut(PoolBuild build, String key, String sentence) {
        try (TestShop shop = TestShop.of(build, login)) {
            shop.ask("open 4 0");
            for (int i = 0; i < 3; i++) {
                shop.ask("forget");
            }
            shop.ask("leak");
            shop.ask("hold 3");
            CliRun run = diagnose(shop);
            assertThat(run.out())
                    .contains(sentence, "callers wait for ever, as " + key)
                    .doesNotContainIgnoringCase("hikari");
        }
    }

    @ParameterizedTest
    @CsvSource({"AGROAL, quarkus.datasource.jdbc.max-size=5", "C3P0, c3p0.maxPoolSize=5"})
    void aSmallPoolIsFoundAndItsResizeGivesItsOwnLines(PoolBuild build, String line) {
        try (TestShop shop = TestShop.of(build, login)) {
            shop.ask("open 2 0");
            shop.ask("load 12");
            assertThat(diagnose(shop).out()).contains("The pool is at its maximum of 2");
            CliRun resize = CliRun.of("resize", shop.target(), "--max", "5", "--yes");
            assertThat(resize.exit()).as(resize.err()).isZero();
            assertThat(resize.err()).contains(line).doesNotContainIgnoringCase("hikari");
        }
    }

    /** The server is silent while the library ends the transaction, or tests the connection. */
    @ParameterizedTest
    @CsvSource({"DBCP", "DRUID", "AGROAL", "C3P0"})
    void aSlowReturnIsNoNewBorrow(PoolBuild build) throws IOException {
        int port = TestPostgres.shared().port();
        try (var network = new LoopbackProxy(port);
                TestShop shop = TestShop.of(
                        build,
                        new Login(
                                login.url().replace(":" + port, ":" + network.port()),
                                login.user(),
                                login.password()))) {
            if (build == PoolBuild.C3P0) {
                shop.ask("test-returns");
            }
            shop.ask("open 1 60000");
            try (Attached app = attach(shop)) {
                shop.ask(build == PoolBuild.C3P0 ? "take" : "leak");
                PooledConnection held = app.borrowed().getFirst();
                network.stall();
                shop.ask("start-returning");
                Soon.until(() -> app.sum(Metric.RETURNS) == 1);
                long start = System.nanoTime();
                Soon.until(() -> {
                    assertThat(app.now(Metric.ACTIVE))
                            .as("still being returned")
                            .isOne();
                    return System.nanoTime() - start > TimeUnit.SECONDS.toNanos(1);
                });
                app.read();

                assertThat(app.borrowed()).isEmpty();
                ConnectionClosing closing = app.feature(ConnectionClosing.class);
                assertThat(closing.retire(held.ref())).isFalse();
                assertThat(closing.retire(app.connections().getFirst().ref())).isFalse();
                network.resume();
                assertThat(shop.count("borrow 2 0")).isEqualTo(2);
            }
        }
    }

    @ParameterizedTest
    @CsvSource({"TOMCAT_OLD", "TOMCAT"})
    void aForceClosedConnectionThatIsReturnedAfterTheDetachAddsNoSlot(PoolBuild build) {
        try (TestShop shop = TestShop.of(build, login)) {
            shop.ask("open 1 60000");
            try (Attached app = attach(shop)) {
                shop.ask("leak");
                var leak = app.borrowed().getFirst().ref();
                assertThat(app.feature(ConnectionClosing.class).retire(leak)).isTrue();
                app.feature(ConnectionClosing.class).evict(leak);
                shop.ask("hold 2");
                Soon.until(() -> shop.count("holding") == 1);
                app.awaitValue(Metric.WAITING, 1);
            }
            Soon.until(
                    () -> new Footprint(shop.pid()).threads().stream().noneMatch(name -> name.startsWith("poolscope")));
            shop.ask("return-leaked");
            try (Attached app = attach(shop)) {
                assertThat(app.now(Metric.TOTAL)).isOne();
            }
        }
    }

    @Test
    void agroalsBorrowsInOneTransactionAreOne() {
        try (TestShop shop = TestShop.of(PoolBuild.AGROAL, login)) {
            shop.ask("open 2 0");
            try (Attached app = attach(shop)) {
                app.read();
                shop.ask("transact");
                shop.ask("transact");
                Sample sample = app.read().sample();
                assertThat(sample.get(Metric.BORROWS)).isEqualTo(2);
                assertThat(sample.get(Metric.RETURNS)).isEqualTo(2);
                assertThat(app.borrowed()).isEmpty();
            }
        }
    }

    @ParameterizedTest
    @CsvSource({"AGROAL_OLD", "AGROAL"})
    void aForceCloseInAgroalsTransactionFreesTheSlotAtItsEnd(PoolBuild build) {
        try (TestShop shop = TestShop.of(build, login)) {
            shop.ask("open 1 1000");
            try (Attached app = attach(shop)) {
                shop.ask("begin");
                var held = app.borrowed().getFirst().ref();
                ConnectionClosing closing = app.feature(ConnectionClosing.class);
                assertThat(closing.retire(held)).isTrue();
                closing.evict(held);

                shop.ask("end");

                assertThat(shop.ask("borrow 3 0")).isEqualTo("3");
            }
        }
    }

    /** The driver closes a connection that has become garbage, while the pool goes on counting it. */
    @ParameterizedTest
    @CsvSource({"3, leak", "4, counts"})
    void druidsLeakedConnectionsWithoutSessionsAreNoSignOfAPooler(int forgotten, String then) {
        try (TestShop shop = TestShop.of(PoolBuild.DRUID, login)) {
            shop.ask("open 4 0");
            for (int i = 0; i < forgotten; i++) {
                shop.ask("forget");
            }
            shop.ask(then);
            shop.ask("hold 3");
            TestPostgres.queryLong(
                    TestPostgres.shared().admin(),
                    "select count(pg_terminate_backend(pid)) from pg_stat_activity where usename = '" + login.user()
                            + "' and query like '%forgotten%'");

            CliRun run = diagnose(shop);

            assertThat(run.out()).contains("borrowed since before watching began");
            assertThat(run.out() + run.err()).doesNotContain("if a PgBouncer is in between");
        }
    }

    @Test
    void c3p0FinishesAShrinkAfterTheDetach() {
        try (TestShop shop = TestShop.of(PoolBuild.C3P0, login)) {
            shop.ask("open 4 0");
            shop.ask("hold 4");
            Soon.until(() -> shop.count("holding") == 4);
            try (Attached app = attach(shop)) {
                app.feature(Resizing.class).resize(1, 1);
                assertThat(app.read().sample().get(Metric.TOTAL)).isEqualTo(4);
            }
            assertThat(shop.count("release")).as("failed holders").isZero();
            Soon.until(() -> TestPostgres.queryLong(
                            TestPostgres.shared().admin(),
                            "select count(*) from pg_stat_activity where usename = '" + login.user() + "'")
                    == 1);
            assertThat(shop.count("borrow 3 0")).isEqualTo(3);
        }
    }

    @Test
    void druidWithFiltersShowsItsSessionsButIsNotCaptured() {
        try (TestShop shop = TestShop.of(PoolBuild.DRUID, login)) {
            shop.ask("filter");
            shop.ask("open 2 0");
            try (Attached app = attach(shop)) {
                long session = shop.count("leak");
                assertThat(app.borrowed()).singleElement().satisfies(held -> {
                    assertThat(held.claim().key().id()).isEqualTo(session);
                    assertThat(held.borrowSite().getFirst()).contains("PoolShop.leak");
                });
                assertThat(app.source
                                .capability(app.read().id().name(), Transcribing.class)
                                .whyNot())
                        .hasValueSatisfying(reason -> assertThat(reason).contains("filters"));
            }
        }
    }

    @Test
    void aPoolWithNoMaximumFitsNoBudgetUntilItIsGivenOne() {
        try (TestShop shop = TestShop.mixed(login)) {
            assertThat(shop.ask("open Oracle UCP")).isEqualTo(login.url());
            String server = CliRun.urlOf(TestPostgres.shared().admin(login));
            CliRun budget = CliRun.of("budget", shop.target(), "--server", server);
            assertThat(budget.out())
                    .contains("it has no maximum; set maxPoolSize")
                    .doesNotContain("2,147");
            assertThat(budget.exit()).as(budget.out()).isEqualTo(4);

            CliRun resize = CliRun.of("resize", shop.target(), "--max", "5", "--yes");
            assertThat(resize.out() + resize.err()).contains("from no limit to 5", "oracleucp.max-pool-size=5");
            assertThat(CliRun.of("budget", shop.target(), "--server", server).exit())
                    .isZero();
        }
    }

    private CliRun diagnose(TestShop shop) {
        String server = CliRun.urlOf(TestPostgres.shared().admin(login));
        return CliRun.of("diagnose", shop.target(), "--server", server);
    }

    private static Attached attach(TestShop shop) {
        PoolSource source = Attached.sourceOf(shop.target());
        return new Attached(source, source.poll().getFirst().id().name());
    }
}
