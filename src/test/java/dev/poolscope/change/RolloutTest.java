package dev.poolscope.change;

import static dev.poolscope.testing.ShopReplicas.POOL;
import static org.assertj.core.api.Assertions.assertThat;

import dev.poolscope.app.Workbench;
import dev.poolscope.change.JournalEntry.Status;
import dev.poolscope.pool.BorrowRef;
import dev.poolscope.pool.ConnectionView;
import dev.poolscope.pool.Metric;
import dev.poolscope.pool.PoolId;
import dev.poolscope.server.Login;
import dev.poolscope.source.PoolCommands;
import dev.poolscope.testing.ShopReplicas;
import dev.poolscope.testing.Soon;
import dev.poolscope.testing.TestPostgres;
import dev.poolscope.testing.TestShop;
import dev.poolscope.testing.Workbenches;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Changes to a service of real applications. */
@Tag("slow")
class RolloutTest {
    private final Login login = TestPostgres.shared().newDatabase();

    @TempDir
    Path folder;

    @Test
    @Tag("smoke")
    void aHarmlessResizeReachesEveryReplicaAsOneChangeWhoseRevertRestoresEachSize() throws IOException {
        try (var replicas = new ShopReplicas(login, 6, 7, 8);
                Workbench workbench = replicas.open(folder)) {
            replicas.tellAll("repeat 2 select pg_sleep(0.02)");
            CompletableFuture<Outcome> running = start(workbench, new Change.Resize(POOL, 4));
            Soon.until(() -> replicas.maximums().contains(4));
            assertThat(replicas.maximums()).containsOnlyOnce(4);

            Outcome outcome = running.join();
            assertThat(outcome.status()).as(outcome.result()).isEqualTo(Status.DONE);
            assertThat(outcome.action()).isEqualTo("Resize checkout/shop from 6 or 7 or 8 to 4 in 3 replicas");
            assertThat(canaryOf(outcome).kind()).isEqualTo(CanaryResult.Kind.NO_WORSE);
            assertThat(replicas.maximums()).containsExactly(4, 4, 4);
            assertThat(workbench.journal().entries()).hasSize(1);
            assertThat(Files.readAllLines(workbench.journal().file()))
                    .hasSize(2)
                    .allMatch(line -> line.startsWith("{\"version\":1,"));

            replicas.end(replicas.get(1));
            replicas.awaitAll(workbench);
            Outcome reverted = Workbenches.apply(workbench, revertOfLast(workbench));
            assertThat(reverted.result()).startsWith("Put back 2 replicas; 1 skipped.");
            assertThat(replicas.maximums()).containsExactly(6, 8);
            assertThat(replicas.all()).allMatch(shop -> shop.count("release") == 0);
        }
    }

    @Test
    void aQueueOrSlowerBorrowsStopItAndPutTheFirstReplicaBack() {
        try (var replicas = new ShopReplicas(login, 4, 4, 4);
                Workbench workbench = replicas.open(folder)) {
            replicas.tellAll("repeat 4 select pg_sleep(0.05)");
            awaitPast(workbench, Metric.ACTIVE, 6);
            // As the Sizing screen and a fit ask for it.
            var batch = new Change.Batch(
                    "Fit",
                    workbench.registry().members(POOL).stream()
                            .<Change>map(replica -> new Change.Resize(replica, 1))
                            .toList());
            assertStopped(workbench, replicas, batch, "its queue grew");

            replicas.tellAll("release");
            replicas.tellAll("repeat 24 select pg_advisory_xact_lock(1), pg_sleep(0.005)");
            awaitPast(workbench, Metric.WAITING, 40);
            assertStopped(workbench, replicas, new Change.Resize(POOL, 24), "its borrows took");
        }
    }

    @Test
    void newTimeoutsStopIt() {
        try (var replicas = new ShopReplicas(login)) {
            for (int i = 0; i < 3; i++) {
                replicas.add(4, "-Dshop.timeout=250");
            }
            try (Workbench workbench = replicas.open(folder)) {
                replicas.tellAll("repeat 3 select pg_sleep(0.9)");
                awaitPast(workbench, Metric.ACTIVE, 6);
                assertStopped(workbench, replicas, new Change.Resize(POOL, 1), "timed out, where none would have");
            }
        }
    }

