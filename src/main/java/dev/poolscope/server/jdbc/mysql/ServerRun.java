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
 * One run of a server, from its start, as a connection finds it. Session ids start again with each run and are not reused
 * within one, so the run stands for the birth of all its sessions.
 *
 * @param address the host name and port that the server gives itself
 * @param started in epoch seconds
 * @param startedNanos by this JVM's {@link System#nanoTime}, to within a second
 * @param proxied whether a proxy gave the connection an id that is not its session's
 */
record ServerRun(String address, long started, long startedNanos, long ownId, boolean proxied) {
    /** Both times count from the statement's start, so their difference never changes. Any login may read them. */
    private static final String QUERY = """
        select concat(@@hostname, ':', @@port), unix_timestamp(), variable_value, connection_id()
          from %s.global_status where variable_name = 'Uptime'""";

    private static final long ROUNDING_NANOS = Duration.ofSeconds(1).toNanos();

    static ServerRun of(MySqlConnection connection) throws SQLException {
        return Sql.one(
                connection,
                QUERY.formatted(connection.isMariaDb() ? "information_schema" : "performance_schema"),
                row -> new ServerRun(
                        row.getString(1),
                        row.getLong(2) - row.getLong(3),
                        System.nanoTime() - Duration.ofSeconds(row.getLong(3)).toNanos(),
                        row.getLong(4),
                        // The greeting holds only the id's low half.
                        (int) row.getLong(4) != (int) connection.getThreadId()));
    }

    /** The address is in it, since a failover may lead to a server that started in the same second. */
    long birth() {
        return (address.hashCode() & 0xF_FFFFL) << Integer.SIZE | started;
    }

    SessionKey keyOf(long id) {
        return new SessionKey(id, 0, birth());
    }

    /** Whether a connection that was opened at that time can belong to this run. */
    boolean includes(long openedNanos) {
        return openedNanos - startedNanos > -ROUNDING_NANOS;
    }
}
