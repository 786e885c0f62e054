package dev.poolscope.bench;

import com.zaxxer.hikari.HikariDataSource;
import dev.poolscope.server.Login;
import dev.poolscope.testing.ChildJvm;
import dev.poolscope.testing.TestSshd;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;

/** Replicas in small JVMs, each with one connection that it borrows five times a second. */
final class LightService implements AutoCloseable {
    static final String POOL = "orders";

    /** On each replica's command line, for a target to find them by. */
    final String marker = "replica-" + UUID.randomUUID();

    private final Login login;
    private final List<ChildJvm> replicas = new ArrayList<>();

    LightService(Login login, int count) {
        this.login = login;
        while (replicas.size() < count) {
            add();
        }
    }

    /** Returns once its pool runs. */
    void add() {
        replicas.add(Children.start(
                Replica.class, login, List.of("-Xmx48m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1"), marker));
        replicas.getLast().nextAnswer();
    }

    boolean includes(ProcessHandle process) {
        return replicas.stream().anyMatch(replica -> replica.process.pid() == process.pid());
    }

    String through(TestSshd sshd) {
        return "ssh://app:" + sshd.directPort() + "/" + marker;
    }

    @Override
    public void close() {
        replicas.forEach(ChildJvm::kill);
    }

    static final class Replica {
        private Replica() {}

        static void main() throws IOException {
            try (HikariDataSource pool = Children.pool(POOL, 1)) {
                Thread.ofPlatform().daemon().start(() -> borrow(pool));
                Children.serve();
            }
        }

        private static void borrow(HikariDataSource pool) {
            try {
                while (!pool.isClosed()) {
                    try (Connection _ = pool.getConnection()) {
                        Thread.sleep(20);
                    }
                    Thread.sleep(180);
                }
            } catch (SQLException | InterruptedException _) {
                // The pool has closed.
            }
        }
    }
}
