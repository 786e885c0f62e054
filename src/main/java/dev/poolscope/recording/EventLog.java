package dev.poolscope.recording;

import dev.poolscope.budget.Budget;
import dev.poolscope.budget.ServerBudget;
import dev.poolscope.change.Journal;
import dev.poolscope.change.JournalEntry;
import dev.poolscope.findings.Diagnosis;
import dev.poolscope.findings.Finding;
import dev.poolscope.findings.FindingsService;
import dev.poolscope.monitor.FleetSnapshot;
import dev.poolscope.monitor.Monitor;
import dev.poolscope.monitor.PoolRegistry;
import dev.poolscope.pool.Metric;
import dev.poolscope.pool.PoolId;
import dev.poolscope.pool.PoolReading;
import dev.poolscope.recording.event.BudgetEntry;
import dev.poolscope.recording.event.Capture;
import dev.poolscope.recording.event.Events;
import dev.poolscope.recording.event.FindingSpan;
import dev.poolscope.util.SqlForm;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Gathers what happens in a workbench besides samples, and keeps the latest of it for exports and recordings. */
public final class EventLog implements AutoCloseable {
    private static final int MAX_FINDINGS = 2_000;
    private static final int MAX_BUDGETS = 2_000;
    /** Bounds the captures in memory, which may have a stack on each line. */
    private static final int MAX_PARTICIPANTS = 5_000;

    /** How often the budget is checked. A change made through Poolscope triggers a check at once. */
    private static final Duration BUDGET_EVERY = Duration.ofMinutes(1);

    /** Starting the pools comes just before a recording starts, and belongs in it. */
    private static final long LEAD_IN_MILLIS = 30_000;

    private record Standing(Finding finding, double harm) {}

    private final PoolRegistry registry;
    private final Monitor monitor;
    private final Journal journal;
    private final FindingsService diagnoses;
    private @Nullable TimeoutCaptures timeouts;
    private final List<Consumer<Events>> listeners = new CopyOnWriteArrayList<>();
    private final LinkedHashMap<String, FindingSpan> findings = new LinkedHashMap<>();
    private final Map<String, Standing> standing = new HashMap<>();
    private final ArrayDeque<Capture> captures = new ArrayDeque<>();
    private final ArrayDeque<BudgetEntry> budgets = new ArrayDeque<>();
    private final Map<String, BudgetEntry> currentBudgets = new HashMap<>();
    private int participants;
    private volatile long budgetDue = System.nanoTime();

    public EventLog(PoolRegistry registry, Monitor monitor, Journal journal, FindingsService diagnoses) {
        this.registry = registry;
        this.monitor = monitor;
        this.journal = journal;
        this.diagnoses = diagnoses;
    }

    /** Starts gathering, and the findings with it, unless it has started already. */
    public synchronized void start() {
        if (timeouts != null) {
            return;
        }
        timeouts = new TimeoutCaptures(registry, monitor, this::add);
        journal.onEntry(change -> publish(new Events(ofTheSystem(List.of(change)), List.of(), List.of(), List.of())));
        journal.onEntry(_ -> budgetDue = System.nanoTime());
        monitor.onSnapshot(this::checkBudget);
        diagnoses.start();
        diagnoses.addListener(findingsListener());
        diagnoses.latest().findings().forEach(this::raise);
    }

    FindingsService.Listener findingsListener() {
        return new FindingsService.Listener() {
            @Override
            public void raised(Finding finding) {
                raise(finding);
            }

            @Override
            public void cleared(Finding finding, long time) {
                clear(finding, time);
            }

            @Override
            public void diagnosed(Diagnosis diagnosis) {
                diagnosis.findings().stream()
                        .filter(finding -> !diagnosis.isFading(finding))
                        .forEach(finding -> refine(finding, monitor.latest()));
            }
        };
    }

    public synchronized Events events() {
        return new Events(
                ofTheSystem(journal.entries()),
                List.copyOf(findings.values()),
                List.copyOf(captures),
                List.copyOf(budgets));
    }

    /** An edit of Poolscope's own workspace did nothing to what is watched. */
    private static List<JournalEntry> ofTheSystem(List<JournalEntry> changes) {
        return changes.stream().filter(change -> !change.workspaceEdit()).toList();
    }

    /** The connections, waiters and sessions of these pools as they are now. It blocks. */
    public List<Capture> captureNow(List<PoolId> pools, SqlForm sql) {
        return pools.stream()
                .map(pool -> TimeoutCaptures.take(registry, pool).withSql(sql))
                .toList();
    }

    /** Hands over what still holds, then each new event. The listener must be quick. Run the result to stop. */
    synchronized Runnable follow(Consumer<Events> listener) {
        listeners.add(listener);
        long now = System.currentTimeMillis();
        Events past = events();
        listener.accept(new Events(
                past.changes().stream()
                        .filter(change -> now - change.time() < LEAD_IN_MILLIS)
                        .toList(),
                past.findings().stream().filter(span -> span.until() == null).toList(),
                past.captures().stream()
                        .filter(capture -> now - capture.time() < LEAD_IN_MILLIS)
                        .toList(),
                List.copyOf(currentBudgets.values())));
        return () -> listeners.remove(listener);
    }

