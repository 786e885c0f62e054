package pools;

import com.mchange.v2.c3p0.ComboPooledDataSource;

public final class C3p0Shop extends PoolShop<ComboPooledDataSource> {
    private boolean testsReturns;

    @Override
    ComboPooledDataSource open(int size, int waitMillis) throws Exception {
        ComboPooledDataSource pool = new ComboPooledDataSource();
        pool.setDriverClass(DRIVER);
        pool.setForceUseNamedDriverClass(true);
        pool.setJdbcUrl(URL);
        pool.setUser(USER);
        pool.setPassword(PASSWORD);
        pool.setMaxPoolSize(size);
        pool.setMinPoolSize(1);
        pool.setInitialPoolSize(1);
        pool.setCheckoutTimeout(waitMillis);
        pool.setTestConnectionOnCheckin(testsReturns);
        return onceConnected(pool);
    }

    @Override
    Object answerItself(String command) throws Exception {
        if (command.equals("test-returns")) {
            return testsReturns = true;
        } else if (command.equals("open-with-another-login")) {
            pool = new ComboPooledDataSource();
            pool.setDriverClass(DRIVER);
            pool.setForceUseNamedDriverClass(true);
            pool.setJdbcUrl(URL);
            pool.setUser(USER);
            pool.setPassword("outdated");
            pool.getConnection(USER, PASSWORD);
        }
        return pool.getNumUserPools();
    }

    @Override
    int[] counts() throws Exception {
        return new int[] {pool.getNumBusyConnections(), pool.getNumIdleConnections(), pool.getMaxPoolSize()};
    }

    @Override
    void close() {
        pool.close();
    }
}
