package dev.poolscope.server.jdbc.mysql;

import dev.poolscope.server.Vendor;
import dev.poolscope.server.jdbc.DriverWatch;
import java.io.IOException;
import java.lang.reflect.Field;
import java.net.Socket;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.mariadb.jdbc.Configuration;
import org.mariadb.jdbc.client.impl.StandardClient;
import org.mariadb.jdbc.client.util.ClosableLock;
import org.mariadb.jdbc.message.ClientMessage;
import org.mariadb.jdbc.util.constants.ServerStatus;

/** The driver's end of one session, which notes each statement that it sends. */
final class WatchedClient extends StandardClient implements DriverWatch {
    private record Sent(String sql, int executions) {}

    private final ClosableLock lock;

    /** For the borrowing thread alone. Null until the first borrow, and so while the driver logs in. */
    private @Nullable Map<String, Integer> counts;

    private volatile @Nullable Sent last;

    WatchedClient(Configuration configuration, ClosableLock lock) throws SQLException {
        super(configuration, configuration.addresses().getFirst(), lock, false);
        this.lock = lock;
    }

    @Override
    public int sendQuery(ClientMessage message) throws SQLException {
        Map<String, Integer> seen = counts;
        String sql = seen == null ? null : message.description();
        if (seen != null && sql != null) {
            if (seen.size() >= MAX_STATEMENTS && !seen.containsKey(sql)) {
                seen.values().removeIf(count -> count == 1);
            }
            boolean fits = seen.size() < MAX_STATEMENTS || seen.containsKey(sql);
            last = new Sent(sql, fits ? seen.merge(sql, 1, Integer::sum) : 1);
        }
        return super.sendQuery(message);
    }

    @Override
    public void onBorrow(long sequence) {
        counts = new HashMap<>();
        last = null;
    }

    @Override
    public DriverWatch.State look(long sequence) {
        Sent sent = last;
        return new DriverWatch.State(
                lock.isLocked(),
                (context.getServerStatus() & ServerStatus.IN_TRANSACTION) != 0,
                sent == null
                        ? null
                        : Vendor.MYSQL.standardQuoting(
                                sent.sql.substring(0, Math.min(sent.sql.length(), MAX_SQL_LENGTH))),
                sent == null ? 0 : sent.executions);
    }

    /** Closes the socket underneath any TLS, which waits neither for a running call nor for the server. */
    void cutOff() throws SQLException {
        try {
            Field socket = StandardClient.class.getDeclaredField("socket");
            socket.setAccessible(true);
            ((Socket) socket.get(this)).close();
        } catch (IOException e) {
            throw new SQLException("The socket did not close", "08000", e);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("This is not the MariaDB driver that Poolscope was built for", e);
        }
    }
}
