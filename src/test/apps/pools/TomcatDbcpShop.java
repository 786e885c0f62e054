package pools;

import org.apache.tomcat.dbcp.dbcp2.BasicDataSource;

@SuppressWarnings("deprecation") // The older version has no other setter.
public final class TomcatDbcpShop extends PoolShop<BasicDataSource> {
    @Override
    BasicDataSource open(int size, int waitMillis) {
        BasicDataSource pool = new BasicDataSource();
        pool.setDriverClassName(DRIVER);
        pool.setUrl(URL);
        pool.setUsername(USER);
        pool.setPassword(PASSWORD);
        pool.setMaxTotal(size);
        pool.setMaxWaitMillis(waitMillis);
        if (published) {
            pool.setJmxName("shop:type=DataSource,name=\"jdbc/orders\"");
        }
        return pool;
    }

    @Override
    int[] counts() {
        return new int[] {pool.getNumActive(), pool.getNumIdle(), pool.getMaxTotal()};
    }
}
