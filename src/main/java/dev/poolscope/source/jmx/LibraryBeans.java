package dev.poolscope.source.jmx;

import static dev.poolscope.pool.Metric.ACTIVE;
import static dev.poolscope.pool.Metric.BORROWS;
import static dev.poolscope.pool.Metric.IDLE;
import static dev.poolscope.pool.Metric.RETURNS;
import static dev.poolscope.pool.Metric.WAITING;

import dev.poolscope.pool.Metric;
import dev.poolscope.pool.PoolLibrary;
import dev.poolscope.util.Words;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Stream;
import javax.management.MBeanServerConnection;
import javax.management.ObjectName;
import org.jspecify.annotations.Nullable;

/**
 * The MBeans of a pool library other than HikariCP. Agroal has none.
 *
 * @param metrics the attribute for each; those that are no gauges count up from the pool's start
 * @param identity the attributes that have the pool's name, URL and user, as far as it shows them
 * @param pools an attribute that says over how many started pools the metrics are summed; null where there is one
 */
record LibraryBeans(
        PoolLibrary library,
        List<ObjectName> patterns,
        Map<Metric, String> metrics,
        List<String> identity,
        @Nullable String pools) {

    /** DBCP's pool is registered under its data source's name and this key. */
    static final String DBCP_POOL = "connectionpool";

    private static final List<String> LOGIN = List.of("Url", "Username");

    static final List<LibraryBeans> ALL = List.of(
            new LibraryBeans(
                    PoolLibrary.UCP,
                    patterns("oracle.ucp.admin.UniversalConnectionPoolMBean:*"),
                    Map.of(
                            ACTIVE, "borrowedConnectionsCount",
                            IDLE, "availableConnectionsCount",
                            WAITING, "pendingRequestsCount",
                            BORROWS, "cumulativeConnectionBorrowedCount",
                            RETURNS, "cumulativeConnectionReturnedCount"),
                    List.of("poolName"),
                    null),
            // Its BorrowedCount leaves out the borrows that open a connection.
            new LibraryBeans(
                    PoolLibrary.TOMCAT,
                    patterns("tomcat.jdbc:type=ConnectionPool,*", "org.apache.tomcat.jdbc.pool.jmx:*"),
                    Map.of(ACTIVE, "Active", IDLE, "Idle", WAITING, "WaitCount", RETURNS, "ReturnedCount"),
                    LOGIN,
                    null),
            new LibraryBeans(
                    PoolLibrary.DBCP2,
                    patterns("*:" + DBCP_POOL + "=connections,*"),
                    Map.of(
                            ACTIVE,
                            "NumActive",
                            IDLE,
                            "NumIdle",
                            WAITING,
                            "NumWaiters",
                            BORROWS,
                            "BorrowedCount",
                            RETURNS,
                            "ReturnedCount"),
                    LOGIN,
                    null),
            // Asking about the default user's pool starts it, and nothing shows whether it runs already. So only
            // the sums are read, which have no waiters. Newer versions hide the URL, and log each request for it.
            new LibraryBeans(
                    PoolLibrary.C3P0,
                    patterns("com.mchange.v2.c3p0:type=PooledDataSource,*"),
                    Map.of(ACTIVE, "numBusyConnectionsAllUsers", IDLE, "numIdleConnectionsAllUsers"),
                    List.of(),
                    "numUserPools"),
            new LibraryBeans(
                    PoolLibrary.DRUID,
                    patterns("com.alibaba.druid:type=DruidDataSource,*"),
                    Map.of(
                            ACTIVE,
                            "ActiveCount",
                            IDLE,
                            "PoolingCount",
                            WAITING,
                            "WaitThreadCount",
                            RETURNS,
                            "CloseCount"),
                    LOGIN,
                    null));

    private static List<ObjectName> patterns(String... texts) {
        return Stream.of(texts).map(JmxLink::name).toList();
    }

    /** Its settings as attributes, which start with a capital where its metrics do. c3p0 logs each wrong name. */
    List<String> settings() {
        boolean capitals = metrics.values().stream().anyMatch(name -> Character.isUpperCase(name.charAt(0)));
        return library.description().keys().stream()
                .map(key -> capitals ? Words.capitalized(key) : key)
                .toList();
    }

    SortedSet<ObjectName> poolsIn(MBeanServerConnection beans, Set<String> domains) throws IOException {
        var found = new TreeSet<ObjectName>();
        for (ObjectName pattern : patterns) {
            if (pattern.isDomainPattern() || domains.contains(pattern.getDomain())) {
                found.addAll(beans.queryNames(pattern, null));
            }
        }
        // DBCP and Tomcat also register each connection, under the pool's name and one more key.
        found.removeIf(bean -> bean.getKeyProperty("connection") != null || bean.getKeyProperty("connections") != null);
        return found;
    }
}
