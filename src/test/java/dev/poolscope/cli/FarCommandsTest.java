package dev.poolscope.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.poolscope.server.Login;
import dev.poolscope.testing.CliRun;
import dev.poolscope.testing.TestContainers;
import dev.poolscope.testing.TestPostgres;
import dev.poolscope.testing.TestShop;
import dev.poolscope.testing.TestSshd;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** The commands on services in their own namespaces, each command a run of its own. */
@Tag("slow")
class FarCommandsTest {
    private final Login login = TestPostgres.shared().newDatabase();

    @TempDir
    Path folder;

    @Test
    void overSsh() throws IOException {
        String name = "checkout" + UUID.randomUUID().toString().replace("-", "");
        try (var containers = TestContainers.start();
                var sshd = TestSshd.start()) {
            List<TestShop> shops = Stream.of("a", "b")
                    .map(one -> containers.run(one, login, "-Dapp=" + name))
                    .toList();
            check(shops, sshd.env(), "ssh://app/" + name, "--server", CliRun.urlOf(login));
        }
    }

    @Test
    void inADeployment() throws IOException {
        try (var containers = TestContainers.start()) {
            List<TestShop> shops = Stream.generate(() -> containers.shop(containers.addPod("checkout", login)))
                    .limit(2)
                    .toList();
            check(shops, containers.env(), "k8s://shop/deployment/checkout", "--server", CliRun.urlOf(login));
        }
    }

    @Test
    void inTheContainersOfAWorkspacesService() throws IOException {
        try (var containers = TestContainers.start()) {
            List<TestShop> shops =
                    Stream.of("a", "b").map(one -> containers.run(one, login)).toList();
            Path workspace = Files.writeString(folder.resolve("shop.yml"), """
                    version: 1
                    servers:
                      - {name: main, url: "%s", user: %s, password: "${DB_PASSWORD}"}
                    sources:
                      - {name: checkout, targets: ["docker://a", "docker://b"], server: main}
                    """.formatted(login.url(), login.user()));
            var env = new HashMap<>(containers.env());
            env.put("DB_PASSWORD", login.password().reveal());
            check(shops, env, workspace.toString());
        }
    }

    private void check(List<TestShop> shops, Map<String, String> env, String... target) {
        shops.getLast().ask("leak");
        List<JsonNode> held = run(env, target, "connections")
                .get("connections")
                .valueStream()
                .filter(row -> !row.get("heldMs").isNull())
                .toList();
        assertThat(held).hasSize(1);
        assertThat(run(
                                env,
                                target,
                                "close --yes --connection "
                                        + held.getFirst().get("id").asString())
                        .get("verified")
                        .asInt())
                .isOne();

        shops.forEach(shop -> shop.ask("repeat 2 select pg_sleep(0.02)"));
        assertThat(run(env, target, "resize --max 3 --yes")
                        .at("/canary/verdict")
                        .asString())
                .isEqualTo("no-worse");
        assertThat(shops).allMatch(shop -> shop.count("maximum") == 3);
        assertThat(run(env, target, "watch --duration 1s")
                        .at("/services/0/max_size")
                        .asInt())
                .isEqualTo(6);
        assertThat(run(env, target, "diagnose --duration 1s").get("verdict").asString())
                .isEqualTo("fine");
        assertThat(run(env, target, "profile --duration 1s").at("/pools/0/replicas"))
                .hasSize(2);
        assertThat(run(env, target, "advise --duration 2s").get("replicas").asInt())
                .isGreaterThanOrEqualTo(2);
        assertThat(run(env, target, "budget").at("/servers/0/pools/0/replicas")).hasSize(2);
        assertThat(run(env, target, "capture --duration 1s --yes -o " + folder.resolve("work"))
                        .get("scripts"))
                .hasSize(1);
        assertThat(shops).allMatch(shop -> shop.count("release") == 0);
    }

    private static JsonNode run(Map<String, String> env, String[] target, String command) {
        var arguments = new ArrayList<>(List.of(command.split(" ", -1)));
        arguments.addAll(1, List.of(target));
        arguments.add("--json");
        CliRun run = CliRun.of(env, arguments.toArray(String[]::new));
        assertThat(run.exit()).as(command + ": " + run.out() + run.err()).isZero();
        return run.json();
    }
}
