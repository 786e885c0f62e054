package dev.poolscope.bench;

import com.zaxxer.hikari.HikariDataSource;
import dev.poolscope.server.Login;
import dev.poolscope.server.jdbc.Connector;
import dev.poolscope.source.PoolSource;
import dev.poolscope.source.SourceType;
import dev.poolscope.source.hosted.Engine;
import dev.poolscope.testing.ChildJvm;
import dev.poolscope.testing.OneLogin;
import dev.poolscope.testing.TestPostgres;
import dev.poolscope.testing.TestShop;
import dev.poolscope.testing.Workbenches;
import dev.poolscope.util.Secret;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import javax.sql.DataSource;

/** The CPU time of a borrow and return at 50 a second, where caches are cold. Each subject has a JVM of its own. */
public final class PacedMeteringBench {
    private static final int ROUNDS = 5;
    private static final int BORROWS = 100;

    private PacedMeteringBench() {}

    public static void main(String[] arguments) throws Exception {
        if (arguments.length > 0) {
            serve(arguments[0], new Login(arguments[1], arguments[2], new Secret(System.getenv("DB_PASSWORD"))));
            return;
        }
        Login login = TestPostgres.shared().newDatabase();
        var children = new LinkedHashMap<String, ChildJvm>();
        try {
            for (String subject : List.of("bare", "micrometer", "router", "agent")) {
                var builder = new ProcessBuilder(
                        TestShop.ownJava().toString(),
                        "-XX:+UseSerialGC",
                        "-cp",
                        System.getProperty("java.class.path"),
                        PacedMeteringBench.class.getName(),
                        subject,
                        login.url(),
                        login.user());
                builder.environment().put("DB_PASSWORD", login.password().reveal());
                children.put(subject, new ChildJvm(builder));
            }
            children.values().forEach(ChildJvm::nextAnswer);
            try (PoolSource agent = SourceType.create(
                    "app", "pid:" + children.get("agent").process.pid(), Map.of(), () -> null, null)) {
                agent.poll();
                for (ChildJvm child : children.values()) {
                    child.process.getOutputStream().write('\n');
                    child.process.getOutputStream().flush();
                }
                children.forEach((subject, child) -> System.out.println(subject + ": " + child.nextAnswer() + " ns"));
            }
        } finally {
            children.values().forEach(ChildJvm::kill);
        }
    }

    private static void serve(String subject, Login login) throws Exception {
        DataSource pool = subject.equals("router") ? routed(login) : direct(subject, login);
        System.out.println(ChildJvm.ANSWER + "ready");
        System.in.read();
        for (int i = 0; i < 200_000; i++) {
            pool.getConnection().close();
        }
        var means = new ArrayList<Double>();
        for (int round = 0; round < ROUNDS; round++) {
            means.add(meanNanos(pool));
        }
        System.out.println(ChildJvm.ANSWER + new Spread(means));
        System.in.read();
    }

    private static double meanNanos(DataSource pool) throws SQLException, InterruptedException {
        ThreadMXBean threads = ManagementFactory.getThreadMXBean();
        long total = 0;
        for (int i = 0; i < BORROWS; i++) {
            Thread.sleep(20);
            long start = threads.getCurrentThreadCpuTime();
            pool.getConnection().close();
            total += threads.getCurrentThreadCpuTime() - start;
        }
        return (double) total / BORROWS;
    }

    private static HikariDataSource direct(String subject, Login login) {
        return MicrometerPeer.pool(subject, login, subject.equals("micrometer") ? MicrometerPeer.tracker() : null);
    }

    private static DataSource routed(Login login) {
        var engine = new Engine(new Connector(), new OneLogin(login));
        engine.define(Workbenches.pool("orders", 2));
        engine.start("orders");
        return engine.router().forKey("orders");
    }
}
