package dev.poolscope.server.jdbc.mysql;

import dev.poolscope.server.IdleLimits;
import dev.poolscope.server.ServerLimits;
import dev.poolscope.server.jdbc.Sql;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** How many sessions a server admits in all and for each account, and how long it lets them idle. */
final class MySqlLimits {
    /** On MariaDB, the server-wide limit for accounts spares those with SUPER, and -1 admits none. */
    private static final String ACCOUNTS = """
        select user, greatest(0, if(max_user_connections <> 0, max_user_connections, @@global.max_user_connections))
          from mysql.user
         where host <> '' and user not in ('', 'mysql.sys', 'mysql.session', 'mysql.infoschema', 'mariadb.sys')
           and (max_user_connections <> 0 or (@@global.max_user_connections <> 0 and not (? and super_priv = 'Y')))""";

    private static final String SETTINGS =
            "select @@max_connections, @@global.wait_timeout, @@session.max_user_connections";

    private MySqlLimits() {}

    private static int unseenSessions(MySqlConnection monitor) throws SQLException {
        return Sql.one(
                monitor,
                "select variable_value - (select count(*) from information_schema.processlist) from "
                        + monitor.statusTable() + " where variable_name = 'Threads_connected'",
                row -> Math.max(0, row.getInt(1)));
    }

    static ServerLimits read(MySqlConnection monitor, MySqlGrants grants, boolean seesAll, boolean proxied)
            throws SQLException {
        int unseen = seesAll ? 0 : unseenSessions(monitor);
        Optional<Map<String, Integer>> accounts =
                MySqlGrants.ifAllowed(() -> Sql.limits(monitor, ACCOUNTS, monitor.isMariaDb()));
        return Sql.one(monitor, SETTINGS, row -> {
            int maximum = row.getInt(1);
            int own = row.getInt(3);
            return new ServerLimits(
                    Math.max(0, maximum - unseen),
                    "max_connections " + maximum
                            + (unseen == 0 ? "" : " less " + unseen + " held by sessions that this login cannot see")
                            + ", beside one slot for an administrator"
                            + (proxied ? ", behind a proxy that may admit more or fewer" : ""),
                    accounts.orElse(own > 0 ? Map.of(grants.user(), own) : Map.of()),
                    Map.of(),
                    new IdleLimits(Duration.ofSeconds(row.getLong(2)), List.of()),
                    accounts.isPresent()
                            ? List.of()
                            : List.of("The max_user_connections of other accounts cannot be seen. To see them: "
                                    + grants.grant(
                                            "SELECT (User, Host, Super_priv, max_user_connections) ON mysql.user")
                                    + "."),
                    proxied);
        });
    }
}
