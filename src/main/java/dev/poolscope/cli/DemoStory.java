package dev.poolscope.cli;

import dev.poolscope.app.Workbench;
import dev.poolscope.budget.Budget;
import dev.poolscope.budget.BudgetService;
import dev.poolscope.budget.Fit;
import dev.poolscope.budget.ServerBudget;
import dev.poolscope.budget.WhatIf;
import dev.poolscope.change.Change;
import dev.poolscope.change.Outcome;
import dev.poolscope.change.Plan;
import dev.poolscope.demo.DemoService;
import dev.poolscope.demo.KeyChange;
import dev.poolscope.monitor.FleetSnapshot;
import dev.poolscope.monitor.ServicePool;
import dev.poolscope.pool.ConnectionView;
import dev.poolscope.pool.Metric;
import dev.poolscope.pool.PoolId;
import dev.poolscope.pool.PoolInspection;
import dev.poolscope.pool.PoolReading;
import dev.poolscope.pool.PooledConnection;
import dev.poolscope.pool.Sample;
import dev.poolscope.pool.SessionMatcher;
import dev.poolscope.profile.Profile;
import dev.poolscope.server.ServerState;
import dev.poolscope.server.SessionKey;
import dev.poolscope.sessions.SessionSummary;
import dev.poolscope.sizing.SizePreview;
import dev.poolscope.util.BadInputException;
import dev.poolscope.util.Durations;
import dev.poolscope.util.Fault;
import dev.poolscope.util.SqlForm;
import dev.poolscope.util.TargetException;
import dev.poolscope.util.Words;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Does in the terminal what a DBA would do in the window. It picks each step's target from what it measures. */
final class DemoStory {
    private static final List<Metric> SHOWN = List.of(
            Metric.ACTIVE,
            Metric.IDLE,
            Metric.WAITING,
            Metric.TOTAL,
            Metric.MAX_SIZE,
            Metric.TIMEOUTS,
            Metric.ACQUIRE_P99,
            Metric.USAGE_P99,
            Metric.OLDEST_BORROW);
    private static final int MAX_ROWS = 6;
    private static final int MAX_SAMPLES = 30;
    private static final int MIN_REPLAYED = 100;
    private static final Duration RECENT = Duration.ofSeconds(5);
    private static final Duration WAIT_TIMEOUT = Duration.ofMinutes(2);

    private final Workbench workbench;
    private final Terminal terminal;
    private int chapters;

    DemoStory(Workbench workbench, Terminal terminal) {
        this.workbench = workbench;
        this.terminal = terminal;
        workbench.findings().start();
        workbench.advice().start();
        workbench.demo().map(DemoService::description).ifPresent(terminal.out()::println);
    }

    /** Returns whether every change was seen to take effect. */
    boolean shop() {
        chapter("Watch four pools under load.");
        // On a busy machine other pools queue too, until they have worked off their cold start.
        FleetSnapshot first = watch(
                4,
                snapshot -> snapshot.pools().stream()
                                .filter(pool -> pool.sample().get(Metric.PEAK_WAITING) > 0)
                                .count()
                        == 1);

        PoolReading queuing = highest(first, Metric.PEAK_WAITING);
        Sample before = queuing.sample();
        int size = (int) (before.get(Metric.MAX_SIZE) + before.get(Metric.PEAK_WAITING));
        chapter(queuing.id() + " is queuing: up to " + Words.count((long) before.get(Metric.PEAK_WAITING), "caller")
                + " waited for its " + Words.count((long) before.get(Metric.MAX_SIZE), "connection") + ".");
        terminal.out()
                .println(workbench
                        .profiles()
                        .recent(List.of(queuing.id()), RECENT)
                        .sentence());
        whatIf(queuing.id(), (int) before.get(Metric.MAX_SIZE), size);
        chapter("Enlarge it.");
        boolean resized = apply(new Change.Resize(queuing.id(), size, size));
        FleetSnapshot second = watch(3);
        Sample after = second.pool(queuing.id()).orElseThrow().sample();
        terminal.out()
                .println("Its acquisition time at p99 went from "
                        + Metric.ACQUIRE_P99.format(before.get(Metric.ACQUIRE_P99)) + " to "
                        + Metric.ACQUIRE_P99.format(after.get(Metric.ACQUIRE_P99)) + ".");

        boolean closed = closeOldestBorrow(highest(second, Metric.OLDEST_BORROW).id());
        watch(2);
        return resized && closed;
    }

