package dev.poolscope.source.agent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.poolscope.pool.BorrowRef;
import dev.poolscope.pool.Certainty;
import dev.poolscope.pool.Metric;
import dev.poolscope.pool.PoolInfo;
import dev.poolscope.pool.PooledConnection;
import dev.poolscope.pool.Sample;
import dev.poolscope.pool.Setting;
import dev.poolscope.server.Login;
import dev.poolscope.source.ConnectionClosing;
import dev.poolscope.source.ConnectionListing;
import dev.poolscope.source.PoolCommands;
import dev.poolscope.source.Resizing;
import dev.poolscope.source.jmx.LocalJvm;
import dev.poolscope.source.jmx.ProcessPin;
import dev.poolscope.testing.Soon;
import dev.poolscope.testing.TestPostgres;
import dev.poolscope.testing.TestShop;
import dev.poolscope.util.Fault;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** One application throughout; each test leaves its pool idle and full. */
class AgentTest {
    private static Login login;
    private static TestShop shop;

    @BeforeAll
    static void start() {
        login = TestPostgres.shared().newDatabase();
        String url = login.url() + "?sslpassword=hunter2";
        shop = TestShop.plain(new Login(url, login.user(), login.password()));
    }

    @AfterAll
    static void stop() {
        shop.close();
    }

    @Test
    void readsSettingsAndKeepsPasswordsInTheProcess() {
        try (Attached app = Attached.to(shop)) {
            PoolInfo info = app.read().info();
            assertThat(info.url()).isEqualTo(login.url());
            assertThat(info.user()).isEqualTo(login.user());
            assertThat(info.settings().text(Setting.CONNECTION_TIMEOUT)).isEqualTo("1min");
            assertThat(info.settings().given()).containsEntry(Setting.AUTO_COMMIT, "true");
            assertThat(info.toString())
                    .doesNotContain("hunter2", login.password().reveal());
        }
    }

    @Test
    void aPoolIsDescribedAgainOnlyWhenItChanges() {
        try (Attached app = Attached.to(shop)) {
            PoolInfo first = app.read().info();
            shop.ask("borrow 2");
            assertThat(app.read().info()).isSameAs(first);

            app.feature(Resizing.class).resize(4, 3);
            assertThat(app.read().info().settings().minimumIdle()).isEqualTo(3);
            app.feature(Resizing.class).resize(4, 4);
            assertThat(app.read().info()).isEqualTo(first);
        }
    }

    @Test
    void aBorrowOlderThanTheAttachHasALikelyHolderAndKeepsItsId() {
        List<String> ids;
        BorrowRef first;
        try (Attached app = Attached.to(shop)) {
            app.awaitValue(Metric.IDLE, 4);
            shop.ask("hold 1");
            Soon.until(() -> app.borrowed().size() == 1);
            PooledConnection held = app.borrowed().getFirst();
            assertThat(held.heldAtLeast()).isFalse();
            assertThat(held.holder().stack()).anyMatch(frame -> frame.startsWith("shop.Shop.hold("));
            ids = app.ids();
            first = held.ref();
        }
        try (Attached again = Attached.to(shop)) {
            assertThat(again.ids()).isEqualTo(ids);
            PooledConnection held = again.borrowed().getFirst();
            assertThat(held.ref().connection()).isEqualTo(first.connection());
            assertThat(held.heldAtLeast()).isTrue();
            assertThat(held.holder().name()).startsWith("holder-");
            assertThat(held.holderCertainty()).isEqualTo(Certainty.LIKELY);
            assertThat(held.ref()).isEqualTo(first);
            assertThat(shop.count("release")).isZero();
            assertThat(again.feature(ConnectionClosing.class).retire(first)).isFalse();
            assertThat(again.borrowed()).isEmpty();
        }
    }

    @Test
    void anEndedBorrowCannotHitTheNextHolder() {
        try (Attached app = Attached.to(shop)) {
            shop.ask("hold 4");
            Soon.until(() -> app.borrowed().size() == 4);
            BorrowRef ended = app.borrowed().getFirst().ref();
            shop.ask("release");
            shop.ask("hold 4");
            Soon.until(() -> app.borrowed().size() == 4);

            ConnectionClosing closing = app.feature(ConnectionClosing.class);
            assertThat(closing.retire(ended)).isFalse();
            closing.evict(ended);
            assertThat(app.borrowed()).hasSize(4).noneMatch(PooledConnection::retiring);
            assertThat(shop.count("release")).isZero();
        }
    }

    @Test
    void aRetiredConnectionServesItsHolderAndThenCloses() {
        try (Attached app = Attached.to(shop)) {
            shop.ask("hold 1");
            Soon.until(() -> app.borrowed().size() == 1);
            BorrowRef held = app.borrowed().getFirst().ref();
            assertThat(app.feature(ConnectionClosing.class).retire(held)).isTrue();
            assertThat(app.borrowed().getFirst().state()).isEqualTo("retiring");
            assertThat(shop.count("release")).isZero();
            app.awaitValue(Metric.IDLE, 4);
            assertThat(app.ids()).doesNotContain(held.connection());

            BorrowRef idle = app.connections().getFirst().ref();
            assertThat(app.feature(ConnectionClosing.class).retire(idle)).isTrue();
            assertThat(app.ids()).doesNotContain(idle.connection());
            app.awaitValue(Metric.IDLE, 4);
        }
    }

