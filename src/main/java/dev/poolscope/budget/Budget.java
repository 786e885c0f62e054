package dev.poolscope.budget;

import dev.poolscope.monitor.FleetSnapshot;
import dev.poolscope.monitor.SourceStatus;
import dev.poolscope.pool.Placement;
import dev.poolscope.pool.PoolId;
import dev.poolscope.pool.PoolInfo;
import dev.poolscope.pool.PoolReading;
import dev.poolscope.server.JdbcUrl;
import dev.poolscope.server.Pooler;
import dev.poolscope.server.ServerState;
import dev.poolscope.util.Verdict;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Sorts the pools of a snapshot to their servers. One server counts once, whatever names and URLs lead to it. */
public final class Budget {
    private static final String NO_SERVER = "Unknown server";

    /** How long a source's last answer is trusted. */
    private static final Duration MAX_SILENCE = Duration.ofSeconds(30);

    private final FleetSnapshot fleet;
    private final Map<PoolId, Integer> maxima;
    private final Set<String> poolerSources;
    private final Map<String, Account> accounts = new LinkedHashMap<>();
    private final Map<String, Account> byServerName = new HashMap<>();
    private final Map<String, Account> byAddress = new HashMap<>();
    private final Map<String, Account> poolersByAddress = new HashMap<>();

    private Budget(FleetSnapshot fleet, Map<PoolId, Integer> maxima) {
        this.maxima = maxima;
        this.fleet = fleet;
        poolerSources = fleet.sources().stream()
                .filter(SourceStatus::isPooler)
                .map(SourceStatus::name)
                .collect(Collectors.toSet());
    }

    public static List<ServerBudget> of(FleetSnapshot fleet) {
        return of(fleet, WhatIf.AS_SEEN);
    }

    /** Stopped pools count too: a budget is about what may happen. */
    public static List<ServerBudget> of(FleetSnapshot fleet, WhatIf whatIf) {
        return of(fleet, whatIf, Map.of());
    }

    /** As if those pools had these maxima. */
    static List<ServerBudget> of(FleetSnapshot fleet, WhatIf whatIf, Map<PoolId, Integer> maxima) {
        var budget = new Budget(fleet, maxima);
        budget.openAccounts();
        budget.bookPools();
        budget.bookSources();
        Map<PoolId, Long> replicaCounts = fleet.pools().stream()
                .map(PoolReading::info)
                .filter(pool -> pool.origin().isReplica())
                .collect(Collectors.groupingBy(PoolInfo::serviceId, Collectors.counting()));
        return budget.accounts.values().stream()
                .filter(Account::isWorthShowing)
                .map(account -> account.close(whatIf, replicaCounts))
                .toList();
    }

    private void openAccounts() {
        for (ServerState server : fleet.servers()) {
            if (server.fault() == null) {
                byServerName.put(
                        server.name(),
                        accounts.computeIfAbsent(server.identity(), key -> new Account(server.name(), server, null)));
            }
        }
        for (SourceStatus source : fleet.sources()) {
            Pooler pooler = source.pooler();
            if (pooler != null) {
                String address = fleet.poolerKey(source).orElseThrow();
                poolersByAddress.put(
                        address,
                        accounts.computeIfAbsent("pooler " + address, key -> new Account(source.name(), null, pooler)));
            }
        }
        for (PoolReading pool : fleet.pools()) {
            Account known = byServerName.get(pool.info().server());
            if (known != null && pool.id().isHosted()) {
                pool.info()
                        .destination()
                        .filter(url -> url.hosts().size() <= 1)
                        .ifPresent(url -> byAddress.putIfAbsent(url.serverKey(), known));
            }
        }
    }

    private void bookPools() {
        var lineOfDuplicate = new HashMap<PoolId, String>();
        for (PoolReading pool : fleet.pools()) {
            PoolId duplicate = fleet.placement(pool).sameAs();
            if (duplicate != null && pool.info().origin().isReplica()) {
                lineOfDuplicate.put(duplicate, lineOf(pool.info()));
            }
        }
        for (PoolReading pool : fleet.pools()) {
            Member member = memberOf(pool);
            if (poolerSources.contains(pool.id().source()) || member.placement().sameAs() != null) {
                continue;
            }
            Account account = fleet.poolerOf(pool)
                    .flatMap(fleet::poolerKey)
                    .map(poolersByAddress::get)
                    .orElseGet(() -> accountOf(member));
            String line = lineOf(pool.info());
            account.add(lineOfDuplicate.getOrDefault(pool.id(), line), member);
            noteDoubts(line, member, account);
        }
    }

    private Member memberOf(PoolReading pool) {
        return new Member(
                pool,
                fleet.placement(pool),
                maxima.getOrDefault(pool.id(), pool.requestedSize().maximum()));
    }

