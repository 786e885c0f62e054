package dev.poolscope.sizing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.poolscope.app.Workbench;
import dev.poolscope.pool.Metric;
import dev.poolscope.pool.PoolId;
import dev.poolscope.pool.Sample;
import dev.poolscope.testing.Replicas;
import dev.poolscope.testing.ShopReplicas;
import dev.poolscope.testing.Soon;
import dev.poolscope.testing.TestPostgres;
import dev.poolscope.testing.TestShop;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DeployAdviceTest {

    private static final int UNSTATED = Integer.MAX_VALUE;

    private final Map<PoolId, List<Sample>> history = new LinkedHashMap<>();

    private void ran(String instance, long fromSecond, long toSecond) {
        history.put(
                Replicas.id(instance),
                LongStream.rangeClosed(fromSecond, toSecond)
                        .mapToObj(second -> Replicas.second(second * 1_000).build())
                        .toList());
    }

    private ReplicaHistory at(long second, long spanSeconds, int stated) {
        List<PoolId> running = history.keySet().stream()
                .filter(replica -> history.get(replica).getLast().time() == second * 1_000)
                .toList();
        return ReplicaHistory.of(history, running, stated, (second - spanSeconds) * 1_000, second * 1_000);
    }

    @Test
    void aReplicaThatStartsDuringTheWatchIsNeitherUsedNorCounted() {
        List.of("a", "b", "c").forEach(old -> ran(old, 0, 30));
        ran("new", 8, 30);

        ReplicaHistory seen = at(30, 32, UNSTATED);

        assertThat(seen.samples().get(Replicas.id("new"))).isEmpty();
        assertThat(List.of(seen.warmingUp(), seen.steady(), seen.sharing())).containsExactly(1, 3, 3);
    }

    @Test
    void theOldReplicasCountUntilANewOneHasAWarmMinute() {
        ran("old", 0, 410);
        ran("new", 400, 500);
        assertThat(at(500, 900, UNSTATED).samples()).containsKey(Replicas.id("old"));

        ran("new", 400, 530);
        assertThat(at(530, 900, UNSTATED).samples()).containsOnlyKeys(Replicas.id("new"));
        assertThat(at(530, 900, UNSTATED).samples().get(Replicas.id("new"))).hasSize(71);
    }

    @Test
    void replicasThatAreSlowToAttachOrStayAreCounted() {
        ran("a", 0, 500);
        ran("slow", 20, 500);
        ran("added", 150, 500);

        ReplicaHistory seen = at(500, 900, UNSTATED);

        assertThat(seen.steady()).isEqualTo(3);
        assertThat(seen.samples().get(Replicas.id("slow"))).hasSize(481);
    }

    @Test
    void theTrafficOfASurgeGoesToThoseThatStay() {
        List.of("a", "b", "c", "d").forEach(replica -> ran(replica, 0, 30));

        ReplicaHistory seen = at(30, 32, 3);

        assertThat(seen.steady()).isEqualTo(3);
        assertThat(Headroom.of(seen.steady(), seen.sharing()).traffic()).isEqualTo(1.25 * 4 / 2);
    }

    @Test
    @Tag("slow")
    void adviceRestsOnTheOldReplicaWhileTheNewOneIsCold(@TempDir Path folder) {
        try (var shops = new ShopReplicas(TestPostgres.shared().newDatabase(), 4);
                Workbench workbench = shops.open(folder)) {
            long start = System.currentTimeMillis();
            TestShop old = shops.get(0);
            old.ask("repeat 1 select pg_sleep(0.01)");
            Soon.until(() -> borrows(workbench, old) > 100 && System.currentTimeMillis() > start + 4_000);
            TestShop cold = shops.add(4);
            cold.ask("repeat 3 select pg_sleep(0.2)");
            shops.awaitAll(workbench);
            Soon.until(() -> borrows(workbench, cold) > 10);

            SizeAdvice overlapping = adviceSince(start, workbench);
            shops.end(old);
            shops.awaitAll(workbench);
            SizeAdvice replaced = adviceSince(start, workbench);

            assertThat(List.of(overlapping, replaced)).allSatisfy(advice -> {
                assertThat(advice.replicas()).isEqualTo(1);
                assertThat(advice.demand().peak()).isEqualTo(1);
                assertThat(advice.assumptions()).contains("Left out: 1 replica that started under a minute ago.");
            });
        }
    }

    private static double borrows(Workbench workbench, TestShop shop) {
        return workbench.registry().recent(ShopReplicas.poolOf(shop), AdviceService.LOOK_BACK).stream()
                .mapToDouble(sample -> sample.getOr(Metric.BORROWS, 0))
                .sum();
    }

    private static SizeAdvice adviceSince(long start, Workbench workbench) {
        return workbench
                .advice()
                .advise(
                        ShopReplicas.POOL,
                        Duration.ofMillis(System.currentTimeMillis() - start),
                        SizeAdvice.Nesting.NONE);
    }
}
