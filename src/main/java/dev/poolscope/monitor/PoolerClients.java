package dev.poolscope.monitor;

import dev.poolscope.pool.PoolId;
import dev.poolscope.pool.PoolReading;
import dev.poolscope.pool.PooledConnection;
import dev.poolscope.pool.PoolerLinks;
import dev.poolscope.pool.SessionMatcher;
import dev.poolscope.source.PoolSource;
import dev.poolscope.util.TargetException;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Finds the pools whose connections a PgBouncer's console shows as its clients, however their URLs spell its host. */
final class PoolerClients {
    private static final class Listed {
        final String address;
        final SessionMatcher.Pool pool;

        /** The consoles that have been asked about this listing. */
        final Set<String> asked = ConcurrentHashMap.newKeySet();

        Listed(String address, SessionMatcher.Pool pool) {
            this.address = address;
            this.pool = pool;
        }
    }

    private final Map<String, PoolSource> consoles = new ConcurrentHashMap<>();
    private final Map<PoolId, Listed> listed = new ConcurrentHashMap<>();
    private final Map<PoolId, String> poolers = new ConcurrentHashMap<>();

    boolean hasConsoles() {
        return !consoles.isEmpty();
    }

    /** After a console's poll. It blocks. */
    void answered(PoolSource console) {
        consoles.put(console.name(), console);
        ask(console, Map.copyOf(listed));
    }

    /** Only a pool's first listing blocks on the consoles, so that one that hangs does not keep delaying its polls. */
    void listed(PoolId id, String address, SessionMatcher.Pool pool) {
        if (pool.connections().isEmpty()) {
            return;
        } else if (pool.connections().stream().noneMatch(PooledConnection::viaPooler)) {
            listed.remove(id);
            poolers.remove(id);
            return;
        }
        var now = new Listed(address, pool);
        Listed before = listed.put(id, now);
        if (before == null || !before.address.equals(address)) {
            poolers.remove(id);
            consoles.values().forEach(console -> ask(console, Map.of(id, now)));
        }
    }

    private void ask(PoolSource console, Map<PoolId, Listed> pools) {
        String name = console.name();
        var open = new HashMap<>(pools);
        open.values().removeIf(one -> one.asked.contains(name));
        if (open.isEmpty()) {
            return;
        }
        try {
            PoolerLinks links = console.links();
            open.forEach((id, one) -> {
                if (links.surelyServes(one.pool)) {
                    poolers.put(id, name);
                } else {
                    poolers.remove(id, name);
                }
                one.asked.add(name);
            });
        } catch (TargetException unanswered) {
            // The console's own status reports this, and its next answer brings it back.
            consoles.remove(name, console);
        }
    }

    /** The source of each pool's PgBouncer, among those that the snapshot has read. */
    Map<PoolId, String> in(FleetSnapshot fleet) {
        var shown = new HashMap<PoolId, String>();
        for (PoolReading pool : fleet.pools()) {
            String name = poolers.get(pool.id());
            Listed last = listed.get(pool.id());
            if (name != null
                    && last != null
                    && pool.info()
                            .destination()
                            .filter(url -> url.serverKey().equals(last.address))
                            .isPresent()
                    && fleet.sources().stream()
                            .anyMatch(source -> source.name().equals(name) && source.pooler() != null)) {
                shown.put(pool.id(), name);
            }
        }
        return shown;
    }

    void forgetConsole(String name) {
        consoles.remove(name);
        poolers.values().removeIf(name::equals);
        listed.values().forEach(one -> one.asked.remove(name));
    }

    void retain(Set<PoolId> pools) {
        listed.keySet().retainAll(pools);
        poolers.keySet().retainAll(pools);
    }
}