    /** A pool that is not tied to its server leaves open the budget of each server that it may use. */
    private void noteDoubts(String line, Member pool, Account account) {
        Placement placement = pool.placement();
        if (placement.doubt() != null) {
            account.add(new Verdict.Gap(line, placement.doubt()));
        }
        for (String server : placement.mayUse()) {
            Account other = accountOf(server, null);
            if (!other.equals(account)) {
                other.add(new Verdict.Gap(line, "It may use this server too; name the one that it uses."));
            }
        }
        if (!placement.isSettled()
                && !account.isPooler()
                && !pool.reading().info().isPooler()) {
            poolersByAddress
                    .values()
                    .forEach(pooler -> pooler.add(new Verdict.Gap(line, "It may go through this PgBouncer too.")));
        }
    }

    /** A PgBouncer's worst case counts, not its pools: an unused database and user has no pool yet. */
    private void bookUpstreams(SourceStatus source, Pooler pooler, List<PoolReading> own) {
        for (Pooler.Upstream upstream : pooler.upstreams()) {
            Optional<String> address = JdbcUrl.observed(upstream.url()).map(JdbcUrl::serverKey);
            List<Member> pools = own.stream()
                    .filter(pool -> JdbcUrl.observed(pool.info().url())
                            .map(JdbcUrl::serverKey)
                            .equals(address))
                    .map(this::memberOf)
                    .sorted(Comparator.comparingInt(pool -> -pool.placement().open()))
                    .toList();
            PoolLine line = PoolLine.of(source.name(), upstream, pools);
            Account account = pools.isEmpty()
                    ? accountOf(
                            source.server(), JdbcUrl.observed(upstream.url()).orElse(null))
                    : accountOf(pools.getFirst());
            account.add(line, pools);
            pools.forEach(pool -> noteDoubts(line.name(), pool, account));
        }
    }

    /** Books a PgBouncer, and returns what the source has not shown. */
    private List<Verdict.Gap> bookSource(SourceStatus source, List<PoolReading> own) {
        var gaps = new ArrayList<>(source.gaps());
        Pooler pooler = source.pooler();
        String fault = source.fault() == null ? null : source.fault().message();
        if (pooler != null) {
            bookUpstreams(source, pooler, own);
        } else if (poolerSources.contains(source.name())
                || (own.isEmpty() && (fault != null || source.lastAnswer() == 0))) {
            accountOf(
                            source.server(),
                            own.isEmpty()
                                    ? null
                                    : own.getFirst().info().destination().orElse(null))
                    .add(PoolLine.unread(source.name()), List.of());
            gaps.add(new Verdict.Gap(source.name(), Objects.requireNonNullElse(fault, "It has not answered yet.")));
        } else if (own.isEmpty() && gaps.isEmpty()) {
            gaps.add(new Verdict.Gap(source.name(), "It shows no pool yet."));
        }
        if (fault != null && fleet.time() - source.lastAnswer() > MAX_SILENCE.toMillis()) {
            gaps.add(new Verdict.Gap(source.name(), fault));
        }
        return gaps;
    }

    private void bookSources() {
        Map<String, List<PoolReading>> bySource = fleet.pools().stream()
                .collect(Collectors.groupingBy(pool -> pool.info().source()));
        var gaps = new LinkedHashMap<SourceStatus, List<Verdict.Gap>>();
        fleet.sources().stream()
                .filter(SourceStatus::isAttached)
                .forEach(source ->
                        gaps.put(source, bookSource(source, bySource.getOrDefault(source.name(), List.of()))));
        fleet.servers().forEach(server -> accountOf(server.name(), null));
        gaps.forEach((source, unseen) -> {
            Account named = source.server() == null ? null : accountOf(source.server(), null);
            if (accounts.isEmpty()) {
                accountOf(null, null);
            }
            accounts.values().stream()
                    .filter(account -> named == null || account.equals(named) || account.hasPoolOf(source.name()))
                    .forEach(account -> unseen.forEach(account::add));
            List<PoolReading> own = bySource.getOrDefault(source.name(), List.of());
            if (named != null && !own.isEmpty() && own.stream().allMatch(pool -> isElsewhere(pool, named))) {
                named.add(new Verdict.Gap(
                        source.name(), "This server was named for it, but has none of its pools' sessions."));
            }
        });
    }

    private boolean isElsewhere(PoolReading pool, Account named) {
        return !named.equals(byServerName.get(pool.info().server()));
    }

    private Account accountOf(Member pool) {
        return accountOf(
                pool.placement().server(),
                pool.placement().isInDoubt()
                        ? null
                        : pool.reading().info().destination().orElse(null));
    }

    private Account accountOf(@Nullable String server, @Nullable JdbcUrl url) {
        Account named = byServerName.get(server);
        if (named != null) {
            return named;
        }
        String address = url == null ? null : url.serverKey();
        String name = Objects.requireNonNullElse(server, Objects.requireNonNullElse(address, NO_SERVER));
        Account account = byAddress.get(address);
        if (account == null) {
            account = accounts.computeIfAbsent(
                    "at " + Objects.requireNonNullElse(address, name),
                    key -> new Account(name, fleet.server(server).orElse(null), null));
        }
        if (server != null) {
            byServerName.put(server, account);
        }
        return account;
    }

    /** Prometheus's name for a service's pool has the application in it already. */
    private static String lineOf(PoolInfo pool) {
        return pool.isScraped() && pool.origin().isReplica()
                ? pool.serviceId().name()
                : pool.serviceId().toString();
    }
}
