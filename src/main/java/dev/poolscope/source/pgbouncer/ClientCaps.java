package dev.poolscope.source.pgbouncer;

import dev.poolscope.server.Pooler.ClientCap;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How many clients of each database and user a PgBouncer admits, and how many it serves at once in session mode. */
final class ClientCaps {

    /** Beyond this many pairs of entry and user, only the pools that exist are looked at. */
    private static final int MAX_UNUSED_POOLS = 1_000;

    private final BouncerState state;
    private final List<ClientCap> caps = new ArrayList<>();

    private ClientCaps(BouncerState state) {
        this.state = state;
    }

    /** Those that are set. */
    static List<ClientCap> of(BouncerState state, Set<String> users) {
        var all = new ClientCaps(state);
        all.addAdmissionCaps();
        all.addSessionCaps(all.poolsOf(users));
        return List.copyOf(all.caps);
    }

    private void addAdmissionCaps() {
        state.entries()
                .forEach((name, entry) -> add(
                        ClientCap.Kind.MAX_DB_CLIENT_CONNECTIONS,
                        name,
                        null,
                        entry.row().count("max_client_connections"),
                        entry.row().count("current_client_connections")));
        state.users()
                .forEach((name, user) -> add(
                        ClientCap.Kind.MAX_USER_CLIENT_CONNECTIONS,
                        null,
                        name,
                        user.count("max_user_client_connections"),
                        user.count("current_client_connections")));
    }

    /** With the pools that nobody has used yet, since an application that is stopped will. */
    private Collection<BouncerPool> poolsOf(Set<String> users) {
        var pools = new LinkedHashMap<>(state.poolsByName());
        if ((long) users.size() * state.entries().size() <= MAX_UNUSED_POOLS) {
            for (Entry entry : state.entries().values()) {
                for (String user : entry.forcedUser().isEmpty() ? users : Set.<String>of()) {
                    var pool = new BouncerPool(entry, user, BouncerState.userRow(state.users(), user), Row.NONE);
                    pools.putIfAbsent(pool.name(), pool);
                }
            }
        }
        pools.values().removeIf(pool -> pool.user().equals(BouncerPool.ANY_USER));
        return pools.values();
    }

    private void addSessionCaps(Collection<BouncerPool> pools) {
        pools.stream()
                .filter(this::isSessionMode)
                .forEach(pool -> addOn(pool, ClientCap.Kind.POOL_SIZE, pool.size(), pool.served()));
        for (List<BouncerPool> sharing : groups(pools, pool -> pool.entry().name())) {
            Entry entry = sharing.getFirst().entry();
            addShared(ClientCap.Kind.MAX_DB_CONNECTIONS, entry.name(), null, entry.cap(), sharing, this::isSessionMode);
        }
        for (List<BouncerPool> sharing : groups(pools, BouncerPool::user)) {
            String user = sharing.getFirst().user();
            // The clients of an entry with a forced user log in under other names.
            addShared(
                    ClientCap.Kind.MAX_USER_CONNECTIONS,
                    null,
                    user,
                    state.userCap(user),
                    sharing,
                    pool -> isSessionMode(pool) && pool.entry().forcedUser().isEmpty());
        }
    }

    private static Collection<List<BouncerPool>> groups(
            Collection<BouncerPool> pools, Function<BouncerPool, String> key) {
        return pools.stream()
                .collect(Collectors.groupingBy(key, LinkedHashMap::new, Collectors.toList()))
                .values();
    }

    /** Unless every client under the cap keeps a server connection, it holds for each session pool beside the others' use. */
    private void addShared(
            ClientCap.Kind kind,
            @Nullable String database,
            @Nullable String user,
            int limit,
            List<BouncerPool> sharing,
            Predicate<BouncerPool> countsEachClient) {
        int taken = sharing.stream()
                .mapToInt(pool -> isSessionMode(pool) ? pool.served() : pool.active())
                .sum();
        if (sharing.stream().allMatch(countsEachClient)) {
            add(kind, database, user, limit, taken);
        } else {
            sharing.stream().filter(this::isSessionMode).forEach(pool -> addOn(pool, kind, limit, taken));
        }
    }

    private boolean isSessionMode(BouncerPool pool) {
        return Stream.of(pool.counts(), pool.userRow(), pool.entry().row(), state.config())
                .map(row -> row.text("pool_mode"))
                .filter(mode -> !mode.isBlank())
                .limit(1)
                .anyMatch("session"::equals);
    }

    private void addOn(BouncerPool pool, ClientCap.Kind kind, int limit, int clients) {
        add(kind, pool.entry().name(), pool.entry().forcedUser().isEmpty() ? pool.user() : null, limit, clients);
    }

    private void add(ClientCap.Kind kind, @Nullable String database, @Nullable String user, int limit, int clients) {
        if (limit > 0) {
            caps.add(new ClientCap(kind, database, user, limit, clients));
        }
    }
}
