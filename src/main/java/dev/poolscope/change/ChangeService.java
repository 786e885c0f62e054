package dev.poolscope.change;

import dev.poolscope.monitor.PoolRegistry;
import dev.poolscope.pool.PoolDefinition;
import dev.poolscope.pool.PoolInfo;
import dev.poolscope.pool.PoolSize;
import dev.poolscope.server.SessionKey;
import dev.poolscope.util.BadInputException;
import dev.poolscope.util.TargetException;
import dev.poolscope.util.Threads;
import dev.poolscope.workspace.Mode;
import dev.poolscope.workspace.Workspace;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Plans changes, carries them out, watches their effect and writes them down. */
public final class ChangeService implements AutoCloseable {
    /** How long a stopping pool waits for its borrowed connections. */
    public static final Duration STOP_GRACE = Duration.ofSeconds(10);

    public static final String READ_ONLY = "This workspace is read-only, so it allows no load and no change.";

    private static final Logger LOG = LoggerFactory.getLogger(ChangeService.class);

    private final OpenWorkspace workspace;
    private final PoolRegistry registry;
    private final Journal journal;
    private final Duration stopGrace;
    private final SlotGuard slots;
    private final Function<Change, List<String>> budgetGuard;
    private final LoweredMinimums minimums;
    private final Resizes resizes;
    private final BorrowSteps borrows;
    private final ExecutorService workers = Executors.newCachedThreadPool(Threads.daemon("change"));
    private final Map<String, ReentrantLock> queues = new ConcurrentHashMap<>();
    private final Map<String, Change> reverts = new ConcurrentHashMap<>();
    private final Map<String, Outcome> outcomes = new ConcurrentHashMap<>();

    /** {@code budgetGuard} gives the sentences to confirm where a change would exceed the connection budget. */
    public ChangeService(
            OpenWorkspace workspace,
            PoolRegistry registry,
            Journal journal,
            Duration stopGrace,
            Function<Change, List<String>> budgetGuard) {
        this.budgetGuard = budgetGuard;
        this.workspace = workspace;
        this.registry = registry;
        this.journal = journal;
        this.stopGrace = stopGrace;
        slots = new SlotGuard(registry);
        minimums = new LoweredMinimums(journal.file().resolveSibling("minimum-idle"));
        var live = new LiveResizes(journal.file().resolveSibling("resizes"));
        resizes = new Resizes(
                workspace, registry, slots, minimums, live, this::beginInTurn, this::run, new ConcurrentHashMap<>());
        borrows = new BorrowSteps(registry, this::run);
    }

    public LiveResizes resizes() {
        return resizes.live();
    }

    public SlotGuard slots() {
        return slots;
    }

    /**
     * Works out what a change would do, and changes nothing. It blocks on the pool and its server.
     *
     * @throws BadInputException if the change is wrong, impossible or forbidden
     */
    public Plan plan(Change change) {
        return plan(change, registry.mode() == Mode.PRODUCTION && !change.isWorkspaceEdit());
    }

    /** For a change that is part of a larger task, whose own confirmation warns of a production workspace. */
    public Plan planWithoutModeWarning(Change change) {
        return plan(change, false);
    }

    private Plan plan(Change change, boolean warnOfProduction) {
        Step step = allowedStep(change);
        var consequences = new ArrayList<>(slots.objections(step.demands()));
        consequences.addAll(budgetGuard.apply(change));
        consequences.addAll(step.consequences());
        if (warnOfProduction) {
            consequences.add("This is a production workspace.");
        }
        return new Plan(
                step.pinned(change),
                step.action(),
                step.verb(),
                step.pools(),
                List.copyOf(consequences),
                step.isDestructive());
    }

    /** Carries out a plan, which the user has confirmed if it needs that. A failure is an outcome, not an exception. */
    public CompletableFuture<Outcome> apply(Plan plan) {
        return CompletableFuture.supplyAsync(() -> journalled(plan), workers);
    }

    /**
     * Plans and applies a workspace edit that the user has agreed to already, as by submitting its form. It blocks.
     *
     * @throws BadInputException if it is refused or fails
     */
    public void applyEdit(Change edit) {
        if (!edit.isWorkspaceEdit()) {
            throw new IllegalArgumentException("A change to a pool may need confirming, so it must be planned first");
        }
        Outcome outcome = journalled(plan(edit));
        if (!outcome.isDone()) {
            throw new BadInputException(outcome.result());
        }
    }

    /** Plans and applies a change without asking, and waits for it. Only for the demo's throw-away server. */
    public void applyOrThrow(Change change) {
        apply(plan(change)).join().orThrow();
    }

    /** The size that a pool would get if only its maximum were changed, as far as is known without I/O. */
    public PoolSize sizeAt(PoolInfo pool, PoolSize now, int maximum) {
        return minimums.sizeAt(pool.id(), pool, now, maximum);
    }

    /** The change that undoes a journal entry, where there is one. It does no I/O. */
    public Optional<Change> revertOf(JournalEntry entry) {
        return Optional.ofNullable(reverts.get(entry.id()));
    }

    /** The result of each part of a recent change that had several. It does no I/O. */
    public Optional<Outcome> outcomeOf(JournalEntry entry) {
        return Optional.ofNullable(outcomes.get(entry.id()));
    }

