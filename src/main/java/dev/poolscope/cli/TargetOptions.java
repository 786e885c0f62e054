package dev.poolscope.cli;

import dev.poolscope.app.Target;
import dev.poolscope.app.Workbench;
import dev.poolscope.app.WorkbenchOptions;
import dev.poolscope.monitor.FleetSnapshot;
import dev.poolscope.monitor.SourceStatus;
import dev.poolscope.pool.PoolId;
import dev.poolscope.server.ServerState;
import dev.poolscope.source.AttachQuestion;
import dev.poolscope.util.BadInputException;
import dev.poolscope.util.Fault;
import dev.poolscope.util.TargetException;
import dev.poolscope.util.Verdict;
import dev.poolscope.util.Words;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** The TARGET of a command, and which of its pools is meant. */
final class TargetOptions {
    @Parameters(
            index = "0",
            paramLabel = "TARGET",
            description =
                    "A workspace file, jdbc: or postgresql:// URL, pid:N, jvm:TEXT, ssh://host/TEXT, docker://CONTAINER,"
                            + " k8s://NAMESPACE/KIND/NAME, jmx://host:port, http(s):// metrics page or Actuator,"
                            + " prometheus+http(s)://host:port or pgbouncer://user@host:port.")
    String target;

    @Mixin
    RouteOptions route;

    @Option(
            names = "--pool",
            paramLabel = "NAME",
            description = "The pool, as NAME or SOURCE/NAME, in every replica; may be left out if there is one.")
    @Nullable
    String pool;

    @Option(names = "--instance", paramLabel = "NAME", description = "Only this replica of a service.")
    @Nullable
    String instance;

    private Selection selection = new Selection(null, null);

    @Spec(Spec.Target.MIXEE)
    CommandSpec command;

    /** Opens the target without waiting for it, and starts no pool. */
    Workbench open(WorkbenchOptions options) {
        return withConsent(route.to(target).open(options));
    }

    /** As {@link #open}, but a JDBC URL stands for its server alone. */
    Workbench openWithoutPool(WorkbenchOptions options) {
        return withConsent(route.to(target).openWithoutPool(options));
    }

    private Workbench withConsent(Workbench workbench) {
        try {
            selection = new Selection(pool, instance);
            workbench.monitor().onSnapshot(selection::learn);
            workbench.workspace().attachQuestion().ifPresent(this::ask);
            return workbench;
        } catch (RuntimeException refused) {
            workbench.close();
            throw refused;
        }
    }

    private void ask(AttachQuestion question) {
        Terminal terminal = ((Subcommand) command.userObject()).terminal();
        terminal.confirm(
                AttachQuestion.ACTION,
                List.of(question.consequence()),
                command.findOption("--yes").getValue());
        question.agree().run();
    }

    /** What the sources report as missing from their readings. */
    static List<Verdict.Gap> gapsIn(FleetSnapshot snapshot) {
        return snapshot.sources().stream()
                .flatMap(source -> source.gaps().stream())
                .toList();
    }

    /** For a command that gives no verdict: what it showed is incomplete if a source has gaps that concern it. */
    int exitAfterShowing(FleetSnapshot snapshot) {
        return selection.gapsIn(snapshot).isEmpty() ? Exit.FINE : Exit.COULD_NOT_TELL;
    }

    /** Whether the pool is a service's, and its source may have replicas that could not be read. */
    static boolean missesReplicas(FleetSnapshot snapshot, PoolId pool) {
        return snapshot.service(pool).isPresent()
                && snapshot.sources().stream()
                        .anyMatch(source -> source.name().equals(pool.source())
                                && !source.gaps().isEmpty());
    }

    /** Waits for the first answers. Throws if every source and server failed; else warns of each failure. */
    static FleetSnapshot connect(Workbench workbench, Terminal terminal) {
        FleetSnapshot snapshot = workbench.connect();
        Map<String, Fault> faults = faultsIn(snapshot);
        boolean anySource = snapshot.sources().stream()
                .anyMatch(source -> source.isAttached() && faultOf(source).isEmpty());
        boolean anyHosted = workbench.workspace().current().pools().stream()
                .anyMatch(pool -> snapshot.server(pool.server())
                        .filter(ServerState::admitsLogin)
                        .isPresent());
        if (!faults.isEmpty() && !anySource && !anyHosted) {
            throw new TargetException(faults.values().iterator().next());
        }
        faults.keySet().forEach(terminal::warn);
        gapsIn(snapshot).forEach(gap -> terminal.warn(gap.toString()));
        workbench.changes().resizes().undone(snapshot.pools()).forEach(undone -> terminal.warn(undone.sentence()));
        return snapshot;
    }

