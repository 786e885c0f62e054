package dev.poolscope.server.jdbc.mysql;

import dev.poolscope.server.DriverError;
import dev.poolscope.server.ErrorCause;
import dev.poolscope.server.Host;
import dev.poolscope.server.SessionClaim;
import dev.poolscope.server.SessionTag;
import dev.poolscope.server.Vendor;
import dev.poolscope.server.jdbc.Dialect;
import dev.poolscope.server.jdbc.DriverWatch;
import dev.poolscope.server.jdbc.LoadRules;
import dev.poolscope.server.jdbc.ProxySockets;
import dev.poolscope.server.jdbc.ServerQueries;
import dev.poolscope.server.jdbc.Sql;
import dev.poolscope.util.Fault;
import java.net.InetSocketAddress;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Objects;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.mariadb.jdbc.util.constants.Capabilities;

/** MySQL and MariaDB. A schema is a database there. */
public final class MySqlDialect extends Dialect {
    private static final int ACCESS_DENIED = 1045;

    /** The servers that turned out to offer no TLS. Each further try would count as an aborted connection there. */
    private static final Set<Host> WITHOUT_TLS = ConcurrentHashMap.newKeySet();

    @Override
    protected void checkUrl(String url) {
        var options = new MySqlOptions(url, new Properties(), "");
        var _ = options.configuration(options.hosts(true).getFirst(), true);
    }

    @Override
    protected Connection connect(String url, Properties properties, String application) throws SQLException {
        var options = new MySqlOptions(url, properties, application);
        SQLException first = null;
        for (Host host : options.hosts(application.equals(SessionTag.MONITOR))) {
            try {
                return connect(options, host, application);
            } catch (SQLException failure) {
                if (DriverError.of(Vendor.MYSQL, failure).cause().kind() == Fault.Kind.BAD_LOGIN) {
                    throw failure;
                }
                first = first == null ? failure : first;
            }
        }
        throw Objects.requireNonNull(first);
    }

    /** TLS is used where the server offers it, as MySQL's own clients do; caching_sha2_password depends on that. */
    private static Connection connect(MySqlOptions options, Host host, String application) throws SQLException {
        if (options.namesTlsMode()) {
            return MySqlConnection.open(options.configuration(host, true), application);
        }
        if (WITHOUT_TLS.contains(host)) {
            try {
                MySqlConnection plain = MySqlConnection.open(options.configuration(host, false), application);
                if (!plain.getContext().hasServerCapability(Capabilities.SSL)) {
                    return plain;
                }
                plain.close();
            } catch (SQLException failure) {
                if (DriverError.of(Vendor.MYSQL, failure).cause() != ErrorCause.TLS_MISMATCH) {
                    // MariaDB refuses a login that lacks a required TLS as it does a wrong password.
                    WITHOUT_TLS.removeIf(known -> known.equals(host) && failure.getErrorCode() == ACCESS_DENIED);
                    throw failure;
                }
            }
            WITHOUT_TLS.remove(host);
        }
        try {
            return MySqlConnection.open(options.configuration(host, true), application);
        } catch (SQLException failure) {
            if (!String.valueOf(failure.getMessage()).contains("ssl not enabled in the server")) {
                throw failure;
            }
            WITHOUT_TLS.add(host);
            return MySqlConnection.open(options.configuration(host, false), application);
        }
    }

    @Override
    protected void useProxy(String url, Properties properties, InetSocketAddress proxy) {
        requireNoSocketFactory(url, properties);
        ProxySockets.useIn(properties, proxy);
        properties.setProperty("socketFactory", MySqlProxySockets.class.getName());
    }

    @Override
    public SessionClaim identify(Connection connection) throws SQLException {
        ServerRun run = ServerRun.of(connection.unwrap(MySqlConnection.class));
        return new SessionClaim(run.proxied() ? SessionClaim.NO_SESSION : run.keyOf(run.ownId()), 0);
    }

    @Override
    public @Nullable DriverWatch watch(Connection connection) {
        return connection instanceof MySqlConnection own ? own.watch() : null;
    }

    @Override
    protected void selectSchema(Connection connection, String schema) throws SQLException {
        if (Sql.list(connection, "select 1 from information_schema.schemata where schema_name = ?", _ -> true, schema)
                .isEmpty()) {
            throw new SQLException(
                    "The server has no database " + quotedName(schema) + " that this login may use", "3F000");
        }
        Sql.execute(connection, "use " + quotedName(schema));
    }

    static String quotedName(String name) {
        return '`' + name.replace("`", "``") + '`';
    }

    @Override
    protected LoadRules loadRules() {
        return new MySqlLoad();
    }

    @Override
    protected ServerQueries queries(Connection monitor) throws SQLException {
        return new MySqlQueries(monitor.unwrap(MySqlConnection.class));
    }
}
