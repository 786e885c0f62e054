package dev.poolscope.profile;

import static org.assertj.core.api.Assertions.assertThat;

import dev.poolscope.pool.ApplicationCode;
import dev.poolscope.pool.BorrowRef;
import dev.poolscope.pool.BorrowSample;
import dev.poolscope.pool.BorrowSample.Transaction;
import dev.poolscope.pool.Certainty;
import dev.poolscope.pool.PoolId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProfileTest {
    private static final PoolId POOL = PoolId.hosted("orders");
    private static final List<String> PAYING = List.of(
            "java.net.SocketInputStream.read(S.java:1)",
            "sun.net.www.http.HttpClient.parseHTTP(H.java:1)",
            "com.acme.base.Http.post(Http.java:4)",
            "com.acme.shop.Orders.place(Orders.java:9)",
            "org.apache.catalina.Valve.invoke(V.java:1)");

    private static BorrowSample sample(double weight, List<String> stack, boolean inDriver, Transaction state) {
        return new BorrowSample(
                new BorrowRef(POOL, "1", 1),
                500,
                weight,
                10,
                Certainty.PROVEN,
                stack,
                List.of(),
                false,
                inDriver,
                state,
                "select 'secret'",
                1);
    }

    private static Profile profile(ApplicationCode code, BorrowSample... samples) {
        Map<Use, Weight> uses = new Classifier(ApplicationCode.DEFAULT).classify(List.of(samples), new ServerSide());
        return Profile.of(List.of(new Slice(POOL, 0, 1_000, 4, uses)), code);
    }

    @Test
    void sharesAreOfWeightsAndWhatWasNotSeenIsNotGuessed() {
        Profile time = profile(
                ApplicationCode.DEFAULT,
                sample(700, PAYING, false, Transaction.OPEN),
                sample(200, List.of("com.acme.shop.Reports.run(R.java:1)"), true, Transaction.NONE),
                sample(100, List.of(), false, Transaction.UNKNOWN));

        assertThat(time.sentence())
                .isEqualTo(
                        "70% of connection time is in Http.post, waiting on HTTP inside a transaction (only 3 samples).");
        assertThat(time.share(Activity.UNKNOWN)).isEqualTo(0.1);
        assertThat(time.bySql()).singleElement().satisfies(part -> {
            assertThat(part.key()).startsWith("select").doesNotContain("secret");
            assertThat(part.time().share()).isEqualTo(0.2);
            assertThat(part.time().doing()).isEqualTo("running SQL or waiting for a lock");
        });
    }

    @ParameterizedTest
    @CsvSource({
        "a.Job.export a.Job.run, 'Job.export, never returned'",
        "a.Job.run, 'Job.run, sleeping'",
        "a.Db.getConnection a.Job.run, 'Job.run, sleeping'",
        "org.hibernate.Session.find a.Job.export a.Job.run, 'Job.run, sleeping'"
    })
    void anUnusedConnectionWhoseBorrowerHasReturnedIsALeak(String site, String blame) {
        var sample = new BorrowSample(
                new BorrowRef(POOL, "1", 1),
                500,
                100,
                5_000,
                Certainty.PROVEN,
                List.of("java.lang.Thread.sleep", "a.Job.run"),
                List.of(site.split(" ", -1)),
                false,
                false,
                Transaction.NONE,
                null,
                0);

        assertThat(profile(ApplicationCode.DEFAULT, sample).sentence()).contains(" is in " + blame);
    }

    @Test
    void packagesApplyToTimeThatWasSampledBefore() {
        Profile time =
                profile(new ApplicationCode(List.of("com.acme.shop")), sample(1, PAYING, false, Transaction.NONE));

        assertThat(time.sentence()).contains("in Orders.place, waiting on HTTP (");
    }

    @ParameterizedTest
    @CsvSource({
        "SLEEP, java.lang.Thread.sleepNanos0 java.lang.Thread.sleep",
        "SLEEP, java.lang.VirtualThread.parkNanos java.lang.Thread.sleep",
        "CONNECTION, java.util.concurrent.locks.LockSupport.parkNanos com.zaxxer.hikari.util.ConcurrentBag.borrow",
        "HTTP, java.util.concurrent.locks.LockSupport.park jdk.internal.net.http.HttpClientImpl.send",
        "HTTP, sun.nio.ch.Net.poll okio.Source.read okhttp3.Call.execute",
        "CPU, com.fasterxml.Parser.next org.springframework.web.client.RestTemplate.exchange",
        "NETWORK, java.net.SocketInputStream.socketRead0 redis.clients.Jedis.get",
        "JAVA_LOCK, java.util.concurrent.locks.LockSupport.park java.util.concurrent.locks.ReentrantLock.lock",
        "THREAD, java.util.concurrent.locks.LockSupport.park java.util.concurrent.FutureTask.get",
        "FILE, java.io.FileOutputStream.writeBytes"
    })
    void theTopOfAStackSaysWhatItWaitsOn(Wait expected, String calls) {
        assertThat(Wait.of(List.of(calls.split(" ", -1)))).isEqualTo(expected);
    }

    @Test
    void aHistoryStaysInItsBudgetAndLosesNoTime() {
        var history = new SliceHistory();
        var use = new Use(Activity.SQL, Wait.DATABASE, List.of(), false, "select ?");
        for (long second = 0; second < 20_000; second++) {
            history.add(
                    new Slice(POOL, second * 1_000, (second + 1) * 1_000, 4, Map.of(use, new Weight(500, 1, 0, 0))),
                    200);
        }

        List<Slice> kept = history.between(0, Long.MAX_VALUE);
        assertThat(kept).hasSizeLessThanOrEqualTo(100);
        assertThat(kept.getLast().from()).isEqualTo(19_999_000);
        assertThat(Profile.of(kept, ApplicationCode.DEFAULT).weight().millis()).isEqualTo(20_000 * 500.0);
    }

    @Test
    void aSliceWithTooManyUsesKeepsTheirTime() {
        var uses = new HashMap<Use, Weight>();
        for (int i = 1; i <= 1_000; i++) {
            uses.put(new Use(Activity.SQL, Wait.DATABASE, List.of(), false, "select c" + i), new Weight(i, 1, 0, 0));
        }
        var slice = new Slice(POOL, 0, 1_000, 4, uses);

        Profile time = Profile.of(List.of(slice), ApplicationCode.DEFAULT);
        assertThat(slice.uses()).hasSizeLessThanOrEqualTo(Slice.MAX_USES);
        assertThat(time.weight().millis()).isEqualTo(500_500);
        assertThat(time.bySql().getFirst().key()).isEqualTo("select c1000");
    }
}
