package dev.poolscope.change;

import dev.poolscope.monitor.Monitor;
import dev.poolscope.monitor.Servers;
import dev.poolscope.pool.PoolId;
import dev.poolscope.pool.PoolInfo;
import dev.poolscope.pool.PoolReading;
import dev.poolscope.server.JdbcUrl;
import dev.poolscope.source.Discovery;
import dev.poolscope.source.PoolSource;
import dev.poolscope.source.SourceType;
import dev.poolscope.source.Sources;
import dev.poolscope.source.Targets;
import dev.poolscope.source.agent.AgentJar;
import dev.poolscope.source.jmx.JavaProcess;
import dev.poolscope.source.jmx.ProcessPin;
import dev.poolscope.util.BadInputException;
import dev.poolscope.util.Fault;
import dev.poolscope.util.OutputFile;
import dev.poolscope.util.Secret;
import dev.poolscope.util.TargetException;
import dev.poolscope.workspace.Secrets;
import dev.poolscope.workspace.ServerSpec;
import dev.poolscope.workspace.SourceSpec;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Adding sources by hand. Every method blocks. */
public final class Attaching {
    /**
     * A Java process on this machine.
     *
     * @param obstacle why this user cannot attach to it
     */
    public record LocalProcess(
            long pid,
            Instant started,
            String name,
            String user,
            @Nullable String obstacle) {
        /** Tied to this very process, whoever has its pid later. */
        public SourceSpec source(boolean withAgent) {
            String label = name.replaceFirst("\\.[jw]ar$", "").replaceFirst("^([a-z]\\w*\\.)+(?=[A-Z])", "");
            return new SourceSpec(
                    label,
                    (withAgent ? SourceType.AGENT : SourceType.LOCAL_JMX).target(String.valueOf(pid)),
                    null,
                    Map.of(ProcessPin.STARTED, started.toString()));
        }
    }

    /** A typed password. With no user, it is an HTTP target's bearer token. */
    public record Password(Secret secret, boolean inKeychain) {}

    /**
     * What attaching came to.
     *
     * @param note something that the user asked for and did not get
     */
    public record Result(
            String source, List<PoolId> pools, @Nullable String note) {}

    /** No further replica is tried after this. The try under way has its own timeouts. */
    private static final Duration REPLICAS_TIMEOUT = Duration.ofSeconds(30);

    private final OpenWorkspace workspace;
    private final ChangeService changes;
    private final Servers servers;
    private final Monitor monitor;

    public Attaching(OpenWorkspace workspace, ChangeService changes, Servers servers, Monitor monitor) {
        this.workspace = workspace;
        this.changes = changes;
        this.servers = servers;
        this.monitor = monitor;
    }

    /** Newest first. Listing touches none of them. */
    public static List<LocalProcess> processes() {
        return JavaProcess.list().stream()
                .map(jvm -> new LocalProcess(
                        jvm.pid(),
                        jvm.started(),
                        jvm.name(),
                        jvm.user(),
                        jvm.obstacle().orElse(null)))
                .toList();
    }

    /** Writes the agent's jar, for an application that is started with {@code -javaagent}. */
    public static void saveAgent(Path file, boolean replace) {
        OutputFile.write(file, replace, stream -> stream.write(AgentJar.bytes()));
    }

    /**
     * Adds a source once it has answered, so a failure leaves the workspace as it was.
     *
     * @param newServer is added with it and becomes its server
     */
    public Result attach(SourceSpec typed, @Nullable Password password, @Nullable ServerSpec newServer) {
        Secrets secrets = servers.secrets();
        SourceSpec adopted = Sources.adopt(typed, secrets);
        refuseDuplicate(adopted);
        String wanted = adopted.name().isBlank() ? Sources.nameFor(adopted.target()) : adopted.name();
        var spec = new SourceSpec(freeSourceName(wanted), adopted.targets(), adopted.server(), adopted.options());
        ServerSpec server = newServer == null ? null : tested(newServer);
        if (password != null) {
            remember(spec, password.secret(), false);
        }
        // It stays open until the lasting source has polled, so that the agent's hooks go in once.
        try (Discovery discovery = Sources.isService(spec) ? Sources.discovery(spec, secrets) : null;
                Trial trial = discovery == null
                        ? Trial.of(Sources.create(spec, secrets))
                        : anyReplica(spec, discovery, REPLICAS_TIMEOUT)) {
            // A service's pool has the id that its trial's has.
            List<PoolInfo> pools =
                    trial.readings.stream().map(PoolReading::info).toList();
            apply(
                    "Attach " + spec.name() + " with the",
                    new Change.Attach(server == null ? spec : spec.withServer(server.name())),
                    server);
            awaitFirstSample(spec.name());
            boolean kept = password == null || !password.inKeychain() || remember(spec, password.secret(), true);
            return new Result(
                    spec.name(),
                    pools.stream().map(PoolInfo::serviceId).distinct().toList(),
                    kept ? null : "No keychain is available, so the password lasts until Poolscope closes.");
        }
    }

