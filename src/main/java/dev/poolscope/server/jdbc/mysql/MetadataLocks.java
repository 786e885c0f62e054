package dev.poolscope.server.jdbc.mysql;

import dev.poolscope.server.jdbc.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Who waits for whose metadata lock. The server lists the locks and the requests, and leaves their conflicts to us. */
final class MetadataLocks {
    private static final String OF_PERFORMANCE_SCHEMA = """
        select t.processlist_id, concat_ws(char(0), l.object_type, l.object_schema, l.object_name), l.lock_type, l.lock_status = 'GRANTED'
          from performance_schema.metadata_locks l join performance_schema.threads t on t.thread_id = l.owner_thread_id
         where t.processlist_id is not null and l.lock_status in ('GRANTED', 'PENDING')""";
    private static final String OF_PLUGIN = """
        select thread_id, concat_ws(char(0), lock_type, table_schema, table_name), substring(lock_mode, 5), true
          from information_schema.metadata_lock_info""";
    private static final String HAS_PLUGIN =
            "select 1 from information_schema.plugins where plugin_name = 'METADATA_LOCK_INFO' and plugin_status = 'ACTIVE'";

    private static final String EXCLUSIVE = "EXCLUSIVE";
    private static final Set<String> WRITING = Set.of("SHARED_WRITE", "SHARED_WRITE_LOW_PRIO");
    private static final Set<String> UPGRADABLE =
            Set.of("SHARED_UPGRADABLE", "SHARED_NO_WRITE", "SHARED_NO_READ_WRITE");

    private record Lock(long session, String object, String type, boolean granted) {}

    private MetadataLocks() {}

    /** The blockers of those of these waiting sessions for which the server shows any. */
    static Map<Long, List<Long>> blockersOf(Set<Long> waiting, Connection monitor, boolean instrumented)
            throws SQLException {
        List<Lock> locks = instrumented ? read(monitor, OF_PERFORMANCE_SCHEMA) : List.of();
        if (locks.stream().allMatch(Lock::granted)
                && !Sql.list(monitor, HAS_PLUGIN, _ -> true).isEmpty()) {
            locks = withUpgrades(read(monitor, OF_PLUGIN), waiting);
        }
        var blockers = new HashMap<Long, List<Long>>();
        for (List<Lock> onObject :
                locks.stream().collect(Collectors.groupingBy(Lock::object)).values()) {
            Map<Boolean, List<Lock>> byGranted = onObject.stream().collect(Collectors.partitioningBy(Lock::granted));
            List<Lock> granted = byGranted.getOrDefault(true, List.of());
            List<Lock> requests = byGranted.getOrDefault(false, List.of());
            // A request that no holder stands in the way of queues behind one that waits for a holder.
            List<Lock> ahead = requests.stream()
                    .filter(request -> !against(request, granted).isEmpty())
                    .toList();
            for (Lock request : requests) {
                List<Long> holders = against(request, granted);
                blockers.put(request.session, holders.isEmpty() ? against(request, ahead) : holders);
            }
        }
        blockers.values().removeIf(List::isEmpty);
        return blockers;
    }

    private static List<Lock> read(Connection monitor, String sql) throws SQLException {
        return MySqlGrants.ifAllowed(() -> Sql.list(
                        monitor,
                        sql,
                        row -> new Lock(
                                row.getLong(1), row.getString(2), String.valueOf(row.getString(3)), row.getBoolean(4))))
                .orElse(List.of());
    }

    /** MariaDB's plugin lists no requests. A waiter with one upgradable table lock is DDL that wants that table alone. */
    private static List<Lock> withUpgrades(List<Lock> granted, Set<Long> waiting) {
        Stream<Lock> requests = granted.stream()
                .filter(lock -> waiting.contains(lock.session) && lock.type.equals("SHARED_UPGRADABLE"))
                .collect(Collectors.groupingBy(Lock::session))
                .values()
                .stream()
                .filter(held -> held.size() == 1)
                .map(held -> new Lock(held.getFirst().session, held.getFirst().object, EXCLUSIVE, false));
        return Stream.concat(granted.stream(), requests).toList();
    }

    private static List<Long> against(Lock request, List<Lock> others) {
        return others.stream()
                .filter(other -> other.session != request.session
                        && (excludes(other.type, request.type) || excludes(request.type, other.type)))
                .map(Lock::session)
                .distinct()
                .sorted()
                .toList();
    }

    /** Each conflict is listed once, under the stronger type. */
    private static boolean excludes(String strong, String other) {
        return switch (strong) {
            case EXCLUSIVE -> true;
            case "SHARED_NO_READ_WRITE" -> !other.equals("SHARED") && !other.equals("SHARED_HIGH_PRIO");
            case "SHARED_NO_WRITE" -> WRITING.contains(other) || UPGRADABLE.contains(other);
            case "SHARED_READ_ONLY" -> WRITING.contains(other);
            case "SHARED_UPGRADABLE" -> UPGRADABLE.contains(other);
            case "SHARED" -> other.equals("INTENTION_EXCLUSIVE");
            case "BACKUP_FTWRL1", "BACKUP_FTWRL2" -> other.matches("BACKUP_(\\w*DML|DDL|ALTER_COPY)");
            default -> false;
        };
    }
}
