package shop;

import com.alibaba.druid.pool.DruidDataSource;
import com.mchange.v2.c3p0.ComboPooledDataSource;
import com.zaxxer.hikari.HikariDataSource;
import io.agroal.api.AgroalDataSource;
import io.agroal.api.configuration.supplier.AgroalDataSourceConfigurationSupplier;
import io.agroal.api.security.NamePrincipal;
import io.agroal.api.security.SimplePassword;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import javax.management.ObjectName;
import javax.sql.DataSource;
import oracle.ucp.jdbc.PoolDataSource;
import oracle.ucp.jdbc.PoolDataSourceFactory;
import org.apache.commons.dbcp2.BasicDataSource;
import org.postgresql.ds.PGSimpleDataSource;

/** An application that starts with no pool, and opens those of the libraries and logins that the test names. */
public final class MixedShop {
    private static final String URL = System.getenv("SPRING_DATASOURCE_URL");
    private static final String USER = System.getenv("SPRING_DATASOURCE_USERNAME");
    private static final String PASSWORD = System.getenv("SPRING_DATASOURCE_PASSWORD");
    private static final String DRIVER = OnlyTheTestServer.class.getName();
    private static final BlockingQueue<Boolean> NUDGES = new LinkedBlockingQueue<>();
    private static final List<Object> KEPT = new ArrayList<>();

    /** So that a library which ignored its URL could not fall back on some default address. */
    public static final class OnlyTheTestServer extends org.postgresql.Driver {
        @Override
        public Connection connect(String url, Properties properties) throws SQLException {
            if (!URL.equals(url)) {
                throw new SQLException("Not the test's server: " + url);
            }
            return super.connect(url, properties);
        }
    }

    public static void main(String[] arguments) throws Exception {
        var commands = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        System.out.println("= ready");
        for (String line = commands.readLine(); line != null; line = commands.readLine()) {
            String[] words = line.split(" ");
            Object answer = switch (words[0]) {
                case "open" -> borrowFrom(open(line.substring("open ".length())));
                case "unreachable" -> openOnAStack();
                case "resource" -> TomcatResource.open(DRIVER, URL, USER, PASSWORD, words[1]);
                case "borrow" -> borrowTwo((DataSource) KEPT.get(KEPT.size() - 1));
                case "loaded" -> diagnose("vmClassHierarchy").contains("|--" + words[1]);
                case "keep" -> KEPT.add(((DataSource) KEPT.get(KEPT.size() - 1)).getConnection());
                case "break" -> holdersAfterBreaking(Integer.parseInt(words[1]));
                case "nudge" -> NUDGES.add(true);
                case "look" -> Class.forName(words[1]).getMethods().length;
                case "refused" -> refused(words[1], words[2], words[3], words[4]);
                case "load" -> {
                    System.load(words[1]);
                    yield true;
                }
                case "queue" -> queueVirtualThread();
                default -> throw new IllegalArgumentException(line);
            };
            System.out.println("= " + answer);
        }
        System.exit(0);
    }

    /** A pool that only a thread's local variable leads to. It lends once at the start, and at each nudge. */
    private static boolean openOnAStack() throws Exception {
        var started = new CompletableFuture<Boolean>();
        new Thread(() -> {
                    try {
                        DataSource pool = open("DBCP2");
                        do {
                            pool.getConnection().close();
                            started.complete(true);
                        } while (NUDGES.take());
                    } catch (Exception e) {
                        started.completeExceptionally(e);
                    }
                })
                .start();
        return started.get();
    }

    private static boolean borrowTwo(DataSource pool) {
        try (Connection first = pool.getConnection();
                Connection second = pool.getConnection()) {
            return first != second;
        } catch (SQLException e) {
            return false;
        }
    }

    /** Returns where its connections lead. */
    private static String borrowFrom(DataSource pool) throws SQLException {
        KEPT.add(pool);
        try (Connection connection = pool.getConnection()) {
            return connection.getMetaData().getURL();
        }
    }