    private synchronized void add(Capture capture) {
        captures.add(capture);
        participants += weightOf(capture);
        while (participants > MAX_PARTICIPANTS) {
            participants -= weightOf(captures.remove());
        }
        publish(new Events(List.of(), List.of(), List.of(capture), List.of()));
    }

    private void checkBudget(FleetSnapshot snapshot) {
        if (System.nanoTime() - budgetDue >= 0) {
            budgetDue = System.nanoTime() + BUDGET_EVERY.toNanos();
            for (ServerBudget budget : Budget.of(snapshot)) {
                add(new BudgetEntry(
                        snapshot.time(),
                        budget.name(),
                        budget.usable().isPresent()
                                ? Long.valueOf(budget.usable().getAsInt())
                                : null,
                        budget.ceiling(),
                        budget.fits(),
                        budget.summary()));
            }
        }
    }

    /** Keeps a budget only when its limit, ceiling or verdict has changed. */
    private synchronized void add(BudgetEntry budget) {
        BudgetEntry last = currentBudgets.get(budget.server());
        if (last == null
                || last.ceiling() != budget.ceiling()
                || !Objects.equals(last.usable(), budget.usable())
                || !Objects.equals(last.fits(), budget.fits())) {
            currentBudgets.put(budget.server(), budget);
            budgets.add(budget);
            if (budgets.size() > MAX_BUDGETS) {
                budgets.remove();
            }
            publish(new Events(List.of(), List.of(), List.of(), List.of(budget)));
        }
    }

    /** Keeps a finding as it was at its worst. Its method and further symptoms often show only after it was raised. */
    synchronized void refine(Finding finding, FleetSnapshot snapshot) {
        Standing known = standing.get(finding.id());
        if (known == null) {
            return;
        }
        Finding kept = known.finding;
        var symptoms = new LinkedHashMap<String, Finding>();
        kept.symptoms().forEach(symptom -> symptoms.put(symptom.id(), symptom));
        finding.symptoms().forEach(symptom -> symptoms.putIfAbsent(symptom.id(), symptom));
        double harm = harmOf(finding, snapshot);
        boolean nowNamed = kept.method() == null && finding.method() != null;
        boolean asBad = harm > 0 && harm >= known.harm && (kept.method() == null || finding.method() != null);
        Finding fuller = (nowNamed || asBad ? finding.as(kept.severity(), kept.since()) : kept)
                .withSymptoms(List.copyOf(symptoms.values()));
        standing.put(finding.id(), new Standing(fuller, Math.max(harm, known.harm)));
        // Its ages change at every round, so one that is only as bad is written when it ends.
        if (nowNamed
                || (asBad && harm > known.harm)
                || symptoms.size() > kept.symptoms().size()) {
            add(new FindingSpan(fuller, null));
        }
    }

    /** The callers that hold or wait for its pools' connections, or else its server's blocked sessions. */
    private static double harmOf(Finding finding, FleetSnapshot snapshot) {
        if (finding.pool() == null) {
            return snapshot.server(finding.server()).stream()
                    .flatMap(server -> server.sessions().stream())
                    .filter(session -> !session.blockers().isEmpty())
                    .count();
        }
        return finding.pools().stream()
                .flatMap(pool -> snapshot.pool(pool).stream())
                .map(PoolReading::sample)
                .mapToDouble(sample -> sample.getOr(Metric.ACTIVE, 0) + sample.getOr(Metric.WAITING, 0))
                .sum();
    }

    /** A finding's start can move while it stands, and a recording knows it by the start that it had first. */
    private synchronized void raise(Finding finding) {
        Standing known = standing.get(finding.id());
        Finding raised = known == null ? finding : finding.as(finding.severity(), known.finding.since());
        standing.put(finding.id(), new Standing(raised, 0));
        add(new FindingSpan(raised, null));
    }

    /** It keeps its earlier evidence, since its last numbers are those of the recovery. */
    private synchronized void clear(Finding finding, long until) {
        Standing known = standing.remove(finding.id());
        add(new FindingSpan(known == null ? finding : known.finding, until));
    }

    private void add(FindingSpan span) {
        findings.put(span.finding().id() + "@" + span.finding().since(), span);
        if (findings.size() > MAX_FINDINGS) {
            findings.pollFirstEntry();
        }
        publish(new Events(List.of(), List.of(span), List.of(), List.of()));
    }

    private static int weightOf(Capture capture) {
        return 1 + capture.participants().get().size();
    }

    private synchronized void publish(Events events) {
        listeners.forEach(listener -> listener.accept(events));
    }

    @Override
    public synchronized void close() {
        if (timeouts != null) {
            timeouts.close();
        }
        standing.values().forEach(one -> add(new FindingSpan(one.finding, null)));
    }
}
