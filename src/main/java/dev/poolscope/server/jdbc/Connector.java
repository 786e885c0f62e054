package dev.poolscope.server.jdbc;

import dev.poolscope.server.Host;
import dev.poolscope.server.JdbcUrl;
import dev.poolscope.server.Login;
import dev.poolscope.server.SessionTag;
import dev.poolscope.server.Tunnel;
import dev.poolscope.util.BadInputException;
import dev.poolscope.util.Fault;
import dev.poolscope.util.Secret;
import dev.poolscope.util.TargetException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Opens every connection of the program. A password that is not known to work just now is tried by one caller while the
 * others wait, and one that was refused is not sent again, since a few wrong tries lock an Oracle account.
 */
public final class Connector {
    private static final Duration TRUST = Duration.ofSeconds(2);

    private record Credential(
            String server,
            @Nullable String via,
            @Nullable String user,
            @Nullable Secret password) {
        static Credential of(Login login) {
            return new Credential(JdbcUrl.parse(login.url()).serverKey(), login.via(), login.user(), login.password());
        }
    }

    /** When each credential last got in, by {@link System#nanoTime}. */
    private final Map<Credential, Long> lastLogins = new ConcurrentHashMap<>();

    private final long trustNanos;

    /** The outcome of each credential's trial: empty if it got in. */
    private final Map<Credential, CompletableFuture<Optional<Fault>>> trials = new ConcurrentHashMap<>();

    private final Map<String, Tunnel> tunnels = new ConcurrentHashMap<>();
    private final Function<String, Tunnel> newTunnel;

    /** For logins without a bastion. */
    public Connector() {
        this(TRUST);
    }

    /** @param newTunnel is given a login's {@code via} */
    public Connector(Function<String, Tunnel> newTunnel) {
        this(TRUST, newTunnel);
    }

    Connector(Duration trust) {
        this(trust, via -> {
            throw new IllegalStateException("This connector has no tunnel to " + via);
        });
    }

    /** After {@code trust} without a successful login the password may have changed, so one caller tries it first. */
    private Connector(Duration trust, Function<String, Tunnel> newTunnel) {
        this.newTunnel = newTunnel;
        trustNanos = trust.toNanos();
    }

    /**
     * Logs in, in autocommit, under the {@link SessionTag} of that name.
     *
     * @throws TargetException if the server cannot be reached or refuses
     * @throws BadInputException if the URL is malformed
     */
    public Connection open(Login login, String tag) {
        return openAs(login, SessionTag.of(tag));
    }

    /** Lets each refused password be tried once more, for an explicit Retry. */
    public void forgetRefusals() {
        trials.values().removeIf(Connector::isRefusal);
    }

    /** As {@link #forgetRefusals}, for this login alone. */
    public void forgetRefusal(Login login) {
        trials.computeIfPresent(Credential.of(login), (_, trial) -> isRefusal(trial) ? null : trial);
    }

    private static boolean isRefusal(CompletableFuture<Optional<Fault>> trial) {
        return trial.getNow(Optional.empty()).isPresent();
    }

    Connection openAs(Login login, String application) {
        Dialect dialect = Dialect.forUrl(login.url());
        Credential credential = Credential.of(login);
        trials.computeIfPresent(credential, (_, trial) -> hasLapsed(credential, trial) ? null : trial);
        Supplier<Connection> attempt = () -> {
            Connection connection = connect(dialect, login, application);
            lastLogins.put(credential, System.nanoTime());
            return connection;
        };
        while (true) {
            var mine = new CompletableFuture<Optional<Fault>>();
            CompletableFuture<Optional<Fault>> earlier = trials.putIfAbsent(credential, mine);
            if (earlier == null) {
                return trial(credential, mine, attempt);
            }
            Optional<Fault> fault = await(earlier);
            if (fault.isEmpty()) {
                return trusted(credential, attempt);
            } else if (appliesToAll(fault.get())) {
                throw new TargetException(fault.get());
            }
        }
    }

    private boolean hasLapsed(Credential credential, CompletableFuture<Optional<Fault>> trial) {
        Long last = lastLogins.get(credential);
        return trial.isDone() && !isRefusal(trial) && last != null && System.nanoTime() - last > trustNanos;
    }

    private Connection trial(
            Credential credential, CompletableFuture<Optional<Fault>> outcome, Supplier<Connection> login) {
        Fault fault = new Fault(Fault.Kind.OTHER, "The login was cut short.");
        try {
            Connection connection = login.get();
            outcome.complete(Optional.empty());
            return connection;
        } catch (TargetException e) {
            // An interrupt closes this caller's socket, which says nothing about the server.
            fault = Thread.currentThread().isInterrupted() && e.fault().kind() != Fault.Kind.BAD_LOGIN
                    ? fault
                    : e.fault();
            throw e;
        } finally {
            if (!outcome.isDone() && fault.kind() != Fault.Kind.BAD_LOGIN) {
                trials.remove(credential, outcome);
            }
            outcome.complete(Optional.of(fault));
        }
    }

    private Connection trusted(Credential credential, Supplier<Connection> login) {
        try {
            return login.get();
        } catch (TargetException e) {
            if (e.fault().kind() == Fault.Kind.BAD_LOGIN) {
                trials.put(credential, CompletableFuture.completedFuture(Optional.of(e.fault())));
            }
            throw e;
        }
    }

    /** Other faults may be due to one caller's database or driver properties, so the next caller tries for itself. */
    private static boolean appliesToAll(Fault fault) {
        return switch (fault.kind()) {
            case BAD_LOGIN, UNREACHABLE, NOT_ANSWERING -> true;
            case SERVER_FULL, BAD_ADDRESS, DENIED, OTHER -> false;
        };
    }

    private static Optional<Fault> await(CompletableFuture<Optional<Fault>> trial) {
        try {
            return trial.get();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new TargetException(Fault.Kind.OTHER, "The login was cut short.");
        } catch (ExecutionException e) {
            throw new IllegalStateException("A trial always ends with a value", e);
        }
    }

    private Connection connect(Dialect dialect, Login login, String application) {
        var properties = new Properties();
        properties.putAll(login.properties());
        if (login.user() != null) {
            properties.setProperty("user", login.user());
        }
        if (login.password() != null) {
            properties.setProperty("password", login.password().reveal());
        }
        Optional<Tunnel> tunnel = Optional.ofNullable(login.via()).map(via -> tunnels.computeIfAbsent(via, newTunnel));
        List<Host> hosts = tunnel.isEmpty() ? List.of() : hostsToTunnel(login);
        tunnel.ifPresent(way -> dialect.useProxy(login.url(), properties, way.proxyTo(hosts)));
        try {
            return dialect.connect(login.url(), properties, application);
        } catch (SQLException e) {
            Fault own = dialect.classify(e, login);
            // Of several hosts, one may be out of reach while another refuses the password.
            throw new TargetException(
                    own.kind() == Fault.Kind.BAD_LOGIN
                            ? own
                            : tunnel.flatMap(way -> way.faultOnTheWayTo(hosts)).orElse(own));
        }
    }

    private static List<Host> hostsToTunnel(Login login) {
        List<Host> hosts = JdbcUrl.parse(login.url()).hosts();
        if (hosts.isEmpty()) {
            throw new BadInputException("A server with via needs a URL that names its host and port.");
        }
        return hosts;
    }
}