    @Test
    void listsWaitersAndForgetsInterruptedOnes() {
        try (Attached app = Attached.to(shop)) {
            shop.ask("hold 6");
            app.awaitValue(Metric.ACTIVE, 4);
            Soon.until(() -> app.feature(ConnectionListing.class).waiters(true).size() == 2);
            Sample queued = app.read().sample();
            assertThat(queued.get(Metric.OLDEST_WAITER)).isPositive();
            assertThat(queued.get(Metric.OLDEST_BORROW)).isPositive();
            shop.ask("interrupt");
            assertThat(app.feature(ConnectionListing.class).waiters(true)).isEmpty();
            assertThat(app.now(Metric.OLDEST_WAITER)).isZero();
            app.awaitValue(Metric.PEAK_WAITING, 0);
        }
    }

    @Test
    void aQuietPoolKeepsItsBorrowSites() {
        try (Attached app = Attached.to(shop)) {
            shop.ask("hold 1");
            Soon.until(() -> app.borrowed().size() == 1);
            assertThat(app.borrowed().getFirst().borrowSite().getFirst()).startsWith("shop.Shop.hold(");
            shop.ask("release");
        }
    }

    @Test
    void softEvictReplacesEveryConnection() {
        try (Attached app = Attached.to(shop)) {
            app.awaitValue(Metric.IDLE, 4);
            List<String> before = app.ids();
            assertThat(app.feature(PoolCommands.class).run("soft-evict").verified())
                    .isTrue();
            app.awaitValue(Metric.IDLE, 4);
            assertThat(app.ids()).doesNotContainAnyElementsOf(before);
            assertThat(app.connections()).allMatch(connection -> connection.ageMs() >= 0);
        }
    }

    @Test
    void findsPoolsThatStartLaterWhateverTheirThreads() {
        try (Attached app = Attached.to(shop)) {
            List<String> kinds = List.of("wrapped", "shared", "virtual", "shop");
            kinds.forEach(kind -> shop.ask("open " + kind));
            Soon.asserted(() ->
                    assertThat(app.poolNames()).containsExactly("shared", "shop", "shop (2)", "virtual", "wrapped"));
            kinds.forEach(kind -> shop.ask("close"));
            assertThat(app.poolNames()).containsExactly("shop");
        }
    }

    @Test
    void followsAnApplicationThatBindsItsMetricsAfterTheAttach() {
        try (Attached app = Attached.to(shop)) {
            shop.ask("micrometer");
            app.read();
            long before = shop.count("acquired");
            shop.ask("borrow 7");
            assertThat(app.now(Metric.BORROWS)).isEqualTo(7);
            assertThat(shop.count("acquired")).isEqualTo(before + 7);
        }
    }

    @Test
    void twoClientsEachSeeEveryBorrow() {
        try (Attached window = Attached.to(shop)) {
            shop.ask("borrow 3");
            try (Attached command = Attached.to(shop)) {
                shop.ask("borrow 5");
                assertThat(command.sum(Metric.BORROWS)).isEqualTo(5);
            }
            shop.ask("borrow 1");
            assertThat(window.sum(Metric.BORROWS)).isEqualTo(9);
        }
    }

    @Test
    void reportsWhyThePoolCannotConnect() {
        Login admin = TestPostgres.shared().admin();
        String database = login.url().substring(login.url().lastIndexOf('/') + 1);
        try (Attached app = Attached.to(shop)) {
            TestPostgres.execute(admin, "alter database " + database + " connection limit 0");
            app.feature(PoolCommands.class).run("soft-evict");
            Soon.until(() -> app.read().fault() != null);
            assertThat(app.read().fault().kind()).isEqualTo(Fault.Kind.SERVER_FULL);
            TestPostgres.execute(admin, "alter database " + database + " connection limit -1");
            app.awaitValue(Metric.IDLE, 4);
            assertThat(app.read().fault()).isNull();
        }
    }

    @Test
    void fiftyAttachesUnderLoadLeaveNoErrorAndNoGrowth() {
        shop.ask("load 6");
        attachRepeatedly(5);
        long heap = shop.count("heap");
        long classes = shop.count("classes");
        attachRepeatedly(50);
        assertThat(shop.count("heap") - heap)
                .as("one set of hooks takes over 30 kB")
                .isLessThan(750_000);
        assertThat(shop.count("classes") - classes)
                .as("two hooks an attach; the JVM makes a few dozen classes for hot reflective calls")
                .isLessThan(100);
        assertThat(shop.count("release")).isZero();
        assertThat(shop.count("hooks")).isZero();
        Soon.until(() -> shop.count("threads poolscope") == 0);
    }

    @Test
    void hooksGoByThemselvesWhenPoolscopeIsKilled() throws IOException {
        String java = ProcessHandle.current().info().command().orElseThrow();
        var command =
                new ProcessBuilder(java, "-XX:TieredStopAtLevel=1", Doomed.class.getName(), String.valueOf(shop.pid()));
        command.environment().put("CLASSPATH", System.getProperty("java.class.path"));
        Process poolscope = command.start();
        try {
            Soon.until(() -> shop.count("hooks") == 2);
        } finally {
            poolscope.destroyForcibly();
        }
        Soon.until(() -> shop.count("hooks") == 0 && shop.count("threads poolscope") == 0);
        assertThat(shop.count("borrow 3")).isZero();
    }

    private static void attachRepeatedly(int rounds) {
        for (int round = 0; round < rounds; round++) {
            try (Attached app = Attached.to(shop)) {
                Soon.until(() -> app.sum(Metric.BORROWS) > 0);
            }
        }
    }

    /** Attaches and waits to be killed. */
    static final class Doomed {
        private Doomed() {}

        static void main(String[] arguments) throws IOException {
            var jvm = new LocalJvm(ProcessPin.parse(arguments[0], Map.of()));
            new AgentSession(new StreamLink(new LocalDialer(jvm)), AgentSession.LEASE).poll(true);
            System.in.transferTo(System.out);
        }
    }
}
