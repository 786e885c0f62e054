package dev.poolscope.sizing;

import dev.poolscope.load.LoadService;
import dev.poolscope.load.LoadTarget;
import dev.poolscope.load.Proposal;
import dev.poolscope.load.StopSignal;
import dev.poolscope.load.Work;
import dev.poolscope.monitor.PoolRegistry;
import dev.poolscope.monitor.Servers;
import dev.poolscope.server.JdbcUrl;
import dev.poolscope.server.Login;
import dev.poolscope.server.SessionTag;
import dev.poolscope.server.Vendor;
import dev.poolscope.server.jdbc.Dialect;
import dev.poolscope.sizing.Comparison.Entrant;
import dev.poolscope.util.BadInputException;
import dev.poolscope.util.Fault;
import dev.poolscope.util.TargetException;
import dev.poolscope.util.Words;
import dev.poolscope.workspace.ServerSpec;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Compares pooling styles on the server and with the settings of one hosted pool. */
public final class StyleComparison {
    private final PoolRegistry registry;
    private final Servers servers;
    private final LoadTarget target;
    private final Comparison comparison;
    private final int poolSize;
    private final @Nullable ServerSpec bouncer;

    /** {@code bouncerUrl} is the JDBC URL of a PgBouncer in front of the same database, if there is one. */
    StyleComparison(
            PoolRegistry registry,
            Servers servers,
            LoadService load,
            String pool,
            Comparison comparison,
            @Nullable String bouncerUrl) {
        this.registry = registry;
        this.servers = servers;
        this.comparison = comparison;
        target = load.target(pool);
        poolSize = target.pool().settings().maximumPoolSize();
        if (bouncerUrl != null && JdbcUrl.parse(bouncerUrl).vendor() != Vendor.POSTGRESQL) {
            throw new BadInputException("Give PgBouncer as a JDBC URL, such as jdbc:postgresql://host:6432/shop.");
        }
        bouncer = bouncerUrl == null
                ? null
                : servers.secrets()
                        .adopt(new ServerSpec(
                                        "PgBouncer",
                                        bouncerUrl,
                                        target.address().user())
                                .withVia(target.address().via()));
    }

    /** Blocks on the server. {@code progress} gets the results so far. */
    public Proposal<List<StyleResult>> propose(Work work, Consumer<List<StyleResult>> progress) {
        work.requireMeasurable("a comparison");
        var consequences = new ArrayList<>(target.consequencesOf(work));
        int clients = comparison.pace().callers() * work.connectionsPerPass();
        target.objectionTo(Math.max(poolSize, clients)).ifPresent(consequences::add);
        if (bouncer != null) {
            consequences.add(
                    "This opens " + Words.count(clients, "connection") + " to PgBouncer, whose own limits are not"
                            + " seen from here, so its other clients may be locked out.");
        }
        return new Proposal<>(
                "Compare", "pooling styles on " + target.pool().name(), List.copyOf(consequences), stop -> {
                    Login viaBouncer = bouncer == null ? null : checkedLogin(bouncer);
                    return target.with(work, stop, workload -> {
                        List<StyleResult> results = new ArrayList<>();
                        measureAll(
                                viaBouncer,
                                entrant -> {
                                    results.add(comparison.measure(entrant, workload, stop));
                                    progress.accept(List.copyOf(results));
                                },
                                stop);
                        return List.copyOf(results);
                    });
                });
    }

    /** PgBouncer comes last, since it keeps its server sessions open afterwards. */
    private void measureAll(@Nullable Login viaBouncer, Consumer<Entrant> measure, StopSignal stop) {
        Login direct = servers.loginFor(target.pool());
        String tag = target.pool().name() + " unpooled";
        try (var source = Unpooled.perRequest(() -> target.open(direct, tag))) {
            measure.accept(new Entrant(PoolingStyle.PER_REQUEST, source, source::peak));
        }
        try (var source = Unpooled.perCaller(() -> target.open(direct, tag))) {
            measure.accept(new Entrant(PoolingStyle.PERSISTENT, source, source::peak));
        }
        try (TrialPool trial = new TrialPool(servers, target.pool(), poolSize)) {
            Filling.await(trial.resizing(), poolSize, stop);
            measure.accept(new Entrant(
                    PoolingStyle.POOL,
                    trial.dataSource(),
                    () -> trial.resizing().size().total()));
        }
        if (viaBouncer != null) {
            String first = target.pool().name() + " bounced";
            try (var source = Unpooled.perRequest(() -> target.open(viaBouncer, first))) {
                measure.accept(new Entrant(PoolingStyle.BOUNCER_PER_REQUEST, source, () -> serverSessions(first)));
            }
            String second = first + " kept";
            try (var source = Unpooled.perCaller(() -> target.open(viaBouncer, second))) {
                measure.accept(new Entrant(PoolingStyle.BOUNCER_PERSISTENT, source, () -> serverSessions(second)));
            }
        }
    }

    /** Named statements break in transaction mode before PgBouncer 1.21; a setting in the URL still wins. */
    private Login checkedLogin(ServerSpec spec) {
        while (true) {
            Login login = servers.secrets().login(spec).withProperties(Map.of("prepareThreshold", "0"));
            try (Connection _ = servers.connector().open(login, target.pool().name() + " bounced")) {
                return login;
            } catch (SQLException closing) {
                throw new TargetException(Dialect.forUrl(login.url()).classify(closing, login));
            } catch (TargetException refused) {
                if (refused.fault().kind() != Fault.Kind.BAD_LOGIN
                        || !servers.secrets().ask(login)) {
                    throw refused;
                }
            }
        }
    }

    /** PgBouncer hands each client's application name on to the server session that serves it. */
    private double serverSessions(String tag) {
        long count = registry.link(target.pool().server()).stream()
                .flatMap(link -> link.read().sessions().stream())
                .filter(session -> SessionTag.of(tag).equals(session.application()))
                .count();
        return count == 0 ? Double.NaN : (double) count;
    }
}
