package dev.poolscope.demo;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import java.io.IOException;
import java.io.OutputStream;
import java.sql.SQLException;
import java.util.function.Consumer;
import org.slf4j.LoggerFactory;

/** What the demo's applications share: a JVM of its own with a plain HikariCP pool, which knows nothing of Poolscope. */
final class PlainApplication {
    static final String URL = "CHECKOUT_URL";
    static final String USER = "CHECKOUT_USER";
    static final String PASSWORD = "CHECKOUT_PASSWORD";

    interface Job {
        void run() throws SQLException, InterruptedException;
    }

    private PlainApplication() {}

    /** Returns when the standard input ends. */
    static void run(String application, String name, int size, Consumer<HikariDataSource> start) throws IOException {
        var config = new HikariConfig();
        config.setPoolName(name);
        config.setJdbcUrl(System.getenv(URL));
        config.setUsername(System.getenv(USER));
        config.setPassword(System.getenv(PASSWORD));
        if (config.getJdbcUrl().startsWith("jdbc:postgresql:")) {
            config.addDataSourceProperty("ApplicationName", application);
        }
        config.setMaximumPoolSize(size);
        config.setConnectionTimeout(2_000);
        try (var pool = new HikariDataSource(config)) {
            start.accept(pool);
            System.in.transferTo(OutputStream.nullOutputStream());
        }
    }

    static void repeat(String name, Job job) {
        Thread.ofPlatform().daemon().name(name).start(() -> {
            while (true) {
                try {
                    job.run();
                } catch (SQLException e) {
                    LoggerFactory.getLogger(PlainApplication.class).debug("A request failed: {}", e.getMessage());
                } catch (InterruptedException e) {
                    return;
                }
            }
        });
    }
}