    @Test
    void closingDuringTheWatchPutsTheFirstReplicaBack() {
        try (var replicas = new ShopReplicas(login, 4, 4)) {
            CompletableFuture<Outcome> running;
            try (Workbench workbench = replicas.open(folder)) {
                running = start(workbench, new Change.Resize(POOL, 2));
                Soon.until(() -> replicas.maximums().contains(2));
            }
            assertThat(running.join().result()).contains("Poolscope was closed", "back at 4");
            assertThat(replicas.maximums()).containsExactly(4, 4);
        }
    }

    private static void assertStopped(Workbench workbench, ShopReplicas replicas, Change change, String reason) {
        long start = System.currentTimeMillis();
        Outcome outcome = Workbenches.apply(workbench, change);
        assertThat(outcome.result()).contains("got worse", reason, "back at 4", "No other replica was resized");
        assertThat(outcome.status()).isEqualTo(Status.FAILED);
        assertThat(replicas.maximums()).containsExactly(4, 4, 4);
        assertThat(workbench.changes().revertOf(workbench.journal().entries().getLast()))
                .isEmpty();
        assertThat(workbench
                        .changes()
                        .resizes()
                        .since(start, workbench.registry().members(POOL)))
                .as("there is nothing for a restart to undo")
                .isEmpty();
    }

    @Test
    void replicasThatComeAndGoAreReportedAndADeployThatUndoesItIsOneNotice() {
        try (var replicas = new ShopReplicas(login, 4, 4, 4);
                Workbench workbench = replicas.open(folder)) {
            CompletableFuture<Outcome> running = start(workbench, new Change.Resize(POOL, 3));
            Soon.until(() -> replicas.maximums().contains(3));
            replicas.end(replicas.get(replicas.maximums().indexOf(3)));
            Outcome lost = running.join();
            assertThat(canaryOf(lost).kind()).isEqualTo(CanaryResult.Kind.LOST);
            assertThat(lost.result()).contains("left or stopped answering", "No other replica was resized");
            assertThat(replicas.maximums()).containsExactly(4, 4);

            replicas.add(4);
            replicas.awaitAll(workbench);
            Plan plan = workbench.changes().plan(new Change.Resize(POOL, 6));
            replicas.add(4);
            replicas.awaitAll(workbench);
            running = workbench.changes().apply(plan);
            Soon.until(() -> replicas.maximums().contains(6));
            replicas.end(replicas.get(replicas.maximums().indexOf(4)));
            Outcome outcome = running.join();
            assertThat(outcome.result())
                    .contains("Resized 3 replicas, of which 1 started meanwhile; 1 skipped.", "has left")
                    .contains("was idle, which proves nothing");
            assertThat(outcome.status()).isEqualTo(Status.DONE);
            assertThat(replicas.maximums()).containsExactly(6, 6, 6);

            Set<LiveResizes.Undone> notices = ConcurrentHashMap.newKeySet();
            workbench
                    .monitor()
                    .onSnapshot(
                            now -> notices.addAll(workbench.changes().resizes().undone(now.pools())));
            for (TestShop old : replicas.all()) {
                replicas.add(4);
                replicas.end(old);
                replicas.awaitAll(workbench);
            }
            workbench.monitor().sampleNow(Duration.ofSeconds(5)).join();
            assertThat(notices)
                    .singleElement()
                    .satisfies(notice -> assertThat(notice.sentence())
                            .startsWith("checkout/shop is back at its old size of 4")
                            .contains("the resize to 6"));
            assertThat(new LiveResizes(folder.resolve("resizes"))
                            .undone(workbench.monitor().latest().pools()))
                    .as("in a later run")
                    .containsExactlyElementsOf(notices);
        }
    }

    @Test
    void theGuardCountsAllReplicasAndARevertDuringTheWatchStopsTheRest() {
        TestPostgres.execute(TestPostgres.shared().admin(), "alter role " + login.user() + " connection limit 27");
        try (var replicas = new ShopReplicas(login, 2, 2, 2);
                Workbench workbench = replicas.open(folder)) {
            PoolId one = ShopReplicas.poolOf(replicas.get(0));
            assertThat(workbench.changes().plan(new Change.Resize(one, 8)).consequences())
                    .isEmpty();
            assertThat(workbench.changes().plan(new Change.Resize(POOL, 8)).consequences())
                    .singleElement()
                    .asString()
                    .startsWith("This may open 18 sessions");

            CompletableFuture<Outcome> running = start(workbench, new Change.Resize(POOL, 3));
            Soon.until(() -> replicas.maximums().contains(3));
            assertThat(Workbenches.apply(workbench, revertOfLast(workbench)).isDone())
                    .isTrue();
            assertThat(running.join().result()).contains("a later change took over");
            assertThat(replicas.maximums()).containsExactly(2, 2, 2);

            Plan plan = workbench.changes().plan(new Change.Resize(POOL, 7));
            replicas.add(2);
            replicas.awaitAll(workbench);
            Outcome outcome = workbench.changes().apply(plan).join();
            assertThat(outcome.result()).contains("Resized 3 replicas; 1 unverified", "needs a yes of its own");
            assertThat(replicas.maximums()).containsExactly(7, 7, 7, 2);
        }
    }

