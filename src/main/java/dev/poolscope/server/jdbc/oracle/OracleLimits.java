package dev.poolscope.server.jdbc.oracle;

import dev.poolscope.server.IdleLimits;
import dev.poolscope.server.ServerLimits;
import dev.poolscope.server.jdbc.Sql;
import dev.poolscope.server.jdbc.oracle.OracleContext.Container;
import dev.poolscope.server.jdbc.oracle.OracleContext.Hosting;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Works out how many client sessions an Oracle database admits, with dedicated servers, over all its instances. */
final class OracleLimits {
    private static final String RESOURCES = """
        select r.inst_id, r.resource_name, trim(r.limit_value),
               r.current_utilization - (select count(*) from gv$session s where s.inst_id = r.inst_id and CLIENT)
          from gv$resource_limit r
         where r.resource_name in ('processes', 'sessions')
        """.replace("CLIENT", OracleViews.CLIENT);

    // Inside a pluggable database the view above is empty. An idle parallel server has a process but no session.
    private static final String PARAMETERS = """
        select p.inst_id, p.name, p.value,
               case when p.name = 'processes'
                    then (select count(*) from gv$session s where s.inst_id = p.inst_id and s.type = 'BACKGROUND')
                       + (select nvl(max(to_number(m.value)), 0) from gv$parameter m
                           where m.inst_id = p.inst_id and m.name = 'parallel_min_servers')
                    else 0 end
          from gv$parameter p
         where p.name in ('processes', 'sessions')
        """;

    private static final String SETTINGS =
            "select name, upper(value) from gv$parameter where name in ('resource_limit', 'max_idle_time')";

    private static final String PER_USER = """
        select username, to_number(cap) from (
          select u.username, decode(p.limit, 'DEFAULT', d.limit, p.limit) as cap
            from dba_users u
            join dba_profiles p on p.profile = u.profile and p.resource_name = ?
            join dba_profiles d on d.profile = 'DEFAULT' and d.resource_name = p.resource_name)
         where cap <> 'UNLIMITED'
        """;

    // Containers 1 and 2 are the root and the seed.
    private static final String SET_IN_PLUGGABLES = """
        select resource_name from cdb_profiles
         where con_id > 2 and resource_name in ('SESSIONS_PER_USER', 'IDLE_TIME')
           and limit not in ('UNLIMITED', 'DEFAULT')
        union
        select upper(name) from v$system_parameter
         where con_id > 2 and name in ('sessions', 'max_idle_time') and value <> '0'
        """;

    /** One instance's limit on a resource, and how much of it goes to anything but client sessions. */
    private record Resource(int instance, String name, String limit, int overhead) {
        static Resource of(ResultSet row) throws SQLException {
            return new Resource(row.getInt(1), row.getString(2), row.getString(3), row.getInt(4));
        }

        int usable() {
            return Math.max(0, Integer.parseInt(limit) - Math.max(0, overhead));
        }
    }

    private final Connection monitor;
    private final OracleContext context;
    private final OracleViews views;
    private final List<String> unseen = new ArrayList<>();

    private OracleLimits(Connection monitor, OracleContext context) {
        this.monitor = monitor;
        this.context = context;
        this.views = new OracleViews(monitor);
    }

    /** Empty if the login may not read them. */
    static Optional<ServerLimits> read(Connection monitor, OracleContext context) throws SQLException {
        try {
            return new OracleLimits(monitor, context).read();
        } catch (SQLException e) {
            if (OracleViews.isMissingGrant(e)) {
                return Optional.empty();
            }
            throw e;
        }
    }

    private Optional<ServerLimits> read() throws SQLException {
        boolean pluggable = context.container() == Container.PLUGGABLE;
        Collection<Resource> tightest = tightest(views.list(pluggable ? PARAMETERS : RESOURCES, Resource::of));
        if (tightest.isEmpty()) {
            return Optional.empty();
        }
        // Autonomous Database sets each database's sessions aside for it.
        if (pluggable && context.hosting() != Hosting.AUTONOMOUS) {
            unseen.add("Other pluggable databases share its processes, and what they use can be seen only from the"
                    + " root container.");
        }
        List<Map.Entry<String, String>> settings =
                views.list(SETTINGS, row -> Map.entry(row.getString(1), row.getString(2)));
        boolean profilesApply = settings.contains(Map.entry("resource_limit", "TRUE"));
        Map<String, Integer> perUser = profilesApply ? Sql.limits(monitor, PER_USER, "SESSIONS_PER_USER") : Map.of();
        IdleLimits idle = idle(settings, profilesApply ? Sql.limits(monitor, PER_USER, "IDLE_TIME") : Map.of());
        if (context.container() == Container.ROOT) {
            idle = seenFromRoot(idle);
        }
        unseen.addAll(views.unseen());
        int usable = tightest.stream().mapToInt(Resource::usable).sum();
        return Optional.of(
                new ServerLimits(usable, explain(tightest), perUser, Map.of(), idle, List.copyOf(unseen), false));
    }

    private static Collection<Resource> tightest(List<Resource> resources) {
        var byInstance = new TreeMap<Integer, Resource>();
        resources.stream()
                .filter(resource -> isLimit(resource.limit()))
                .forEach(resource -> byInstance.merge(
                        resource.instance(), resource, (one, other) -> one.usable() <= other.usable() ? one : other));
        return byInstance.values();
    }

    private static String explain(Collection<Resource> tightest) {
        return tightest.stream()
                .map(resource -> resource.name() + " " + resource.limit()
                        + (resource.overhead() > 0 ? " less " + resource.overhead() + " that Oracle uses itself" : "")
                        + (tightest.size() > 1 ? " on instance " + resource.instance() : ""))
                .collect(Collectors.joining(", plus "));
    }

    /** Both limits are in minutes, and whichever is shorter ends the session. */
    private static IdleLimits idle(List<Map.Entry<String, String>> settings, Map<String, Integer> perUser) {
        int serverWide = settings.stream()
                .filter(setting -> setting.getKey().equals("max_idle_time") && isLimit(setting.getValue()))
                .mapToInt(setting -> Integer.parseInt(setting.getValue()))
                .min()
                .orElse(0);
        List<IdleLimits.Rule> shorter = perUser.entrySet().stream()
                .filter(user -> serverWide == 0 || user.getValue() < serverWide)
                .map(user -> new IdleLimits.Rule(user.getKey(), null, Duration.ofMinutes(user.getValue())))
                .toList();
        return new IdleLimits(Duration.ofMinutes(serverWide), shorter);
    }

    /** The root cannot tell which pluggable database a pool uses, so it can only say whether any has limits. */
    private IdleLimits seenFromRoot(IdleLimits ofRoot) throws SQLException {
        Optional<List<String>> set = views.ifGranted(SET_IN_PLUGGABLES, row -> row.getString(1));
        if (set.isEmpty()) {
            unseen.add("Seeing the limits of its pluggable databases needs GRANT SELECT_CATALOG_ROLE TO "
                    + context.user() + ".");
        } else if (set.get().contains("SESSIONS") || set.get().contains("SESSIONS_PER_USER")) {
            unseen.add("A pluggable database has session limits of its own, which are checked only from inside it.");
        }
        boolean idleKnown = set.isPresent()
                && !set.get().contains("IDLE_TIME")
                && !set.get().contains("MAX_IDLE_TIME");
        return idleKnown ? ofRoot : new IdleLimits(null, List.of());
    }

    /** Limits are text that may say UNLIMITED, and 0 means none. */
    private static boolean isLimit(String limit) {
        return limit.matches("[1-9]\\d{0,8}");
    }
}
