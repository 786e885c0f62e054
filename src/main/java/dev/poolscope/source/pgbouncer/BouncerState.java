package dev.poolscope.source.pgbouncer;

import dev.poolscope.util.Fault;
import dev.poolscope.util.TargetException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What the console said at one poll, without its own pseudo-database. */
record BouncerState(
        Row config,
        Map<String, Entry> entries,
        Map<String, Row> users,
        Map<String, Row> stats,
        Map<String, BouncerPool> poolsByName) {
    private static final int MAX_POOLS = 10_000;
    private static final String CONSOLE = "pgbouncer";

    static BouncerState read(Console console) {
        var config = new HashMap<String, String>();
        console.show("CONFIG").forEach(row -> config.put(row.text("key"), row.text("value")));
        var entries = new LinkedHashMap<String, Entry>();
        byName(console.show("DATABASES"), "name").forEach((name, row) -> entries.put(name, new Entry(row)));
        Map<String, Row> users = byName(markRepeats(console.show("USERS")), "name");

        var pools = new ArrayList<BouncerPool>();
        var unused = new LinkedHashMap<>(entries);
        for (Row row : console.show("POOLS")) {
            Entry entry = entries.get(row.text("database"));
            if (entry != null) {
                pools.add(new BouncerPool(entry, row.text("user"), userRow(users, row.text("user")), row));
                unused.remove(entry.name());
            }
        }
        for (Entry entry : unused.values()) {
            String user = entry.forcedUser().isEmpty() ? BouncerPool.ANY_USER : entry.forcedUser();
            pools.add(new BouncerPool(entry, user, userRow(users, user), Row.NONE));
        }
        if (pools.size() > MAX_POOLS) {
            throw new TargetException(
                    Fault.Kind.OTHER, "PgBouncer at " + console.address() + " has more than 10,000 pools.");
        }
        var named = new LinkedHashMap<String, BouncerPool>();
        pools.forEach(pool -> named.put(pool.name(), pool));
        return new BouncerState(new Row(config), entries, users, byName(console.show("STATS"), "database"), named);
    }

    /** SHOW USERS gives a user without a size of its own that of the last user who has one, as seen on 1.24. */
    private static List<Row> markRepeats(List<Row> users) {
        var marked = new ArrayList<Row>();
        Row before = Row.NONE;
        for (Row user : users) {
            var columns = new HashMap<>(user.columns());
            for (String size : List.of("pool_size", "reserve_pool_size")) {
                if (!user.text(size).isBlank() && user.text(size).equals(before.text(size))) {
                    columns.put(BouncerPool.PERHAPS + size, columns.remove(size));
                }
            }
            marked.add(new Row(columns));
            before = user;
        }
        return marked;
    }

    private static Map<String, Row> byName(List<Row> rows, String column) {
        var named = new LinkedHashMap<String, Row>();
        rows.forEach(row -> named.put(row.text(column), row));
        named.remove(CONSOLE);
        return named;
    }

    static Row userRow(Map<String, Row> users, String user) {
        return users.getOrDefault(user, Row.NONE);
    }

    Collection<BouncerPool> pools() {
        return poolsByName.values();
    }

    BouncerPool require(String name) {
        return Optional.ofNullable(poolsByName.get(name))
                .orElseThrow(
                        () -> new TargetException(Fault.Kind.OTHER, "PgBouncer no longer has the pool " + name + "."));
    }

    /** All the pools of one database entry, which its commands and statistics cover together. */
    List<BouncerPool> poolsOf(Entry entry) {
        return pools().stream()
                .filter(pool -> pool.entry().name().equals(entry.name()))
                .toList();
    }

    /** Its max_user_connections; 0 for none. */
    int userCap(String user) {
        int own = userRow(users, user).count("max_user_connections");
        return own > 0 ? own : config.count("max_user_connections");
    }

    int defaultPoolSize() {
        return config.count("default_pool_size");
    }

    /** The names in a setting such as admin_users. */
    List<String> listed(String setting) {
        return List.of(config.text(setting).strip().split("\\s*,\\s*"));
    }
}
