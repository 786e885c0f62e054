package dev.poolscope.budget;

import dev.poolscope.change.Change;
import dev.poolscope.change.ChangeService;
import dev.poolscope.monitor.FleetSnapshot;
import dev.poolscope.monitor.Monitor;
import dev.poolscope.monitor.PoolRegistry;
import dev.poolscope.pool.PoolConfig;
import dev.poolscope.pool.PoolDefinition;
import dev.poolscope.pool.PoolId;
import dev.poolscope.pool.PooledConnection;
import dev.poolscope.pool.SessionMatcher;
import dev.poolscope.server.SessionKey;
import dev.poolscope.source.Capability;
import dev.poolscope.source.ConnectionListing;
import dev.poolscope.source.Resizing;
import dev.poolscope.util.TargetException;
import dev.poolscope.util.Words;
import dev.poolscope.workspace.Mode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The budget of the workspace's servers, and the change that fits their pools to it. */
public final class BudgetService {
    /** How far back demand and the peak are read: as long as samples keep their full detail. */
    public static final Duration LOOK_BACK = Duration.ofMinutes(15);

    private final PoolRegistry registry;
    private final Monitor monitor;
    /** Pins that have no place in the workspace: those of attached pools, and any in a read-only one. */
    private final Set<PoolId> passingPins = ConcurrentHashMap.newKeySet();

    public BudgetService(PoolRegistry registry, Monitor monitor) {
        this.registry = registry;
        this.monitor = monitor;
    }

    /** It reads through the history, so it is not for the FX thread. */
    public Usage usage(ServerBudget server) {
        long now = System.currentTimeMillis();
        return Usage.of(server, monitor.history(), now - LOOK_BACK.toMillis(), now);
    }

    /** The pool that each session is proven or likely to belong to. It blocks on attached applications. */
    public Map<SessionKey, SessionMatcher.Tie> tiesOf(ServerBudget server) {
        var pools = new ArrayList<SessionMatcher.Pool>();
        FleetSnapshot fleet = monitor.latest();
        for (PoolLine line : server.lines()) {
            for (PoolId id : line.open() > 0 ? line.pools() : List.<PoolId>of()) {
                fleet.pool(id)
                        .map(reading -> SessionMatcher.Pool.of(reading, connectionsOf(id)))
                        .ifPresent(pool -> pools.add(new SessionMatcher.Pool(
                                line.name(),
                                pool.tag(),
                                pool.user(),
                                pool.database(),
                                pool.open(),
                                pool.connections())));
            }
        }
        return new SessionMatcher(server.state()).ties(pools);
    }

    private List<PooledConnection> connectionsOf(PoolId pool) {
        try {
            return registry.capability(pool, ConnectionListing.class)
                            instanceof Capability.Present<ConnectionListing>(ConnectionListing listing)
                    ? listing.connections(false)
                    : List.of();
        } catch (TargetException lost) {
            // Its source shows as failed elsewhere; here its sessions go by their application name.
            return List.of();
        }
    }

    public boolean isPinned(PoolLine line) {
        return line.pools().stream()
                .anyMatch(pool -> passingPins.contains(pinOf(pool))
                        || definitionOf(pool).filter(PoolDefinition::pinned).isPresent());
    }

    /** A service's pin outlasts its replicas. */
    private PoolId pinOf(PoolId pool) {
        return Objects.requireNonNullElse(monitor.history().serviceOf(pool), pool);
    }

    /** Pins or frees a line for this run, unless the workspace keeps its pin: then the result is the change to apply. */
    public Optional<Change> pin(PoolLine line, boolean pinned) {
        line.pools().stream().map(this::pinOf).forEach(passingPins::remove);
        Optional<Change> edit = line.pools().stream()
                .flatMap(pool -> definitionOf(pool).stream())
                .filter(pool -> pool.pinned() != pinned && (!pinned || registry.mode() != Mode.READ_ONLY))
                .findFirst()
                .map(pool -> new Change.Edit(pool.withPinned(pinned)));
        if (pinned && edit.isEmpty()) {
            line.pools().stream().map(this::pinOf).forEach(passingPins::add);
        }
        return edit;
    }

    /** Pools that cannot be resized from here keep their size, unless none can be: then all of it is advice. */
    public Fit fit(ServerBudget server, Usage usage, Fit.Rules rules) {
        boolean anyResizable =
                server.lines().stream().anyMatch(line -> whyNotResizable(line).isEmpty());
        var pinned = new HashSet<>(rules.pinned());
        server.lines().stream()
                .filter(line ->
                        isPinned(line) || (anyResizable && whyNotResizable(line).isPresent()))
                .forEach(line -> pinned.addAll(line.pools()));
        return Fit.of(server, usage, new Fit.Rules(pinned, rules.smallest(), rules.sparePercent()));
    }

    /** Why a fit cannot be applied from here; empty if it can. */
    public Optional<String> whyNotApplicable(Fit fit) {
        if (fit.changes().isEmpty()) {
            return Optional.of(fit.summary());
        } else if (registry.mode() == Mode.READ_ONLY) {
            return Optional.of(ChangeService.READ_ONLY);
        }
        return fit.changes().stream()
                .flatMap(size -> whyNotResizable(size.line()).stream())
                .findFirst();
    }

    /** One batch, in which shrinking comes before growing, with one Revert. */
    public static Change changeFor(Fit fit) {
        var resizes = new ArrayList<Change>();
        for (Fit.Size size : fit.changes()) {
            size.line().pools().forEach(pool -> resizes.add(new Change.Resize(pool, size.after())));
        }
        return new Change.Batch("Fit " + Words.count(resizes.size(), "pool") + " to the budget", "Fit", resizes);
    }

    /** The sizes after the fit, changed or not, to be written as an application's configuration. */
    public Map<String, PoolConfig> configsFor(Fit fit) {
        var configs = new LinkedHashMap<String, PoolConfig>();
        for (Fit.Size size : fit.sizes()) {
            if (size.line().pools().isEmpty() || !size.line().bounded()) {
                continue;
            }
            registry.info(size.line().pools().getFirst())
                    .ifPresent(pool -> configs.put(
                            size.line().name(), pool.configFor(size.line().size(), size.after())));
        }
        return configs;
    }

    private Optional<String> whyNotResizable(PoolLine line) {
        return line.pools().isEmpty()
                ? Optional.of(line.name() + " is sized in its own configuration.")
                : line.pools().stream()
                        .flatMap(pool -> registry.capability(pool, Resizing.class).whyNot().stream())
                        .findFirst();
    }

    private Optional<PoolDefinition> definitionOf(PoolId pool) {
        return pool.isHosted() ? registry.workspace().pool(pool.name()) : Optional.empty();
    }
}
