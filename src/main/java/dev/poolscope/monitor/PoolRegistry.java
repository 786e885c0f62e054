package dev.poolscope.monitor;

import dev.poolscope.pool.Placement;
import dev.poolscope.pool.PoolDefinition;
import dev.poolscope.pool.PoolId;
import dev.poolscope.pool.PoolInfo;
import dev.poolscope.pool.PoolInspection;
import dev.poolscope.pool.PoolReading;
import dev.poolscope.pool.PooledConnection;
import dev.poolscope.pool.PoolerLinks;
import dev.poolscope.pool.Sample;
import dev.poolscope.pool.SessionMatcher;
import dev.poolscope.server.Login;
import dev.poolscope.server.Pooler;
import dev.poolscope.server.ServerSession;
import dev.poolscope.server.ServerState;
import dev.poolscope.server.jdbc.ServerLink;
import dev.poolscope.source.Capability;
import dev.poolscope.source.Hosting;
import dev.poolscope.source.PoolFeature;
import dev.poolscope.source.PoolSource;
import dev.poolscope.source.hosted.Engine;
import dev.poolscope.util.BadInputException;
import dev.poolscope.util.Fault;
import dev.poolscope.util.Surface;
import dev.poolscope.util.TargetException;
import dev.poolscope.util.Verdict;
import dev.poolscope.workspace.Mode;
import dev.poolscope.workspace.Workspace;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Looks up the pools and servers of a running workbench. Only the methods that say so block. */
public final class PoolRegistry {
    private final Supplier<Workspace> workspace;
    private final Engine engine;
    private final Servers servers;
    private final Attachments attachments;
    private final Monitor monitor;
    private final Surface surface;

    public PoolRegistry(
            Supplier<Workspace> workspace,
            Engine engine,
            Servers servers,
            Attachments attachments,
            Monitor monitor,
            Surface surface) {
        this.surface = surface;
        this.workspace = workspace;
        this.engine = engine;
        this.servers = servers;
        this.attachments = attachments;
        this.monitor = monitor;
    }

    public Workspace workspace() {
        return workspace.get();
    }

    public Mode mode() {
        return workspace().mode();
    }

    public Hosting hosting() {
        return engine;
    }

    public <T extends PoolFeature> Capability<T> capability(PoolId pool, Class<T> feature) {
        Optional<PoolSource> source = pool.isHosted() ? Optional.of(engine) : attachments.source(pool.source());
        return source.map(found -> found.capability(pool.name(), feature))
                .orElseGet(() -> new Capability.Missing<>("The source " + pool.source() + " is no longer attached."));
    }

    /** The feature of the pool, or of each replica of a service's pool that has it. */
    public <T extends PoolFeature> List<T> features(PoolId pool, Class<T> feature) {
        return members(pool).stream()
                .map(member -> capability(member, feature))
                .filter(capability -> capability.whyNot().isEmpty())
                .map(Capability::orThrow)
                .toList();
    }

    /** Why neither the pool nor any replica of it has the feature; empty if one has. */
    public Optional<String> whyNot(PoolId pool, Class<? extends PoolFeature> feature) {
        return features(pool, feature).isEmpty()
                ? members(pool).stream()
                        .flatMap(member -> capability(member, feature).whyNot().stream())
                        .findFirst()
                        .or(() -> Optional.of("No replica of " + pool + " is running."))
                : Optional.empty();
    }

    /** The instances of a service's source that were found and have never answered, so that their pools are unknown. */
    public List<Verdict.Gap> unattached(PoolId service) {
        return monitor.latest().sources().stream()
                .filter(source -> source.name().equals(service.source()))
                .flatMap(source -> source.replicas().stream())
                .filter(replica -> replica.lastAnswer() == 0)
                .map(replica -> new Verdict.Gap(
                        service.source() + "@" + replica.name(),
                        replica.fault() == null
                                ? "It is being attached."
                                : replica.fault().message()))
                .toList();
    }

    /** The time between samples. */
    public Duration interval() {
        return monitor.interval();
    }

    /** Where the user reads what is said of these pools. */
    public Surface surface() {
        return surface;
    }

    public Optional<PoolInfo> info(PoolId pool) {
        return pool.isHosted()
                ? engine.info(pool.name())
                : monitor.latest().pool(pool).map(PoolReading::info);
    }

    /** The real pools behind an id: a service's replicas, or else the pool itself. Only they have capabilities. */
    public List<PoolId> members(PoolId pool) {
        return service(pool)
                .map(service -> service.members().stream().map(PoolReading::id).toList())
                .orElseGet(() -> List.of(pool));
    }

    /** Empty unless the id is that of a service's pool. */
    public Optional<ServicePool> service(PoolId pool) {
        return monitor.latest().service(pool);
    }

