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
 * The driver's connection to one host. The driver's own abort and cancel log in again and send KILL for a bare id, which
 * after a restart is another session's. This class reaches past the driver's public API, so its version is pinned.
 */
final class MySqlConnection extends org.mariadb.jdbc.Connection {
    private record Place(String host, int port, long id) {}

    /** Without performance_schema, a server keeps no names for its sessions, so the tags of our own are kept here. */
    private static final Map<Place, MySqlConnection> OPEN = new ConcurrentHashMap<>();

    private final Configuration configuration;
    private final WatchedClient client;
    private final String application;
    private final Place place;
    private final long openedNanos = System.nanoTime();

    /** While a load's guard is on, whether the session was read-only without it. */
    private @Nullable Boolean wasReadOnly;

    private MySqlConnection(Configuration configuration, ClosableLock lock, WatchedClient client, String application) {
        super(configuration, lock, client);
        this.configuration = configuration;
        this.client = client;
        this.application = application;
        HostAddress address = client.getHostAddress();
        place = new Place(String.valueOf(address.host), address.port, client.getContext().getThreadId());
    }

    static MySqlConnection open(Configuration configuration, String application) throws SQLException {
        var lock = new ClosableLock();
        var connection = new MySqlConnection(configuration, lock, new WatchedClient(configuration, lock), application);
        OPEN.put(connection.place, connection);
        return connection;
    }

    boolean isMariaDb() {
        return getContext().getVersion().isMariaDBServer();
    }

    DriverWatch watch() {
        return client;
    }

    /** The tag of this server's session, if this process opened it. */
    @Nullable
    String tagOf(long id, ServerRun run) {
        MySqlConnection other = OPEN.get(new Place(place.host, place.port, id));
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
            if (ServerRun.of(other).includes(openedNanos)) {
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