    private Outcome journalled(Plan plan) {
        String id = UUID.randomUUID().toString();
        long time = System.currentTimeMillis();
        Consumer<Outcome> write = outcome -> journal.write(new JournalEntry(
                id,
                time,
                System.getProperty("user.name", ""),
                plan.pools(),
                outcome.action(),
                outcome.status(),
                outcome.result(),
                plan.change().isWorkspaceEdit()));
        Outcome outcome;
        try {
            // Checked again, since the user may have taken a while to confirm.
            Step step = allowedStep(plan.change());
            Optional.ofNullable(step.revert()).ifPresent(revert -> reverts.put(id, revert));
            write.accept(new Outcome(step.action(), JournalEntry.Status.RUNNING, step.progress()));
            outcome = run(step);
            if (step.isResize()) {
                reverts.compute(id, (_, _) -> step.revert());
            }
        } catch (BadInputException | TargetException e) {
            outcome = Outcome.failed(plan.action(), e);
        }
        if (outcome.status() == JournalEntry.Status.FAILED && outcome.parts().isEmpty()) {
            reverts.remove(id);
        }
        if (outcome.parts().size() > 1) {
            outcomes.put(id, outcome);
            outcomes.keySet().removeIf(old -> !journal.remembers(old));
        }
        write.accept(outcome);
        if (reverts.size() > Journal.KEPT_IN_MEMORY * 2) {
            reverts.keySet().removeIf(old -> !journal.remembers(old));
        }
        return outcome;
    }

    private Outcome run(Step step) {
        try {
            // Leave the queue before waiting for the effect. Otherwise a draining pool would block its own revert.
            return beginInTurn(step).await();
        } catch (RuntimeException e) {
            if (!(e instanceof BadInputException || e instanceof TargetException)) {
                LOG.error("{} failed", step.action(), e);
            }
            return Outcome.failed(step.action(), e);
        }
    }

    private Step.Pending beginInTurn(Step step) {
        String queue = step.queue();
        if (queue == null) {
            return step.begin();
        }
        ReentrantLock turn = queues.computeIfAbsent(queue, _ -> new ReentrantLock(true));
        turn.lock();
        try {
            return step.begin();
        } finally {
            turn.unlock();
        }
    }

    private Step allowedStep(Change change) {
        if (registry.mode() == Mode.READ_ONLY && !change.isWorkspaceEdit()) {
            throw new BadInputException(READ_ONLY);
        }
        return stepFor(change, Map.of(), Set.of());
    }

    /** A batch may use the pools that it creates and the servers that it adds. */
    private Step stepFor(Change change, Map<String, PoolDefinition> created, Set<String> servers) {
        Workspace now = workspace.current();
        return switch (change) {
            case Change.Resize resize -> resizes.stepFor(resize);
            case Change.Rollout rollout -> new RolloutStep(resizes, rollout);
            case Change.Restore restore -> new RestoreStep(resizes, restore);
            case Change.Create(PoolDefinition pool) -> new DefineStep(workspace, registry, pool, true, servers);
            case Change.Edit(PoolDefinition pool) -> new DefineStep(workspace, registry, pool, false, servers);
            case Change.Start(String pool) ->
                new StartStep(registry, Optional.ofNullable(created.get(pool)).orElseGet(() -> now.requirePool(pool)));
            case Change.Stop(String pool) -> new StopStep(workspace, registry, now.requirePool(pool), false, stopGrace);
            case Change.Remove(String pool) ->
                new StopStep(workspace, registry, now.requirePool(pool), true, stopGrace);
            case Change.OnBorrows onBorrows -> borrows.stepFor(onBorrows);
            case Change.CancelSession(String server, SessionKey session) ->
                new SessionStep(registry, server, session, false, null);
            case Change.KillSession(String server, SessionKey session) ->
                new SessionStep(registry, server, session, true, null);
            case Change.SignalLentSession lent ->
                new SessionStep(registry, lent.server(), lent.session(), lent.kills(), lent.client());
            case Change.RunCommand command -> CommandStep.of(registry, command, this::run);
            case Change.WorkspaceEdit edit -> new WorkspaceEdits(workspace).stepFor(edit, servers);
            case Change.Batch batch -> batchStep(batch);
        };
    }

    private Step batchStep(Change.Batch batch) {
        var created = new HashMap<String, PoolDefinition>();
        var servers = new HashSet<String>();
        for (Change change : batch.changes()) {
            if (change instanceof Change.AddServers add) {
                add.servers().forEach(server -> servers.add(server.name()));
            }
            if (change instanceof Change.Create(PoolDefinition pool) && created.put(pool.name(), pool) != null) {
                throw new BadInputException("Two new pools are both named '" + pool.name() + "'.");
            }
        }
        return new BatchStep(
                batch.action(),
                batch.verb(),
                resizes.withRollouts(batch.changes()).stream()
                        .map(change -> stepFor(change, created, servers))
                        .toList(),
                this::run);
    }

    /** Gives up waiting for effects; what has been done stays done, and gets its last line in the journal. */
    @Override
    public void close() {
        workers.shutdownNow();
        Polling.until(Duration.ofSeconds(1), workers::isTerminated, ended -> ended);
    }
}