    @Test
    void aRolloutThatWasOvertakenLeavesNewReplicasAlone() {
        try (var replicas = new ShopReplicas(login, 3);
                Workbench workbench = replicas.open(folder)) {
            replicas.get(0).ask("hold 2");
            Plan older = workbench.changes().plan(new Change.Resize(POOL, 1));
            replicas.add(3);
            replicas.awaitAll(workbench);
            CompletableFuture<Outcome> draining = workbench.changes().apply(older);
            Soon.until(() -> replicas.maximums().contains(1));
            var later = new Change.Restore(
                    POOL,
                    workbench.registry().members(POOL).stream()
                            .map(replica -> new Change.Resize(replica, 4))
                            .toList());
            Workbenches.apply(workbench, later);
            replicas.get(0).ask("release");
            draining.join();
            assertThat(replicas.maximums()).containsExactly(4, 4);
        }
    }

    @Test
    void connectionsOfSeveralReplicasAreRetiredClosedAndReplacedAsOneChange() {
        try (var replicas = new ShopReplicas(login, 2, 2);
                Workbench workbench = replicas.open(folder)) {
            replicas.tellAll("leak");
            Soon.until(() -> views(workbench).size() == 4);
            Outcome retired = Workbenches.apply(workbench, new Change.Retire(refs(workbench, false)));
            assertThat(retired.result()).isEqualTo("Retired 2 connections.");

            Plan plan = workbench.changes().plan(new Change.ForceClose(refs(workbench, true)));
            assertThat(plan.action()).isEqualTo("Force-close 2 connections of checkout/shop in 2 replicas");
            assertThat(plan.destructive()).isTrue();
            assertThat(workbench.changes().apply(plan).join().parts())
                    .hasSize(2)
                    .allMatch(Outcome::isDone);
            assertThat(
                            TestPostgres.queryLong(
                                    login,
                                    "select count(*) from pg_stat_activity where query = 'select ''leaked''' and datname = current_database()"))
                    .isZero();

            Soon.until(() -> views(workbench).size() == 4);
            Set<String> before = connections(workbench);
            String command = workbench
                    .registry()
                    .features(POOL, PoolCommands.class)
                    .getFirst()
                    .commands()
                    .getFirst()
                    .id();
            assertThat(Workbenches.apply(workbench, new Change.RunCommand(POOL, command))
                            .result())
                    .isEqualTo("Done in 2 replicas.");
            Soon.until(() -> views(workbench).size() == 4);
            assertThat(connections(workbench)).doesNotContainAnyElementsOf(before);
            assertThat(workbench.journal().entries()).hasSize(3);
        }
    }

    private static List<ConnectionView> views(Workbench workbench) {
        return workbench.registry().inspect(POOL, false).views();
    }

    private static List<BorrowRef> refs(Workbench workbench, boolean inUse) {
        return views(workbench).stream()
                .filter(view -> view.inUse() == inUse)
                .map(ConnectionView::ref)
                .toList();
    }

    private static Set<String> connections(Workbench workbench) {
        var all = new HashSet<String>();
        views(workbench)
                .forEach(view -> all.add(view.ref().pool() + " " + view.ref().connection()));
        return all;
    }

    /** Waits until the load has stood for long enough to be the replicas' past. */
    private static void awaitPast(Workbench workbench, Metric metric, int atLeast) {
        Soon.until(() -> workbench.registry().recent(POOL, Duration.ofSeconds(10)).stream()
                        .filter(sample -> sample.get(metric) >= atLeast)
                        .count()
                >= 16);
    }

    private static CompletableFuture<Outcome> start(Workbench workbench, Change change) {
        return workbench.changes().apply(workbench.changes().plan(change));
    }

    private static Change revertOfLast(Workbench workbench) {
        return workbench
                .changes()
                .revertOf(workbench.journal().entries().getLast())
                .orElseThrow();
    }

    private static CanaryResult canaryOf(Outcome outcome) {
        return Objects.requireNonNull(outcome.canary());
    }
}
