package dev.poolscope.budget;

import static org.assertj.core.api.Assertions.assertThat;

import dev.poolscope.change.Change;
import dev.poolscope.monitor.FleetSnapshot;
import dev.poolscope.pool.PoolReading;
import java.util.List;
import org.junit.jupiter.api.Test;

class BudgetGuardTest {

    private final PoolReading hosted = Fleets.hosted("reports", 10);
    private final PoolReading attached = Fleets.attached("orders", null, 10, 10);
    private final FleetSnapshot fleet = Fleets.fleet(Fleets.server(22), List.of(hosted, attached));

    private List<String> objections(int hostedSize, int attachedSize) {
        var resizes = List.<Change>of(
                new Change.Resize(hosted.id(), hostedSize), new Change.Resize(attached.id(), attachedSize));
        return BudgetGuard.objections(new Change.Batch("Resize", resizes), fleet);
    }

    @Test
    void aHostedPoolThatShrinksInTheSameBatchMakesRoom() {
        assertThat(objections(10, 15)).singleElement().asString().contains("over budget");
        assertThat(objections(5, 15)).isEmpty();
    }

    @Test
    void hostedPoolsAloneAreNotAskedAbout() {
        assertThat(BudgetGuard.objections(new Change.Resize(hosted.id(), 50), fleet))
                .isEmpty();
    }
}
