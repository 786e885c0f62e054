package dev.poolscope.cli;

import dev.poolscope.app.Workbench;
import dev.poolscope.change.Change;
import dev.poolscope.change.JournalEntry;
import dev.poolscope.change.Outcome;
import dev.poolscope.monitor.PoolRegistry;
import dev.poolscope.pool.BorrowRef;
import dev.poolscope.pool.Origin;
import dev.poolscope.pool.PoolId;
import dev.poolscope.pool.PoolInspection;
import dev.poolscope.pool.PooledConnection;
import dev.poolscope.pool.SessionMatcher;
import dev.poolscope.server.ServerSession;
import dev.poolscope.server.ServerState;
import dev.poolscope.source.ConnectionClosing;
import dev.poolscope.util.BadInputException;
import dev.poolscope.util.Durations;
import dev.poolscope.util.Fault;
import dev.poolscope.util.TargetException;
import dev.poolscope.util.Verdict;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "close",
        description = "Force-close connections: end their server sessions, free their slots and check both.")
final class CloseCommand extends Subcommand {
    record Result(String service, @Nullable String instance, long closed, long verified, List<Part> connections) {}

    record Part(String connection, String status, String result) {}

    static final class Choice {
        @Option(
                names = "--connection",
                paramLabel = "ID",
                description = "An id from the connections command, skipped if that borrow has ended; may be repeated.")
        List<String> ids = new ArrayList<>();

        @Option(
                names = "--held-over",
                paramLabel = "TIME",
                description = "Every connection that has been held for longer.")
        @Nullable
        Duration heldOver;

        @Option(
                names = "--session",
                paramLabel = "ID",
                description = "Kill this server session of the pool's login instead, where no session is proven.")
        @Nullable
        String session;
    }

    @Mixin
    TargetOptions target;

    @Mixin
    Consent consent;

    @ArgGroup(multiplicity = "1")
    Choice choice = new Choice();

    @Mixin
    JsonOutput json;

    private Origin origin = new Origin("", null, null);

    @Override
    public Integer call() throws InterruptedException {
        try (Workbench workbench = target.open(terminal().options())) {
            PoolId pool = target.attachedPool(workbench);
            origin = workbench.registry().info(pool).orElseThrow().origin();
            if (choice.session != null) {
                return kill(workbench, pool, choice.session);
            }
            PoolRegistry registry = workbench.registry();
            registry.whyNot(pool, ConnectionClosing.class).ifPresent(reason -> {
                throw new BadInputException(reason);
            });
            var missed = new ArrayList<Outcome>();
            List<BorrowRef> borrows = choice.heldOver == null
                    ? named(registry, pool, missed)
                    : heldOver(registry, pool, choice.heldOver, missed);
            if (borrows.isEmpty()) {
                if (choice.heldOver != null) {
                    terminal()
                            .tell("No connection of " + pool + (missed.isEmpty() ? "" : " that could be read")
                                    + " has been held for that long.");
                }
                return report(List.of(), missed);
            }
            Outcome outcome = consent.change(workbench, terminal(), new Change.ForceClose(borrows));
            if (outcome.parts().isEmpty()) {
                throw new TargetException(Fault.Kind.OTHER, outcome.result());
            }
            int status = report(outcome.parts(), missed);
            if (outcome.count(JournalEntry.Status.UNVERIFIED) > 0) {
                terminal()
                        .tell(
                                "To kill a session that has stayed, run close again with --server JDBC_URL --session ID.");
            }
            return status;
        }
    }

    private int kill(Workbench workbench, PoolId pool, String id) {
        PoolRegistry registry = workbench.registry();
        ServerState server = registry.info(pool)
                .flatMap(info -> registry.logIn(info.server()))
                .orElseThrow(
                        () -> new BadInputException("The server of " + pool + " is not known; add --server JDBC_URL."));
        if (server.fault() != null) {
            throw new TargetException(server.fault());
        }
        var matcher = new SessionMatcher(server);
        var login = SessionMatcher.Pool.of(registry.info(pool).orElseThrow(), 0, List.of());
        ServerSession session = server.sessions().stream()
                .filter(one -> one.key().toString().equals(id.strip()) && matcher.couldBelong(one, login))
                .findFirst()
                .orElseThrow(() -> new BadInputException(
                        server.name() + " has no session '" + id + "' with the user and database of " + pool + "."));
        Outcome outcome = consent.change(workbench, terminal(), new Change.KillSession(server.name(), session.key()));
        return report(List.of(outcome), List.of());
    }

