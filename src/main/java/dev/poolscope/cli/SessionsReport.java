package dev.poolscope.cli;

import dev.poolscope.pool.Metric;
import dev.poolscope.pool.SessionMatcher;
import dev.poolscope.server.ServerLimits;
import dev.poolscope.server.ServerSession;
import dev.poolscope.server.ServerState;
import dev.poolscope.server.SessionKey;
import dev.poolscope.sessions.BlockingTree;
import dev.poolscope.sessions.Client;
import dev.poolscope.sessions.ClientUse;
import dev.poolscope.sessions.LimitUse;
import dev.poolscope.sessions.Owner;
import dev.poolscope.sessions.SessionActivity;
import dev.poolscope.sessions.SessionSummary;
import dev.poolscope.sessions.StatementUse;
import dev.poolscope.util.Durations;
import dev.poolscope.util.SqlForm;
import dev.poolscope.util.SqlLine;
import dev.poolscope.util.Words;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One server as {@code sessions} prints it. */
record SessionsReport(
        ServerState server, SessionSummary summary, Map<SessionKey, SessionMatcher.Tie> ties, SqlForm form) {
    private static final int PRINTED_STATEMENTS = 10;
    private static final int PRINTED_SQL_LENGTH = 100;

    static JsonOutput.Fields json(List<SessionsReport> reports, List<String> gaps) {
        return JsonOutput.object()
                .put("servers", reports.stream().map(SessionsReport::serverJson).toList())
                .put(
                        "clients",
                        all(reports, report -> report.summary.clients().stream().map(report::toJson)))
                .put(
                        "statements",
                        all(
                                reports,
                                report -> report.summary.statements().stream().map(report::toJson)))
                .put(
                        "blocking",
                        all(
                                reports,
                                report -> BlockingTree.of(report.server.sessions()).stream()
                                        .map(report::toJson)))
                .put(
                        "sessions",
                        all(reports, report -> report.server.sessions().stream().map(report::toJson)))
                .put("gaps", gaps);
    }

    private static List<JsonOutput.Fields> all(
            List<SessionsReport> reports, Function<SessionsReport, Stream<JsonOutput.Fields>> rows) {
        return reports.stream().flatMap(rows).toList();
    }

    private JsonOutput.Fields serverJson() {
        return JsonOutput.object()
                .put("name", server.name())
                .put("product", server.product())
                .put("total", server.sessions().size())
                .put("limit", server.limits() == null ? null : server.limits().usable())
                .put(
                        "limits",
                        LimitUse.in(server).stream()
                                .map(use -> JsonOutput.object()
                                        .put("scope", use.scope())
                                        .put("name", use.name())
                                        .put("total", use.open())
                                        .put("limit", use.limit()))
                                .toList())
                .put("samples", summary.samples())
                .put("missingGrant", server.missingGrant());
    }

    private JsonOutput.Fields row(Client client, @Nullable Owner owner) {
        return row().put("host", client.host())
                .put("user", client.user())
                .put("application", client.application())
                .put("pool", owner == null ? null : owner.pool())
                .put("certainty", owner == null ? null : owner.certainty());
    }

    private JsonOutput.Fields row() {
        return JsonOutput.object().put("server", server.name());
    }

    private static @Nullable Long whole(double count) {
        return Double.isNaN(count) ? null : Math.round(count);
    }

    private JsonOutput.Fields toJson(ClientUse use) {
        return row(use.client(), use.owner())
                .put("total", whole(use.total()))
                .put("active", whole(use.active()))
                .put("lockWait", whole(use.count(SessionActivity.LOCK)))
                .put("idleInTransaction", whole(use.count(SessionActivity.IDLE_IN_TRANSACTION)))
                .put("peak", whole(use.peak()))
                .put("meanActive", use.meanActive());
    }

    private JsonOutput.Fields toJson(StatementUse use) {
        return row().put("sql", use.sql())
                .put("share", use.share())
                .put("meanActive", use.active())
                .put("meanLockWait", use.lockWait())
                .put("meanIdleInTransaction", use.idleInTransaction());
    }

    private JsonOutput.Fields toJson(BlockingTree.Node node) {
        return row().put("id", node.id()).put("depth", node.depth()).put("blocked", node.blocked());
    }

    private JsonOutput.Fields toJson(ServerSession session) {
        return row(Client.of(session), ownerOf(session))
                .put("id", session.key().id())
                .put("database", session.database())
                .put("state", session.state().label())
                .put("stateMs", session.stateMs())
                .put("transactionMs", session.transactionMs())
                .put("waitEvent", session.waitEvent())
                .put("blockers", session.blockers())
                .put("sql", form.apply(session.sql()));
    }

    private @Nullable Owner ownerOf(ServerSession session) {
        SessionMatcher.Tie tie = ties.get(session.key());
        return tie == null ? null : new Owner(tie.pool(), tie.certainty());
    }

    void print(Terminal terminal) {
        ServerLimits limits = server.limits();
        terminal.print(server.name() + ", " + server.product() + ": "
                + Words.count(server.sessions().size(), "session")
                + (limits == null ? "" : " of " + limits.usable() + " (" + limits.explanation() + ")") + ".");
        LimitUse.in(server)
                .forEach(use -> terminal.print(
                        Words.capitalized(use.subject()) + ": " + use.open() + " of its " + use.limit() + "."));
        section(
                terminal,
                "Clients",
                List.of("application", "user", "host", "pool", "open", "active", "lock wait", "idle in transaction"),
                summary.clients().stream()
                        .map(use -> List.of(
                                Objects.toString(use.client().application(), "–"),
                                Objects.toString(use.client().user(), "–"),
                                use.hostLabel(),
                                use.owner() == null ? "–" : use.owner().label(),
                                Metric.TOTAL.format(use.total()),
                                Metric.TOTAL.format(use.active()),
                                Metric.TOTAL.format(use.count(SessionActivity.LOCK)),
                                Metric.TOTAL.format(use.count(SessionActivity.IDLE_IN_TRANSACTION)))));
        section(
                terminal,
                "Top statements, from " + Words.count(summary.samples(), "sample"),
                List.of("share", "mean active", "in lock wait", "statement"),
                summary.statements().stream()
                        .filter(use -> use.active() > 0)
                        .limit(PRINTED_STATEMENTS)
                        .map(use -> List.of(
                                Words.percent(use.share()),
                                SessionSummary.format(use.active()),
                                SessionSummary.format(use.lockWait()),
                                shortened(use.label()))));
        List<String> columns = List.of("session", "client", "state", "for", "waits", "statement");
        section(
                terminal,
                "Blocking, root first",
                columns,
                BlockingTree.of(server.sessions()).stream().map(this::cells));
        section(
                terminal,
                "Sessions at work",
                columns,
                server.sessions().stream()
                        .filter(session -> SessionActivity.of(session).isAtWork())
                        .map(session -> cells(session, "", Objects.toString(session.waitEvent(), "–"))));
    }

    private List<String> cells(BlockingTree.Node node) {
        ServerSession session = node.session();
        String blocks = "blocks " + node.blocked();
        return session == null
                ? List.of(ServerSession.label(node.id()), node.describeUnlisted(), "–", "–", blocks, "")
                : cells(
                        session,
                        "  ".repeat(node.depth()),
                        node.blocked() > 0 ? blocks : Objects.toString(session.waitEvent(), "–"));
    }

    private List<String> cells(ServerSession session, String indent, String waits) {
        Owner owner = ownerOf(session);
        return List.of(
                indent + session.key(),
                owner == null ? Client.of(session).label() : owner.label(),
                session.state().label(),
                Durations.describe(session.stateMs()),
                waits,
                shortened(Objects.toString(form.apply(session.sql()), "")));
    }

    private String shortened(String sql) {
        return form == SqlForm.WHOLE
                ? sql.replaceAll("\\s+", " ")
                : Words.shortened(SqlLine.of(sql), PRINTED_SQL_LENGTH);
    }

    private static void section(Terminal terminal, String title, List<String> header, Stream<List<String>> rows) {
        List<List<String>> all = rows.toList();
        if (!all.isEmpty()) {
            terminal.out().println(System.lineSeparator() + title);
            terminal.table(header, all);
        }
    }
}
