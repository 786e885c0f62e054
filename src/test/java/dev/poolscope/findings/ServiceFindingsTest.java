package dev.poolscope.findings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.poolscope.findings.Debouncer.Standing;
import dev.poolscope.findings.Finding.BiggerPool;
import dev.poolscope.findings.Finding.Severity;
import dev.poolscope.monitor.FleetSnapshot;
import dev.poolscope.monitor.ServicePool;
import dev.poolscope.pool.BorrowRef;
import dev.poolscope.pool.Origin;
import dev.poolscope.pool.PoolId;
import dev.poolscope.pool.PoolReading;
import dev.poolscope.pool.Sample;
import dev.poolscope.pool.SourceKind;
import dev.poolscope.testing.PoolInfos;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class ServiceFindingsTest {
    private static final PoolId SERVICE = new PoolId("shop", "orders");

    private final ServiceFindings services = new ServiceFindings();
    private FindingPolicy policy = FindingPolicy.DEFAULT;

    private static PoolId replica(String name) {
        return new PoolId("shop@" + name, "orders");
    }

    private static PoolReading reading(PoolId id, @Nullable String instance) {
        return new PoolReading(
                PoolInfos.bare(id, SourceKind.AGENT).withOrigin(new Origin("shop", instance, SERVICE)),
                PoolReading.Phase.RUNNING,
                Sample.at(0).build(),
                null);
    }

    private static Finding finding(FindingKind kind, String name, long since, Remedy remedy) {
        return new Finding(
                kind,
                replica(name),
                "db",
                "",
                Severity.SERIOUS,
                since,
                "Trouble in " + name + ".",
                List.of(),
                BiggerPool.HELPS,
                "",
                remedy);
    }

    private static Finding leak(String name, long since) {
        return finding(
                FindingKind.LEAK,
                name,
                since,
                new Remedy.CloseConnections(Remedy.Closing.HELD, List.of(new BorrowRef(replica(name), "7", 1))));
    }

    private static Finding tooSmall(String name, int size) {
        return finding(FindingKind.TOO_SMALL, name, 0, new Remedy.Resize("Resize", replica(name), size));
    }

    private List<Standing> look(int second, String running, Finding... found) {
        List<PoolReading> members = running.chars()
                .mapToObj(Character::toString)
                .map(name -> reading(replica(name), name))
                .toList();
        var fleet = new FleetSnapshot(
                0,
                members,
                List.of(),
                List.of(),
                Map.of(),
                List.of(new ServicePool(reading(SERVICE, null), members, null, null)));
        return services.merge(
                Stream.of(found).map(one -> new Standing(one, false, 0)).toList(), fleet, 1_000L * second, policy);
    }

    private static List<Finding> incidents(List<Standing> standing) {
        return Incidents.group(standing.stream().map(Standing::finding).toList(), _ -> false);
    }

    @Test
    void oneFindingNamesItsReplicasAndClosesInEach() {
        assertThat(incidents(look(0, "abc", leak("c", 5), leak("b", 9))))
                .singleElement()
                .satisfies(leak -> {
                    assertThat(leak.id()).isEqualTo("leak:shop/orders");
                    assertThat(leak.summary()).isEqualTo("Trouble in c. Seen in c, and also in b (2 of 3 replicas).");
                    assertThat(leak.remedy()).isInstanceOfSatisfying(Remedy.CloseConnections.class, close -> {
                        assertThat(close.verb()).isEqualTo("Force-close 2 connections");
                        assertThat(close.borrows())
                                .extracting(BorrowRef::pool)
                                .containsExactly(replica("c"), replica("b"));
                    });
                });
    }

    @Test
    void aResizeGoesToTheReplicasThatNeedItAtTheLargestSizeAsked() {
        assertThat(incidents(look(0, "abc", tooSmall("a", 12), tooSmall("b", 15))))
                .singleElement()
                .extracting(Finding::remedy)
                .isEqualTo(new Remedy.ResizeReplicas(SERVICE, List.of(replica("b"), replica("a")), 15));
    }

    @Test
    void aQueueBesideAnotherReplicasLeakIsItsSymptomAndOffersNoResize() {
        assertThat(incidents(look(0, "ab", leak("a", 0), tooSmall("b", 15))))
                .singleElement()
                .satisfies(leak -> {
                    assertThat(leak.kind()).isEqualTo(FindingKind.LEAK);
                    assertThat(leak.symptoms()).singleElement().satisfies(queue -> {
                        assertThat(queue.pools()).containsExactly(replica("b"));
                        assertThat(queue.remedy()).isNull();
                    });
                });
    }

    @Test
    void itOutlivesADeployButNotARecoveryOrAFix() {
        look(0, "ab", leak("a", 5));
        assertThat(look(1, "cd")).singleElement().satisfies(held -> {
            assertThat(held.fading()).isTrue();
            assertThat(held.finding().remedy()).isNull();
        });
        assertThat(look(30, "cd", leak("d", 30_000))).singleElement().satisfies(again -> {
            assertThat(again.fading()).isFalse();
            assertThat(again.finding().since()).isEqualTo(5);
            assertThat(again.finding().pools()).containsExactly(replica("d"));
        });
        assertThat(look(31, "cd")).as("it recovered").isEmpty();

        look(40, "cd", leak("c", 40_000));
        assertThat(look(41, "ef")).hasSize(1);
        assertThat(look(100, "ef")).hasSize(1);
        assertThat(look(101, "ef")).as("the deploy fixed it").isEmpty();
    }

    @Test
    void aMuteNamesTheServiceOrOneReplica() {
        policy = new FindingPolicy(Map.of(), List.of("leak:shop@a/orders"));
        assertThat(look(0, "ab", leak("a", 0), leak("b", 0)))
                .map(Standing::finding)
                .filteredOn(one -> !policy.mutes(one))
                .flatMap(Finding::pools)
                .containsExactly(replica("b"));
        policy = new FindingPolicy(Map.of(), List.of("leak:shop/orders"));
        assertThat(look(1, "ab", leak("a", 0), leak("b", 0)))
                .map(Standing::finding)
                .singleElement()
                .matches(policy::mutes);
    }
}
