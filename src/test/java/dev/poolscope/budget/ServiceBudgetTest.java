package dev.poolscope.budget;

import static org.assertj.core.api.Assertions.assertThat;

import dev.poolscope.change.Change;
import dev.poolscope.pool.Deployment;
import dev.poolscope.pool.Metric;
import dev.poolscope.pool.PoolLibrary;
import dev.poolscope.pool.PoolReading;
import dev.poolscope.testing.Replicas;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ServiceBudgetTest {
    private static ServerBudget budget(int usable, int running, Deployment stated) {
        return Fleets.budget(
                Fleets.server(usable),
                IntStream.range(0, running)
                        .mapToObj(replica -> Replicas.reading(
                                "r" + replica, Replicas.second(0).set(Metric.MIN_IDLE, 10)))
                        .map(pool -> pool.withInfo(pool.info()
                                .withServer("main")
                                .withLibrary(PoolLibrary.HIKARI)
                                .withDeployment(stated)))
                        .toArray(PoolReading[]::new));
    }

    @Test
    void theSurgeCountsOnceBeforeAndDuringADeploy() {
        var stated = new Deployment(PoolLibrary.HIKARI, 3, 1);

        assertThat(IntStream.rangeClosed(2, 5)
                        .mapToObj(running -> budget(100, running, stated).ceiling()))
                .containsExactly(40L, 40L, 40L, 50L);
        assertThat(budget(100, 3, Deployment.SINGLE).lines())
                .extracting(line -> line.name() + " " + line.instances())
                .containsExactly("shop/orders 3");
    }

    @Test
    void aFitGivesEachReplicaOneSizeAndLeavesRoomForTheSurge() {
        Fit fit = Fit.of(budget(30, 3, new Deployment(PoolLibrary.HIKARI, 3, 1)), Usage.NONE, Fit.Rules.DEFAULT);

        assertThat(((Change.Batch) BudgetService.changeFor(fit)).changes())
                .as(fit.summary())
                .containsExactly(IntStream.range(0, 3)
                        .mapToObj(replica -> new Change.Resize(Replicas.id("r" + replica), 7))
                        .toArray(Change[]::new));
    }
}
