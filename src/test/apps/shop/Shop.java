package shop;

import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.pool.HikariPool;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.lang.management.ManagementFactory;
import java.lang.reflect.Field;
import java.lang.reflect.Proxy;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** An application that does what the test types on its standard input, and ends when that closes. */
class Shop {
    final HikariDataSource pool;
    private final MeterRegistry registry;
    private final List<Thread> threads = new ArrayList<>();
    private final AtomicInteger errors = new AtomicInteger();
    private volatile CountDownLatch release = new CountDownLatch(1);

    Shop(HikariDataSource pool, MeterRegistry registry) {
        this.pool = pool;
        this.registry = registry;
    }

    void serve() throws Exception {
        var commands = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        System.out.println("= ready");
        for (String line = commands.readLine(); line != null; line = commands.readLine()) {
            String[] words = line.split(" ", 2);
            System.out.println("= " + answer(words[0], words.length > 1 ? words[1] : ""));
        }
        System.exit(0);
    }

    Object answer(String command, String argument) throws Exception {
        return switch (command) {
            case "borrow" -> borrow(Integer.parseInt(argument));
            case "time-out" -> timeOut();
            case "leak" -> leak();
            case "hold" -> spawn("holder", Integer.parseInt(argument), this::hold);
            case "run" -> spawn("runner", 1, () -> run(argument));
            case "load" -> spawn("caller", Integer.parseInt(argument), () -> load("select 1"));
            case "repeat" ->
                spawn("caller", Integer.parseInt(argument.split(" ")[0]), () -> load(argument.split(" ", 2)[1]));
            case "interrupt" -> interrupt();
            case "release" -> release();
            case "acquired" -> timer("acquire").count();
            case "acquiring-ms" -> timer("acquire").totalTime(TimeUnit.MILLISECONDS);
            case "returned" -> timer("usage").count();
            case "timeouts" ->
                (long) registry.get("hikaricp.connections.timeout").counter().count();
            case "maximum" -> pool.getMaximumPoolSize();
            case "tapped" -> tapped();
            case "hooks" -> hooks();
            case "threads" ->
                Thread.getAllStackTraces().keySet().stream()
                        .filter(thread -> thread.getName().contains(argument))
                        .count();
            case "classes" -> ManagementFactory.getClassLoadingMXBean().getLoadedClassCount();
            case "heap" -> heap();
            default -> throw new IllegalArgumentException(command);
        };
    }

    private Timer timer(String name) {
        return registry.get("hikaricp.connections." + name).timer();
    }

    /** Returns how many of the borrows failed. */
    private int borrow(int times) {
        int failed = 0;
        for (int i = 0; i < times; i++) {
            try {
                run("select 1");
            } catch (SQLException e) {
                failed++;
            }
        }
        return failed;
    }

    /** Whether a capture stands between the pool and the driver. */
    private boolean tapped() throws SQLException, ReflectiveOperationException {
        try (Connection connection = pool.getConnection()) {
            Field delegate = connection.getClass().getSuperclass().getDeclaredField("delegate");
            delegate.setAccessible(true);
            return Proxy.isProxyClass(delegate.get(connection).getClass());
        }
    }

    private boolean timeOut() {
        try {
            ((HikariPool) pool.getHikariPoolMXBean()).getConnection(20).close();
            return false;
        } catch (SQLException e) {
            return true;
        }
    }

    private boolean leak() throws SQLException {
        return pool.getConnection().createStatement().execute("select 'leaked'");
    }

    private boolean run(String sql) throws SQLException {
        try (Connection connection = pool.getConnection();
                var statement = connection.createStatement()) {
            return statement.execute(sql);
        }
    }

    private boolean hold() throws SQLException, InterruptedException {
        try (Connection connection = pool.getConnection()) {
            release.await();
            return connection.createStatement().execute("select 1");
        }
    }

    private boolean load(String sql) throws SQLException, InterruptedException {
        while (!release.await(1, TimeUnit.MILLISECONDS)) {
            run(sql);
        }
        return true;
    }

    private int spawn(String name, int count, Callable<Boolean> work) {
        for (int i = 0; i < count; i++) {
            var thread = new Thread(
                    () -> {
                        try {
                            work.call();
                        } catch (Exception e) {
                            errors.incrementAndGet();
                        }
                    },
                    name + "-" + threads.size());
            threads.add(thread);
            thread.start();
        }
        return count;
    }

    private int interrupt() throws InterruptedException {
        threads.forEach(Thread::interrupt);
        return release();
    }

    /** Returns how many threads have failed since the last release. */
    private int release() throws InterruptedException {
        release.countDown();
        for (Thread thread : threads) {
            thread.join();
        }
        threads.clear();
        release = new CountDownLatch(1);
        return errors.getAndSet(0);
    }

    private int hooks() throws ReflectiveOperationException {
        Object hikari = pool.getHikariPoolMXBean();
        Object tracker = read(hikari.getClass().getSuperclass(), "metricsTracker", hikari);
        Object bag = read(hikari.getClass(), "connectionBag", hikari);
        Object listener = read(bag.getClass(), "listener", bag);
        return (tracker instanceof Proxy ? 1 : 0) + (listener instanceof Proxy ? 1 : 0);
    }

    private static Object read(Class<?> type, String name, Object owner) throws ReflectiveOperationException {
        Field field = type.getDeclaredField(name);
        field.setAccessible(true);
        return field.get(owner);
    }

    private static long heap() {
        System.gc();
        return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
    }
}
