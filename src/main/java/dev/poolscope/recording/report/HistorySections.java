package dev.poolscope.recording.report;

import static dev.poolscope.recording.report.Html.tag;

import dev.poolscope.profile.Profile;
import dev.poolscope.sessions.SessionSource;
import dev.poolscope.sessions.SessionSummary;
import dev.poolscope.util.Moments;
import dev.poolscope.util.Words;
import java.time.Duration;
import java.util.List;

/** The parts of the report that come from connection time and from the servers' sessions. */
final class HistorySections {
    private static final int MAX_ROWS = 10;
    private static final int MAX_SERVERS = 12;
    private static final long MAX_SESSION_MILLIS = Duration.ofMinutes(10).toMillis();

    private HistorySections() {}

    static Html connectionTime(Impact impact) {
        Impact.Span span = impact.span();
        Profile profile = impact.profile(impact.focus(), span);
        if (profile.isEmpty()) {
            return tag("p.muted", "No borrowed connection was sampled" + impact.inFocus() + ".");
        }
        return tag(
                "section",
                tag("p", profile.sentence()),
                tag(
                        "p.muted",
                        Words.count(profile.weight().samples(), "sample") + " of "
                                + Summarizer.listed(impact.focus(), "pool") + ", "
                                + Moments.range(span.from(), span.to())),
                shares("Code", profile.byCode()),
                shares("Statement", profile.bySql()));
    }

    private static Html shares(String title, List<Profile.Part<String>> parts) {
        return parts.isEmpty()
                ? Html.NONE
                : Html.table(
                        "table.shares",
                        List.of(title, "Share", "Samples", "Doing"),
                        parts.stream()
                                .limit(MAX_ROWS)
                                .map(part -> List.of(
                                        tag("pre", part.key()),
                                        Words.percent(part.time().share()),
                                        part.time().weight().samples(),
                                        part.time().doing() + (part.time().isLikely() ? " (likely holder)" : ""))));
    }

    static Html sessions(Impact impact) {
        SessionSource source = impact.excerpt().histories().sessions();
        List<String> servers = source.servers();
        Impact.Span span = impact.span();
        // An incident's start shows its cause best, and a quiet range's end shows how things stand.
        Impact.Span shown = impact.isQuiet()
                ? new Impact.Span(Math.max(span.from(), span.to() - MAX_SESSION_MILLIS), span.to())
                : new Impact.Span(span.from(), Math.min(span.to(), span.from() + MAX_SESSION_MILLIS));
        return servers.isEmpty()
                ? tag("p.muted", "No server's sessions were recorded.")
                : Html.of(
                        servers.stream()
                                .limit(MAX_SERVERS)
                                .map(server -> sessions(source, server, shown))
                                .toList(),
                        tag("p.muted", "The largest clients and statements are shown; the sessions CSV has them all."));
    }

    private static Html sessions(SessionSource source, String server, Impact.Span span) {
        var sums = new SessionSummary.Builder(_ -> true);
        source.scan(server, span.from(), span.to(), sums);
        SessionSummary summary = sums.build();
        return tag(
                "section",
                tag("h3", server),
                tag("p.muted", Words.count(summary.samples(), "sample") + ", " + Moments.range(span.from(), span.to())),
                Html.table(
                        "table.shares",
                        List.of("Client", "Peak open", "Mean active", "Pool"),
                        summary.clients().stream()
                                .limit(MAX_ROWS)
                                .map(use -> List.of(
                                        use.client().label(),
                                        Math.round(use.peak()),
                                        SessionSummary.format(use.meanActive()),
                                        use.owner() == null ? "" : use.owner().label()))),
                summary.statements().isEmpty()
                        ? Html.NONE
                        : Html.table(
                                "table.shares",
                                List.of("Statement", "Mean active", "In lock wait", "Idle in transaction after"),
                                summary.statements().stream()
                                        .limit(MAX_ROWS)
                                        .map(use -> List.of(
                                                tag("pre", use.label()),
                                                SessionSummary.format(use.active()),
                                                SessionSummary.format(use.lockWait()),
                                                SessionSummary.format(use.idleInTransaction())))));
    }
}
