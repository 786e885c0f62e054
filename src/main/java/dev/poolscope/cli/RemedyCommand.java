package dev.poolscope.cli;

import dev.poolscope.findings.Finding;
import dev.poolscope.findings.Remedy;
import dev.poolscope.monitor.FleetSnapshot;
import dev.poolscope.pool.BorrowRef;
import dev.poolscope.pool.PoolId;
import dev.poolscope.pool.PoolInfo;
import dev.poolscope.pool.PoolReading;
import dev.poolscope.pool.SessionMatcher;
import dev.poolscope.util.Redaction;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The command that ends what a finding's button would end, on the target as it was typed but for its passwords. */
record RemedyCommand(TargetOptions target, FleetSnapshot fleet) {
    private static final Pattern NEEDS_NO_QUOTES = Pattern.compile("[\\w@:./+-]+");

    /** Empty if the finding offers to end nothing, or {@code close} cannot reach it. */
    Optional<String> of(Finding finding) {
        return switch (finding.remedy()) {
            case Remedy.CloseConnections close -> forBorrows(close.borrows());
            case Remedy.CancelQueries cancel -> forBorrows(cancel.borrows());
            case Remedy.EndSession end when stillBlocks(end) -> forSession(finding, end);
            case null, default -> Optional.empty();
        };
    }

    /** No command only cancels, as the window's button for slow SQL does. */
    static String heading(@Nullable Remedy remedy) {
        return switch (remedy) {
            case Remedy.EndSession _ -> "To kill the session";
            case Remedy.CancelQueries _ -> "To force-close the connections (not just cancel their SQL)";
            case null, default -> "To force-close the connections";
        };
    }

    private Optional<String> forBorrows(List<BorrowRef> borrows) {
        var ids = new ArrayList<String>();
        borrows.forEach(borrow -> attached(borrow.pool())
                .ifPresent(pool -> ids.addAll(List.of("--connection", BorrowIds.of(borrow, pool.origin())))));
        return borrows.stream()
                .flatMap(borrow -> attached(borrow.pool()).stream())
                .findFirst()
                .map(pool -> close(pool, ids));
    }

    /** A finding may be over by now, and its blocker's session at other work. */
    private boolean stillBlocks(Remedy.EndSession end) {
        return fleet.server(end.server()).stream()
                .flatMap(server -> server.sessions().stream())
                .anyMatch(session -> session.blockers().contains(end.session().id()));
    }

    /** {@code close} ends only sessions of its pool's login. */
    private Optional<String> forSession(Finding finding, Remedy.EndSession end) {
        return finding.pools().stream()
                .flatMap(pool -> attached(pool).stream())
                .filter(pool -> fleet.server(pool.server())
                        .filter(server -> server.name().equals(end.server())
                                && server.sessions().stream()
                                        .anyMatch(session -> session.key().equals(end.session())
                                                && new SessionMatcher(server)
                                                        .couldBelong(
                                                                session, SessionMatcher.Pool.of(pool, 0, List.of()))))
                        .isPresent())
                .findFirst()
                .map(pool -> close(pool, List.of("--session", end.session().toString())));
    }

    private Optional<PoolInfo> attached(PoolId pool) {
        return fleet.pool(pool).filter(_ -> !pool.isHosted()).map(PoolReading::info);
    }

    private String close(PoolInfo pool, List<String> choice) {
        var words = new ArrayList<>(List.of("poolscope", "close", Redaction.scrub(target.target)));
        add(words, "--server", target.route.server);
        add(words, "--pooler", target.route.pooler);
        add(words, "--via", target.route.via);
        PoolId id = pool.serviceId();
        long namesakes = fleet.merged().stream()
                .filter(other -> other.id().name().equals(id.name()))
                .count();
        words.addAll(List.of("--pool", namesakes > 1 ? id.toString() : id.name()));
        words.addAll(choice);
        return words.stream().map(RemedyCommand::quoted).collect(Collectors.joining(" "));
    }

    private static void add(List<String> words, String option, @Nullable String value) {
        if (value != null) {
            words.addAll(List.of(option, Redaction.scrub(value)));
        }
    }

    /** A pool's or replica's name comes from the application, and must stay text in a shell. */
    static String quoted(String word) {
        return NEEDS_NO_QUOTES.matcher(word).matches() ? word : "'" + word.replace("'", "'\\''") + "'";
    }
}
