package dev.poolscope.cli;

import dev.poolscope.app.Workbench;
import dev.poolscope.monitor.FleetSnapshot;
import dev.poolscope.pool.ApplicationCode;
import dev.poolscope.pool.Caller;
import dev.poolscope.pool.Certainty;
import dev.poolscope.pool.ConnectionView;
import dev.poolscope.pool.PoolId;
import dev.poolscope.pool.PoolInfo;
import dev.poolscope.pool.PoolInspection;
import dev.poolscope.pool.PoolReading;
import dev.poolscope.pool.PooledConnection;
import dev.poolscope.server.ServerSession;
import dev.poolscope.server.ServerState;
import dev.poolscope.source.ConnectionListing;
import dev.poolscope.util.Durations;
import dev.poolscope.util.SqlForm;
import dev.poolscope.util.Verdict;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "connections", description = "List a pool's connections with their holders and server sessions.")
final class ConnectionsCommand extends Subcommand {
    record Session(
            long id,
            boolean proven,
            String state,
            @Nullable Double stateMs,
            @Nullable String waitEvent,
            @Nullable Double transactionMs,
            List<Long> blockers,
            @Nullable String sql) {}

    /** The shape of the JSON. */
    record Json(
            String id,
            String source,
            String pool,
            String service,
            @Nullable String instance,
            String state,
            @Nullable Double ageMs,
            @Nullable Double heldMs,
            boolean heldAtLeast,
            @Nullable String thread,
            boolean holderLikely,
            @Nullable String frame,
            List<String> stack,
            List<String> borrowSite,
            @Nullable Session serverSession) {}

    @Mixin
    TargetOptions target;

    @Mixin
    Consent consent;

    @Option(names = "--stacks", description = "Add each holder's current stack and borrow site.")
    boolean stacks;

    @Option(names = "--sql", description = "Print statements whole, with their literals and comments.")
    boolean sql;

    @Mixin
    PackageOptions packages;

    @Mixin
    JsonOutput json;

    @Override
    public Integer call() {
        try (Workbench workbench = target.open(packages.addTo(terminal().options()))) {
            var rows = new ArrayList<Json>();
            var notes = new LinkedHashSet<String>();
            FleetSnapshot snapshot = TargetOptions.connect(workbench, terminal());
            var unread = new ArrayList<Verdict.Gap>();
            for (PoolId pool : listable(workbench, target.merged(snapshot, target.withoutPooler(snapshot)))) {
                PoolInspection inspection = workbench.registry().inspect(TargetOptions.attached(pool), true);
                unread.addAll(inspection.unread());
                for (PoolInspection part : inspection.parts()) {
                    PoolInfo info = workbench
                            .registry()
                            .info(part.pool())
                            .or(() -> snapshot.pool(part.pool()).map(PoolReading::info))
                            .orElseThrow();
                    part.views()
                            .forEach(view -> rows.add(toJson(
                                    view, info, workbench.registry().workspace().applicationCode())));
                    notes.addAll(whyDashes(part));
                }
            }
            unread.stream()
                    .filter(gap -> !TargetOptions.gapsIn(snapshot).contains(gap))
                    .forEach(gap -> terminal().warn(gap.toString()));
            if (json.enabled) {
                json.print(Map.of("connections", rows));
            } else {
                print(rows);
            }
            notes.forEach(terminal()::tell);
            return unread.isEmpty() ? target.exitAfterShowing(snapshot) : Exit.COULD_NOT_TELL;
        }
    }

    /** The pools that can be listed. If none can, returns all, so that the first one fails with its reason. */
    private static List<PoolId> listable(Workbench workbench, List<PoolId> pools) {
        List<PoolId> able = pools.stream()
                .filter(pool -> !pool.isHosted()
                        && workbench
                                .registry()
                                .whyNot(pool, ConnectionListing.class)
                                .isEmpty())
                .toList();
        return able.isEmpty() ? pools : able;
    }

