package dev.poolscope.bench;

import dev.poolscope.bench.FindingsScore.Case;
import dev.poolscope.bench.FindingsScore.Cause;
import dev.poolscope.bench.FindingsScore.Result;
import dev.poolscope.bench.FindingsScore.Seen;
import dev.poolscope.findings.Diagnosis;
import dev.poolscope.findings.Finding;
import dev.poolscope.findings.FindingsService;
import dev.poolscope.pool.Metric;
import dev.poolscope.pool.PoolId;
import dev.poolscope.server.Login;
import dev.poolscope.testing.TestPgBouncer;
import dev.poolscope.testing.TestPostgres;
import dev.poolscope.testing.TestStore;
import dev.poolscope.testing.Traffic;
import dev.poolscope.testing.Watch;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Causes incidents of random size and mixture in four JPA stores, two of them behind PgBouncer, and counts hits and
 * false alarms under the default thresholds. Every other round attaches late. The peer is the usual alert, which calls
 * every pool with waiting callers too small.
 *
 * <p>Arguments: the seed, and the number of rounds.
 */
public final class FindingsBench {
    private static final int STORES = 4;
    private static final Duration HEAD_START = Duration.ofSeconds(4);
    private static final Duration ROUND = Duration.ofSeconds(14);

    private record Store(TestStore app, int size, boolean behindPooler) {}

    private FindingsBench() {}

    public static void main(String[] arguments) throws IOException, InterruptedException {
        var random = new Random(arguments.length > 0 ? Long.parseLong(arguments[0]) : System.nanoTime());
        int rounds = arguments.length > 1 ? Integer.parseInt(arguments[1]) : 6;
        var results = new ArrayList<Result>();
        var stores = new ArrayList<Store>();
        try (TestPostgres postgres = TestPostgres.startPrivate(200)) {
            Login login = postgres.newDatabase();
            try (TestPgBouncer bouncer = TestPgBouncer.start(login, "transaction", "default_pool_size = 50")) {
                var through = new Login(bouncer.login().url() + "?prepareThreshold=0", login.user(), login.password());
                for (int index = 0; index < STORES; index++) {
                    int size = random.nextInt(3, 21);
                    boolean behind = index % 2 == 1;
                    var pool = Map.of(
                            "maximumPoolSize",
                            size,
                            "connectionTimeout",
                            index < 2 ? random.nextInt(1_000, 4_000) : 30_000);
                    stores.add(new Store(TestStore.jpa(behind ? through : login, pool), size, behind));
                }
                stores.getFirst().app.supplierDelay(Duration.ofMillis(random.nextInt(10, 30)));
                var targets = new ArrayList<>(
                        stores.stream().map(store -> store.app.target()).toList());
                targets.add("pgbouncer://" + login.user() + ":"
                        + login.password().reveal() + "@127.0.0.1:" + bouncer.port());
                for (Store store : stores) {
                    // A service in trouble has long loaded its classes.
                    for (String request : List.of(
                            "POST /checkout?product=9",
                            "GET /suppliers?size=2",
                            "GET /report?millis=1",
                            "POST /restock?product=9")) {
                        store.app.call(request);
                    }
                }
                var deck = new ArrayList<Cause>();
                for (int round = 0; round < rounds; round++) {
                    boolean late = round % 2 == 0;
                    List<Case> cases = stores.stream()
                            .map(store -> new Case(store.size, store.behindPooler, late, draw(deck, random)))
                            .toList();
                    results.addAll(run(postgres.admin(), stores, targets, cases, random));
                }
            } finally {
                for (Store store : stores) {
                    store.app.close();
                }
            }
        }
        FindingsScore.report(results);
    }

    /** Deals the causes out evenly. A remote call or an N+1 comes together with the other in half of its cases. */
    private static List<Cause> draw(List<Cause> deck, Random random) {
        if (deck.isEmpty()) {
            deck.addAll(List.of(Cause.values()));
            Collections.shuffle(deck, random);
        }
        Cause cause = deck.removeLast();
        return (cause == Cause.N_PLUS_ONE || cause == Cause.CALL_IN_TRANSACTION) && random.nextBoolean()
                ? List.of(Cause.CALL_IN_TRANSACTION, Cause.N_PLUS_ONE)
                : List.of(cause);
    }

