package pools;

import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.HikariPoolMXBean;

public final class HikariShop extends PoolShop<HikariDataSource> {
    @Override
    HikariDataSource open(int size, int waitMillis) {
        HikariDataSource pool = new HikariDataSource();
        pool.setDriverClassName(DRIVER);
        pool.setJdbcUrl(URL);
        pool.setUsername(USER);
        pool.setPassword(PASSWORD);
        pool.setMaximumPoolSize(size);
        pool.setMinimumIdle(1);
        pool.setConnectionTimeout(waitMillis);
        return pool;
    }

    @Override
    int[] counts() {
        HikariPoolMXBean counts = pool.getHikariPoolMXBean();
        return new int[] {counts.getActiveConnections(), counts.getIdleConnections(), pool.getMaximumPoolSize()};
    }
}
