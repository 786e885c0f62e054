package dev.poolscope.source.agent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.poolscope.pool.Metric;
import dev.poolscope.pool.PoolInfo;
import dev.poolscope.pool.PoolLibrary;
import dev.poolscope.server.JdbcUrl;
import dev.poolscope.server.Login;
import dev.poolscope.source.PoolSource;
import dev.poolscope.source.Resizing;
import dev.poolscope.testing.PoolBuild;
import dev.poolscope.testing.Soon;
import dev.poolscope.testing.TestPostgres;
import dev.poolscope.testing.TestShop;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Each library's own MBeans, with no agent. */
@Tag("slow")
class LibraryJmxTest {
    @ParameterizedTest
    @EnumSource(
            mode = EnumSource.Mode.MATCH_NONE,
            names = {"HIKARI.*", "AGROAL.*"})
    void givesWhatThePoolPublishes(PoolBuild build) {
        Login login = TestPostgres.shared().newDatabase();
        try (TestShop shop = TestShop.of(build, login);
                PoolSource source = Attached.sourceOf("jmx://" + shop.target())) {
            shop.ask("publish");
            assertThat(shop.ask("open 3 1000")).isEqualTo(login.url());
            String name = source.poll().getFirst().id().name();
            var app = new Attached(source, name);
            assertThat(app.poolNames()).containsExactly(name);
            assertThat(source.gaps()).isEmpty();

            PoolInfo info = app.read().info();
            assertThat(info.library()).isEqualTo(build.library);
            assertThat(info.settings().maximumPoolSize()).isEqualTo(3);
            assertThat(info.toString()).doesNotContain(login.password().reveal());
            assertThat(info.unknown().get(Metric.ACQUIRE_P99)).contains("agent");
            assertThat(source.capability(name, Resizing.class).whyNot())
                    .get()
                    .asString()
                    .contains("agent");
            assertThat(name)
                    .isIn(
                            "dataSourceMBean",
                            "jdbc/orders",
                            "Oracle UCP",
                            "c3p0",
                            login.user() + "@" + JdbcUrl.parse(login.url()).database());

            shop.ask("borrow 5 0");
            shop.ask("hold 3");
            app.awaitValue(Metric.ACTIVE, 3);
            assertThat(shop.ask("time-out")).isEqualTo("true");
            Map.of(Metric.BORROWS, 8, Metric.RETURNS, 5).forEach((metric, truth) -> {
                if (!app.read().info().unknown().containsKey(metric)) {
                    assertThat(app.sum(metric)).as(metric.column()).isEqualTo((long) truth);
                }
            });

            if (build.library == PoolLibrary.C3P0) {
                assertThat(app.now(Metric.WAITING)).isNaN();
                assertThat(info.unknown().get(Metric.WAITING)).contains("agent");
            } else {
                // Each caller gives up after a second.
                Soon.asserted(() -> {
                    shop.ask("hold 1");
                    assertThat(app.now(Metric.WAITING)).isPositive();
                });
            }
            assertThat(app.read().sample().toString()).contains("idle=0.0", "total=3.0");
            assertThat(app.now(Metric.MAX_SIZE)).isEqualTo(3);
            assertThat(shop.log())
                    .noneMatch(line -> line.contains("AttributeNotFound") || line.contains("Failed to get"));
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"C3P0_OLD", "C3P0"})
    void readingC3p0StartsNoPoolForItsDefaultLogin(PoolBuild build) {
        try (TestShop shop = TestShop.of(build, TestPostgres.shared().newDatabase());
                PoolSource source = Attached.sourceOf("jmx://" + shop.target())) {
            assertThat(shop.count("open-with-another-login")).isOne();

            Soon.asserted(() -> assertThat(source.poll().getFirst().sample().get(Metric.ACTIVE))
                    .isOne());

            assertThat(shop.count("pools")).isOne();
        }
    }
}
