package dev.poolscope.budget;

import static org.assertj.core.api.Assertions.assertThat;

import dev.poolscope.change.Change;
import dev.poolscope.pool.Deployment;
import dev.poolscope.pool.Metric;
import dev.poolscope.pool.Origin;
import dev.poolscope.pool.PoolInfo;
import dev.poolscope.pool.PoolLibrary;
import dev.poolscope.pool.PoolReading;
import dev.poolscope.pool.PoolSettings;
import dev.poolscope.pool.SourceKind;
import dev.poolscope.testing.Replicas;
import java.util.List;
import java.util.Map;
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

    @Test
    void localhostOnAnotherHostIsNotThisMachinesServer() {
        String url = "jdbc:postgresql://localhost:5432/shop";
        PoolReading here = Fleets.hosted("here", PoolSettings.DEFAULTS, "main", url, "app");
        var info = new PoolInfo(
                Replicas.id("a"), SourceKind.AGENT, null, url, "app", PoolSettings.DEFAULTS, Map.of(), Map.of());
        var far = new PoolReading(
                info.withOrigin(new Origin("shop", "a", Replicas.SERVICE, "app1", null)),
                PoolReading.Phase.RUNNING,
                Replicas.second(0).build(),
                null);

        assertThat(Budget.of(Fleets.fleet(Fleets.server(100), List.of(here, far))))
                .extracting(server -> server.name() + " " + server.ceiling())
                .containsExactly("main 10", "app1:5432 10");
    }
}
