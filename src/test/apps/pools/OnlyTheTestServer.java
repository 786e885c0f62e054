package pools;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.Properties;

/** The only driver that a shop's pools get, so that none can fall back on some default address. */
public final class OnlyTheTestServer extends org.postgresql.Driver {
    @Override
    public Connection connect(String url, Properties properties) throws SQLException {
        if (!PoolShop.URL.equals(url)) {
            throw new SQLException("Not the test's server: " + url);
        }
        return super.connect(url, properties);
    }
}