    private void whatIf(PoolId pool, int now, int larger) {
        chapter("What if it had another size?");
        // A cold start on a busy machine counts as an incident, which a replay leaves out.
        waitFor(_ -> canReplay(pool));
        try {
            SizePreview preview = workbench.advice().preview(List.of(pool));
            terminal.table(
                    List.of("size", "would wait", "p99 wait"),
                    IntStream.of(now, (now + larger) / 2, larger)
                            .distinct()
                            .mapToObj(preview::at)
                            .map(queued -> List.of(
                                    String.valueOf(queued.size()),
                                    Words.percent(queued.waitingShare()),
                                    Durations.describe(queued.p99WaitMs())))
                            .toList());
            terminal.out()
                    .println(("Replayed on " + preview.subject() + ". " + String.join(" ", preview.limits())).strip());
        } catch (BadInputException noTrace) {
            terminal.out().println(noTrace.getMessage());
        }
    }

    private boolean canReplay(PoolId pool) {
        try {
            return workbench.advice().preview(List.of(pool)).callers() >= MIN_REPLAYED;
        } catch (BadInputException nothingYet) {
            return false;
        }
    }

    /** The first snapshot that passes, or the latest once the time is up. */
    private FleetSnapshot waitFor(Predicate<FleetSnapshot> wanted) {
        var found = new CompletableFuture<FleetSnapshot>();
        Runnable stopListening = workbench.monitor().onSnapshot(snapshot -> {
            if (wanted.test(snapshot)) {
                found.complete(snapshot);
            }
        });
        FleetSnapshot last = found.orTimeout(WAIT_TIMEOUT.toSeconds(), TimeUnit.SECONDS)
                .exceptionally(_ -> workbench.monitor().latest())
                .join();
        stopListening.run();
        return last;
    }

    /** The story goes on without the service where its replicas cannot be started or attached. */
    void service() {
        chapter("Attach to storefront, a service in three other JVMs, and wait for a replica to stand out.");
        try {
            workbench.demo().orElseThrow().startService();
        } catch (TargetException failed) {
            terminal.out().println(failed.fault().message());
            return;
        }
        FleetSnapshot last = waitFor(snapshot -> snapshot.service(DemoService.SERVICE)
                .filter(service ->
                        service.odd() != null && service.reading().sample().get(Metric.WAITING) > 0)
                .isPresent());
        print(last.members(DemoService.SERVICE));
        last.service(DemoService.SERVICE)
                .map(ServicePool::odd)
                .ifPresentOrElse(
                        this::explain,
                        () -> terminal.out().println("None stood out within " + Durations.format(WAIT_TIMEOUT) + "."));
        last.sources()
                .forEach(source ->
                        Optional.ofNullable(source.fault()).map(Fault::message).ifPresent(terminal.out()::println));
    }

    private void explain(ServicePool.Odd odd) {
        terminal.out().println(odd.pool() + " stands out. " + odd.reason() + ".");
        Profile time = workbench.profiles().recent(List.of(odd.pool()), RECENT);
        terminal.table(
                List.of("share", "code"),
                time.byCode().stream()
                        .map(part -> List.of(
                                Words.percent(part.time().share()),
                                Profile.nameOf(part) + ", " + part.time().doing()))
                        .toList());
    }

    void server() {
        chapter("Ask the server who is connected, and who waits for whom.");
        FleetSnapshot fleet = workbench.monitor().latest();
        for (ServerState server : fleet.servers()) {
            Map<SessionKey, SessionMatcher.Tie> ties = workbench.sessions().ties(fleet, server);
            var summary = new SessionSummary.Builder(_ -> true);
            workbench.sessions().scan(server.name(), fleet.time() - RECENT.toMillis(), fleet.time(), summary);
            new SessionsReport(server, summary.build(), ties, SqlForm.NORMALIZED).print(terminal);
        }
    }

