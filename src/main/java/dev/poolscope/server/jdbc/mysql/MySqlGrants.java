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

/**
 * The monitor login's account, and its server-wide privileges as they are stored now.
 *
 * @param host the account's pattern, not where this connection comes from
 */
record MySqlGrants(String user, String host, Set<String> global) {
    private static final Pattern GLOBAL = Pattern.compile("GRANT ([^()`'\"]+) ON \\*\\.\\* TO ");

    interface Query<T> {
        T run() throws SQLException;
    }

    static MySqlGrants read(Connection monitor) throws SQLException {
        String account = Sql.one(monitor, "select current_user()", row -> row.getString(1));
        Set<String> global = Sql.list(monitor, "show grants", row -> GLOBAL.matcher(row.getString(1))).stream()
                .filter(Matcher::lookingAt)
                .flatMap(grant -> Stream.of(grant.group(1).split(", ?")))
                .collect(Collectors.toSet());
        int at = account.lastIndexOf('@');
        return new MySqlGrants(account.substring(0, at), account.substring(at + 1), global);
    }

    /** Empty if the login lacks a privilege for it. */
    static <T> Optional<T> ifAllowed(Query<T> query) throws SQLException {
        try {
            return Optional.of(query.run());
        } catch (SQLException e) {
            if (DriverError.of(Vendor.MYSQL, e).cause() != ErrorCause.NO_PRIVILEGE) {
                throw e;
            }
            return Optional.empty();
        }
    }

    boolean hasAny(String... privileges) {
        return global.contains("ALL PRIVILEGES") || Stream.of(privileges).anyMatch(global::contains);
    }

    String grant(String what) {
        return "GRANT " + what + " TO " + MySqlDialect.quotedName(user) + "@" + MySqlDialect.quotedName(host);
    }
}
