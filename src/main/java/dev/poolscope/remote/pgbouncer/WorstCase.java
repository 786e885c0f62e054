package dev.poolscope.remote.pgbouncer;

import dev.poolscope.model.Pooler;
import dev.poolscope.model.Words;
import java.util.Collection;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** The most server sessions that a PgBouncer may open: every user in every database, reserve included. */
final class WorstCase {
    private final BouncerState state;
    private final ConsoleAddress console;
    private final int maxClients;

    /** Users whose own sizes are the same are worked out once, since there may be as many as there are databases. */
    private final Collection<List<String>> usersAlike;

    private WorstCase(BouncerState state, ConsoleAddress console) {
        this.state = state;
        this.console = console;
        this.maxClients = state.config().count("max_client_conn");
        this.usersAlike = users(state).stream()
                .collect(Collectors.groupingBy(this::ownSizes, LinkedHashMap::new, Collectors.toList()))
                .values();
    }

    static Pooler of(BouncerState state, ConsoleAddress console) {
        var worstCase = new WorstCase(state, console);
        List<Pooler.Upstream> upstreams = state.entries().values().stream()
                .collect(Collectors.groupingBy(entry -> entry.server(console), LinkedHashMap::new, Collectors.toList()))
                .values()
                .stream()
                .map(worstCase::upstream)
                .toList();
        int clients = state.pools().stream().mapToInt(BouncerPool::clients).sum();
        return new Pooler(console.host(), console.port(), worstCase.maxClients, clients, upstreams);
    }

    /** A login that is listed for the console and has no pool is taken to be for the console alone. */
    private static Set<String> users(BouncerState state) {
        var users = new TreeSet<>(state.users().keySet());
        state.listed("admin_users").forEach(users::remove);
        state.listed("stats_users").forEach(users::remove);
        state.pools().stream()
                .filter(pool -> pool.exists() && pool.entry().forcedUser().isEmpty())
                .forEach(pool -> users.add(pool.user()));
        return users.isEmpty() ? Set.of(BouncerPool.ANY_USER) : users;
    }

    private List<String> ownSizes(String user) {
        Row row = BouncerState.userRow(state.users(), user);
        return List.of(row.text("pool_size"), row.text("reserve_pool_size"));
    }

    private Pooler.Upstream upstream(List<Entry> entries) {
        var demandOfEach = new IdentityHashMap<List<String>, Long>();
        var shapes = new LinkedHashMap<String, Integer>();
        long underDatabaseCaps = 0;
        boolean bounded = true;
        for (Entry entry : entries) {
            long demand = 0;
            boolean forced = !entry.forcedUser().isEmpty();
            var sizes = new LinkedHashMap<String, Integer>();
            for (List<String> alike : forced ? List.of(List.of(entry.forcedUser())) : usersAlike) {
                String user = alike.getFirst();
                var pool = new BouncerPool(entry, user, BouncerState.userRow(state.users(), user), Row.NONE);
                int size = pool.size() > 0 ? pool.size() : maxClients;
                long most = (long) size + pool.reserve();
                demand += most * alike.size();
                demandOfEach.merge(alike, most, Long::sum);
                sizes.merge(
                        pool.reserve() > 0 ? "(" + size + " + " + pool.reserve() + " reserve)" : "" + size,
                        alike.size(),
                        Integer::sum);
                bounded &= entry.cap() > 0
                        || (pool.size() > 0
                                && (forced || state.config().text("auth_user").isEmpty()));
            }
            sizes.forEach((size, count) -> shapes.merge(Words.count(count, "user") + " × " + size, 1, Integer::sum));
            underDatabaseCaps += capped(demand, entry.cap());
        }
        var demandOfUser = new HashMap<String, Long>();
        demandOfEach.forEach((alike, most) -> alike.forEach(user -> demandOfUser.merge(user, most, Long::sum)));
        long uncapped =
                demandOfUser.values().stream().mapToLong(Long::longValue).sum();
        long underUserCaps = demandOfUser.entrySet().stream()
                .mapToLong(user -> capped(user.getValue(), userCap(user.getKey())))
                .sum();
        long ceiling = Math.min(underDatabaseCaps, underUserCaps);
        String explanation = shapes.entrySet().stream()
                        .map(shape -> Words.count(shape.getValue(), "database") + " × " + shape.getKey())
                        .collect(Collectors.joining(" + "))
                + String.format(Locale.ROOT, " = %,d", uncapped);
        if (ceiling < uncapped) {
            String cap = underDatabaseCaps <= underUserCaps ? "max_db_connections" : "max_user_connections";
            explanation += String.format(Locale.ROOT, ", held to %,d by %s", ceiling, cap);
        }
        return new Pooler.Upstream(
                entries.getFirst().url(console), asInt(uncapped), asInt(ceiling), floor(entries), explanation, bounded);
    }

    private int floor(List<Entry> entries) {
        Set<String> names = entries.stream().map(Entry::name).collect(Collectors.toSet());
        return state.pools().stream()
                .filter(pool -> pool.exists() && names.contains(pool.entry().name()))
                .mapToInt(pool -> pool.entry().minimum())
                .sum();
    }

    private int userCap(String user) {
        int own = BouncerState.userRow(state.users(), user).count("max_user_connections");
        return own > 0 ? own : state.config().count("max_user_connections");
    }

    private static long capped(long demand, int cap) {
        return cap > 0 ? Math.min(demand, cap) : demand;
    }

    private static int asInt(long sessions) {
        return Math.clamp(sessions, 0, Integer.MAX_VALUE);
    }
}
