package dev.poolscope.demo;

import com.zaxxer.hikari.HikariDataSource;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;

/** The demo's application to attach to. Its refunds forget to close their connection. */
final class CheckoutService {

    private static final int SIZE = 6;
    private static final int CALLERS = 4;
    private static final Duration BETWEEN_REFUNDS = Duration.ofSeconds(20);

    private final HikariDataSource pool;

    private CheckoutService(HikariDataSource pool) {
        this.pool = pool;
    }

    static void main() throws IOException {
        PlainApplication.run("checkout-service", "checkout", SIZE, pool -> {
            var service = new CheckoutService(pool);
            for (int caller = 0; caller < CALLERS; caller++) {
                PlainApplication.repeat("http-worker-" + caller, service::placeOrder);
            }
            PlainApplication.repeat("refund-worker", service::refund);
        });
    }

    private void placeOrder() throws SQLException, InterruptedException {
        Thread.sleep(ThreadLocalRandom.current().nextInt(50, 150));
        try (Connection connection = pool.getConnection();
                Statement statement = connection.createStatement()) {
            statement.execute("select 'order'");
            Thread.sleep(ThreadLocalRandom.current().nextInt(10, 60));
        }
    }

    /** Stops leaking before the pool is exhausted, so that the user has time to look. */
    private void refund() throws SQLException, InterruptedException {
        if (pool.getHikariPoolMXBean().getActiveConnections() < SIZE - 1) {
            pool.getConnection().createStatement().execute("select 'refund'");
        }
        Thread.sleep(BETWEEN_REFUNDS);
    }
}
