package dev.poolscope.budget;

import dev.poolscope.pool.Deployment;
import dev.poolscope.pool.Metric;
import dev.poolscope.pool.Placement.SessionLogin;
import dev.poolscope.pool.PoolId;
import dev.poolscope.pool.PoolInfo;
import dev.poolscope.pool.PoolLibrary;
import dev.poolscope.pool.PoolReading;
import dev.poolscope.pool.PoolSize;
import dev.poolscope.pool.SessionMatcher;
import dev.poolscope.pool.Setting;
import dev.poolscope.server.Pooler;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One pool with all its replicas, or all that one PgBouncer may open on a server.
 *
 * @param pools those that are seen; none for a PgBouncer
 * @param parts a PgBouncer's own pools on this server; else none
 * @param service null unless they are all the running replicas of a service
 * @param logins those that its sessions may have
 * @param upstream null unless it is a PgBouncer
 * @param instances how many are counted
 * @param maximum of one instance, the largest if they differ; 0 if unknown
 * @param lowest the size below which Fit to budget may not take it; 0 if its minimum idle follows its maximum
 * @param ceiling over all instances, as is {@code floor}
 * @param open sessions that it holds now
 * @param inUse connections that are borrowed now, in the instance with the most
 * @param certain false if it may use another server, or be a line that another source shows too
 * @param note how its figures come about, where that is not plain; else empty
 */
public record PoolLine(
        String name,
        List<PoolId> pools,
        List<PoolId> parts,
        @Nullable PoolId service,
        Set<SessionLogin> logins,
        Pooler.@Nullable Upstream upstream,
        int instances,
        int maximum,
        int minimumIdle,
        int lowest,
        long ceiling,
        long floor,
        int open,
        int inUse,
        boolean certain,
        String note) {
    private static final Set<SessionLogin> ANY_LOGIN = Set.of(new SessionLogin(null, null));

    static PoolLine of(
            String name,
            @Nullable PoolId service,
            List<Member> members,
            SessionMatcher matcher,
            WhatIf whatIf,
            boolean certain) {
        List<PoolReading> replicas = members.stream().map(Member::reading).toList();
        PoolInfo info = replicas.getFirst().info();
        int[] maxima = members.stream().mapToInt(Member::maximum).toArray();
        int[] minima = replicas.stream()
                .mapToInt(pool -> pool.requestedSize().minimumIdle())
                .toArray();
        int maximum = Arrays.stream(maxima).max().orElseThrow();
        int minimumIdle = Arrays.stream(minima).max().orElseThrow();
        // More instances of an application bring no more PgBouncers.
        int instances = (info.deployment().library() == PoolLibrary.PGBOUNCER ? WhatIf.AS_SEEN : whatIf)
                .instances(replicas.size(), deploymentOf(replicas));
        // HikariCP reports a minimum that merely follows the maximum as if it had been set.
        boolean follows = info.id().isHosted()
                ? !info.settings().has(Setting.MINIMUM_IDLE)
                : info.hasFixedSize() && minimumIdle == maximum;
        return new PoolLine(
                name,
                replicas.stream().map(PoolReading::id).toList(),
                List.of(),
                service,
                members.stream().flatMap(pool -> pool.logins(matcher).stream()).collect(Collectors.toSet()),
                null,
                instances,
                maximum,
                minimumIdle,
                follows ? 0 : Math.max(1, minimumIdle),
                sumOver(instances, maxima, maximum),
                sumOver(instances, minima, minimumIdle),
                openIn(members),
                replicas.stream()
                        .mapToInt(pool -> (int) pool.sample().getOr(Metric.ACTIVE, 0))
                        .max()
                        .orElseThrow(),
                certain,
                info.isUnlimited()
                        ? "it has no maximum; set " + info.keyOf(Setting.MAXIMUM_POOL_SIZE, "one")
                        : maximum == 0 ? "its maximum is not known" : certain ? "" : "it may not count here");
    }

    static PoolLine of(String source, Pooler.Upstream upstream, List<Member> pools) {
        return new PoolLine(
                source + " (PgBouncer)",
                List.of(),
                pools.stream().map(pool -> pool.reading().id()).toList(),
                null,
                ANY_LOGIN,
                upstream,
                1,
                upstream.ceiling(),
                upstream.floor(),
                upstream.ceiling(),
                upstream.ceiling(),
                upstream.floor(),
                openIn(pools),
                0,
                pools.stream().noneMatch(pool -> pool.placement().isInDoubt()),
                upstream.explanation());
    }

    /** Stands for a source that does not answer, so that its share is not taken for zero. */
    static PoolLine unread(String source) {
        return new PoolLine(
                source, List.of(), List.of(), null, ANY_LOGIN, null, 1, 0, 0, 0, 0, 0, 0, 0, true, "it cannot be read");
    }

    /** False if it may open more than {@code ceiling}. */
    public boolean bounded() {
        return upstream == null ? maximum > 0 : upstream.bounded();
    }

    /** Whether all its sessions are under the limit of that user or database. */
    boolean isUnder(SessionLogin owner) {
        return upstream == null ? logins.stream().allMatch(login -> login.isUnder(owner)) : atMost(owner) == ceiling;
    }

    /** The part of its ceiling that is known to be under that limit. */
    long atLeast(SessionLogin owner) {
        return certain && (upstream != null || isUnder(owner)) ? atMost(owner) : 0;
    }

    /** The part of its ceiling that may be under that limit. */
    long atMost(SessionLogin owner) {
        if (upstream != null && owner.user() != null) {
            return Math.min(ceiling, upstream.byUser().getOrDefault(owner.user(), 0));
        } else if (upstream != null && owner.database() != null) {
            return Math.min(ceiling, upstream.byDatabase().getOrDefault(owner.database(), 0));
        }
        return logins.stream().anyMatch(login -> login.mayBeUnder(owner)) ? ceiling : 0;
    }

    /** Instances that are not seen, or whose size is not, are taken to be like the largest. */
    private static long sumOver(int instances, int[] seen, int largest) {
        long counted = Arrays.stream(seen)
                .limit(instances)
                .mapToLong(size -> size == 0 ? largest : size)
                .sum();
        return counted + (long) Math.max(0, instances - seen.length) * largest;
    }

    /** Another source may show some of the replicas, and know less about them. */
    private static Deployment deploymentOf(List<PoolReading> replicas) {
        return replicas.stream()
                .map(pool -> pool.info().deployment())
                .max(Comparator.comparingInt(Deployment::instances))
                .orElseThrow();
    }

    private static int openIn(List<Member> pools) {
        return pools.stream().mapToInt(pool -> pool.placement().open()).sum();
    }

    public PoolSize size() {
        return new PoolSize(maximum, minimumIdle);
    }
}
