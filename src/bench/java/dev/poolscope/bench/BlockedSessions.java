package dev.poolscope.bench;

import dev.poolscope.server.Login;
import dev.poolscope.testing.Soon;
import dev.poolscope.testing.TestPostgres;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/**
 * 100 sessions on an {@link Estate}'s server at scale 1, of a client for each five. Ten hold a row each. Two fifths
 * wait: half of them for the first row, and the others for all ten.
 */
final class BlockedSessions implements AutoCloseable {
    private static final int ROWS = 10;

    final int count;
    final int waiting;
    private final Login login;
    private final List<Connection> sessions = new ArrayList<>();
    private final ExecutorService waiters = Executors.newVirtualThreadPerTaskExecutor();

    BlockedSessions(Estate estate) throws SQLException {
        login = estate.login;
        count = estate.connections;
        waiting = count * 2 / 5;
        TestPostgres.execute(
                login, "create table if not exists stock as select generate_series(0, " + (ROWS - 1) + ") as id");
        for (int number = 0; number < count; number++) {
            Connection session =
                    TestPostgres.connect(login.withProperties(Map.of("ApplicationName", "service-" + number / 5)));
            sessions.add(session);
            if (number < ROWS) {
                session.setAutoCommit(false);
                lock(session, number);
            } else if (number >= count - waiting) {
                int row = number % 2 == 0 ? 0 : number / 2 % ROWS;
                var _ = waiters.submit(() -> lock(session, row));
            }
        }
        Soon.until(() ->
                TestPostgres.queryLong(login, "select count(*) from pg_stat_activity where wait_event_type = 'Lock'")
                        == waiting);
    }

    private static boolean lock(Connection session, int row) throws SQLException {
        try (Statement statement = session.createStatement()) {
            return statement.execute("select id from stock where id = " + row + " for update");
        }
    }

    @Override
    public void close() throws SQLException {
        for (Connection holder : sessions.subList(0, ROWS)) {
            holder.rollback();
        }
        waiters.close();
        for (Connection session : sessions) {
            session.close();
        }
    }
}
