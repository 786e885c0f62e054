package dev.poolscope.findings;

import dev.poolscope.monitor.FleetSnapshot;
import dev.poolscope.monitor.SourceStatus;
import dev.poolscope.pool.PoolReading;
import dev.poolscope.server.ServerState;
import dev.poolscope.server.Vendor;
import dev.poolscope.util.Surface;
import dev.poolscope.util.Verdict;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** What is remembered about the servers' budgets. They are costly, so they are recomputed only on a change or when old. */
final class WatchedBudgets {
    /** Recompute after this many times {@code confirmAfter}, since {@link #outline} misses some changes. */
    private static final int ROUTINE_FACTOR = 30;

    final Debouncer findings = new Debouncer();

    /** Why a server's budget cannot be told, by its name. */
    Map<String, String> unknown = Map.of();

    private long lastLook = Long.MIN_VALUE / 2;
    private long lastCheck = Long.MIN_VALUE / 2;
    private int lastOutline;

    /** Returns whether {@link #unknown} has changed. */
    boolean judge(FleetSnapshot snapshot, long now, FindingPolicy policy, Surface surface) {
        long confirm = policy.millis(Threshold.CONFIRM_AFTER);
        if (now - lastCheck < 2 * confirm && !findings.awaitsConfirmation()) {
            return false;
        }
        lastCheck = now;
        int outline = outline(snapshot);
        if (outline == lastOutline
                && findings.isEmpty()
                && evidence(snapshot).gaps().isEmpty()
                && now - lastLook < ROUTINE_FACTOR * confirm) {
            return false;
        }
        lastLook = now;
        lastOutline = outline;
        Map<String, String> before = unknown;
        unknown = new HashMap<>();
        findings.update(OverBudgetRule.check(snapshot, surface, unknown::put), now, policy);
        return !unknown.equals(before);
    }

    /** The budgets that could not be told although their server is read. */
    Verdict evidence(FleetSnapshot snapshot) {
        return Verdict.all(snapshot.servers().stream()
                .filter(server -> server.fault() == null && !server.vendor().has(Vendor.Trait.NO_SESSION_LIMIT))
                .flatMap(server -> Stream.ofNullable(unknown.get(server.name()))
                        .map(reason -> Verdict.missing(server.name(), reason)))
                .toList());
    }

    /** A hash of the sizes, limits and session counts. */
    private static int outline(FleetSnapshot snapshot) {
        int hash = 1;
        for (PoolReading pool : snapshot.pools()) {
            hash = 31 * hash + pool.requestedSize().maximum();
        }
        for (ServerState server : snapshot.servers()) {
            hash = 31 * hash
                    + Objects.hash(
                            server.limits(), server.fault(), server.sessions().size());
        }
        for (SourceStatus source : snapshot.sources()) {
            hash = 31 * hash + Objects.hash(source.server(), source.fault(), source.pooler());
        }
        return hash;
    }
}