    private static List<String> whyDashes(PoolInspection inspection) {
        var notes = new ArrayList<String>();
        if (inspection.connections().stream().anyMatch(one -> one.heldAtLeast() && one.holder() == null)) {
            notes.add("A borrow from before the attach has no known thread, and may be much older than shown.");
        }
        ServerState server = inspection.server();
        boolean unmatched = inspection.views().stream()
                .anyMatch(view -> view.provenSession().isEmpty());
        if (unmatched && server == null) {
            notes.add("To see the server sessions, add --server JDBC_URL.");
        } else if (inspection.connections().stream()
                .anyMatch(one -> one.viaPooler() && one.relay().isEmpty())) {
            notes.add("To follow connections through PgBouncer, add --pooler pgbouncer://user@host:port.");
        } else if (inspection.connections().stream().anyMatch(PooledConnection::isBetweenTransactions)) {
            notes.add("Behind PgBouncer, a connection has a session only while the pooler lends it one.");
        } else if (unmatched && server != null && server.missingGrant() != null) {
            notes.add("To see the sessions of other users: " + server.missingGrant() + ".");
        }
        return notes;
    }

    private Json toJson(ConnectionView view, PoolInfo pool, ApplicationCode code) {
        PooledConnection connection = view.connection();
        Caller holder = connection.holder();
        Session session = Optional.ofNullable(view.session())
                .map(found -> new Session(
                        found.key().id(),
                        !view.isLikely(),
                        found.state().label(),
                        JsonOutput.number(found.stateMs()),
                        found.waitEvent(),
                        JsonOutput.number(found.transactionMs()),
                        found.blockers(),
                        SqlForm.of(sql).apply(found.sql())))
                .orElse(null);
        return new Json(
                BorrowIds.of(view.ref(), pool.origin()),
                pool.source(),
                pool.id().name(),
                pool.origin().service(),
                pool.origin().instance(),
                connection.state(),
                JsonOutput.number(connection.ageMs()),
                JsonOutput.number(connection.heldMs()),
                connection.heldAtLeast(),
                holder == null ? null : holder.name(),
                connection.holderCertainty() == Certainty.LIKELY,
                connection.firstFrame(code).orElse(null),
                holder == null || !stacks ? List.of() : holder.stack(),
                stacks ? connection.borrowSite() : List.of(),
                session);
    }

    private void print(List<Json> rows) {
        boolean oneSource = rows.stream().map(Json::source).distinct().count() == 1;
        terminal()
                .table(
                        List.of("id", "pool", "state", "age", "held", "code", "thread", "server session"),
                        rows.stream()
                                .map(row -> List.of(
                                        row.id,
                                        oneSource ? row.pool : row.source + "/" + row.pool,
                                        row.state,
                                        time(row.ageMs),
                                        (row.heldAtLeast ? "at least " : "") + time(row.heldMs),
                                        row.frame == null ? "–" : ApplicationCode.shortMethod(row.frame),
                                        (row.holderLikely ? "likely " : "")
                                                + Objects.requireNonNullElse(row.thread, "–"),
                                        describe(row.serverSession)))
                                .toList());
        for (Json row : rows) {
            printStack("Holder of connection " + row.id, row.stack);
            printStack("Connection " + row.id + " was borrowed", row.borrowSite);
        }
    }

    private void printStack(String title, List<String> frames) {
        if (!frames.isEmpty()) {
            terminal().out().println(System.lineSeparator() + title);
            frames.forEach(frame -> terminal().print("    at " + frame));
        }
    }

    private static String describe(@Nullable Session session) {
        if (session == null) {
            return "–";
        }
        return (session.proven ? "" : "likely ") + session.id + " " + session.state
                + (session.stateMs == null ? "" : " for " + time(session.stateMs))
                + (session.transactionMs == null ? "" : ", transaction " + time(session.transactionMs))
                + (session.blockers.isEmpty()
                        ? ""
                        : ", blocked by "
                                + session.blockers.stream()
                                        .map(ServerSession::label)
                                        .toList())
                + (session.sql == null ? "" : ": " + session.sql);
    }

    private static String time(@Nullable Double millis) {
        return Durations.describe(millis == null ? Double.NaN : millis);
    }
}
