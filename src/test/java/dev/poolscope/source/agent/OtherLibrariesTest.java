package dev.poolscope.source.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.poolscope.pool.Metric;
import dev.poolscope.pool.PoolLibrary;
import dev.poolscope.pool.PoolReading;
import dev.poolscope.server.Login;
import dev.poolscope.source.PoolCommands;
import dev.poolscope.source.PoolSource;
import dev.poolscope.source.Transcribing;
import dev.poolscope.testing.CliRun;
import dev.poolscope.testing.ShopBuilds;
import dev.poolscope.testing.Soon;
import dev.poolscope.testing.TestPostgres;
import dev.poolscope.testing.TestShop;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("slow")
class OtherLibrariesTest {
    private final Login login = TestPostgres.shared().newDatabase();

    @Test
    void showsEachLibraryOnceItHasAPool() {
        try (TestShop shop = TestShop.mixed(login);
                PoolSource agent = Attached.sourceOf(shop.target())) {
            shop.ask("open shop");
            // As a framework does to see what is on its class path.
            shop.ask("look org.apache.tomcat.jdbc.pool.DataSource");
            shop.ask("look org.apache.commons.dbcp2.BasicDataSource");
            shop.ask("look com.mchange.v2.c3p0.ComboPooledDataSource");
            shop.ask("look com.alibaba.druid.pool.DruidDataSource");
            shop.ask("look oracle.ucp.jdbc.PoolDataSourceImpl");
            assertThat(agent.poll()).hasSize(1);
            assertThat(agent.gaps()).isEmpty();
            assertThat(shop.ask("loaded org.objectweb.asm"))
                    .as("ASM is loaded for HikariCP alone")
                    .isEqualTo("false");

            for (String library : List.of("Tomcat JDBC", "DBCP2", "Oracle UCP", "Agroal", "c3p0", "Druid")) {
                assertThat(shop.ask("open " + library)).isEqualTo(login.url());
            }
            Soon.asserted(() -> {
                assertThat(agent.poll())
                        .extracting(reading -> reading.info().library())
                        .containsExactlyInAnyOrder(
                                PoolLibrary.HIKARI,
                                PoolLibrary.TOMCAT,
                                PoolLibrary.DBCP2,
                                PoolLibrary.UCP,
                                PoolLibrary.AGROAL,
                                PoolLibrary.C3P0,
                                PoolLibrary.DRUID);
                assertThat(agent.gaps()).isEmpty();
            });
            assertThat(shop.ask("loaded org.objectweb.asm")).isEqualTo("true");
            assertThat(agent.poll())
                    .filteredOn(reading -> reading.info().library() != PoolLibrary.HIKARI)
                    .allSatisfy(reading -> assertThat(reading.id().name()).startsWith(login.user() + "@test"));
            assertThat(agent.poll())
                    .filteredOn(reading -> reading.info().library() == PoolLibrary.UCP)
                    .allSatisfy(unlimited ->
                            assertThat(unlimited.sample().get(Metric.MAX_SIZE)).isNaN());
        }
    }

    @Test
    void findsTheIdleResourceOfARealTomcat(@TempDir Path base) {
        try (TestShop shop = TestShop.mixed(login);
                PoolSource agent = Attached.sourceOf(shop.target())) {
            assertThat(shop.ask("resource " + base)).isEqualTo(login.url());
            assertThat(agent.poll()).singleElement().satisfies(reading -> {
                assertThat(reading.id().name()).isEqualTo("jdbc/orders");
                assertThat(reading.sample().get(Metric.MAX_SIZE)).isEqualTo(17);
            });
        }
    }

    @Test
    void aPoolThatNothingLeadsToIsAGapUntilItLends() {
        try (TestShop shop = TestShop.mixed(login);
                PoolSource agent = Attached.sourceOf(shop.target())) {
            shop.ask("unreachable");
            assertThat(agent.poll()).isEmpty();
            assertThat(agent.gaps()).singleElement().asString().contains("Commons DBCP 2", "next lends");
            shop.ask("nudge");
            Soon.asserted(() -> assertThat(agent.poll()).hasSize(1));
            assertThat(agent.gaps()).isEmpty();
        }
    }

