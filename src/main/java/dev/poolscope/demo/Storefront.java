package dev.poolscope.demo;

import com.zaxxer.hikari.HikariDataSource;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;

/** One replica of the demo's service. It asks for a shipping quote while it holds a connection. */
final class Storefront {
    /** The argument for the replica whose carrier is slow for one minute in two. */
    static final String SLOW_CARRIER = "slow-carrier";

    private static final int SIZE = 5;
    private static final int CALLERS = 3;
    private static final Duration FIRST_SLOW = Duration.ofSeconds(15);

    private final HikariDataSource pool;
    private final boolean slowCarrier;
    private final long slowFrom = System.nanoTime() + FIRST_SLOW.toNanos();

    private Storefront(HikariDataSource pool, boolean slowCarrier) {
        this.pool = pool;
        this.slowCarrier = slowCarrier;
    }

    static void main(String[] arguments) throws IOException {
        PlainApplication.run("cart", SIZE, pool -> {
            var replica = new Storefront(pool, List.of(arguments).contains(SLOW_CARRIER));
            for (int caller = 0; caller < CALLERS; caller++) {
                PlainApplication.repeat("http-worker-" + caller, replica::showCart);
            }
        });
    }

    private void showCart() throws SQLException, InterruptedException {
        Thread.sleep(ThreadLocalRandom.current().nextInt(50, 150));
        try (Connection connection = pool.getConnection();
                Statement statement = connection.createStatement()) {
            statement.execute("select 'cart'");
            quoteShipping();
        }
    }

    private void quoteShipping() throws InterruptedException {
        Duration since = Duration.ofNanos(System.nanoTime() - slowFrom);
        boolean slow = slowCarrier && !since.isNegative() && since.toMinutes() % 2 == 0;
        Thread.sleep(ThreadLocalRandom.current().nextInt(10, 30) + (slow ? 130L : 0));
    }
}
