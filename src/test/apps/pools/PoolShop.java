package pools;

import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import javax.sql.DataSource;
import org.postgresql.PGConnection;
import org.postgresql.PGStatement;
import org.postgresql.jdbc.PgConnection;

/** An application with one pool at a time, which does what the test types. Each library has a subclass. */
public abstract class PoolShop<P extends DataSource> implements Runnable {
    static final String URL = System.getenv("SPRING_DATASOURCE_URL");
    static final String USER = System.getenv("SPRING_DATASOURCE_USERNAME");
    static final String PASSWORD = System.getenv("SPRING_DATASOURCE_PASSWORD");
    static final String DRIVER = OnlyTheTestServer.class.getName();

    private static final int MAX_FAILURES = 20;

    /** In a static field, as a framework's context would be. */
    private static PoolShop<?> running;

    P pool;
    /** Whether the next pool is to have its MBeans, where the library needs to be told. */
    boolean published;

    private final List<Thread> threads = new ArrayList<>();
    private final List<Exception> errors = new CopyOnWriteArrayList<>();
    /** For each, the borrow's name and what happened to it. */
    private final List<String> mishaps = new CopyOnWriteArrayList<>();

    private final Set<Object> inHand = ConcurrentHashMap.newKeySet();
    private final AtomicInteger served = new AtomicInteger();
    private final AtomicInteger holding = new AtomicInteger();
    private final ThreadLocal<Connection> bound = new ThreadLocal<>();
    private volatile CountDownLatch release = new CountDownLatch(1);
    private Connection leaked;

    /** A pool that has no JMX, metrics or leak detection, and if possible no thread of its own. */
    abstract P open(int size, int waitMillis) throws Exception;

    /** Active, idle and maximum, by the library's own public methods. */
    abstract int[] counts() throws Exception;

    /** A command that only this library has. */
    Object answerItself(String command) throws Exception {
        throw new IllegalArgumentException(command);
    }

    /** For a pool that connects in the background, since the first login can take longer than a caller waits. */
    final P onceConnected(P opened) throws Exception {
        pool = opened;
        for (int tries = 0; tries < 3_000 && counts()[1] == 0; tries++) {
            Thread.sleep(10);
        }
        return opened;
    }

    void close() throws Exception {
        ((AutoCloseable) pool).close();
    }