    @Test
    void saysWhatAPoolCannotDoAndWhyItCannotConnect() {
        try (TestShop shop = TestShop.mixed(login);
                PoolSource agent = Attached.sourceOf(shop.target())) {
            assertThat(shop.ask("open DBCP2 with a cache")).isEqualTo(login.url());
            String pool = agent.poll().getFirst().id().name();
            assertThatThrownBy(agent.capability(pool, Transcribing.class)::orThrow)
                    .hasMessageContaining("caches");
            assertThatThrownBy(agent.capability(pool, PoolCommands.class)::orThrow)
                    .hasMessageContaining("DBCP");

            TestPostgres.execute(TestPostgres.shared().admin(), "alter role " + login.user() + " nologin");
            assertThat(shop.ask("borrow")).isEqualTo("false");
            PoolReading refused = agent.poll().getFirst();
            assertThat(refused.fault().message()).contains("cannot open a connection");
            assertThat(refused.sample().get(Metric.TIMEOUTS)).isZero();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"Tomcat JDBC", "Oracle UCP"})
    void replacesAllConnections(String library) {
        try (TestShop shop = TestShop.mixed(login)) {
            assertThat(shop.ask("open " + library)).isEqualTo(login.url());
            PoolSource agent = Attached.sourceOf(shop.target());
            try (var app = new Attached(agent, agent.poll().getFirst().id().name())) {
                List<String> before = app.ids();
                assertThat(before).isNotEmpty();
                PoolCommands commands = app.feature(PoolCommands.class);
                commands.run(commands.commands().getFirst().id());
                assertThat(shop.ask("borrow")).isEqualTo("true");
                assertThat(app.ids()).isNotEmpty().doesNotContainAnyElementsOf(before);
            }
        }
    }

    @Test
    void aVersionThatCannotBeProbedStillGivesItsCounts() throws IOException {
        try (TestShop shop = TestShop.mixed(login, ShopBuilds.unknown("tomcat-jdbc", "returnConnection"));
                PoolSource agent = Attached.sourceOf(shop.target())) {
            assertThat(shop.ask("open Tomcat JDBC")).isEqualTo(login.url());
            PoolReading reading = agent.poll().getFirst();
            assertThat(reading.sample().get(Metric.TOTAL)).isEqualTo(1);
            assertThat(reading.info().details().get("Limits")).contains("ConnectionPool.returnConnection");
            assertThat(shop.ask("borrow")).isEqualTo("true");
        }
    }

    @Test
    void theHeapIsNotSearchedForADruidThatCannotBeRead() throws IOException {
        try (TestShop shop = TestShop.mixed(login, ShopBuilds.unknown("druid-", "notEmptyWaitThreadCount"));
                PoolSource agent = Attached.sourceOf(shop.target())) {
            shop.ask("open Druid");
            shop.ask("keep");
            assertThat(agent.poll()).isEmpty();
            assertThat(agent.gaps()).singleElement().asString().contains("Druid");
            assertThat(shop.ask("loaded dev.poolscope.agent.druid.DruidPool")).isEqualTo("true");
            assertThat(shop.ask("loaded dev.poolscope.agent.probe.HeapSearch")).isEqualTo("false");
        }
    }

    @Test
    void aDruidThatHasLostItsHooksKeepsNoClosedConnection() throws IOException {
        try (TestShop shop = TestShop.mixed(login, ShopBuilds.unknown("druid-", "useCount"));
                PoolSource agent = Attached.sourceOf(shop.target())) {
            shop.ask("open Druid");
            assertThat(agent.poll().getFirst().info().details().get("Limits")).contains("useCount");
            assertThat(shop.count("break 10")).as("holders in the heap").isLessThan(5);
        }
    }

    @Test
    void noVerdictIsFineWithAnUnreadablePoolAloneOrBesideHikari() throws IOException {
        try (TestShop shop = TestShop.mixed(login, ShopBuilds.unknown("tomcat-jdbc", "poolProperties"))) {
            assertThat(shop.ask("open Tomcat JDBC")).isEqualTo(login.url());
            String server = CliRun.urlOf(TestPostgres.shared().admin(login));
            noCommandCanTell(shop.target(), server);
            shop.ask("open shop");
            noCommandCanTell(shop.target(), server);
        }
    }

    private static void noCommandCanTell(String target, String server) {
        couldNotTell("watch", target, "--duration", "100ms");
        couldNotTell("connections", target);
        couldNotTell("budget", target, "--server", server);
        couldNotTell("diagnose", target, "--server", server, "--duration", "1s");
    }

    private static void couldNotTell(String... command) {
        CliRun run = CliRun.of(command);
        String said = run.out() + run.err();
        assertThat(said).as(command[0]).contains("Tomcat JDBC").doesNotContain("no pool yet");
        assertThat(run.exit()).as(command[0] + ": " + said).isEqualTo(4);
    }
}
