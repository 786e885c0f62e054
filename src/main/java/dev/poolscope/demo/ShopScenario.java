package dev.poolscope.demo;

import dev.poolscope.load.LoadRun;
import dev.poolscope.load.Pace;
import dev.poolscope.load.Workload;
import dev.poolscope.load.script.Script;
import dev.poolscope.pool.PoolDefinition;
import dev.poolscope.pool.PoolSettings;
import dev.poolscope.pool.Setting;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import javax.sql.DataSource;

/** A small shop with one pool in each condition that a DBA should learn to tell apart. */
final class ShopScenario implements Scenario {
    private static final String CATALOG = """
        \\set id random(1, 200)
        \\set render random_exponential(5, 80, 3)
        SELECT name, price FROM products WHERE id = :id;
        \\sleep :render ms
        """;
    private static final String REPORTS = """
        \\set layout random(60, 180)
        SELECT sum(sold * price) FROM products;
        \\sleep :layout ms
        """;
    private static final String BILLING = """
        \\set id random(1, 200)
        \\set tax random(10, 50)
        SELECT price FROM products WHERE id = :id;
        \\sleep :tax ms
        """;
    private static final int MAX_CALLERS = 200;

    @Override
    public int maxConnections() {
        return 150;
    }

    @Override
    public List<String> setup() {
        return List.of(
                Storefront.TABLE,
                "create table products (id int primary key, name varchar(40), price int, sold int)",
                """
            insert into products
            with recursive numbers(n) as (select 1 union all select n + 1 from numbers where n < 200)
            select n, 'Product ' || n, 5 + mod(n * 37, 90), 0 from numbers
            """);
    }

    @Override
    public List<PoolDefinition> pools(String server) {
        return List.of(
                pool("catalog", server, 8),
                pool("orders", server, 4),
                pool("reports", server, 6),
                pool("billing", server, 10));
    }

    @Override
    public Optional<OwnWork> workOf(String pool) {
        return Optional.ofNullable(
                switch (pool) {
                    case "catalog" -> new OwnWork(CATALOG, 50, Duration.ofMillis(120));
                    case "orders" -> new OwnWork(OrderDesk.SCRIPT, 130, Duration.ofMillis(120));
                    case "reports" -> new OwnWork(REPORTS, 55, Duration.ofMillis(300));
                    case "billing" -> new OwnWork(BILLING, 15, Duration.ofMillis(100));
                    default -> null;
                });
    }

    private static PoolDefinition pool(String name, String server, int size) {
        return new PoolDefinition(
                name, server, PoolSettings.DEFAULTS.withSize(size, size).with(Setting.CONNECTION_TIMEOUT, "5s"));
    }

    @Override
    public List<AutoCloseable> drive(Function<String, DataSource> pools) {
        return List.of(
                run(pools, "catalog", CATALOG, arrivals(50, Pace.Shape.STEADY)),
                new OrderDesk(pools.apply("orders")),
                run(pools, "reports", REPORTS, arrivals(11, Pace.Shape.SPIKE)),
                run(pools, "billing", BILLING, arrivals(15, Pace.Shape.STEADY)),
                new InvoiceExport(pools.apply("billing")));
    }

    private static Pace arrivals(double perSecond, Pace.Shape shape) {
        return new Pace.Rate(perSecond, shape, Duration.ofSeconds(30), MAX_CALLERS);
    }

    private static LoadRun run(Function<String, DataSource> pools, String pool, String script, Pace pace) {
        return LoadRun.start(pool + "-request", Workload.writing(Script.parse(pool, script)), pools.apply(pool), pace);
    }
}