    private static List<Result> run(
            Login admin, List<Store> stores, List<String> targets, List<Case> cases, Random random)
            throws IOException, InterruptedException {
        var traffic = new ArrayList<Traffic>();
        boolean late = cases.getFirst().late();
        if (late) {
            startAll(stores, cases, random, traffic);
            Thread.sleep(HEAD_START);
        }
        long attached = System.nanoTime();
        try (var watch = new Watch(admin, targets.toArray(String[]::new))) {
            if (!late) {
                watch.awaitRounds(6);
                startAll(stores, cases, random, traffic);
            }
            long start = late ? attached : System.nanoTime();
            Map<String, Seen> seen = follow(watch.workbench().findings(), start);
            Thread.sleep(ROUND);
            System.out.println((late ? "Late" : "Early") + " round: "
                    + watch.workbench().findings().latest().poolsChecked() + " pools were being checked at its end.");
            return IntStream.range(0, STORES)
                    .mapToObj(index -> {
                        var pool = new PoolId("app" + index, TestStore.POOL);
                        return new Result(
                                cases.get(index),
                                seen.values().stream()
                                        .filter(one -> pool.equals(one.finding().pool()))
                                        .toList(),
                                watch.workbench()
                                                .monitor()
                                                .history()
                                                .summary(pool, 0, Long.MAX_VALUE)
                                                .get(Metric.WAITING)
                                        > 0);
                    })
                    .toList();
        } finally {
            traffic.forEach(Traffic::close);
            calmDown(admin, stores);
        }
    }

    /** Each finding as it first stood, for each method that it named. */
    private static Map<String, Seen> follow(FindingsService findings, long start) {
        var seen = new ConcurrentHashMap<String, Seen>();
        findings.addListener(new FindingsService.Listener() {
            @Override
            public void diagnosed(Diagnosis diagnosis) {
                for (Finding incident : diagnosis.findings()) {
                    for (Finding part : incident.parts()) {
                        boolean leads = part.kind() == incident.kind();
                        seen.putIfAbsent(
                                part.id() + part.method() + leads,
                                new Seen(part, leads, (System.nanoTime() - start) / 1e9));
                    }
                }
            }
        });
        return seen;
    }

    private static void startAll(List<Store> stores, List<Case> cases, Random random, List<Traffic> traffic)
            throws InterruptedException {
        for (int index = 0; index < STORES; index++) {
            Store store = stores.get(index);
            for (Cause cause : cases.get(index).causes()) {
                traffic.add(start(store, cause, 1 + index, random, traffic));
            }
            // Ordinary requests share every pool.
            traffic.add(store.app.traffic(1, 1_000, _ -> "GET /report?millis=100"));
        }
    }

    private static Traffic start(Store store, Cause cause, int row, Random random, List<Traffic> traffic)
            throws InterruptedException {
        TestStore app = store.app;
        int many = store.size + random.nextInt(store.size / 2 + 1, 2 * store.size);
        int delay = random.nextInt(800, random.nextBoolean() ? 3_000 : 8_000);
        int millis = random.nextInt(100, 400);
        int rows = random.nextInt(40, 150);
        Function<String, Traffic> flood =
                request -> app.traffic(many, 20_000, number -> request.replace("#", "" + (10 + number % 900)));
        return switch (cause) {
            case HEALTHY -> app.traffic(Math.max(1, store.size - 2), 20_000, _ -> "GET /report?millis=" + millis);
            case CALL_IN_TRANSACTION, CALL_OUTSIDE_TRANSACTION -> {
                app.paymentDelay(Duration.ofMillis(delay));
                yield flood.apply(
                        cause == Cause.CALL_IN_TRANSACTION ? "POST /checkout?product=#" : "POST /deposit?product=#");
            }
            case N_PLUS_ONE -> flood.apply("GET /suppliers?size=" + rows);
            case SLOW_SQL -> flood.apply("GET /report?millis=" + (delay + 700));
            case LOCK -> {
                traffic.add(app.traffic(1, 1, _ -> "POST /stocktake?product=" + row + "&millis=21000"));
                Thread.sleep(500);
                yield flood.apply("POST /restock?product=" + row);
            }
            case LEAK -> app.traffic(1, store.size, _ -> "POST /export");
            case FLOOD_OF_TASKS ->
                app.traffic(1, 1, _ -> "POST /reindex?tasks=" + (400 + 10 * rows) + "&millis=" + 30 * store.size);
            case TOO_SMALL -> flood.apply("GET /report?millis=" + millis);
        };
    }

    private static void calmDown(Login admin, List<Store> stores) throws IOException, InterruptedException {
        for (Store store : stores) {
            store.app.paymentDelay(Duration.ZERO);
            store.app.call("POST /clean-up");
        }
        for (int quiet = 0; quiet < 3; Thread.sleep(200)) {
            // Cancelling spares the wait for the queued reports.
            quiet = TestPostgres.queryLong(
                                    admin,
                                    "select count(pg_cancel_backend(pid)) from pg_stat_activity where state <> 'idle' and usename <> current_user")
                            == 0
                    ? quiet + 1
                    : 0;
        }
    }
}
