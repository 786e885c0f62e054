package dev.poolscope.bench;

import com.zaxxer.hikari.HikariDataSource;
import dev.poolscope.testing.ChildJvm;
import java.io.IOException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import javax.sql.DataSource;

/**
 * An application at work on an {@link Estate}'s server. At scale 1, four callers make about 200 transactions a second,
 * of 20 shapes, from 200 stacks.
 */
final class WorkingApplication implements AutoCloseable {
    static final String POOL = "shop";

    final String pid;
    private final ChildJvm child;

    WorkingApplication(Estate estate) {
        child = Children.start(Child.class, estate.login, List.of("-XX:+UseSerialGC"), String.valueOf(estate.scale));
        pid = "pid:" + child.process.pid();
        child.nextAnswer();
    }

    @Override
    public void close() {
        child.kill();
    }

    static final class Child {
        private final DataSource pool;
        private final int scale;

        private Child(DataSource pool, int scale) {
            this.pool = pool;
            this.scale = scale;
        }

        static void main(String[] arguments) throws IOException, InterruptedException {
            int scale = Integer.parseInt(arguments[0]);
            try (HikariDataSource pool = Children.pool(POOL, 5 * scale)) {
                for (int caller = 0; caller < 4 * scale; caller++) {
                    Thread.ofPlatform().daemon().start(new Child(pool, scale)::work);
                }
                // For its logins and its compiler.
                Thread.sleep(2_000);
                Children.serve();
            }
        }

        private void work() {
            try {
                while (true) {
                    int request = ThreadLocalRandom.current().nextInt(200 * scale);
                    route(request, request);
                    Thread.sleep(ThreadLocalRandom.current().nextInt(20));
                }
            } catch (SQLException | InterruptedException _) {
                // The pool has closed.
            }
        }

        /** Each bit of the path adds a frame. */
        private void route(int path, int request) throws SQLException, InterruptedException {
            if (path == 0) {
                transact(request);
            } else if (path % 2 == 0) {
                validate(path / 2, request);
            } else {
                price(path / 2, request);
            }
        }

        private void validate(int path, int request) throws SQLException, InterruptedException {
            route(path, request);
        }

        private void price(int path, int request) throws SQLException, InterruptedException {
            route(path, request);
        }

        private void transact(int request) throws SQLException, InterruptedException {
            try (Connection connection = pool.getConnection();
                    PreparedStatement statement =
                            connection.prepareStatement("select ?::int as price_" + request / 10 + ", ?::text")) {
                connection.setAutoCommit(false);
                statement.setInt(1, ThreadLocalRandom.current().nextInt(100_000));
                statement.setString(2, "customer " + request);
                statement.execute();
                Thread.sleep(ThreadLocalRandom.current().nextInt(20));
                connection.commit();
            }
        }
    }
}
