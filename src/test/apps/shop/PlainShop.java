package shop;

import com.sun.net.httpserver.HttpServer;
import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadFactory;
import javax.management.ObjectName;
import javax.management.timer.Timer;

/** HikariCP with no framework. */
public final class PlainShop extends Shop {
    private final PrometheusMeterRegistry registry;
    private final Deque<HikariDataSource> extras = new ArrayDeque<>();

    private PlainShop(HikariDataSource pool, PrometheusMeterRegistry registry) {
        super(pool, registry);
        this.registry = registry;
    }

    public static void main(String[] arguments) throws Exception {
        HikariConfig config = config("shop");
        config.setMaximumPoolSize(Integer.getInteger("shop.size", 4));
        config.setConnectionTimeout(Integer.getInteger("shop.timeout", 60_000));
        config.setAllowPoolSuspension(Boolean.getBoolean("shop.suspendable"));
        config.setRegisterMbeans(Boolean.getBoolean("shop.mbeans"));
        new PlainShop(new HikariDataSource(config), new PrometheusMeterRegistry(PrometheusConfig.DEFAULT)).serve();
    }

    @Override
    Object answer(String command, String argument) throws Exception {
        switch (command) {
            case "micrometer" -> pool.setMetricRegistry(registry);
            case "open" -> extras.push(new HikariDataSource(unusual(argument)));
            case "reader" -> extras.push(new HikariDataSource(reader(argument)));
            case "suspend" -> pool.getHikariPoolMXBean().suspendPool();
            case "resume" -> pool.getHikariPoolMXBean().resumePool();
            case "publish" ->
                ManagementFactory.getPlatformMBeanServer().registerMBean(new Timer(), new ObjectName(argument));
            case "close" -> extras.pop().close();
            case "page" -> {
                return page();
            }
            default -> {
                return super.answer(command, argument);
            }
        }
        return "done";
    }

    private static HikariConfig config(String name) {
        var config = new HikariConfig();
        config.setPoolName(name);
        config.setJdbcUrl(System.getenv("SPRING_DATASOURCE_URL"));
        config.setUsername(System.getenv("SPRING_DATASOURCE_USERNAME"));
        config.setPassword(System.getenv("SPRING_DATASOURCE_PASSWORD"));
        return config;
    }

    private static HikariConfig reader(String url) {
        HikariConfig config = config("reader");
        config.setJdbcUrl(url);
        config.setMaximumPoolSize(30);
        return config;
    }

    /** The ways in which a pool's threads can differ from the default. */
    private static HikariConfig unusual(String kind) throws ReflectiveOperationException {
        HikariConfig config = config(kind);
        config.setMaximumPoolSize(1);
        switch (kind) {
            case "wrapped" -> config.setThreadFactory(task -> new Thread(() -> task.run()));
            case "shared" -> config.setScheduledExecutor(Executors.newScheduledThreadPool(1));
            case "virtual" ->
                config.setThreadFactory((ThreadFactory) Class.forName("java.lang.Thread$Builder")
                        .getMethod("factory")
                        .invoke(Thread.class.getMethod("ofVirtual").invoke(null)));
            default -> config.setMinimumIdle(0);
        }
        return config;
    }

    private int page() throws IOException {
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/metrics", exchange -> {
            byte[] page = registry.scrape().getBytes(StandardCharsets.UTF_8);
            exchange.getResponseHeaders().set("Content-Type", "text/plain; version=0.0.4");
            exchange.sendResponseHeaders(200, page.length);
            exchange.getResponseBody().write(page);
            exchange.close();
        });
        server.start();
        return server.getAddress().getPort();
    }
}
