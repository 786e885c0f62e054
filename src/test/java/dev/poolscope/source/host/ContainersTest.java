package dev.poolscope.source.host;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.poolscope.pool.Deployment;
import dev.poolscope.pool.PoolLibrary;
import dev.poolscope.server.Login;
import dev.poolscope.source.Discovery;
import dev.poolscope.source.SourceType;
import dev.poolscope.source.host.JvmFinder.Replica;
import dev.poolscope.testing.Scripts;
import dev.poolscope.testing.Soon;
import dev.poolscope.testing.StandInApi;
import dev.poolscope.testing.TestContainers;
import dev.poolscope.testing.TestPostgres;
import dev.poolscope.workspace.Prompt;
import dev.poolscope.workspace.Secrets;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The real docker and kubectl clients make every request here, but for an exec that succeeds. */
@Tag("slow")
class ContainersTest {
    private TestContainers containers;
    private StandInApi api;
    private Secrets secrets;

    @BeforeEach
    void start() throws IOException {
        containers = TestContainers.start();
        api = containers.api();
        secrets = new Secrets(containers.env(), Prompt.NONE);
    }

    @AfterEach
    void stop() throws IOException {
        if (containers != null) {
            containers.close();
        }
    }

    private static Login login() {
        return TestPostgres.shared().newDatabase();
    }

    private JvmFinder finder(String target) {
        return HostTarget.parse(SourceType.of(target).orElseThrow(), target, Map.of())
                .finder(secrets);
    }

    private JvmFinder.Found find(String target) {
        try (JvmFinder finder = finder(target)) {
            return finder.find();
        }
    }

    private static List<String> names(JvmFinder.Found found) {
        return found.replicas().stream().map(Replica::name).toList();
    }

    @Test
    void aContainersJvmIsProcessOneAndComesBackAsAnotherReplica() {
        Login login = login();
        containers.run("shop-web-1", login);
        try (JvmFinder finder = finder("docker://shop-web-1")) {
            Replica first = finder.find().replicas().getFirst();
            assertThat(first.name()).isEqualTo("shop-web-1");
            assertThat(first.jvm().get().pid()).isEqualTo(1);
            containers.stop("shop-web-1");
            assertThatThrownBy(finder::find).hasMessageContaining("container shop-web-1");
            assertThat(finder.find())
                    .isEqualTo(new JvmFinder.Found(List.of(), List.of(), "The container shop-web-1 is not running."));
            containers.run("shop-web-1", login);
            assertThat(finder.find().replicas())
                    .singleElement()
                    .extracting(Replica::id)
                    .isNotEqualTo(first.id());
        }
        containers.run("shop-web-2", login);
        assertThat(Applications.list("docker://", secrets))
                .containsExactly(new Application(
                        "web",
                        List.of("docker://shop-web-1", "docker://shop-web-2"),
                        List.of("shop-web-1", "shop-web-2"),
                        "shop:1",
                        "",
                        null));
    }

    @Test
    void dockerTakesOurArguments() {
        assertThat(find("docker://nope").whyNone()).startsWith("There is no container nope");
        assertThatThrownBy(() -> find("docker://nope?context=--help")).hasMessageContaining("docker context ls");
        api.addContainer("idle");
        Machine asUser = new Docker(secrets.environment(), null).new Container("idle", List.of())
                .as(0, 1000, 50)
                .orElseThrow();
        assertThatThrownBy(() -> asUser.start("true", List.of("--user=0", "a b")))
                .hasMessageContaining("not running");
        assertThat(api.requests().getLast())
                .contains(
                        "\"User\":\"1000:50\"",
                        "\"AttachStdin\":true",
                        "\"Tty\":false",
                        "\"sh\",\"--user=0\",\"a b\"]");
    }

    @Test
    void podsComeAndGoAndNothingIsStartedInBetween() throws IOException {
        api.addPod("checkout", "checkout-a");
        api.addPod("checkout", "checkout-b");
        api.addPod("checkout", "checkout-c");
        api.addPod("billing", "billing-a");
        api.addPod("checkout-canary", "checkout-canary-a");
        api.editPod(
                "checkout-canary-a", pod -> pod.withObject("/metadata/labels").put("app", "checkout"));
        try (JvmFinder finder = finder("k8s://shop/deploy/checkout?context=test")) {
            assertThat(names(finder.find())).containsExactly("checkout-a", "checkout-b", "checkout-c");
            assertThat(finder.deployment()).contains(new Deployment(PoolLibrary.HIKARI, 3, 1));
            api.addPod("checkout", "checkout-d");
            api.editPod(
                    "checkout-a", pod -> pod.withObject("/metadata").put("deletionTimestamp", "2026-01-01T00:00:00Z"));
            api.removePod("checkout-b");
            Soon.asserted(() -> assertThat(names(finder.find())).containsExactly("checkout-c", "checkout-d"));

            String id = finder.find().replicas().getFirst().id();
            api.editPod(
                    "checkout-c",
                    pod -> pod.withObject("/status/containerStatuses/0").put("restartCount", 1));
            Soon.asserted(
                    () -> assertThat(finder.find().replicas().getFirst().id()).isNotEqualTo(id));
            Soon.asserted(() -> {
                int calls = containers.calls();
                IntStream.range(0, 20).forEach(_ -> finder.find());
                assertThat(containers.calls()).isEqualTo(calls);
            });

            api.endWatches();
            api.removePod("checkout-c");
            Soon.asserted(() -> assertThat(names(finder.find())).containsExactly("checkout-d"));
        }
        assertThat(names(find("k8s://shop?selector=app%3Dcheckout")))
                .containsExactly("checkout-canary-a", "checkout-d");
        assertThat(names(find("k8s://shop/pod/billing-a"))).containsExactly("billing-a");
        assertThat(Applications.list("k8s://shop?context=test", secrets))
                .flatExtracting(Application::targets)
                .containsExactly(
                        "k8s://shop/deployment/billing?context=test",
                        "k8s://shop/deployment/checkout?context=test",
                        "k8s://shop/deployment/checkout-canary?context=test");
    }

