package dev.poolscope.server.jdbc.mysql;

import dev.poolscope.server.DriverError;
import dev.poolscope.server.ErrorCause;
import dev.poolscope.server.Host;
import dev.poolscope.server.IdleLimits;
import dev.poolscope.server.JdbcUrl;
import dev.poolscope.server.MySqlText;
import dev.poolscope.server.MySqlUrl;
import dev.poolscope.server.ServerLimits;
import dev.poolscope.server.ServerSession;
import dev.poolscope.server.ServerSession.State;
import dev.poolscope.server.SessionClaim;
import dev.poolscope.server.SessionKey;
import dev.poolscope.server.SessionTag;
import dev.poolscope.server.UrlParameters;
import dev.poolscope.server.Vendor;
import dev.poolscope.server.jdbc.Dialect;
import dev.poolscope.server.jdbc.DriverWatch;
import dev.poolscope.server.jdbc.LoadRules;
import dev.poolscope.server.jdbc.ServerLink;
import dev.poolscope.server.jdbc.ServerQueries;
import dev.poolscope.server.jdbc.Sql;
import dev.poolscope.server.jdbc.SqlNames;
import dev.poolscope.util.BadInputException;
import dev.poolscope.util.Fault;
import dev.poolscope.util.TargetException;
import java.io.IOException;
import java.lang.reflect.Field;
import java.net.Socket;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.mariadb.jdbc.Configuration;
import org.mariadb.jdbc.HostAddress;
import org.mariadb.jdbc.client.impl.StandardClient;
import org.mariadb.jdbc.client.util.ClosableLock;
import org.mariadb.jdbc.message.ClientMessage;
import org.mariadb.jdbc.util.constants.ServerStatus;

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

    static ServerLimits read(MySqlConnection monitor, MySqlGrants grants, boolean proxied) throws SQLException {
        Optional<Map<String, Integer>> accounts =
                MySqlGrants.ifAllowed(() -> Sql.limits(monitor, ACCOUNTS, monitor.isMariaDb()));
        return Sql.one(monitor, SETTINGS, row -> {
            int maximum = row.getInt(1);
            int own = row.getInt(3);
            return new ServerLimits(
                    maximum,
                    "max_connections " + maximum + ", beside one slot for an administrator"
                            + (proxied ? ", behind a proxy that may admit more or fewer" : ""),
                    accounts.orElse(own > 0 ? Map.of(grants.user(), own) : Map.of()),
                    Map.of(),
                    new IdleLimits(Duration.ofSeconds(row.getLong(2)), List.of()),
                    accounts.isPresent()
                            ? List.of()
                            : List.of("The max_user_connections of other accounts cannot be seen. To see them: "
                                    + grants.grant("SELECT (User, Host, Super_priv, max_user_connections) ON mysql.user") + "."),
                    proxied);
        });
    }
}
