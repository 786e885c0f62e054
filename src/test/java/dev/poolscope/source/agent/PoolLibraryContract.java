package dev.poolscope.source.agent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.poolscope.app.Workbench;
import dev.poolscope.app.WorkbenchOptions;
import dev.poolscope.change.Change;
import dev.poolscope.change.Outcome;
import dev.poolscope.pool.BorrowSample;
import dev.poolscope.pool.Metric;
import dev.poolscope.pool.PoolId;
import dev.poolscope.pool.PoolInfo;
import dev.poolscope.pool.PoolLibrary;
import dev.poolscope.pool.PooledConnection;
import dev.poolscope.pool.Sample;
import dev.poolscope.pool.TracePart;
import dev.poolscope.server.Login;
import dev.poolscope.source.BorrowSampling;
import dev.poolscope.source.BorrowTracing;
import dev.poolscope.source.ConnectionClosing;
import dev.poolscope.source.ConnectionListing;
import dev.poolscope.source.PoolSource;
import dev.poolscope.source.Resizing;
import dev.poolscope.source.Transcribing;
import dev.poolscope.source.Transcript;
import dev.poolscope.testing.PoolBuild;
import dev.poolscope.testing.Soon;
import dev.poolscope.testing.TestPostgres;
import dev.poolscope.testing.TestShop;
import dev.poolscope.testing.Workbenches;
import dev.poolscope.workspace.SourceSpec;
import dev.poolscope.workspace.Workspace;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** What the agent must do with every pool library. The steps share one application, since starting it is the cost. */
final class PoolLibraryContract implements AutoCloseable {
    private static final int SIZE = 3;
    private static final int SHORT_WAIT_MS = 1_000;
    private static final int LONG_WAIT_MS = 90_000;

    private final Login login = TestPostgres.shared().newDatabase();
    private final PoolBuild build;
    private final TestShop shop;
    private Attached app;
    private Workbench workbench;
    private PoolId pool;

    PoolLibraryContract(PoolBuild build) {
        this.build = build;
        shop = TestShop.of(build, login);
    }

    @Override
    public void close() {
        if (workbench != null) {
            workbench.close();
        }
        if (app != null) {
            app.close();
        }
        shop.close();
    }

    void check() {
        try {
            open(SHORT_WAIT_MS);
            findsAnIdlePoolFromBeforeTheAttach();
            timesBorrows();
            countsATimeoutAndNamesTheHolders();
            captures();
            retiresWithoutDisturbingTheHolder();

            findsAPoolFromAfterTheAttach();
            attachesInAnIncident();
            openWorkbench();
            growsForThoseWhoWait();
            shrinksUnderLoad();
            forceCloses();
            workbench.close();
            workbench = null;
            attachesAndDetachesUnderLoad();
        } catch (AssertionError | RuntimeException e) {
            e.addSuppressed(new AssertionError("The application printed:\n" + String.join("\n", shop.log())));
            throw e;
        }
    }

    private void findsAnIdlePoolFromBeforeTheAttach() {
        attach();
        PoolInfo info = app.read().info();
        assertThat(info.library()).isEqualTo(build.library);
        assertThat(info.url()).isEqualTo(login.url());
        assertThat(info.user()).isEqualTo(login.user());
        assertThat(info.waitLimitMs()).hasValue(SHORT_WAIT_MS);
        assertThat(info.details()).doesNotContainKey("Limits");
        assertThat(info.toString()).doesNotContain(login.password().reveal());
        if (build.library != PoolLibrary.HIKARI) {
            assertThat(info.settings().own()).containsEntry(build.library.maximumKey(), String.valueOf(SIZE));
        }
        assertThat(app.source.gaps()).isEmpty();
        assertThat(shop.ask("sees-asm")).isEqualTo("false");
        countsAsTheLibraryDoes(0, SIZE);
    }

    private void timesBorrows() {
        app.read();
        shop.ask("borrow 10 20");
        Sample sample = app.read().sample();
        assertThat(sample.get(Metric.BORROWS)).isEqualTo(10);
        assertThat(sample.get(Metric.RETURNS)).isEqualTo(10);
        assertThat(sample.get(Metric.TIMEOUTS)).isZero();
        assertThat(sample.get(Metric.PEAK_ACTIVE)).isEqualTo(1);
        assertThat(sample.get(Metric.USAGE_P50)).isBetween(19.0, sample.get(Metric.USAGE_MAX));
        assertThat(sample.get(Metric.ACQUIRE_P50)).isPositive().isLessThan(sample.get(Metric.USAGE_P50));
        assertThat(app.feature(BorrowTracing.class).trace().stream()
                        .mapToInt(TracePart::size)
                        .sum())
                .isEqualTo(10);
    }