    /** {@code missed} are the connections and replicas that nothing was done to. */
    private int report(List<Outcome> acted, List<Outcome> missed) {
        List<Outcome> parts = Stream.concat(acted.stream(), missed.stream()).toList();
        long verified = acted.stream().filter(Outcome::isDone).count();
        long unverified = acted.stream()
                .filter(part -> part.status() == JournalEntry.Status.UNVERIFIED)
                .count();
        print(new Result(
                origin.service(),
                origin.instance(),
                verified + unverified,
                verified,
                parts.stream()
                        .map(part -> new Part(part.action(), part.status().label(), part.result()))
                        .toList()));
        Set<JournalEntry.Status> seen = parts.stream().map(Outcome::status).collect(Collectors.toSet());
        if (seen.contains(JournalEntry.Status.FAILED)) {
            return Exit.TARGET_FAILED;
        }
        return seen.contains(JournalEntry.Status.UNVERIFIED) ? Exit.COULD_NOT_TELL : Exit.FINE;
    }

    private List<BorrowRef> named(PoolRegistry registry, PoolId pool, List<Outcome> missed) {
        var borrows = new ArrayList<BorrowRef>();
        for (String id : choice.ids) {
            String replica = pool.source() + "@" + BorrowIds.instanceIn(id).orElse("");
            BorrowIds.parse(registry, pool, id)
                    .ifPresentOrElse(
                            borrows::add,
                            () -> missed.add(registry.unattached(pool).stream()
                                    .filter(gap -> gap.subject().equals(replica))
                                    .findFirst()
                                    .map(CloseCommand::unread)
                                    .orElseGet(() -> new Outcome(
                                            "Connection " + id,
                                            JournalEntry.Status.SKIPPED,
                                            "No replica of that name runs now.",
                                            List.of()))));
        }
        return borrows;
    }

    private static Outcome unread(Verdict.Gap gap) {
        return new Outcome(
                gap.subject(), JournalEntry.Status.UNVERIFIED, "It could not be read. " + gap.reason(), List.of());
    }

    /** A borrow from before the attach may be older than its session shows, so this waits until it has passed the limit. */
    private List<BorrowRef> heldOver(PoolRegistry registry, PoolId pool, Duration limit, List<Outcome> missed)
            throws InterruptedException {
        double limitMs = limit.toNanos() / 1e6;
        boolean announced = false;
        while (true) {
            PoolInspection now = registry.inspect(pool, false);
            List<PooledConnection> held =
                    now.connections().stream().filter(PooledConnection::inUse).toList();
            OptionalDouble undecided = held.stream()
                    .filter(connection -> connection.heldAtLeast() && connection.heldMs() <= limitMs)
                    .mapToDouble(connection -> limitMs - connection.heldMs())
                    .max();
            if (undecided.isEmpty()) {
                now.unread().forEach(gap -> missed.add(unread(gap)));
                return held.stream()
                        .filter(connection -> connection.heldMs() > limitMs)
                        .map(PooledConnection::ref)
                        .toList();
            } else if (!announced) {
                terminal()
                        .tell("Some borrows began before the attach; watching them for up to "
                                + Durations.describe(undecided.getAsDouble()) + ".");
                announced = true;
            }
            Thread.sleep(Math.clamp((long) undecided.getAsDouble(), 10, 500));
        }
    }

    private void print(Result result) {
        if (json.enabled) {
            json.print(result);
            return;
        }
        result.connections.forEach(part -> terminal().print(part.connection + ": " + part.result));
        terminal().out().println(result.closed + " closed, " + result.verified + " verified on the server.");
    }
}
