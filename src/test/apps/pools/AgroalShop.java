package pools;

import io.agroal.api.AgroalDataSource;
import io.agroal.api.configuration.supplier.AgroalDataSourceConfigurationSupplier;
import io.agroal.api.security.NamePrincipal;
import io.agroal.api.security.SimplePassword;
import io.agroal.api.transaction.TransactionAware;
import io.agroal.api.transaction.TransactionIntegration;
import java.lang.reflect.Field;
import java.lang.reflect.Proxy;
import java.sql.SQLException;
import java.time.Duration;

public final class AgroalShop extends PoolShop<AgroalDataSource> {
    private volatile Thread inTransaction;
    private TransactionAware enlisted;

    /** A transaction manager for one thread. It is a proxy since the interface differs between versions. */
    private final TransactionIntegration transactions = (TransactionIntegration) Proxy.newProxyInstance(
            getClass().getClassLoader(), new Class<?>[] {TransactionIntegration.class}, (self, method, arguments) -> {
                boolean active = Thread.currentThread() == inTransaction;
                if (active && method.getName().equals("associate")) {
                    enlisted = (TransactionAware) arguments[0];
                    enlisted.transactionStart();
                    enlisted.transactionCheckCallback(() -> true);
                } else if (active && method.getName().equals("getTransactionAware")) {
                    return enlisted;
                }
                return method.getName().equals("disassociate") ? true : null;
            });

    @Override
    Object answerItself(String command) throws Exception {
        switch (command) {
            case "transact":
                return begin() && end();
            case "begin":
                return begin();
            case "end":
                return end();
            default:
                return super.answerItself(command);
        }
    }

    private boolean begin() throws Exception {
        inTransaction = Thread.currentThread();
        for (int i = 0; i < 3; i++) {
            pool.getConnection().close();
        }
        inTransaction = null;
        return true;
    }

    private boolean end() throws Exception {
        try {
            enlisted.transactionCommit();
        } catch (SQLException forceClosed) {
            // A transaction manager ends the transaction all the same.
        }
        enlisted.transactionEnd();
        enlisted = null;
        return true;
    }

    @Override
    AgroalDataSource open(int size, int waitMillis) throws Exception {
        return onceConnected(AgroalDataSource.from(new AgroalDataSourceConfigurationSupplier()
                .connectionPoolConfiguration(pool -> pool.maxSize(size)
                        .minSize(1)
                        .initialSize(1)
                        .transactionIntegration(transactions)
                        .acquisitionTimeout(Duration.ofMillis(waitMillis))
                        .connectionFactoryConfiguration(factory -> factory.jdbcUrl(URL)
                                .connectionProviderClass(OnlyTheTestServer.class)
                                .principal(new NamePrincipal(USER))
                                .credential(new SimplePassword(PASSWORD))))));
    }

    /** With its metrics off, Agroal publishes no counts, so these come from the states of its handlers. */
    @Override
    int[] counts() throws Exception {
        int[] counts = {
            0, 0, pool.getConfiguration().connectionPoolConfiguration().maxSize()
        };
        for (Object handler : (Iterable<?>) field(field(pool, "connectionPool"), "allConnections")) {
            counts[field(handler, "state").toString().equals("CHECKED_IN") ? 1 : 0]++;
        }
        return counts;
    }

    private static Object field(Object owner, String name) throws Exception {
        Field field = owner.getClass().getDeclaredField(name);
        field.setAccessible(true);
        return field.get(owner);
    }
}
