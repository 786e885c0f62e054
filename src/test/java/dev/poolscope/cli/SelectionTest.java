package dev.poolscope.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.poolscope.monitor.FleetSnapshot;
import dev.poolscope.testing.CliRun;
import dev.poolscope.testing.Replicas;
import dev.poolscope.testing.TestHttpServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SelectionTest {
    private static final int DEPLOYS = 2 * Selection.MAX_ENDED;

    private static Selection afterDeploys(Selection selection) {
        for (int deploy = 0; deploy < DEPLOYS; deploy++) {
            selection.learn(new FleetSnapshot(
                    deploy,
                    Stream.of("steady", "new" + deploy)
                            .map(instance -> Replicas.reading(instance, Replicas.second(0)))
                            .toList(),
                    List.of(),
                    List.of()));
        }
        return selection;
    }

    @Test
    void aNameThatTwoPoolsShareIsAnsweredWithNamesThatTellThemApart(@TempDir Path folder) throws IOException {
        try (var page = TestHttpServer.serving(() -> "hikaricp_connections_active{pool=\"orders\"} 1\n")) {
            Path workspace = Files.writeString(folder.resolve("shop.yml"), """
                servers: [{name: main, url: "jdbc:h2:mem:selection"}]
                pools: [{name: orders}]
                sources: [{name: checkout, target: "%s"}]
                """.formatted(page.url("/metrics")));

            assertThat(CliRun.of("tune", workspace.toString(), "--pool", "orders")
                            .err())
                    .contains("Choose a pool with --pool: hosted/orders, checkout/orders.");
        }
    }

    @Test
    void onlyTheLatestEndedReplicasOfTheChosenPoolAreRemembered() {
        Selection selection = afterDeploys(new Selection("orders", null));

        assertThat(selection.selects(Replicas.id("steady"))).isTrue();
        assertThat(IntStream.range(0, DEPLOYS).filter(deploy -> selection.selects(Replicas.id("new" + deploy))))
                .hasSize(Selection.MAX_ENDED + 1)
                .endsWith(DEPLOYS - 1);
    }

    @Test
    void onlyTheLatestEndedReplicasThatWereNotChosenAreRemembered() {
        Selection selection = afterDeploys(new Selection(null, "steady"));

        assertThat(selection.selects(Replicas.id("steady"))).isTrue();
        assertThat(IntStream.range(0, DEPLOYS)
                        .filter(deploy ->
                                !selection.concerns(Replicas.id("new" + deploy).toString())))
                .hasSizeBetween(Selection.MAX_ENDED, Selection.MAX_ENDED + 2)
                .endsWith(DEPLOYS - 1);
    }
}
