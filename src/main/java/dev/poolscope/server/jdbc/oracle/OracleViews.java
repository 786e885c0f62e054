package dev.poolscope.server.jdbc.oracle;

import dev.poolscope.server.DriverError;
import dev.poolscope.server.Vendor;
import dev.poolscope.server.jdbc.Sql;
import dev.poolscope.util.Fault;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One reading of Oracle's GV$ views, which falls back on the monitor's own instance. GV$ needs grants of its own, and
 * on RAC a parallel server on every instance, which is just what a full or failing one cannot give.
 */
final class OracleViews {
    /** A client's session {@code s}. A parallel server's has the client's user name, but an owner and a P name. */
    static final String CLIENT = "s.type = 'USER' and s.username is not null"
            + " and not (s.ownerid <> 2147483644 and nvl(s.program, ' ') like '%(P___)')";

    /** A view that may not be read does not exist, and a function that may not be run is an invalid identifier. */
    private static final Set<Integer> MISSING_GRANT = Set.of(904, 942, 1031, 6550, 41900);

    private static final Pattern GLOBAL_VIEW = Pattern.compile("\\bg(v\\$\\w+)");
    private static final String LOCAL_VIEW =
            "(select to_number(sys_context('USERENV', 'INSTANCE')) as inst_id, v.* from $1 v)";

    private final Connection monitor;
    private @Nullable String whyLocal;

    OracleViews(Connection monitor) {
        this.monitor = monitor;
    }

    static boolean isMissingGrant(SQLException failure) {
        return MISSING_GRANT.contains(failure.getErrorCode());
    }

    <T> List<T> list(String sql, Sql.RowReader<T> reader) throws SQLException {
        try {
            return Sql.list(monitor, sql, reader);
        } catch (SQLException e) {
            DriverError error = DriverError.of(Vendor.ORACLE, e);
            Fault.Kind kind = error.cause().kind();
            if (kind == Fault.Kind.UNREACHABLE || kind == Fault.Kind.NOT_ANSWERING) {
                throw e;
            }
            whyLocal = isMissingGrant(e) ? "the monitor login needs GRANT SELECT_CATALOG_ROLE" : error.reason();
            return Sql.list(monitor, GLOBAL_VIEW.matcher(sql).replaceAll(LOCAL_VIEW), reader);
        }
    }

    /** Empty if it may not be read. */
    <T> Optional<List<T>> ifGranted(String sql, Sql.RowReader<T> reader, Object... parameters) throws SQLException {
        try {
            return Optional.of(Sql.list(monitor, sql, reader, parameters));
        } catch (SQLException e) {
            if (isMissingGrant(e)) {
                return Optional.empty();
            }
            throw e;
        }
    }

    /** What the readings so far have left out, if the database may have other instances. */
    List<String> unseen() throws SQLException {
        String why = whyLocal;
        if (why == null
                || ifGranted(
                                "select upper(value) from v$parameter where name = 'cluster_database'",
                                row -> row.getString(1))
                        .equals(Optional.of(List.of("FALSE")))) {
            return List.of();
        }
        return List.of("Only the monitor's own RAC instance could be read: " + why + ".");
    }
}
