package dev.poolscope.server.jdbc.mysql;

import dev.poolscope.server.DriverError;
import dev.poolscope.server.ErrorCause;
import dev.poolscope.server.Vendor;
import dev.poolscope.server.jdbc.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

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