    @Override
    public void run() {
        running = this;
        try (BufferedReader commands = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8))) {
            System.out.println("= ready");
            for (String line = commands.readLine(); line != null; line = commands.readLine()) {
                System.out.println("= " + answer(line.split(" ")));
            }
        } catch (Exception e) {
            e.printStackTrace();
        }
        System.exit(0);
    }

    private Object answer(String[] words) throws Exception {
        int number = words.length > 1 ? Integer.parseInt(words[1]) : 0;
        switch (words[0]) {
            case "open":
                return replacePool(number, Integer.parseInt(words[2]));
            case "publish":
                return published = true;
            case "counts":
                int[] counts = counts();
                return counts[0] + " " + counts[1] + " " + counts[2];
            case "borrow":
                for (int i = 0; i < number; i++) {
                    work(Integer.parseInt(words[2]));
                }
                return number;
            case "order":
                return order(number);
            case "unwrap":
                return unwrap();
            case "time-out":
                return timeOut();
            case "leak":
                return leak();
            case "forget":
                return pool.getConnection().createStatement().execute("select 'forgotten'");
            case "take":
                return (leaked = pool.getConnection()) != null;
            case "start-returning":
                return spawn("returner", 1, this::returnLeaked);
            case "return-leaked":
                return returnLeaked();
            case "hold":
                return spawn("holder", number, this::holdForPayment);
            case "sleep":
                return spawn("sleeper", number, () -> work(60_000));
            case "load":
                return spawn("caller", number, this::load);
            case "crowd":
                return spawn("caller", number, this::checkedLoad);
            case "mishaps":
                return String.join(";", mishaps);
            case "holding":
                return holding.get();
            case "patched":
                return PatchSpy.countCalledBy(this::unwrap);
            case "served":
                return served.get();
            case "release":
                return release();
            case "sees-asm":
                return ClassLoader.getSystemResource("org/objectweb/asm/ClassReader.class") != null;
            default:
                return answerItself(words[0]);
        }
    }

    /** Returns where its connections lead. */
    private String replacePool(int size, int waitMillis) throws Exception {
        if (pool != null) {
            close();
        }
        pool = open(size, waitMillis);
        // Filled at once, since on a busy machine opening a connection can outlast a short wait.
        List<Connection> all = new ArrayList<>();
        for (int failures = 0; all.size() < size; ) {
            try {
                all.add(pool.getConnection());
            } catch (SQLException e) {
                if (++failures == MAX_FAILURES) {
                    throw e;
                }
            }
        }
        String url = all.get(0).getMetaData().getURL();
        for (Connection connection : all) {
            connection.close();
        }
        return url;
    }

    private boolean work(int millis) throws SQLException {
        try (Connection connection = pool.getConnection();
                Statement statement = connection.createStatement()) {
            statement.execute(millis == 0 ? "select 1" : "select pg_sleep(" + millis / 1000.0 + ")");
        }
        return served.incrementAndGet() > 0;
    }

    private int order(int item) throws SQLException {
        try (Connection connection = pool.getConnection()) {
            connection.setAutoCommit(false);
            try (PreparedStatement statement = connection.prepareStatement("select ?::int as item")) {
                statement.setInt(1, item);
                statement.executeQuery().close();
            }
            connection.commit();
            connection.setAutoCommit(true);
        }
        return item;
    }

    /** What each way to the driver's objects gives. */
    private String unwrap() throws SQLException {
        try (Connection connection = pool.getConnection();
                PreparedStatement statement = connection.prepareStatement("select 1")) {
            List<Callable<Object>> ways = new ArrayList<>();
            ways.add(() -> connection.unwrap(PGConnection.class).getClass());
            ways.add(() -> connection.unwrap(PgConnection.class).getClass());
            ways.add(() -> connection.unwrap(Connection.class) instanceof PgConnection);
            ways.add(() -> connection.isWrapperFor(PGConnection.class));
            ways.add(() -> connection instanceof PGConnection);
            ways.add(() ->
                    ((javax.sql.PooledConnection) connection).getConnection().getClass());
            ways.add(() -> statement.unwrap(PGStatement.class).getClass());
            ways.add(() -> statement.unwrap(PreparedStatement.class) instanceof PGStatement);
            ways.add(() -> statement instanceof PGStatement);
            List<Object> given = new ArrayList<>();
            for (Callable<Object> way : ways) {
                try {
                    given.add(way.call());
                } catch (Exception | AbstractMethodError e) {
                    given.add("refused");
                }
            }
            return given.toString();
        }
    }

    private boolean timeOut() {
        try {
            pool.getConnection().close();
            return false;
        } catch (SQLException e) {
            return true;
        }
    }

    /** Returns the session's process id. */
    private int leak() throws SQLException {
        leaked = pool.getConnection();
        leaked.setAutoCommit(false);
        leaked.createStatement().execute("select 'leaked'");
        return leaked.unwrap(PGConnection.class).getBackendPID();
    }

    private boolean returnLeaked() {
        try {
            leaked.close();
            return true;
        } catch (SQLException closedAlready) {
            return false;
        }
    }

    /** Binds its connection to the thread, as a transaction manager does. */
    private boolean holdForPayment() throws SQLException, InterruptedException {
        try (Connection connection = pool.getConnection()) {
            bound.set(connection);
            holding.incrementAndGet();
            release.await();
            holding.decrementAndGet();
            return connection.createStatement().execute("select 1");
        }
    }

    private boolean load() throws SQLException, InterruptedException {
        while (!release.await(1, TimeUnit.MILLISECONDS)) {
            work(5);
        }
        return true;
    }

    /** Each borrow has a thread name of its own, by which a listing shows it. */
    private boolean checkedLoad() throws InterruptedException {
        while (!release.await(1, TimeUnit.MILLISECONDS)) {
            String borrow = "borrow-" + served.incrementAndGet();
            Thread.currentThread().setName(borrow);
            try (Connection connection = pool.getConnection();
                    Statement statement = connection.createStatement()) {
                int session = connection.unwrap(PGConnection.class).getBackendPID();
                if (!inHand.add(session)) {
                    mishaps.add("twice: " + borrow + " got a connection that was lent already");
                }
                try {
                    statement.execute(
                            "select pg_sleep(" + ThreadLocalRandom.current().nextInt(60) / 1000.0 + ")");
                } finally {
                    inHand.remove(session);
                }
            } catch (SQLException | RuntimeException e) {
                mishaps.add(borrow + ": " + e.toString().replaceAll("[;\\s]+", " "));
            }
        }
        return true;
    }

    private int spawn(String name, int count, Callable<Boolean> work) {
        for (int i = 0; i < count; i++) {
            Thread thread = new Thread(
                    () -> {
                        try {
                            work.call();
                        } catch (Exception e) {
                            errors.add(e);
                        }
                    },
                    name + "-" + threads.size());
            threads.add(thread);
            thread.start();
        }
        return count;
    }

    /** Returns how many threads have failed since the last release. */
    private int release() throws InterruptedException {
        release.countDown();
        for (Thread thread : threads) {
            thread.join();
        }
        threads.clear();
        release = new CountDownLatch(1);
        errors.forEach(Exception::printStackTrace);
        int failed = errors.size();
        errors.clear();
        return failed;
    }
}