    private boolean closeOldestBorrow(PoolId pool) {
        PoolInspection inspection = workbench.registry().inspect(pool, false);
        ConnectionView leaked = inspection.views().stream()
                .filter(ConnectionView::inUse)
                .max(Comparator.comparingDouble(view -> view.connection().heldMs()))
                .orElseThrow(() -> new TargetException(Fault.Kind.OTHER, "The demo's leak did not happen."));
        PooledConnection oldest = leaked.connection();
        chapter(pool + " has a leak: "
                + (oldest.holder() == null ? "a thread" : oldest.holder().name()) + " has held a connection for "
                + Durations.describe(oldest.heldMs())
                + leaked.provenSession()
                        .map(session -> ", and its session " + session.key() + " is "
                                + session.state().label())
                        .orElse("")
                + ". Force-close it.");
        return apply(new Change.ForceClose(List.of(oldest.ref())));
    }

    boolean tenants() {
        chapter("Watch 84 pools, one for each schema. These are the first.");
        FleetSnapshot snapshot = watch(10);

        chapter("Add them up.");
        BudgetService budgets = workbench.budgets();
        ServerBudget server = Budget.of(snapshot).getFirst();
        if (server.caps().isEmpty()) {
            terminal.out().println("H2 has no connection limit, so one of 297 is assumed.");
            server = Budget.of(snapshot, new WhatIf(0, 0, 297)).getFirst();
        }
        terminal.out().println(server.summary());

        chapter("Fit them to the budget, by the demand that was just seen.");
        Fit fit = budgets.fit(server, budgets.usage(server), Fit.Rules.DEFAULT);
        boolean fitted = apply(BudgetService.changeFor(fit));
        terminal.out()
                .println("Together they may now open " + fit.ceiling() + " sessions instead of " + server.ceiling()
                        + ".");
        watch(4);
        return fitted;
    }

    /** Throws if the router lets the statement through. */
    void keyChange() {
        chapter(KeyChange.STORY + " Its next statement would run in the wrong pool.");
        try (var mistake = new KeyChange(workbench.registry())) {
            terminal.out().println("Caught in " + mistake.refusal());
        }
        terminal.out()
                .println("The transaction was rolled back, and the router has counted "
                        + Words.count(workbench.routingCounts().errors(), "error") + ".");
    }

    void chapter(String text) {
        terminal.out().println();
        terminal.out().println(++chapters + ". " + text);
    }

    private boolean apply(Change change) {
        Plan plan = workbench.changes().plan(change);
        plan.consequences().forEach(terminal.out()::println);
        Outcome outcome = workbench.changes().apply(plan).join();
        terminal.out().println(outcome.action() + ": " + outcome.result());
        return outcome.isDone();
    }

    private FleetSnapshot watch(int samples) {
        return watch(samples, _ -> true);
    }

    /** Waits for so many samples, and some more until the pools have settled, and prints the last. */
    private FleetSnapshot watch(int samples, Predicate<FleetSnapshot> settled) {
        var last = new CompletableFuture<FleetSnapshot>();
        var seen = new AtomicInteger();
        Runnable stopListening = workbench.monitor().onSnapshot(snapshot -> {
            boolean current = snapshot.pools().stream().allMatch(pool -> pool.phase() != PoolReading.Phase.STALE);
            if (current && seen.incrementAndGet() >= (settled.test(snapshot) ? samples : MAX_SAMPLES)) {
                last.complete(snapshot);
            }
        });
        FleetSnapshot snapshot = last.join();
        stopListening.run();
        print(snapshot.pools());
        return snapshot;
    }

    private void print(List<PoolReading> pools) {
        terminal.table(
                Stream.concat(
                                Stream.of("pool", "state"),
                                SHOWN.stream().map(metric -> metric.label().toLowerCase(Locale.ROOT)))
                        .toList(),
                pools.stream().limit(MAX_ROWS).map(DemoStory::rowOf).toList());
    }

    private static List<String> rowOf(PoolReading pool) {
        return Stream.concat(
                        Stream.of(pool.id().toString(), pool.stateLabel().toLowerCase(Locale.ROOT)),
                        SHOWN.stream().map(metric -> metric.format(pool.sample().get(metric))))
                .toList();
    }

    private static PoolReading highest(FleetSnapshot snapshot, Metric metric) {
        return Collections.max(
                snapshot.pools(),
                Comparator.comparingDouble(pool -> pool.sample().getOr(metric, 0)));
    }
}
