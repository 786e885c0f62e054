package dev.poolscope.change;

import dev.poolscope.monitor.PoolRegistry;
import dev.poolscope.server.JdbcUrl;
import dev.poolscope.server.ServerLimits;
import dev.poolscope.server.ServerState;
import dev.poolscope.server.Vendor;
import dev.poolscope.util.Fault;
import dev.poolscope.util.Verdict;
import dev.poolscope.util.Words;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The rule that taking more than half of a server's free slots needs an explicit yes. */
public final class SlotGuard {
    private record Asked(ServerState server, List<Step.Demand> demands) {}

    private final PoolRegistry registry;

    SlotGuard(PoolRegistry registry) {
        this.registry = registry;
    }

    /** How many more sessions may be opened without asking; empty if some limit cannot be read. It blocks. */
    public OptionalInt allowance(@Nullable String server, @Nullable String url, @Nullable String user) {
        var demand = new Step.Demand(server, url, user, 0, true);
        Optional<PoolerSlots> pooler = poolerOf(demand);
        OptionalInt free = registry.logIn(server)
                .filter(state -> whyUnchecked(state, List.of(demand)).isEmpty())
                .map(state -> state.freeSlots(
                        Optional.ofNullable(userOf(demand))
                                .map(Vendor.ofProduct(state.product())::userName)
                                .orElse(null),
                        databaseOf(demand)))
                .orElse(OptionalInt.empty());
        int clients = pooler.map(slots -> slots.free(demand)).orElse(Integer.MAX_VALUE);
        return free.isEmpty() ? free : OptionalInt.of(Math.min(free.getAsInt(), clients) / 2);
    }

    private Optional<PoolerSlots> poolerOf(Step.Demand demand) {
        return demand.attached() == null
                ? PoolerSlots.at(demand.url(), registry.poolers())
                : registry.poolerOf(demand.attached()).map(PoolerSlots::new);
    }

    /** The sentence to confirm before opening so many sessions of any kind, if one is needed. It blocks. */
    public Optional<String> objection(
            @Nullable String server, @Nullable String url, @Nullable String user, int sessions) {
        List<String> sentences = objections(List.of(new Step.Demand(server, url, user, sessions, true)));
        return sentences.isEmpty() ? Optional.empty() : Optional.of(String.join(" ", sentences));
    }

    /** Reading a server opens its monitor connection, so no pool can take the slot that it needs. */
    List<String> objections(List<Step.Demand> demands) {
        if (demands.stream().noneMatch(demand -> demand.sessions() > 0)) {
            return List.of();
        }
        var states = new HashMap<String, Optional<ServerState>>();
        // Two names for one server share its slots.
        var byIdentity = new LinkedHashMap<String, Asked>();
        var byPooler = new LinkedHashMap<PoolerSlots, List<Step.Demand>>();
        List<Step.Demand> onServers = new ArrayList<>();
        for (Step.Demand demand : demands) {
            poolerOf(demand)
                    .map(slots -> byPooler.computeIfAbsent(slots, _ -> new ArrayList<>()))
                    .orElse(onServers)
                    .add(demand);
        }
        byPooler.forEach((pooler, own) -> onServers.addAll(pooler.behind(own)));
        for (Step.Demand demand : onServers) {
            states.computeIfAbsent(String.valueOf(demand.server()), _ -> registry.logIn(demand.server()))
                    .map(state ->
                            byIdentity.computeIfAbsent(state.identity(), _ -> new Asked(state, new ArrayList<>())))
                    .ifPresent(asked -> asked.demands.add(demand));
        }
        return Stream.concat(
                        byPooler.entrySet().stream()
                                .flatMap(asked -> asked.getKey().objection(asked.getValue()).stream()),
                        byIdentity.values().stream().flatMap(asked -> objections(asked.server, asked.demands).stream()))
                .toList();
    }

    private List<String> objections(ServerState server, List<Step.Demand> demands) {
        Fault fault = server.fault();
        if (demands.stream().noneMatch(demand -> demand.sessions() > 0)) {
            return List.of();
        } else if (fault == null) {
            return Stream.concat(
                            tooMany(server, demands).stream(),
                            whyUnchecked(server, demands).stream().map(reason -> unchecked(server, reason)))
                    .toList();
        }
        List<String> unchecked = List.of(unchecked(server, fault.message()));
        return switch (fault.kind()) {
            case SERVER_FULL ->
                tooMany(server, demands, OptionalInt.of(0)).stream().toList();
            // A hosted pool will not get there either, but an application may.
            case UNREACHABLE, BAD_ADDRESS -> demands.stream().allMatch(Step.Demand::hosted) ? List.of() : unchecked;
            case BAD_LOGIN, DENIED, NOT_ANSWERING, OTHER -> unchecked;
        };
    }

