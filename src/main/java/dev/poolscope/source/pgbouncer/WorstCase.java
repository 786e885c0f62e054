package dev.poolscope.source.pgbouncer;

import dev.poolscope.server.Pooler;
import dev.poolscope.util.Words;
import java.util.Collection;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The most server sessions that a PgBouncer may open: every user in every database, reserve included. */
final class WorstCase {
    private final BouncerState state;
    private final ConsoleAddress console;
    private final int maxClients;
    private final Optional<Ini> ini;

    /** Users with equal sizes are computed once, since there may be as many users as databases. */
    private final Collection<List<String>> usersAlike;

    private WorstCase(BouncerState state, ConsoleAddress console) {
        this.state = state;
        this.console = console;
        this.ini = Ini.of(state, console);
        this.maxClients = state.config().count("max_client_conn");
        this.usersAlike = users(state).stream()
                .collect(Collectors.groupingBy(this::ownSizes, LinkedHashMap::new, Collectors.toList()))
                .values();
    }

    static Pooler of(BouncerState state, ConsoleAddress console) {
        var worstCase = new WorstCase(state, console);
        List<Pooler.Upstream> upstreams = state.entries().values().stream()
                .collect(Collectors.groupingBy(
                        entry -> entry.server(console).canonical(), LinkedHashMap::new, Collectors.toList()))
                .values()
                .stream()
                .map(worstCase::upstream)
                .toList();
        int clients = state.pools().stream().mapToInt(BouncerPool::clients).sum();
        return new Pooler(
                console.host(),
                console.port(),
                worstCase.maxClients,
                clients,
                ClientCaps.of(state, users(state)),
                upstreams);
    }

    /** A console user without a pool is assumed to use only the console, unless there is no other user. */
    private static Set<String> users(BouncerState state) {
        var users = new TreeSet<>(state.users().keySet());
        state.listed("admin_users").forEach(users::remove);
        state.listed("stats_users").forEach(users::remove);
        state.pools().stream()
                .filter(pool -> pool.exists() && pool.entry().forcedUser().isEmpty())
                .forEach(pool -> users.add(pool.user()));
        if (users.isEmpty()) {
            users.addAll(state.users().keySet());
        }
        return users.isEmpty() ? Set.of(BouncerPool.ANY_USER) : users;
    }

    private List<String> ownSizes(String user) {
        Row row = BouncerState.userRow(state.users(), user);
        return Stream.of("pool_size", "reserve_pool_size")
                .flatMap(size -> Stream.of(size, BouncerPool.PERHAPS + size))
                .map(row::text)
                .toList();
    }

