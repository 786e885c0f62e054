package dev.poolscope.source.agent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.poolscope.pool.ApplicationCode;
import dev.poolscope.pool.BorrowSample;
import dev.poolscope.pool.Certainty;
import dev.poolscope.pool.Metric;
import dev.poolscope.source.BorrowSampling;
import dev.poolscope.source.ConnectionListing;
import dev.poolscope.testing.Soon;
import dev.poolscope.testing.TestPostgres;
import dev.poolscope.testing.TestShop;
import java.util.ArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What only the agent meets; {@code SamplingContractTest} has the rest. */
@Tag("slow")
class AgentSamplingTest {
    private final TestShop shop =
            TestShop.plain(TestPostgres.shared().newDatabase(), "-Dshop.size=6", "-Dshop.suspendable=true");

    @AfterEach
    void stop() {
        shop.close();
    }

    @Test
    void aLeakFromBeforeTheAttachBlamesNoBystander() {
        // The thread that leaks goes on to borrow and return, as a request thread does.
        shop.ask("leak");
        shop.ask("borrow 1");
        try (Attached app = Attached.to(shop)) {
            assertThat(app.borrowed())
                    .singleElement()
                    .satisfies(leak -> assertThat(leak.holderCertainty()).isEqualTo(Certainty.NONE));
        }
    }

    @Test
    void borrowsShorterThanAStackTakesStillNameTheirCode() {
        try (Attached app = Attached.to(shop)) {
            shop.ask("load 6");
            var samples = new ArrayList<BorrowSample>();
            // About four in five name their code, so it takes some 200 samples to show two in three every time.
            while (samples.size() < 200) {
                int wanted = samples.size() + 20;
                Soon.until(() -> {
                    app.read();
                    samples.addAll(app.feature(BorrowSampling.class).drainSamples());
                    return samples.size() >= wanted;
                });
            }
            assertThat(samples)
                    .filteredOn(sample -> sample.stack().stream().anyMatch(frame -> frame.startsWith("shop.Shop.run(")))
                    .hasSizeGreaterThan(samples.size() * 2 / 3);
            assertThat(shop.count("release")).isZero();
        }
    }

    @Test
    void theNextLeakOfABusyPoolHasItsSite() {
        shop.ask("leak");
        try (Attached app = Attached.to(shop)) {
            shop.ask("load 1");
            Soon.until(() -> app.now(Metric.OLDEST_BORROW) > 3_000);
            shop.ask("leak");
            assertThat(app.borrowed())
                    .anySatisfy(leak ->
                            assertThat(leak.borrowSite()).first().asString().startsWith("shop.Shop.leak("));
        }
    }

    @Test
    void aSuspendedPoolCountsAndNamesItsBlockedCallers() {
        shop.ask("suspend");
        shop.ask("hold 20");
        try (Attached app = Attached.to(shop)) {
            app.awaitValue(Metric.WAITING, 20);
            ConnectionListing listing = app.feature(ConnectionListing.class);
            assertThat(listing.isSuspended()).isTrue();
            Soon.asserted(() -> assertThat(listing.waiters(true))
                    .map(waiter -> ApplicationCode.DEFAULT
                            .firstFrame(waiter.caller().stack())
                            .map(ApplicationCode::method)
                            .orElse(""))
                    .hasSize(20)
                    .containsOnly("shop.Shop.hold"));

            shop.ask("resume");
            app.awaitValue(Metric.WAITING, 14);
            assertThat(app.feature(ConnectionListing.class).isSuspended()).isFalse();
        }
    }
}
