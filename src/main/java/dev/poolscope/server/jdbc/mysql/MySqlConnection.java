package dev.poolscope.server.jdbc.mysql;

import dev.poolscope.server.jdbc.DriverWatch;
import dev.poolscope.server.jdbc.ProxySockets;
import dev.poolscope.server.jdbc.Sql;
import java.sql.SQLException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;
import org.mariadb.jdbc.Configuration;
import org.mariadb.jdbc.HostAddress;
import org.mariadb.jdbc.client.util.ClosableLock;

/**
 * The driver's connection to one host. The driver's own abort and cancel log in again and send KILL for a bare id, which
 * after a restart is another session's. This class reaches past the driver's public API, so its version is pinned.
 */
final class MySqlConnection extends org.mariadb.jdbc.Connection {
    private record Place(String proxy, String host, int port, long id) {}

    /** Without performance_schema, a server keeps no names for its sessions, so the tags of our own are kept here. */
    private static final Map<Place, MySqlConnection> OPEN = new ConcurrentHashMap<>();

    private final Configuration configuration;
    private final WatchedClient client;
    private final String application;
    private final Place place;
    private final long openedNanos = System.nanoTime();

    /** As the server names itself. Behind a load balancer, a second login may reach another. */
    private volatile String server = "";

    /** While a load's guard is on, whether the session was read-only without it. */
    private @Nullable Boolean wasReadOnly;

    private MySqlConnection(Configuration configuration, ClosableLock lock, WatchedClient client, String application) {
        super(configuration, lock, client);
        this.configuration = configuration;
        this.client = client;
        this.application = application;
        HostAddress address = client.getHostAddress();
        place = new Place(
                configuration.nonMappedOptions().getProperty(ProxySockets.PORT, ""),
                String.valueOf(address.host),
                address.port,
                client.getContext().getThreadId());
    }

    static MySqlConnection open(Configuration configuration, String application) throws SQLException {
        var lock = new ClosableLock();
        var connection = new MySqlConnection(configuration, lock, new WatchedClient(configuration, lock), application);
        try {
            connection.server = Sql.one(connection, "select " + ServerRun.ADDRESS, row -> row.getString(1));
        } catch (SQLException e) {
            connection.abort(Runnable::run);
            throw e;
        }
        OPEN.put(connection.place, connection);
        return connection;
    }

    boolean isMariaDb() {
        return getContext().getVersion().isMariaDBServer();
    }

    /** One that any login may read. */
    String statusTable() {
        return (isMariaDb() ? "information_schema" : "performance_schema") + ".global_status";
    }

    DriverWatch watch() {
        return client;
    }

    /** The tag of this server's session, if this process opened it. */
    @Nullable
    String tagOf(long id, ServerRun run) {
        MySqlConnection other = OPEN.get(new Place(place.proxy, place.host, place.port, id));
        return other != null && !run.proxied() && run.includes(other.openedNanos) ? other.application : null;
    }

    /** Only the session's setting stops DDL, which commits first. It stays on between borrows, to spare round trips. */
    void guard(boolean readOnly) throws SQLException {
        if (readOnly && wasReadOnly == null) {
            boolean before = Sql.one(
                    this,
                    "show session variables where variable_name in ('transaction_read_only', 'tx_read_only')",
                    row -> row.getString(2).equals("ON"));
            Sql.execute(this, "set session transaction read only");
            wasReadOnly = before;
        } else if (!readOnly && wasReadOnly != null) {
            if (!wasReadOnly) {
                Sql.execute(this, "set session transaction read write");
            }
            wasReadOnly = null;
        }
    }

    @Override
    public void cancelCurrentQuery() throws SQLException {
        try (MySqlConnection other = open(configuration, application)) {
            ServerRun run = ServerRun.of(other);
            // A proxy with ids of its own finds the session itself.
            if ((run.proxied() || run.address().equals(server)) && run.includes(openedNanos)) {
                Sql.execute(other, "kill query " + getThreadId());
            }
        }
    }

    @Override
    public void abort(Executor executor) throws SQLException {
        client.cutOff();
        OPEN.remove(place, this);
        client.close();
    }

    @Override
    public void close() throws SQLException {
        OPEN.remove(place, this);
        super.close();
    }
}
