package pools;

import java.lang.management.ManagementFactory;
import javax.management.ObjectName;
import org.apache.tomcat.jdbc.pool.DataSource;

public final class TomcatShop extends PoolShop<DataSource> {
    @Override
    DataSource open(int size, int waitMillis) throws Exception {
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
        if (published) {
            // As Spring Boot does.
            ManagementFactory.getPlatformMBeanServer()
                    .registerMBean(
                            pool.createPool().getJmxPool(),
                            new ObjectName("org.apache.tomcat.jdbc.pool.jmx:name=dataSourceMBean,type=ConnectionPool"));
        }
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