    private void countsATimeoutAndNamesTheHolders() {
        for (int held = 1; held <= SIZE; held++) {
            shop.ask("hold 1");
            awaitHolders(held);
        }
        countsAsTheLibraryDoes(SIZE, SIZE);
        assertThat(app.borrowed()).allSatisfy(held -> {
            assertThat(held.borrowSite().getFirst()).contains("PoolShop.holdForPayment");
            assertThat(held.claim()).isNotNull();
        });
        assertThat(shop.ask("time-out")).isEqualTo("true");
        Sample full = app.read().sample();
        assertThat(full.get(Metric.TIMEOUTS)).isEqualTo(1);
        assertThat(full.get(Metric.PEAK_WAITING)).isEqualTo(1);
        // Some libraries go by a coarse clock.
        assertThat(full.get(Metric.ACQUIRE_MAX)).isGreaterThan(SHORT_WAIT_MS / 2.0);
        assertThat(app.read().fault()).isNull();
        Soon.asserted(() -> {
            app.read();
            assertThat(app.feature(BorrowSampling.class).drainSamples())
                    .extracting(BorrowSample::stack)
                    .anySatisfy(stack -> assertThat(stack).anyMatch(frame -> frame.contains("holdForPayment")));
        });
        releaseAll();
        countsAsTheLibraryDoes(0, SIZE);
    }

    private void captures() {
        String untapped = shop.ask("unwrap");
        Transcribing capture = app.feature(Transcribing.class);
        long id = capture.startCapture(Duration.ofMinutes(1));
        shop.ask("order 4711");
        List<Transcript> borrows = capture.readCapture(id).borrows();
        assertThat(borrows).hasSize(1);
        List<Transcript.Entry> steps = borrows.getFirst().steps();
        assertThat(steps).extracting(step -> step.kind().name()).containsExactly("BEGIN", "SQL", "COMMIT");
        assertThat(steps.get(1).sql()).isEqualTo("select ?::int as item");
        assertThat(steps.get(1).values().toString()).contains("4711");
        assertThat(shop.ask("unwrap")).as("the ways to the driver's objects").isEqualTo(untapped);
        capture.stopCapture(id);
        assertThat(shop.ask("unwrap")).isEqualTo(untapped);
    }

    private void retiresWithoutDisturbingTheHolder() {
        shop.ask("hold 1");
        awaitHolders(1);
        PooledConnection held = app.borrowed().getFirst();
        ConnectionClosing closing = app.feature(ConnectionClosing.class);
        assertThat(closing.retire(held.ref())).isTrue();
        releaseAll();
        awaitEnd(held.claim().key().id());

        shop.ask("borrow 1 0");
        Soon.until(() -> app.borrowed().isEmpty());
        PooledConnection idle = app.connections().getFirst();
        assertThat(closing.retire(idle.ref())).isTrue();
        awaitEnd(idle.claim().key().id());
        countsAsTheLibraryDoes(0, SIZE);
    }

    private void findsAPoolFromAfterTheAttach() {
        // Druid 1.1 never closes a connection that it was opening when its pool closed. A full pool opens none.
        shop.ask("hold " + SIZE);
        Soon.until(() -> shop.count("holding") == SIZE);
        releaseAll();
        open(LONG_WAIT_MS);
        Soon.asserted(() -> assertThat(app.source.poll())
                .singleElement()
                .satisfies(reading -> assertThat(reading.info().waitLimitMs()).hasValue(LONG_WAIT_MS)));
        app.close();
    }

    /** Holders and waiters are there before the agent is. */
    private void attachesInAnIncident() {
        shop.ask("hold " + (SIZE + 1));
        Soon.until(() -> shop.count("holding") == SIZE);
        attach();
        awaitHolders(SIZE);
        app.awaitValue(Metric.WAITING, 1);
        shop.ask("hold 1");
        app.awaitValue(Metric.WAITING, 2);
        Soon.asserted(() -> assertThat(app.feature(ConnectionListing.class).waiters(false))
                .anyMatch(waiter -> waiter.caller().name().equals("holder-" + (SIZE + 1))));
    }

    private void growsForThoseWhoWait() {
        apply(new Change.Resize(pool, SIZE + 2));
        Soon.until(() -> shop.count("holding") == SIZE + 2);
        countsAsTheLibraryDoes(SIZE + 2, SIZE + 2);
        Soon.asserted(() -> assertThat(app.borrowed()).hasSize(SIZE + 2));
        releaseAll();
    }

    /** With more callers than connections, so that none is ever idle. */
    private void shrinksUnderLoad() {
        List<String> before = app.ids();
        shop.ask("load 12");
        apply(new Change.Resize(pool, 2));
        Soon.until(() -> sessions("true") == 2);
        // With these, one too many may go and be replaced. Agroal and Druid also close a surplus themselves.
        if (build.library != PoolLibrary.AGROAL && build != PoolBuild.DRUID && build != PoolBuild.UCP_OLD) {
            assertThat(app.ids()).isSubsetOf(before);
        }
        releaseAll();
        countsAsTheLibraryDoes(0, 2);
    }