    /** A source that has answered. */
    record Trial(PoolSource source, List<PoolReading> readings) implements AutoCloseable {
        static Trial of(PoolSource source) {
            try {
                return new Trial(source, source.poll());
            } catch (RuntimeException refused) {
                source.close();
                throw refused;
            }
        }

        @Override
        public void close() {
            source.close();
        }
    }

    /** The first replica that answers. If none does, the first one's refusal stands for all. */
    static Trial anyReplica(SourceSpec spec, Discovery discovery, Duration timeout) {
        TargetException first = null;
        List<Discovery.Instance> replicas = discovery.find();
        long deadline = System.nanoTime() + timeout.toNanos();
        for (int tried = 0; tried < replicas.size(); tried++) {
            if (first != null && System.nanoTime() - deadline >= 0) {
                throw new TargetException(
                        first.fault().kind(),
                        first.fault().message() + " Time ran out after " + tried + " of " + replicas.size()
                                + " replicas.");
            }
            try {
                return Trial.of(replicas.get(tried).open().apply(spec.name()));
            } catch (TargetException refused) {
                // The others would be sent the same password, and many tries can lock its account.
                if (refused.fault().kind() == Fault.Kind.BAD_LOGIN) {
                    throw refused;
                }
                first = first == null ? refused : first;
            }
        }
        throw first == null ? new TargetException(Fault.Kind.UNREACHABLE, discovery.whyNone()) : first;
    }

    private boolean remember(SourceSpec spec, Secret password, boolean inKeychain) {
        return Targets.each(spec).stream()
                .allMatch(target -> Sources.remember(target, servers.secrets(), password, inKeychain));
    }

    /** Names the server of a source that is attached already: one of the workspace's, or a new one that answers. */
    public void link(SourceSpec source, @Nullable String existing, @Nullable ServerSpec newServer) {
        if (workspace
                .attachQuestion()
                .filter(asked -> asked.sources().contains(source))
                .isPresent()) {
            throw new BadInputException(
                    "Attach to " + source.name() + " first, since the workspace was opened read-only.");
        }
        ServerSpec server = newServer == null ? null : tested(newServer);
        apply(
                "Link " + source.name() + " to the",
                new Change.Link(source.name(), server == null ? existing : server.name()),
                server);
        awaitFirstSample(source.name());
    }

    private void apply(String action, Change edit, @Nullable ServerSpec newServer) {
        changes.applyEdit(
                newServer == null
                        ? edit
                        : new Change.Batch(
                                action + " new server " + newServer.name(),
                                List.of(new Change.AddServers(List.of(newServer), List.of()), edit)));
    }

    /** Waits for a regular tick: an extra one with a long timeout would hold up every pool behind any source that hangs. */
    private void awaitFirstSample(String source) {
        long edited = System.currentTimeMillis();
        var sampled = new CompletableFuture<Boolean>();
        // A tick that began before the edit still reports the old source.
        Runnable stop = monitor.onSnapshot(snapshot -> {
            if (snapshot.time() > edited
                    && snapshot.sources().stream()
                            .anyMatch(status -> status.name().equals(source)
                                    && (status.lastAnswer() > 0 || status.fault() != null))) {
                sampled.complete(true);
            }
        });
        sampled.completeOnTimeout(false, 30, TimeUnit.SECONDS).join();
        stop.run();
    }

    private void refuseDuplicate(SourceSpec spec) {
        for (SourceSpec known : workspace.current().sources()) {
            if (known.targets().equals(spec.targets()) && known.options().equals(spec.options())) {
                throw new BadInputException("That is already attached, as " + known.name() + ".");
            }
        }
    }

    private String freeSourceName(String wanted) {
        Stream<String> taken = workspace.current().sources().stream().map(SourceSpec::name);
        return free(wanted, Stream.concat(taken, Stream.of(PoolId.HOSTED)).toList());
    }

    private ServerSpec tested(ServerSpec typed) {
        ServerSpec server = servers.secrets().adopt(typed);
        servers.test(server);
        List<String> taken =
                workspace.current().servers().stream().map(ServerSpec::name).toList();
        return new ServerSpec(
                free(JdbcUrl.observed(server.url()).map(JdbcUrl::address).orElse("server"), taken),
                server.url(),
                server.user(),
                server.password(),
                server.monitorUser(),
                server.monitorPassword(),
                server.driverProperties(),
                server.via());
    }

    private static String free(String wanted, List<String> taken) {
        String name = wanted;
        for (int copy = 2; taken.contains(name); copy++) {
            name = wanted + "-" + copy;
        }
        return name;
    }
}
