package pools;

import com.alibaba.druid.pool.DruidDataSource;

public final class DruidShop extends PoolShop<DruidDataSource> {
    private String filters = "";

    @Override
    Object answerItself(String command) throws Exception {
        return command.equals("filter") ? filters = "stat,wall" : super.answerItself(command);
    }

    @Override
    DruidDataSource open(int size, int waitMillis) throws Exception {
        DruidDataSource pool = new DruidDataSource();
        pool.setDriver(new OnlyTheTestServer());
        pool.setUrl(URL);
        pool.setUsername(USER);
        pool.setPassword(PASSWORD);
        pool.setMaxActive(size);
        pool.setMinIdle(1);
        pool.setMaxWait(waitMillis);
        pool.setTestWhileIdle(false);
        pool.setFilters(filters);
        pool.setInitialSize(1);
        pool.init();
        return pool;
    }

    @Override
    int[] counts() {
        return new int[] {pool.getActiveCount(), pool.getPoolingCount(), pool.getMaxActive()};
    }
}