    /** Why the pool is not shown to use the server that was named for it. */
    public Optional<String> serverDoubt(PoolId pool) {
        return Optional.ofNullable(monitor.latest().placements().get(pool)).map(Placement::doubt);
    }

    /** The pool's samples of the last {@code span}, oldest first. */
    public List<Sample> recent(PoolId pool, Duration span) {
        var samples = new ArrayList<Sample>();
        monitor.history().scan(pool, System.currentTimeMillis() - span.toMillis(), Long.MAX_VALUE, samples::add);
        return samples;
    }

    /** The monitor connection of the server with this name. */
    public Optional<ServerLink> link(@Nullable String server) {
        return servers.link(server);
    }

    /** Reads a server, and asks for its password if that is refused. It blocks. */
    public Optional<ServerState> logIn(@Nullable String server) {
        return servers.logIn(server);
    }

    /** A hosted pool's JDBC URL and user; {@link BadInputException} if its server is unknown. */
    public Login addressOf(PoolDefinition pool) {
        return servers.addressOf(pool);
    }

    /** As {@link #link}, with a {@link BadInputException} where there is none. */
    public ServerLink requireLink(String server) {
        return link(server).orElseThrow(() -> new BadInputException("There is no server named '" + server + "'."));
    }

    public Optional<ServerLink> linkOf(PoolId pool) {
        return info(pool).flatMap(info -> link(info.server()));
    }

    /** The attached PgBouncers, as of their last answer. */
    public List<Pooler> poolers() {
        return monitor.latest().sources().stream()
                .map(SourceStatus::pooler)
                .filter(Objects::nonNull)
                .toList();
    }

    /** The attached PgBouncer that a pool connects to, as of the last sample. */
    public Optional<Pooler> poolerOf(PoolId pool) {
        FleetSnapshot fleet = monitor.latest();
        return fleet.members(pool).stream().findFirst().flatMap(fleet::poolerOf).map(SourceStatus::pooler);
    }

    /** Asks the PgBouncer of this source's name for its links now. It blocks. */
    public PoolerLinks links(String source) {
        return attachments
                .source(source)
                .orElseThrow(
                        () -> new TargetException(Fault.Kind.OTHER, "The source " + source + " is no longer attached."))
                .links();
    }

    /** The client that an attached PgBouncer has lent this session to; empty if none shows one. It blocks. */
    public Optional<PoolerLinks.Link> poolerClientOf(ServerSession session) {
        for (String source : answeringPoolers()) {
            try {
                Optional<PoolerLinks.Link> client = links(source).clientOf(session);
                if (client.isPresent()) {
                    return client;
                }
            } catch (TargetException unanswered) {
                // One pooler that is down must not keep every session from being killed.
            }
        }
        return Optional.empty();
    }

    private List<String> answeringPoolers() {
        return monitor.latest().sources().stream()
                .filter(source -> source.pooler() != null && source.fault() == null)
                .map(SourceStatus::name)
                .toList();
    }

    /**
     * Connections whose claims name the sessions that a pooler lends them.
     *
     * @param server read while those links held; null if it is not known
     */
    public record Followed(
            List<PooledConnection> connections, @Nullable ServerState server) {}

    /**
     * Follows a pool's connections through the attached PgBouncer that serves them; empty if none does. A link may last
     * for only one transaction, so the server is read between two readings of the links. It blocks.
     */
    public Optional<Followed> follow(PoolId pool, List<PooledConnection> connections) {
        PoolInfo info = info(pool).orElse(null);
        if (info == null || connections.stream().noneMatch(PooledConnection::viaPooler)) {
            return Optional.empty();
        }
        var identity = SessionMatcher.Pool.of(info, connections.size(), connections);
        for (String source : answeringPoolers()) {
            try {
                PoolerLinks before = links(source);
                if (before.serves(identity)) {
                    // The pooler's own server comes first, since a monitor connection through a full pooler has to
                    // queue.
                    ServerState server = before.follow(identity, before).stream()
                            .flatMap(connection -> connection.relay().stream())
                            .findFirst()
                            .flatMap(relay -> linkOf(new PoolId(relay.source(), relay.pool())))
                            .or(() -> link(info.server()))
                            .map(ServerLink::read)
                            .orElse(null);
                    return Optional.of(new Followed(before.follow(identity, links(source)), server));
                }
            } catch (TargetException unanswered) {
                // The source's own status reports this; the connections are shown without their sessions.
            }
        }
        return Optional.empty();
    }

    /** Reads the pool, or each replica of a service's pool, and then its server. It blocks. */
    public PoolInspection inspect(PoolId pool, boolean withStacks) {
        return new Inspector(this, withStacks).inspect(pool);
    }
}
