package pools;

import org.apache.tomcat.jdbc.pool.DataSource;

public final class TomcatShop extends PoolShop<DataSource> {
    @Override
    DataSource open(int size, int waitMillis) {
        DataSource pool = new DataSource();
        pool.setDriverClassName(DRIVER);
        pool.setUrl(URL);
        pool.setUsername(USER);
        pool.setPassword(PASSWORD);
        pool.setMaxActive(size);
        pool.setMaxIdle(size);
        pool.setMinIdle(1);
        pool.setInitialSize(1);
        pool.setMaxWait(waitMillis);
        pool.setTimeBetweenEvictionRunsMillis(0);
        return pool;
    }

    @Override
    int[] counts() {
        return new int[] {pool.getActive(), pool.getIdle(), pool.getMaxActive()};
    }

    @Override
    void close() {
        pool.close(true);
    }
}
