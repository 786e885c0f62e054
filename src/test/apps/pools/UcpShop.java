package pools;

import java.sql.SQLException;
import oracle.ucp.UniversalConnectionPoolException;
import oracle.ucp.admin.UniversalConnectionPoolManagerImpl;
import oracle.ucp.admin.UniversalConnectionPoolManagerMBeanImpl;
import oracle.ucp.jdbc.PoolDataSource;
import oracle.ucp.jdbc.PoolDataSourceFactory;

@SuppressWarnings("deprecation") // The older version has no other setter.
public final class UcpShop extends PoolShop<PoolDataSource> {
    /** With a data source as its factory, UCP can drop the URL and use the driver's default port. */
    @Override
    PoolDataSource open(int size, int waitMillis) throws Exception {
        if (published) {
            UniversalConnectionPoolManagerMBeanImpl.getUniversalConnectionPoolManagerMBean();
        }
        PoolDataSource pool = PoolDataSourceFactory.getPoolDataSource();
        pool.setConnectionFactoryClassName(DRIVER);
        pool.setURL(URL);
        pool.setUser(USER);
        pool.setPassword(PASSWORD);
        pool.setMaxPoolSize(size);
        pool.setConnectionWaitTimeout(waitMillis / 1000);
        return pool;
    }

    @Override
    int[] counts() throws SQLException {
        return new int[] {pool.getBorrowedConnectionsCount(), pool.getAvailableConnectionsCount(), pool.getMaxPoolSize()
        };
    }

    @Override
    void close() throws UniversalConnectionPoolException {
        UniversalConnectionPoolManagerImpl.getUniversalConnectionPoolManager()
                .destroyConnectionPool(pool.getConnectionPoolName());
    }
}