    private static DataSource open(String kind) throws Exception {
        switch (kind) {
            case "Tomcat JDBC" -> {
                var pool = new org.apache.tomcat.jdbc.pool.DataSource();
                pool.setDriverClassName(DRIVER);
                pool.setUrl(URL);
                pool.setUsername(USER);
                pool.setPassword(PASSWORD);
                pool.setInitialSize(1);
                return pool;
            }
            case "Agroal" -> {
                return AgroalDataSource.from(new AgroalDataSourceConfigurationSupplier()
                        .connectionPoolConfiguration(pool -> pool.maxSize(1)
                                .connectionFactoryConfiguration(factory -> factory.jdbcUrl(URL)
                                        .connectionProviderClassName(DRIVER)
                                        .principal(new NamePrincipal(USER))
                                        .credential(new SimplePassword(PASSWORD)))));
            }
            case "c3p0" -> {
                var pool = new ComboPooledDataSource();
                pool.setDriverClass(DRIVER);
                pool.setForceUseNamedDriverClass(true);
                pool.setJdbcUrl(URL);
                pool.setUser(USER);
                pool.setPassword(PASSWORD);
                return pool;
            }
            case "DBCP2" -> {
                var pool = new BasicDataSource();
                pool.setDriverClassName(DRIVER);
                pool.setUrl(URL);
                pool.setUsername(USER);
                pool.setPassword(PASSWORD);
                return pool;
            }
            case "DBCP2 with a cache" -> {
                var pool = (BasicDataSource) open("DBCP2");
                pool.setPoolPreparedStatements(true);
                return pool;
            }
            case "Druid" -> {
                var pool = new DruidDataSource();
                pool.setDriverClassName(DRIVER);
                pool.setUrl(URL);
                pool.setUsername(USER);
                pool.setPassword(PASSWORD);
                return pool;
            }
            case "Oracle UCP" -> {
                PoolDataSource pool = PoolDataSourceFactory.getPoolDataSource();
                pool.setConnectionFactoryClassName(DRIVER);
                pool.setURL(URL);
                pool.setUser(USER);
                pool.setPassword(PASSWORD);
                return pool;
            }
            default -> {
                return hikari(kind);
            }
        }
    }

    /** The kind is the pool's name, and says where its user is written. */
    private static HikariDataSource hikari(String kind) {
        HikariDataSource pool = named(kind);
        if (kind.equals("in-data-source")) {
            var source = new PGSimpleDataSource();
            source.setUrl(URL);
            source.setUser(USER);
            source.setPassword(PASSWORD);
            pool.setDataSource(source);
            return pool;
        }
        pool.setJdbcUrl(kind.endsWith("-url") ? URL + "?user=" + USER : URL);
        pool.setPassword(PASSWORD);
        switch (kind) {
            case "in-url" -> {}
            case "overridden-by-url" -> pool.setUsername("ignored");
            case "in-properties" -> pool.addDataSourceProperty("user", USER);
            default -> pool.setUsername(USER);
        }
        return pool;
    }

    private static HikariDataSource named(String name) {
        var pool = new HikariDataSource();
        pool.setPoolName(name);
        pool.setMaximumPoolSize(1);
        pool.setConnectionTimeout(120_000);
        pool.setRegisterMbeans(true);
        return pool;
    }

    private static boolean refused(String name, String url, String user, String password) {
        HikariDataSource pool = named(name);
        pool.setJdbcUrl(url);
        pool.setUsername(user);
        pool.setPassword(password);
        pool.setInitializationFailTimeout(-1);
        return KEPT.add(new HikariDataSource(pool));
    }

    private static boolean queueVirtualThread() throws Exception {
        HikariDataSource pool = hikari("queue");
        KEPT.add(pool.getConnection());
        var executor = (ExecutorService)
                Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
        KEPT.addAll(List.of(executor, executor.submit(() -> pool.getConnection())));
        while (pool.getHikariPoolMXBean().getThreadsAwaitingConnection() == 0) {
            Thread.sleep(10);
        }
        return true;
    }

    /** Has Druid replace that many connections, and counts its holders that a full collection leaves. */
    private static String holdersAfterBreaking(int count) throws Exception {
        for (int i = 0; i < count; i++) {
            try (var connection = ((DataSource) KEPT.get(KEPT.size() - 1)).getConnection()) {
                connection.unwrap(org.postgresql.jdbc.PgConnection.class).close();
            }
        }
        return diagnose("gcClassHistogram")
                .lines()
                .filter(line -> line.endsWith(" com.alibaba.druid.pool.DruidConnectionHolder"))
                .map(line -> line.strip().split(" +")[1])
                .findFirst()
                .orElse("0");
    }

    private static String diagnose(String command) throws Exception {
        return ManagementFactory.getPlatformMBeanServer()
                .invoke(
                        new ObjectName("com.sun.management:type=DiagnosticCommand"),
                        command,
                        new Object[] {new String[0]},
                        new String[] {String[].class.getName()})
                .toString();
    }
}