    @Test
    void aPodsJvmIsLookedForInIt() {
        String pod = containers.addPod("checkout", login());
        FoundJvm jvm = find("k8s://shop/deployment/checkout")
                .replicas()
                .getFirst()
                .jvm()
                .get();
        assertThat(jvm.label()).isEqualTo("process 1 on pod shop/" + pod);
        assertThatThrownBy(find("k8s://shop/deployment/checkout?jvm=billing")
                        .replicas()
                        .getFirst()
                        .jvm()::get)
                .hasMessageContaining("has 'billing' in its command line");
    }

    @Test
    void eachRefusalNamesTheWayRound() {
        api.addPod("checkout", "checkout-a");
        assertThatThrownBy(
                        find("k8s://shop/pod/checkout-a").replicas().getFirst().jvm()::get)
                .hasMessageContaining("pods/exec");
        assertThat(api.requests())
                .filteredOn(request -> request.contains("/exec?"))
                .isNotEmpty()
                .allSatisfy(request -> assertThat(request)
                        .contains("command=sh&command=-c&", "container=app", "stdin=true")
                        .doesNotContain("tty=true"));
        assertThatThrownBy(() -> find("k8s://shop/deployment/nope"))
                .hasMessageStartingWith("There is no deployment/nope");
        assertThatThrownBy(() -> find("k8s://shop/widget/checkout")).hasMessageContaining("has no kind widget");
        assertThatThrownBy(() -> find("k8s://shop/pod/a?context=-x")).hasMessageContaining("get-contexts");
        assertThat(find("k8s://shop/pod/nope").whyNone()).startsWith("There is no pod of the name nope in shop");

        api.editPod(
                "checkout-a",
                pod -> pod.withArray("/spec/containers").addObject().put("name", "proxy"));
        assertThat(find("k8s://shop/deployment/checkout").skipped())
                .singleElement()
                .asString()
                .contains("app, proxy", "container=NAME");
        assertThat(names(find("k8s://shop/deployment/checkout?container=app"))).containsExactly("checkout-a");

        api.forbid(".*/deployments/.*");
        assertThatThrownBy(() -> find("k8s://shop/deployment/checkout")).hasMessageContaining("?selector=");
        api.forbid(".*/pods\\?.*");
        assertThatThrownBy(() -> find("k8s://shop?selector=app=checkout")).hasMessageContaining("may not list");
        api.close();
        assertThatThrownBy(() -> find("k8s://shop?selector=app=checkout")).hasMessageContaining("reaches no cluster");
    }

    /** The words are those of runc, which docker prints on standard output and kubectl on standard error. */
    @Test
    void anImageWithoutAShellIsNamed(@TempDir Path bin) {
        String said = "echo 'OCI runtime exec failed: exec failed: unable to start container process: exec: \"sh\":"
                + " executable file not found in $PATH: unknown'";
        Scripts.write(bin.resolve("docker"), said + "; exit 127");
        Scripts.write(bin.resolve("kubectl"), said + " >&2; exit 1");
        secrets = new Secrets(Map.of("PATH", bin.toString()), Prompt.NONE);
        assertThatThrownBy(() -> find("docker://slim")).hasMessageStartingWith("There is no shell in container slim");
        assertThatThrownBy(() -> new ProcessTable(new Kubectl(secrets.environment(), null, "shop").container("a", "b")))
                .hasMessageContaining("no shell in pod shop/a")
                .hasMessageContaining("-javaagent");
    }

    @Test
    void theSurplusOfALargeServiceIsLeftToPrometheus() {
        IntStream.range(100, 100 + JvmDiscovery.MAX_REPLICAS).forEach(n -> api.addPod("big", "big-" + n));
        try (var discovery = new JvmDiscovery(
                finder("k8s://shop/deployment/big"),
                (_, _) -> {
                    throw new AssertionError("Nothing is opened");
                },
                () -> 0)) {
            List<String> first =
                    discovery.find().stream().map(Discovery.Instance::name).toList();
            assertThat(first).hasSize(JvmDiscovery.MAX_REPLICAS);
            assertThat(discovery.gaps()).isEmpty();
            api.addPod("big", "big-000");
            Soon.asserted(() -> {
                assertThat(discovery.find())
                        .extracting(Discovery.Instance::name)
                        .isEqualTo(first);
                assertThat(discovery.gaps()).singleElement().asString().contains("65 replicas", "Prometheus");
            });
        }
    }
}