    private Pooler.Upstream upstream(List<Entry> entries) {
        var demandOfEach = new IdentityHashMap<List<String>, Long>();
        var byDatabase = new TreeMap<String, Integer>();
        var shapes = new LinkedHashMap<String, Integer>();
        long uncapped = 0;
        long underDatabaseCaps = 0;
        long byUnlistedUsers = 0;
        for (Entry entry : entries) {
            long demand = 0;
            var sizes = new LinkedHashMap<String, Integer>();
            for (List<String> alike : usersOf(entry)) {
                BouncerPool pool = poolOf(entry, alike);
                int size = pool.size() > 0 ? pool.size() : maxClients;
                long most = (long) size + pool.reserve();
                demand += most * alike.size();
                demandOfEach.merge(alike, capped(most, entry.cap()), Long::sum);
                sizes.merge(
                        pool.reserve() > 0 ? "(" + size + " + " + pool.reserve() + " reserve)" : "" + size,
                        alike.size(),
                        Integer::sum);
            }
            long ceiling = capped(demand, entry.cap());
            if (entry.cap() > 0 && whyAnyUser(entry).isPresent()) {
                demand = ceiling = entry.cap();
                byUnlistedUsers += ceiling;
                shapes.merge(entry.cap() + " (max_db_connections, for any number of users)", 1, Integer::sum);
            } else {
                sizes.forEach(
                        (size, count) -> shapes.merge(Words.count(count, "user") + " × " + size, 1, Integer::sum));
            }
            uncapped += demand;
            underDatabaseCaps += ceiling;
            byDatabase.merge(entry.database(), asInt(ceiling), (a, b) -> asInt((long) a + b));
        }
        var demandOfUser = new HashMap<String, Long>();
        demandOfEach.forEach((alike, most) -> alike.forEach(user -> demandOfUser.merge(user, most, Long::sum)));
        var byUser = new TreeMap<String, Integer>();
        demandOfUser.forEach((user, demand) -> byUser.put(user, asInt(capped(demand, state.userCap(user)))));
        long underUserCaps = byUnlistedUsers
                + byUser.values().stream().mapToLong(Integer::longValue).sum();
        int ceiling = asInt(Math.min(underDatabaseCaps, underUserCaps));
        byUser.remove(BouncerPool.ANY_USER);
        byDatabase.replaceAll((_, most) -> Math.min(most, ceiling));

        String explanation = shapes.entrySet().stream()
                        .map(shape -> Words.count(shape.getValue(), "database") + " × " + shape.getKey())
                        .collect(Collectors.joining(" + "))
                + String.format(Locale.ROOT, " = %,d", uncapped);
        if (ceiling < uncapped) {
            String cap = underDatabaseCaps <= underUserCaps ? "max_db_connections" : "max_user_connections";
            explanation += String.format(Locale.ROOT, ", held to %,d by %s", ceiling, cap);
        }
        String unbounded = entries.stream()
                .flatMap(entry -> whyUnbounded(entry).stream())
                .findFirst()
                .orElse(null);
        return new Pooler.Upstream(
                entries.getFirst().url(console),
                ceiling,
                sumOverPools(entries, BouncerPool::total),
                sumOverPools(entries, pool -> pool.entry().minimum()),
                explanation,
                byUser,
                byDatabase,
                unbounded);
    }

    private Collection<List<String>> usersOf(Entry entry) {
        return entry.forcedUser().isEmpty() ? usersAlike : List.of(List.of(entry.forcedUser()));
    }

    private BouncerPool poolOf(Entry entry, List<String> alike) {
        return new BouncerPool(
                entry, alike.getFirst(), BouncerState.userRow(state.users(), alike.getFirst()), Row.NONE);
    }

    private Optional<String> whyUnbounded(Entry entry) {
        if (ini.filter(Ini::hasFallback).isPresent()) {
            return Optional.of("Its * entry opens pools for any number of databases; list them by name instead.");
        } else if (entry.cap() > 0) {
            return Optional.empty();
        } else if (usersOf(entry).stream()
                .anyMatch(alike -> poolOf(entry, alike).size() <= 0)) {
            return Optional.of(entry.name() + " has a pool_size of 0, which is no limit; set max_db_connections.");
        }
        return whyAnyUser(entry);
    }

    /** Why users that the console does not list may each get a pool. */
    private Optional<String> whyAnyUser(Entry entry) {
        String authType = state.config().text("auth_type");
        String anyUser = ", so any number of users may each get a pool; set max_db_connections.";
        if (!entry.forcedUser().isEmpty()) {
            return Optional.empty();
        } else if (authType.equals("pam") || authType.equals("ldap")) {
            return Optional.of("Its auth_type is " + authType + anyUser);
        } else if (!state.config().text("auth_user").isEmpty()
                || ini.filter(file -> file.hasAuthUser(entry)).isPresent()) {
            return Optional.of(entry.name() + " has an auth_user" + anyUser);
        }
        return ini.isPresent()
                ? Optional.empty()
                : Optional.of(
                        "The console does not show whether " + entry.name()
                                + " has an auth_user, which admits any number of users; set max_db_connections, or give its current pgbouncer.ini, without %include, as the option ini.");
    }

    private int sumOverPools(List<Entry> entries, ToIntFunction<BouncerPool> figure) {
        Set<String> names = entries.stream().map(Entry::name).collect(Collectors.toSet());
        return state.pools().stream()
                .filter(pool -> pool.exists() && names.contains(pool.entry().name()))
                .mapToInt(figure)
                .sum();
    }

    private static long capped(long demand, int cap) {
        return cap > 0 ? Math.min(demand, cap) : demand;
    }

    private static int asInt(long sessions) {
        return Math.clamp(sessions, 0, Integer.MAX_VALUE);
    }
}
