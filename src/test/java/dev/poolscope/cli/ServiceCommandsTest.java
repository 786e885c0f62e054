package dev.poolscope.cli;

import static dev.poolscope.testing.ShopReplicas.nameOf;
import static org.assertj.core.api.Assertions.assertThat;

import dev.poolscope.server.Login;
import dev.poolscope.testing.CliRun;
import dev.poolscope.testing.ShopReplicas;
import dev.poolscope.testing.Soon;
import dev.poolscope.testing.TestPostgres;
import dev.poolscope.testing.TestShop;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** Every command on one {@code jvm:} target with three real replicas. */
@Tag("slow")
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class ServiceCommandsTest {
    private final Login login = TestPostgres.shared().newDatabase();
    private final ShopReplicas replicas = new ShopReplicas(login, 4, 4, 4);
    private final List<String> names =
            replicas.all().stream().map(ShopReplicas::nameOf).toList();

    @AfterEach
    void stopTheLoad() {
        replicas.tellAll("release");
    }

    @AfterAll
    void end() {
        replicas.close();
    }

    private CliRun run(String command, String... more) {
        List<String> words = List.of(command.split(" ", -1));
        var arguments = new ArrayList<>(List.of(words.getFirst(), replicas.target(), "--server", CliRun.urlOf(login)));
        arguments.addAll(words.subList(1, words.size()));
        arguments.addAll(List.of(more));
        return CliRun.of(arguments.toArray(String[]::new));
    }

    private static CliRun expect(int exit, CliRun run) {
        assertThat(run.exit()).as(run.out() + run.err()).isEqualTo(exit);
        return run;
    }

    private static List<String> each(JsonNode array, String field) {
        return array.valueStream().map(row -> row.get(field).asString()).toList();
    }

    @Test
    void watchProfileBudgetAndCaptureShowTheServiceWithItsReplicas(@TempDir Path folder) {
        replicas.tellAll("repeat 1 select pg_sleep(0.02)");
        String text = expect(0, run("watch --duration 1s --pool shop")).out();
        assertThat(text).containsPattern("/shop +\\D+ +\\d+ +\\d+ +0 +12 +12 ");
        names.forEach(name -> assertThat(text).containsPattern(":\\d\\d {4}" + name + " "));

        JsonNode watched = expect(0, run("watch --duration 1s --json")).json();
        assertThat(each(watched.get("pools"), "instance")).containsExactlyInAnyOrderElementsOf(names);
        assertThat(watched.at("/services/0/max_size").asInt()).isEqualTo(12);
        JsonNode one = expect(0, run("watch --duration 1s --json --instance", names.get(1)))
                .json();
        assertThat(each(one.get("pools"), "instance")).containsExactly(names.get(1));
        assertThat(expect(2, run("watch --instance nobody")).err()).contains(names);

        assertThat(expect(0, run("profile --duration 2s")).out())
                .contains(names)
                .contains("Shop.run");
        JsonNode profile = expect(0, run("profile --duration 2s --json")).json().get("pools");
        assertThat(profile).hasSize(1);
        assertThat(profile.at("/0/byActivity/sql").asDouble()).isGreaterThan(0.5);
        assertThat(each(profile.at("/0/replicas"), "instance")).containsExactlyInAnyOrderElementsOf(names);

        JsonNode budget = expect(0, run("budget --json")).json().at("/servers/0");
        assertThat(budget.get("ceiling").asInt()).isEqualTo(12);
        assertThat(budget.at("/pools/0/replicas")).hasSize(3);

        JsonNode captured = expect(
                        0,
                        run(
                                "capture --duration 1s --yes --json -o",
                                folder.resolve("work").toString()))
                .json();
        assertThat(captured.get("transactions").asInt())
                .as("one replica makes at most 50")
                .isGreaterThan(55);
    }

    @Test
    void anIdNamesOneBorrowOfOneReplicaInALaterClose() {
        replicas.tellAll("hold 1");
        Soon.until(() -> held().size() == 3);
        List<JsonNode> held = held();
        assertThat(each(run("connections --json").json().get("connections"), "id"))
                .hasSize(12)
                .doesNotHaveDuplicates();
        String id = held.getFirst().get("id").asString();
        assertThat(expect(0, run("connections")).out()).contains(id);

        expect(2, run("close --yes --connection", id.substring(0, id.indexOf('@'))));
        assertThat(expect(0, run("close --yes --connection 1-1@gone")).out()).contains("No replica of that name");
        assertThat(expect(0, run("close --yes --json --connection", id))
                        .json()
                        .get("verified")
                        .asInt())
                .isOne();
        assertThat(held())
                .hasSize(2)
                .noneMatch(row -> row.get("instance").equals(held.getFirst().get("instance")));
        assertThat(expect(0, run("close --yes --held-over 100ms")).out()).contains("2 closed, 2 verified");
    }

    private List<JsonNode> held() {
        return expect(0, run("connections --json"))
                .json()
                .get("connections")
                .valueStream()
                .filter(row -> !row.get("heldMs").isNull())
                .toList();
    }

    @Test
    void diagnoseGivesOneFindingAndOneReplicaCanBeAskedAbout() {
        replicas.all().subList(0, 2).forEach(shop -> shop.ask("repeat 12 select pg_sleep(0.05)"));
        JsonNode findings =
                expect(1, run("diagnose --duration 5s --json")).json().get("findings");
        assertThat(each(findings, "kind")).containsExactly("too-small");
        assertThat(findings.at("/0/pool").asString()).isEqualTo("shop");
        assertThat(findings.at("/0/instances").valueStream().map(JsonNode::asString))
                .containsExactlyInAnyOrderElementsOf(names.subList(0, 2));
        expect(0, run("diagnose --duration 4s --instance", names.get(2)));
        expect(1, run("diagnose --duration 4s --instance", names.get(0)));
    }

    @Test
    void resizeStopsAtHarmAndOtherwiseReachesEveryReplica() {
        replicas.tellAll("repeat 3 select pg_sleep(0.05)");
        expect(2, run("resize --max 1"));
        assertThat(expect(1, run("resize --max 1 --yes")).out()).contains("got worse", "Left as it is");
        assertThat(replicas.maximums()).containsExactly(4, 4, 4);

        CliRun grown = expect(0, run("resize --max 5 --yes --json"));
        assertThat(grown.err()).containsOnlyOnce("A restart of the application undoes");
        assertThat(grown.json().get("total").asInt()).isEqualTo(15);
        assertThat(grown.json().at("/canary/verdict").asString()).isEqualTo("untested");
        assertThat(replicas.maximums()).containsExactly(5, 5, 5);

        expect(0, run("resize --max 4 --yes --instance", names.get(1)));
        assertThat(replicas.maximums()).containsExactly(5, 4, 5);
        expect(0, run("resize --max 4 --yes"));
    }

    @Test
    void aReplicaThatCannotBeReadMeansCouldNotTell() {
        TestShop closed = replicas.add(4, "-XX:+DisableAttachMechanism");
        try {
            replicas.tellAll("repeat 1 select pg_sleep(0.02)");
            for (String command : List.of(
                    "watch --duration 500ms",
                    "connections",
                    "diagnose --duration 1s",
                    "profile --duration 1s",
                    "advise --duration 2s",
                    "budget",
                    "resize --max 4 --yes",
                    "close --held-over 1s --yes")) {
                CliRun run = expect(4, run(command));
                assertThat(run.out() + run.err()).as(command).contains(nameOf(closed));
            }
            expect(0, run("connections --instance", names.getFirst()));
            expect(3, run("connections --instance", nameOf(closed)));
        } finally {
            replicas.end(closed);
        }
    }

    @Test
    void adviceLeavesRoomForALostReplicaAndStaysUnderTheKneeThatASearchFound(@TempDir Path folder) throws IOException {
        replicas.tellAll("repeat 2 select pg_sleep(0.03)");
        JsonNode advice = expect(0, run("advise --duration 5s --json")).json();
        assertThat(advice.get("method").asString()).isEqualTo("replay");
        assertThat(advice.get("replicas").asInt()).isEqualTo(3);
        int size = advice.get("recommendedSize").asInt();
        assertThat(size).as("two replicas carry six callers and a quarter more").isBetween(4, 6);
        assertThat(advice.get("reason").asString())
                .contains("in each of 3 replicas, " + 3 * size + " in all", "a lost replica");
        JsonNode alone = CliRun.of("advise", replicas.get(0).target(), "--duration", "5s", "--json")
                .json();
        assertThat(alone.get("recommendedSize").asInt()).isLessThanOrEqualTo(size);
        assertThat(alone.get("reason").asString()).doesNotContain("a lost replica");

        replicas.tellAll("release");
        Path script = Files.writeString(
                folder.resolve("work.sql"), "SELECT pg_advisory_xact_lock(:client_id % 12), pg_sleep(0.03);");
        int knee = expect(
                        0,
                        CliRun.of("tune", CliRun.urlOf(login), "--max-size", "17", "--json", "-f", script.toString()))
                .json()
                .get("recommendedSize")
                .asInt();
        assertThat(knee).isBetween(12, 17);
        replicas.tellAll("repeat 3 select pg_sleep(0.03)");
        assertThat(expect(0, run("advise --duration 4s --knee " + knee)).out())
                .startsWith("Use " + knee / 3 + " connections in each of 3 replicas")
                .contains("beyond " + knee + " connections in all");
    }
}
