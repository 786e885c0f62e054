package dev.poolscope.source.hosted;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class BorrowSitesTest {
    @Test
    void aNewPeakKeepsItsStackAfterOrdinaryBorrowsHaveUsedUpTheirs() {
        var sites = new BorrowSites();
        assertThat(IntStream.range(0, 1_000).filter(borrow -> sites.capture(borrow % 3) != null))
                .hasSizeLessThan(30);

        assertThat(sites.capture(2)).isNull();
        assertThat(sites.capture(3)).isNotNull();
        assertThat(sites.capture(3)).isNull();

        sites.allow(System.nanoTime() + TimeUnit.MINUTES.toNanos(2), false);
        assertThat(IntStream.range(0, 4).filter(inUse -> sites.capture(inUse) != null))
                .hasSize(4);
    }
}
