package dev.poolscope.source.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.poolscope.pool.Metric;
import dev.poolscope.pool.PooledConnection;
import dev.poolscope.pool.Sample;
import dev.poolscope.pool.Setting;
import dev.poolscope.server.Login;
import dev.poolscope.source.ConnectionClosing;
import dev.poolscope.source.ConnectionListing;
import dev.poolscope.source.Resizing;
import dev.poolscope.testing.ShopBuilds;
import dev.poolscope.testing.Soon;
import dev.poolscope.testing.TestJdks;
import dev.poolscope.testing.TestPostgres;
import dev.poolscope.testing.TestShop;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("slow")
class HikariVersionsTest {
    /** Both JVMs run at once, since most of the time goes to starting them. */
    @ParameterizedTest(name = "HikariCP {0} on Java 17 and 25")
    @ValueSource(ints = {3, 4, 5, 6, 7})
    void measuresResizesAndFreesALeak(int hikari) throws Exception {
        Path java17 = TestJdks.java(17);
        Login first = TestPostgres.shared().newDatabase();
        Login second = TestPostgres.shared().newDatabase();
        try (ExecutorService background = Executors.newSingleThreadExecutor()) {
            Future<?> older = background.submit(() -> exercise(first, java17, hikari));
            exercise(second, TestShop.ownJava(), hikari);
            older.get();
        }
    }

    private static void exercise(Login login, Path java, int hikari) {
        try (TestShop shop = TestShop.plain(login, java, ShopBuilds.hikari(hikari))) {
            shop.ask("micrometer");
            try (Attached app = Attached.to(shop)) {
                assertThat(app.read().info().known(Setting.KEEPALIVE_TIME).orElse("none"))
                        .isEqualTo(hikari < 4 ? "none" : hikari < 6 ? "0" : "2min");
                countsAsMicrometerDoes(shop, app);
                growsForThoseWhoWait(shop, app);
                shrinksWithoutReconnecting(shop, app);
                freesALeak(shop, app, login);
                assertThat(shop.count("hooks")).isEqualTo(2);
            }
            assertThat(shop.count("hooks")).isZero();
            long before = shop.count("acquired");
            assertThat(shop.count("borrow 5")).isZero();
            assertThat(shop.count("acquired")).isEqualTo(before + 5);
        }
    }

    private static void countsAsMicrometerDoes(TestShop shop, Attached app) {
        shop.ask("borrow 40");
        Sample sample = app.read().sample();
        assertThat(sample.get(Metric.BORROWS)).isEqualTo(40).isEqualTo((double) shop.count("acquired"));
        assertThat(sample.get(Metric.RETURNS)).isEqualTo(40).isEqualTo((double) shop.count("returned"));
        assertThat(sample.get(Metric.TIMEOUTS)).isZero();
        assertThat(sample.get(Metric.PEAK_ACTIVE)).isEqualTo(1);
        assertThat(sample.get(Metric.USAGE_P50)).isPositive().isLessThanOrEqualTo(sample.get(Metric.USAGE_P99));
        assertThat(sample.get(Metric.ACQUIRE_P99)).isPositive().isLessThanOrEqualTo(sample.get(Metric.ACQUIRE_MAX));
    }

    private static void growsForThoseWhoWait(TestShop shop, Attached app) {
        shop.ask("hold 7");
        app.awaitValue(Metric.ACTIVE, 4);
        Soon.until(() -> app.feature(ConnectionListing.class).waiters(false).size() == 3);
        app.read();
        assertThat(shop.ask("time-out")).isEqualTo("true");
        Sample full = app.read().sample();
        assertThat(full.get(Metric.TIMEOUTS)).isEqualTo(1).isEqualTo((double) shop.count("timeouts"));
        assertThat(full.get(Metric.ACQUIRE_MAX)).isGreaterThanOrEqualTo(20);
        assertThat(full.get(Metric.PEAK_WAITING)).isEqualTo(4);

        app.feature(Resizing.class).resize(7, 7);
        // HikariCP alone would wait for its 30 s housekeeping.
        await().atMost(Duration.ofSeconds(20)).until(() -> app.borrowed().size() == 7);
        assertThat(app.borrowed())
                .allSatisfy(held -> assertThat(held.holder().name()).startsWith("holder-"));
    }

    private static void shrinksWithoutReconnecting(TestShop shop, Attached app) {
        List<String> before = app.ids();
        app.feature(Resizing.class).resize(3, 3);
        assertThat(app.read().isDraining()).isTrue();
        assertThat(shop.count("release")).isZero();
        app.awaitValue(Metric.TOTAL, 3);
        assertThat(app.ids()).hasSize(3).isSubsetOf(before);
    }

    private static void freesALeak(TestShop shop, Attached app, Login login) {
        shop.ask("leak");
        PooledConnection leaked = app.borrowed().getFirst();
        String session = "select count(*) from pg_stat_activity where query like '%leaked%' and pid = "
                + leaked.claim().key().id() + " and client_port = "
                + leaked.claim().clientPort();
        assertThat(TestPostgres.queryLong(login, session)).isEqualTo(1);

        ConnectionClosing closing = app.feature(ConnectionClosing.class);
        assertThat(closing.retire(leaked.ref())).isTrue();
        closing.evict(leaked.ref());
        assertThat(app.now(Metric.ACTIVE)).isZero();
        assertThat(app.ids()).doesNotContain(leaked.ref().connection());
        Soon.until(() -> TestPostgres.queryLong(login, session) == 0);
    }
}
