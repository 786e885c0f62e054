package dev.poolscope.demo;

import com.zaxxer.hikari.HikariDataSource;
import java.io.IOException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;

/** One replica of the demo's service. It asks for a shipping quote while it holds the lock on its warehouse's row. */
final class Storefront {
    static final String TABLE = "create table if not exists stock (warehouse int primary key, reserved bigint)";
    static final int REPLICAS = 3;

    private static final int SIZE = 5;
    private static final int CALLERS = 8;
    private static final Duration FIRST_SLOW = Duration.ofSeconds(10);

    private final HikariDataSource pool;
    private final int warehouse;
    private final long slowFrom = System.nanoTime() + FIRST_SLOW.toNanos();

    private boolean open;

    private Storefront(HikariDataSource pool, int warehouse) {
        this.pool = pool;
        this.warehouse = warehouse;
    }

    /** The argument is the replica's number, from 1. The last one's carrier turns slow. */
    static void main(String[] arguments) throws IOException {
        PlainApplication.run("storefront", "cart", SIZE, pool -> {
            var replica = new Storefront(pool, Integer.parseInt(arguments[0]));
            for (int caller = 0; caller < CALLERS; caller++) {
                PlainApplication.repeat("http-worker-" + caller, replica::addToCart);
            }
        });
    }

    /** On H2, each replica has an empty database of its own. */
    private synchronized void openWarehouse() throws SQLException {
        if (open) {
            return;
        }
        try (Connection connection = pool.getConnection();
                Statement statement = connection.createStatement()) {
            statement.execute(TABLE);
            statement.execute("insert into stock values (" + warehouse + ", 0)");
        }
        open = true;
    }

    private void addToCart() throws SQLException, InterruptedException {
        Thread.sleep(ThreadLocalRandom.current().nextInt(250, 450));
        openWarehouse();
        try (Connection connection = pool.getConnection()) {
            connection.setAutoCommit(false);
            reserveStock(connection);
            quoteShipping();
            connection.commit();
        }
    }

    private void reserveStock(Connection connection) throws SQLException {
        try (PreparedStatement update =
                connection.prepareStatement("UPDATE stock SET reserved = reserved + ? WHERE warehouse = ?")) {
            update.setInt(1, ThreadLocalRandom.current().nextInt(1, 4));
            update.setInt(2, warehouse);
            update.executeUpdate();
        }
    }

    private void quoteShipping() throws InterruptedException {
        boolean slow = warehouse == REPLICAS && System.nanoTime() - slowFrom > 0;
        Thread.sleep(ThreadLocalRandom.current().nextInt(8, 20) + (slow ? 220L : 0));
    }
}