    /** The faults of the sources and servers, keyed by the text of their warning. */
    static Map<String, Fault> faultsIn(FleetSnapshot snapshot) {
        var faults = new LinkedHashMap<String, Fault>();
        for (SourceStatus source : snapshot.sources()) {
            faultOf(source).ifPresent(fault -> faults.put(source.name() + ": " + fault.message(), fault));
        }
        for (ServerState server : snapshot.servers()) {
            Optional.ofNullable(server.fault()).ifPresent(fault -> faults.put(fault.message(), fault));
        }
        return faults;
    }

    private static Optional<Fault> faultOf(SourceStatus source) {
        return source.fault() == null && source.lastAnswer() == 0 && source.isAttached()
                ? Optional.of(new Fault(Fault.Kind.NOT_ANSWERING, source.name() + " does not answer."))
                : Optional.ofNullable(source.fault());
    }

    /** See {@link Selection#selects}. */
    boolean selects(PoolId id) {
        return selection.selects(id);
    }

    /** See {@link Selection#concerns}. */
    boolean concerns(String subject) {
        return selection.concerns(subject);
    }

    /** The real pools that {@code --pool} and {@code --instance} name, or all of them. */
    List<PoolId> selected(FleetSnapshot snapshot) {
        return selection.pools(snapshot);
    }

    /** See {@link Selection#merged}. */
    List<PoolId> merged(FleetSnapshot snapshot, List<PoolId> pools) {
        return selection.merged(snapshot, pools);
    }

    /** As in "2 pools" or "1 pool in 3 replicas". */
    static String describe(FleetSnapshot snapshot, List<PoolId> pools) {
        long replicas = pools.stream()
                .flatMap(pool -> snapshot.service(pool).stream())
                .flatMap(service -> service.members().stream())
                .map(replica -> replica.info().origin().service() + "@"
                        + replica.info().origin().instance())
                .distinct()
                .count();
        return Words.count(pools.size(), "pool") + (replicas == 0 ? "" : " in " + Words.count(replicas, "replica"));
    }

    /** For a command whose answer is about all replicas together. */
    void refuseInstance(String reason) {
        if (instance != null) {
            throw new BadInputException(reason + ", so it takes no --instance.");
        }
    }

    /** As {@link #selected}, but the pools of {@code --pooler} only if {@code --pool} names one. */
    List<PoolId> withoutPooler(FleetSnapshot snapshot) {
        if (route.pooler == null || pool != null) {
            return selected(snapshot);
        }
        // The pooler's answer must not hide that the target itself gave none.
        snapshot.sources().stream()
                .filter(source -> !source.name().equals(Target.POOLER))
                .flatMap(source -> faultOf(source).stream())
                .findFirst()
                .ifPresent(fault -> {
                    throw new TargetException(fault);
                });
        return selected(snapshot).stream()
                .filter(id -> !id.source().equals(Target.POOLER))
                .toList();
    }

    /** Connects, and returns the one pool that is meant, which another program must run. */
    PoolId attachedPool(Workbench workbench) {
        return attached(one(connect(workbench, ((Subcommand) command.userObject()).terminal())));
    }

    /** The one pool that is meant, which may be a service's. */
    PoolId one(FleetSnapshot snapshot) {
        List<PoolId> chosen = merged(snapshot, withoutPooler(snapshot));
        if (chosen.isEmpty()) {
            throw new BadInputException(
                    gapsIn(snapshot).isEmpty()
                            ? "This target has no pool yet."
                            : "This target has no pool that Poolscope can read.");
        } else if (chosen.size() > 1) {
            // A hosted pool's bare name may be the very one that was given.
            List<?> names = pool == null
                    ? chosen
                    : chosen.stream().map(id -> id.source() + "/" + id.name()).toList();
            throw new BadInputException("Choose a pool with --pool: " + Selection.some(names) + ".");
        }
        return chosen.getFirst();
    }

    /** Refuses a hosted pool, which runs only inside the Poolscope that started it. */
    static PoolId attached(PoolId id) {
        if (id.isHosted()) {
            throw new BadInputException(
                    "Pool " + id + " is a hosted pool, which exists only inside the Poolscope that runs it; "
                            + "use the window, or give an application or PgBouncer as the target.");
        }
        return id;
    }
}
