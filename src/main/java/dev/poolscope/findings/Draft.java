package dev.poolscope.findings;

import dev.poolscope.findings.Finding.BiggerPool;
import dev.poolscope.findings.Finding.Severity;
import dev.poolscope.pool.ApplicationCode;
import dev.poolscope.pool.Caller;
import dev.poolscope.pool.Certainty;
import dev.poolscope.pool.ConnectionView;
import dev.poolscope.pool.PoolId;
import dev.poolscope.profile.Profile;
import dev.poolscope.profile.Use;
import dev.poolscope.server.ServerSession;
import dev.poolscope.util.SqlForm;
import dev.poolscope.util.Words;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A finding while its evidence is gathered. */
final class Draft {
    private static final int MAX_LINES = 8;
    private static final int MAX_FRAMES = 12;

    private final @Nullable PoolId pool;
    private final @Nullable String server;
    private final long time;
    private final List<Evidence> evidence = new ArrayList<>();
    private final Set<Link> links = new HashSet<>();
    private @Nullable String method;
    private ApplicationCode code = ApplicationCode.DEFAULT;
    private String summary;
    private FindingKind kind;
    private String topic = "";
    private Severity severity = Severity.WARNING;
    private @Nullable Remedy remedy;

    Draft(FindingKind kind, @Nullable PoolId pool, @Nullable String server, long time, String summary) {
        this.kind = kind;
        this.pool = pool;
        this.server = server;
        this.time = time;
        this.summary = summary;
    }

    /** For evidence that fits other causes as well as the rule's own. */
    Draft unexplainedIf(boolean ambiguous) {
        kind = ambiguous ? FindingKind.EXHAUSTED : kind;
        return this;
    }

    Draft topic(String name) {
        topic = name;
        return this;
    }

    /** The same fault in the same method is one incident, in whichever pool it shows. */
    Draft method(@Nullable String name) {
        method = name;
        return this;
    }

    /** Takes what is the application's code, and the poolers that it goes through. */
    Draft in(PoolCase source) {
        code = source.code();
        source.views()
                .forEach(view -> view.connection()
                        .relay()
                        .ifPresent(relay -> links.add(new Link.Behind(new PoolId(relay.source(), relay.pool())))));
        return this;
    }

    /** Names the stack's first application frame at the end of the summary, after a phrase such as "borrowed in". */
    Draft blame(String phrase, List<String> stack) {
        code.firstFrame(stack).map(ApplicationCode::shortMethod).ifPresent(name -> {
            method = name;
            summary = summary.substring(0, summary.length() - 1) + ", " + phrase + " " + name + ".";
        });
        return this;
    }

    /** Blames the code that holds that connection. */
    Draft blame(ConnectionView view) {
        return blame(view.connection().holderCertainty() == Certainty.LIKELY ? "likely in" : "in", Holders.stack(view));
    }

    Draft link(Link shared) {
        links.add(shared);
        return this;
    }

    /** Makes it one incident with whatever else is due to that condition of its server. */
    Draft dueToServer(FindingKind condition, String detail) {
        return server == null ? this : link(new Link.Server(condition, server, detail));
    }

    /** Makes it one incident with the lock waits that these sessions cause. */
    Draft heldBy(List<ServerSession> sessions) {
        if (server != null) {
            sessions.forEach(session -> links.add(new Link.Session(server, session.key())));
        }
        return this;
    }

    Draft severity(Severity level) {
        severity = level;
        return this;
    }

    Draft seriousIf(boolean callersSuffer) {
        return severity(callersSuffer ? Severity.SERIOUS : Severity.WARNING);
    }

    Draft fact(String label, String text) {
        return fact(label, text, null);
    }

    Draft fact(String label, String text, @Nullable String sql) {
        if (!text.isEmpty()) {
            evidence.add(new Evidence(label, text, sql));
        }
        return this;
    }

    /** One line for each of the first few items. */
    <T> Draft list(String label, List<T> items, Function<T, String> line) {
        String more = items.size() > MAX_LINES ? "\nand " + (items.size() - MAX_LINES) + " more" : "";
        return fact(label, items.stream().limit(MAX_LINES).map(line).collect(Collectors.joining("\n")) + more);
    }

    /** From the application's first frame on, with libraries folded; if it has none, from outside the pool's code. */
    Draft stack(String label, List<String> frames) {
        Stream<String> lines = code.firstFrame(frames).isEmpty()
                ? Wording.callerFrames(frames).stream()
                : code.fold(frames).stream()
                        .dropWhile(run -> !run.application())
                        .flatMap(run -> run.application()
                                ? run.frames().stream()
                                : Stream.of("… " + Words.count(run.frames().size(), "library frame")));
        return fact(label, lines.limit(MAX_FRAMES).collect(Collectors.joining("\n")));
    }

    /** Who borrowed the connection, where, and what that thread does now. */
    Draft holder(ConnectionView view) {
        stack("Borrow site", view.connection().borrowSite());
        Caller holder = view.connection().holder();
        return holder == null
                ? this
                : stack(Wording.isBorrowing(holder.stack()) ? "Borrowing again at" : "Its thread now", holder.stack());
    }

    Draft lastStatement(@Nullable ServerSession session) {
        return session == null ? this : fact("Last statement", Wording.session(session), session.sql());
    }

    /** The statement that this time mostly runs, or comes after, unless the evidence has one already. */
    Draft statement(Profile time) {
        if (evidence.stream().allMatch(fact -> fact.sql() == null)) {
            time.<String>by(Use::sql).stream().findFirst().ifPresent(top -> {
                boolean runs = top.time().uses().keySet().stream().anyMatch(use -> use.runningSql() != null);
                fact(
                        runs ? "Statement" : "Last statement",
                        Words.percent(top.time().share()) + " of connection time is " + (runs ? "in it" : "after it"),
                        top.key());
            });
        }
        return this;
    }

    /** The first one that is possible stands. */
    Draft remedy(boolean possible, Remedy offered) {
        if (possible && remedy == null) {
            remedy = offered;
        }
        return this;
    }

    /** Leaves out those whose case rests on a session that is only likely. */
    Draft forceClose(boolean possible, List<ConnectionView> candidates) {
        List<ConnectionView> views =
                candidates.stream().filter(view -> !view.isLikely()).toList();
        return remedy(
                possible && !views.isEmpty(), new Remedy.CloseConnections(Remedy.Closing.HELD, Holders.refs(views)));
    }

    /** One line for each of the first few. */
    Draft connections(List<ConnectionView> views) {
        return list("Connections", views, Wording::connection);
    }

    Optional<Finding> advise(BiggerPool biggerPool, String advice) {
        // Each lock is an incident of its own, whichever method takes it.
        if (kind != FindingKind.LOCK_WAIT && method != null) {
            String sql = kind != FindingKind.SLOW_SQL && kind != FindingKind.REPEATED_SQL
                    ? null
                    : evidence.stream()
                            .map(fact -> SqlForm.NORMALIZED.apply(fact.sql()))
                            .filter(Objects::nonNull)
                            .findFirst()
                            .orElse(null);
            links.add(new Link.Code(
                    kind == FindingKind.IDLE_IN_TRANSACTION ? FindingKind.HELD_OUTSIDE_SQL : kind,
                    method,
                    server,
                    sql));
        }
        return Optional.of(new Finding(
                kind,
                pool,
                server,
                topic,
                severity,
                time,
                summary,
                List.copyOf(evidence),
                biggerPool,
                advice,
                remedy,
                method,
                Set.copyOf(links),
                List.of(),
                List.of()));
    }
}
