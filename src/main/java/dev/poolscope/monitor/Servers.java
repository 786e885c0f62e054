package dev.poolscope.monitor;

import dev.poolscope.pool.PoolDefinition;
import dev.poolscope.server.Login;
import dev.poolscope.server.ServerState;
import dev.poolscope.server.jdbc.Connector;
import dev.poolscope.server.jdbc.ServerLink;
import dev.poolscope.source.Targets;
import dev.poolscope.source.hosted.Logins;
import dev.poolscope.util.BadInputException;
import dev.poolscope.util.Fault;
import dev.poolscope.util.TargetException;
import dev.poolscope.workspace.Secrets;
import dev.poolscope.workspace.ServerSpec;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The workspace's servers: their monitor connections, and the logins of the pools on them. */
public final class Servers implements Logins, AutoCloseable {
    /** Each sample asks for each pool's address, so those are kept, by the pool's own user. */
    private record Server(ServerSpec spec, ServerLink link, Map<Optional<String>, Login> addresses) {}

    private final Secrets secrets;
    private final Connector connector;
    private final Monitor monitor;
    private final Map<String, Server> byName = new ConcurrentHashMap<>();

    public Servers(Secrets secrets, Connector connector, Monitor monitor) {
        this.secrets = secrets;
        this.connector = connector;
        this.monitor = monitor;
    }

    public Secrets secrets() {
        return secrets;
    }

    /** Opens connections outside any pool, under the rule that a wrong password is tried once. */
    public Connector connector() {
        return connector;
    }

    /** It blocks. */
    public List<String> schemas(String server) {
        return link(server)
                .orElseThrow(() -> new BadInputException("There is no server named '" + server + "'."))
                .schemas();
    }

    /** Keeps the monitor connections of the servers that have not changed. */
    public void follow(List<ServerSpec> specs) {
        for (Server server : byName.values()) {
            if (!specs.contains(server.spec)) {
                monitor.forgetServer(server.spec.name());
                server.link.close();
            }
        }
        for (ServerSpec spec : specs) {
            Server known = byName.get(spec.name());
            if (known == null || !known.spec.equals(spec)) {
                ServerLink link = linkTo(spec);
                byName.put(spec.name(), new Server(spec, link, new ConcurrentHashMap<>()));
                monitor.watch(
                        link,
                        secrets.address(spec, null).url(),
                        Optional.ofNullable(spec.via())
                                .flatMap(Targets::farHost)
                                .orElse(null));
            }
        }
        byName.values().removeIf(server -> !specs.contains(server.spec));
    }

    Optional<ServerLink> link(@Nullable String name) {
        return find(name).map(Server::link);
    }

    Optional<ServerState> logIn(@Nullable String name) {
        return find(name).map(server -> logIn(server.spec, server.link));
    }

    void logInToAll() {
        byName.keySet().stream().sorted().forEach(this::logIn);
    }

    /** Tries the pools' login and then the monitor's, on connections of their own. */
    public ServerState test(ServerSpec spec) {
        if (spec.monitorUser() != null) {
            test(new ServerSpec(
                    spec.name(),
                    spec.url(),
                    spec.user(),
                    spec.password(),
                    null,
                    null,
                    spec.driverProperties(),
                    spec.via()));
        }
        // The account may have been unlocked since it was last refused.
        connector.forgetRefusal(secrets.monitorLogin(spec));
        try (ServerLink link = linkTo(spec)) {
            ServerState state = link.read();
            if (state.fault() != null && !state.admitsLogin()) {
                throw new TargetException(state.fault());
            }
            return state;
        }
    }

    @Override
    public Login loginFor(PoolDefinition pool) {
        return secrets.login(serverOf(pool).spec, pool);
    }

    @Override
    public boolean askAgain(PoolDefinition pool) {
        return secrets.ask(loginFor(pool));
    }

    @Override
    public Login addressOf(PoolDefinition pool) {
        Server server = serverOf(pool);
        return server.addresses.computeIfAbsent(
                Optional.ofNullable(pool.user()), _ -> secrets.address(server.spec, pool.user()));
    }

    private ServerState logIn(ServerSpec spec, ServerLink link) {
        ServerState state = link.read();
        while (state.fault() != null
                && state.fault().kind() == Fault.Kind.BAD_LOGIN
                && secrets.ask(secrets.monitorLogin(spec))) {
            state = link.read();
        }
        return state;
    }

    private ServerLink linkTo(ServerSpec spec) {
        return new ServerLink(spec.name(), () -> secrets.monitorLogin(spec), connector);
    }

    private Server serverOf(PoolDefinition pool) {
        return find(pool.server())
                .orElseThrow(() -> new BadInputException(
                        "Pool " + pool.name() + " names the unknown server '" + pool.server() + "'."));
    }

    private Optional<Server> find(@Nullable String name) {
        return name == null ? Optional.empty() : Optional.ofNullable(byName.get(name));
    }

    @Override
    public void close() {
        byName.values().forEach(server -> server.link.close());
    }
}
