package dev.poolscope.ui;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.poolscope.app.Demo;
import dev.poolscope.demo.DemoService;
import dev.poolscope.monitor.ServicePool;
import dev.poolscope.pool.PoolId;
import dev.poolscope.testing.TestPostgres;
import dev.poolscope.testing.WindowTest;
import dev.poolscope.testing.Workbenches;
import java.time.Duration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class DemoTourTest extends WindowTest {
    @Test
    void eachSuggestionLeadsToItsAnswerInOneClick() {
        TestPostgres.install();
        open(Demo.open(Workbenches.options().every(Duration.ofSeconds(1))));
        await().atMost(Duration.ofMinutes(4))
                .until(() -> workbench()
                        .registry()
                        .service(DemoService.SERVICE)
                        .map(ServicePool::odd)
                        .isPresent());

        click("Which replica of storefront is slow?");
        see("storefront/cart");
        see("· stands out |");

        click("Which code and SQL hold its connections?");
        see("Storefront.reserveStock");
        see("Storefront.quoteShipping");
        see("UPDATE stock SET reserved");

        click("Would a larger pool end orders' queue?");
        see("What if 4?");
        see("Replayed on");
        assertThat(fromFx(() -> window.context().orElseThrow().selectedPools()))
                .containsExactly(PoolId.hosted("orders"));

        click("Who uses the database, and who waits?");
        see("checkout-service");
        click("Blocking");
        see("UPDATE stock SET reserved");

        click("#go-pools");
        click("Close these suggestions");
        assertThat(visibleText()).doesNotContain("Try these first");
    }
}