    private void forceCloses() {
        long leaked = shop.count("leak");
        shop.ask("sleep 1");
        Soon.until(() -> sessions("wait_event = 'PgSleep'") == 1);
        List<PooledConnection> stuck = app.borrowed();
        assertThat(stuck).hasSize(2);
        shop.ask("hold 2");
        app.awaitValue(Metric.WAITING, 2);

        apply(new Change.ForceClose(stuck.stream().map(PooledConnection::ref).toList()));
        assertThat(sessions("pid = " + leaked + " or wait_event = 'PgSleep'")).isZero();
        Soon.until(() -> shop.count("holding") == 2);
        shop.ask("hold 1");
        app.awaitValue(Metric.WAITING, 1);
        shop.ask("return-leaked");
        countsAsTheLibraryDoes(2, 2);
        assertThat(shop.count("release")).as("only the sleeper fails").isEqualTo(1);
        assertThat(shop.count("borrow 5 0")).isEqualTo(5);
        countsAsTheLibraryDoes(0, 2);
        assertThat(app.feature(Resizing.class).size().total()).isBetween(1, 2);
    }

    private void attachesAndDetachesUnderLoad() {
        shop.ask("load 4");
        for (int round = 0; round < 2; round++) {
            app.close();
            long served = shop.count("served");
            Soon.until(() -> shop.count("served") > served);
            attach();
            Soon.until(() -> app.sum(Metric.BORROWS) > 0);
        }
        long metering = shop.count("patched");
        assertThat(metering > 0).isEqualTo(build.library != PoolLibrary.HIKARI);
        app.feature(Transcribing.class).startCapture(Duration.ofMinutes(1));
        // Agroal's wrappers need no patch for a capture.
        assertThat(shop.count("patched") > metering).isEqualTo(build.library != PoolLibrary.AGROAL);
        app.close();
        releaseAll();
        Soon.asserted(
                () -> assertThat(shop.count("patched")).as("patched classes").isZero());
    }

    private void open(int waitMillis) {
        assertThat(shop.ask("open " + SIZE + " " + waitMillis)).isEqualTo(login.url());
    }

    private void attach() {
        PoolSource source = Attached.sourceOf(shop.target());
        var readings = source.poll();
        assertThat(readings).as("gaps: %s", source.gaps()).hasSize(1);
        pool = readings.getFirst().id();
        app = new Attached(source, pool.name());
    }

    private void openWorkbench() {
        WorkbenchOptions options = Workbenches.options();
        workbench = Workbench.open(
                Workspace.EMPTY
                        .withServer(options.secrets().adopt(Workbenches.server(login)))
                        .withSource(new SourceSpec(pool.source(), shop.target(), Workbenches.SERVER, Map.of())),
                options);
        Soon.until(() -> workbench.monitor().latest().pool(pool).isPresent());
    }

    private void apply(Change change) {
        Outcome outcome = Workbenches.apply(workbench, change);
        assertThat(outcome.isDone()).as(outcome.result()).isTrue();
    }

    private void countsAsTheLibraryDoes(int active, int maximum) {
        Soon.asserted(() -> {
            Sample sample = app.read().sample();
            int idle = (int) sample.get(Metric.IDLE);
            assertThat(sample.get(Metric.ACTIVE)).isEqualTo(active);
            assertThat(sample.get(Metric.MAX_SIZE)).isEqualTo(maximum);
            assertThat(sample.get(Metric.TOTAL)).isEqualTo(active + idle).isEqualTo((double) sessions("true"));
            assertThat(shop.ask("counts")).isEqualTo(active + " " + idle + " " + maximum);
        });
    }

    private void awaitHolders(int count) {
        Soon.asserted(() -> assertThat(app.borrowed()).hasSize(count).allSatisfy(held -> {
            assertThat(held.holder()).isNotNull();
            assertThat(held.holder().name()).startsWith("holder-");
            assertThat(held.holder().stack()).anyMatch(frame -> frame.contains("PoolShop.holdForPayment"));
        }));
    }

    private void releaseAll() {
        assertThat(shop.count("release")).as("failed callers").isZero();
    }

    private void awaitEnd(long session) {
        Soon.until(() -> sessions("pid = " + session) == 0);
    }

    /** The application's, as the server sees them. Poolscope's own have its name. */
    private long sessions(String condition) {
        return TestPostgres.queryLong(
                TestPostgres.shared().admin(),
                "select count(*) from pg_stat_activity where usename = '" + login.user()
                        + "' and application_name not ilike 'poolscope%' and (" + condition + ")");
    }
}
