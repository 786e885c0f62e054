package dev.poolscope.server.jdbc.mysql;

import com.zaxxer.hikari.HikariDataSource;
import dev.poolscope.testing.ChildJvm;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;

/** An application on whichever driver its class path has. It locks the table's row and stays in the transaction, twice. */
public final class MySqlShop {
    static final String UPDATE = "update t set note = ? where `n` = 1 and \"a\" <> ''";

    private MySqlShop() {}

    public static void main(String[] arguments) throws Exception {
        var pool = new HikariDataSource();
        pool.setPoolName("shop");
        pool.setJdbcUrl(System.getenv("SHOP_URL"));
        pool.setMaximumPoolSize(3);
        pool.getConnection().close();
        System.out.println(ChildJvm.ANSWER + "ready");
        for (int command = System.in.read(); command >= 0; command = System.in.read()) {
            if (command == '\n') {
                Thread.ofPlatform().daemon().start(() -> lockRow(pool));
                System.out.println(ChildJvm.ANSWER + "started");
            }
        }
    }

    private static void lockRow(HikariDataSource pool) {
        try (Connection connection = pool.getConnection();
                PreparedStatement update = connection.prepareStatement(UPDATE)) {
            connection.setAutoCommit(false);
            update.setString(1, "it's hunter2");
            update.execute();
            Thread.sleep(Duration.ofMinutes(10));
        } catch (SQLException | InterruptedException ended) {
            System.out.println(ended);
        }
    }
}