    private static String unchecked(ServerState server, String reason) {
        return "The free slots of " + server.name() + " cannot be checked. " + reason;
    }

    private List<String> whyUnchecked(ServerState server, List<Step.Demand> demands) {
        ServerLimits limits = server.limits();
        if (server.vendor().has(Vendor.Trait.NO_SESSION_LIMIT)) {
            return List.of();
        } else if (limits == null) {
            return List.of("Its limits cannot be read."
                    + (server.missingGrant() == null ? "" : " The monitor login needs " + server.missingGrant() + "."));
        } else if (limits.behindPooler()
                && demands.stream().anyMatch(demand -> poolerOf(demand).isEmpty())) {
            return List.of("It is reached through a pooler such as PgBouncer, whose own limits are not seen from here,"
                    + " so the pooler's other clients may be locked out. Attach its console to have them counted.");
        }
        return server.slotGaps().gaps().stream().map(Verdict.Gap::reason).toList();
    }

    /**
     * Every demand counts against the server's limit. A user's or database's limit counts its own demands, and those
     * whose login is unknown.
     */
    private static Optional<String> tooMany(ServerState server, List<Step.Demand> demands) {
        ServerLimits limits = server.limits();
        if (limits == null) {
            return Optional.empty();
        }
        Vendor vendor = Vendor.ofProduct(server.product());
        return tooMany(server, demands, server.freeSlots(null, null))
                .or(() -> overCap(
                        server,
                        demands,
                        "user",
                        limits.perUser().keySet(),
                        demand -> Optional.ofNullable(userOf(demand)).map(vendor::userName),
                        user -> server.freeSlots(user, null)))
                .or(() -> overCap(
                        server,
                        demands,
                        "database",
                        limits.perDatabase().keySet(),
                        demand -> Optional.ofNullable(databaseOf(demand)),
                        database -> server.freeSlots(null, database)));
    }

    private static Optional<String> overCap(
            ServerState server,
            List<Step.Demand> demands,
            String kind,
            Set<String> capped,
            Function<Step.Demand, Optional<String>> ownerOf,
            Function<String, OptionalInt> freeOf) {
        Map<Optional<String>, List<Step.Demand>> byOwner = demands.stream().collect(Collectors.groupingBy(ownerOf));
        List<Step.Demand> unknown = byOwner.getOrDefault(Optional.empty(), List.of()).stream()
                .filter(demand -> demand.sessions() > 0)
                .toList();
        return capped.stream()
                .sorted()
                .flatMap(owner -> {
                    var own = new ArrayList<>(byOwner.getOrDefault(Optional.of(owner), List.of()));
                    own.addAll(unknown);
                    String doubt = unknown.isEmpty()
                            ? ""
                            : " That is the limit of the " + kind + " " + owner + ", which may be this pool's.";
                    return tooMany(server, own, freeOf.apply(owner)).map(sentence -> sentence + doubt).stream();
                })
                .findFirst();
    }

    private static Optional<String> tooMany(ServerState server, List<Step.Demand> demands, OptionalInt free) {
        int sessions = demands.stream().mapToInt(Step.Demand::sessions).sum();
        if (free.isEmpty() || 2L * sessions <= free.getAsInt()) {
            return Optional.empty();
        }
        return Optional.of("This may open " + Words.count(sessions, "session") + " on " + server.name() + ", which has "
                + Words.count(free.getAsInt(), "free slot")
                + share(sessions, free.getAsInt()));
    }

    static String share(int wanted, int free) {
        return wanted >= free ? ": that would leave none for anyone else." : ": that is more than half of them.";
    }

    static @Nullable String userOf(Step.Demand demand) {
        return JdbcUrl.observed(demand.url()).map(JdbcUrl::user).orElse(demand.user());
    }

    static @Nullable String databaseOf(Step.Demand demand) {
        return JdbcUrl.observed(demand.url()).map(JdbcUrl::database).orElse(null);
    }
}
