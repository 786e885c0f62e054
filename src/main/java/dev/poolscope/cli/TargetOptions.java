package dev.poolscope.cli;

import dev.poolscope.app.Target;
import dev.poolscope.app.Workbench;
import dev.poolscope.monitor.FleetSnapshot;
import dev.poolscope.monitor.SourceStatus;
import dev.poolscope.pool.PoolId;
import dev.poolscope.pool.PoolReading;
import dev.poolscope.server.ServerState;
import dev.poolscope.source.AttachQuestion;
import dev.poolscope.util.BadInputException;
import dev.poolscope.util.Fault;
import dev.poolscope.util.TargetException;
import dev.poolscope.util.Verdict;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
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
                    "A workspace file, jdbc: or postgresql:// URL, pid:N, jmx://host:port, http(s):// metrics page or Actuator,"
                            + " prometheus+http(s)://host:port or pgbouncer://user@host:port.")
    String target;

    @Option(
            names = "--server",
            paramLabel = "JDBC_URL",
            description = "The server that an attached target's pools use.")
    @Nullable
    String server;

    @Option(
            names = "--pooler",
            paramLabel = "CONSOLE",
            description =
                    "The PgBouncer between an attached application and its server, as pgbouncer://user@host:port.")
    @Nullable
    String pooler;

    @Option(
            names = "--via",
            paramLabel = "BASTION",
            description = "Reach databases, PgBouncer, JMX and HTTP through this ssh://[user@]host[:port].")
    @Nullable
    String via;

    @Option(
            names = "--pool",
            paramLabel = "NAME",
            description = "The pool, as NAME or SOURCE/NAME; may be left out if there is one.")
    @Nullable
    String pool;

    @Spec(Spec.Target.MIXEE)
    CommandSpec command;

    /** Opens the target without waiting for it, and starts no pool. */
    Workbench open(Workbench.Options options) {
        return withConsent(new Target(target, server, pooler, via).open(options));
    }

    /** As {@link #open}, but a JDBC URL stands for its server alone. */
    Workbench openWithoutPool(Workbench.Options options) {
        return withConsent(new Target(target, server, pooler, via).openWithoutPool(options));
    }

    private Workbench withConsent(Workbench workbench) {
        try {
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

    /** For a command that gives no verdict: what it showed is incomplete if a source has gaps. */
    static int exitAfterShowing(FleetSnapshot snapshot) {
        return gapsIn(snapshot).isEmpty() ? Exit.FINE : Exit.COULD_NOT_TELL;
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

    /** Whether {@code --pool} lets this pool through. */
    boolean selects(PoolId id) {
        return pool == null || isNamed(id, pool);
    }

    static boolean isNamed(PoolId id, String name) {
        return name.equals(id.name()) || name.equals(id.source() + "/" + id.name());
    }

    /** The pool that {@code --pool} names, or all of them. */
    List<PoolId> selected(FleetSnapshot snapshot) {
        List<PoolId> all = snapshot.pools().stream().map(PoolReading::id).toList();
        List<PoolId> chosen = all.stream().filter(this::selects).toList();
        if (pool != null && chosen.isEmpty()) {
            throw new BadInputException("There is no pool named '" + pool + "'"
                    + (all.isEmpty() ? "." : "; there are: " + some(all) + "."));
        }
        return chosen;
    }

    /** As {@link #selected}, but the pools of {@code --pooler} only if {@code --pool} names one. */
    List<PoolId> withoutPooler(FleetSnapshot snapshot) {
        if (pooler == null || pool != null) {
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

    /** The one pool that is meant. */
    PoolId one(FleetSnapshot snapshot) {
        List<PoolId> chosen = withoutPooler(snapshot);
        if (chosen.isEmpty()) {
            throw new BadInputException(
                    gapsIn(snapshot).isEmpty()
                            ? "This target has no pool yet."
                            : "This target has no pool that Poolscope can read.");
        } else if (chosen.size() > 1) {
            throw new BadInputException("Choose a pool with --pool: " + some(chosen) + ".");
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

    private static String some(List<PoolId> pools) {
        return pools.stream().limit(10).map(PoolId::toString).collect(Collectors.joining(", "))
                + (pools.size() > 10 ? ", …" : "");
    }
}
