package dev.poolscope.drill;

import static org.assertj.core.api.Assertions.assertThat;

import dev.poolscope.Main;
import dev.poolscope.app.Target;
import dev.poolscope.app.Workbench;
import dev.poolscope.app.WorkbenchOptions;
import dev.poolscope.monitor.FleetSnapshot;
import dev.poolscope.monitor.SourceStatus;
import dev.poolscope.pool.Metric;
import dev.poolscope.pool.PoolId;
import dev.poolscope.server.Login;
import dev.poolscope.testing.CliRun;
import dev.poolscope.testing.Soon;
import dev.poolscope.testing.TestContainers;
import dev.poolscope.testing.TestPostgres;
import dev.poolscope.testing.TestShop;
import dev.poolscope.testing.TestSshd;
import dev.poolscope.util.Fault;
import dev.poolscope.util.Secret;
import dev.poolscope.workspace.Prompt;
import dev.poolscope.workspace.Secrets;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Services under load, in their own namespaces, while links break, relays die and replicas are replaced. */
@Tag("slow")
class FarServiceTest {
    private final Login login = TestPostgres.shared().newDatabase();
    private final TestContainers containers = TestContainers.start();
    private final String name = "checkout" + UUID.randomUUID().toString().replace("-", "");

    FarServiceTest() throws IOException {}

    @AfterEach
    void stop() throws IOException {
        containers.close();
    }

    private static Workbench open(String target, Map<String, String> env) {
        return new Target(target, null)
                .open(WorkbenchOptions.of(new Secrets(env, Prompt.NONE)).every(Duration.ofMillis(200)));
    }

    private String startReplica(String container) {
        containers.run(container, login, "-Dapp=" + name).ask("load 2");
        return container;
    }

    private String startPod() {
        String pod = containers.addPod("checkout", login);
        containers.shop(pod).ask("load 2");
        return pod;
    }

    /** Waits until each of that many replicas has reported borrows since now, and gives their names. */
    private static List<String> awaitBusy(Workbench workbench, int replicas) {
        long now = System.currentTimeMillis();
        Soon.asserted(() -> {
            FleetSnapshot snapshot = workbench.monitor().latest();
            assertThat(status(snapshot).replicas())
                    .hasSize(replicas)
                    .allMatch(replica -> replica.answers() && replica.lastAnswer() > now + 400);
            assertThat(snapshot.services()).hasSize(1);
            assertThat(snapshot.pools())
                    .hasSize(replicas)
                    .allMatch(pool -> pool.sample().get(Metric.BORROWS) > 0);
            assertThat(snapshot.services().getFirst().reading().sample().get(Metric.MAX_SIZE))
                    .isEqualTo(4.0 * replicas);
        });
        return status(workbench.monitor().latest()).replicas().stream()
                .map(SourceStatus.Replica::name)
                .toList();
    }

    private static SourceStatus status(FleetSnapshot snapshot) {
        return snapshot.sources().stream()
                .filter(SourceStatus::isAttached)
                .findFirst()
                .orElseThrow(AssertionError::new);
    }

    private static List<Fault> faultsOf(Workbench workbench) {
        var faults = new CopyOnWriteArrayList<Fault>();
        workbench
                .monitor()
                .onSnapshot(snapshot ->
                        Optional.ofNullable(status(snapshot).fault()).ifPresent(faults::add));
        return faults;
    }

    /** The shells that an ssh login has started for that JVM, which they know by its pid on this machine. */
    private static List<ProcessHandle> relaysTo(ProcessHandle jvm) {
        return ProcessHandle.allProcesses()
                .filter(process -> argumentsOf(process).matches("(?s)sh\0.*\0sh\0" + jvm.pid() + "\0poolscope-.*"))
                .toList();
    }

    private static String argumentsOf(ProcessHandle process) {
        try {
            return Files.readString(Path.of("/proc/" + process.pid() + "/cmdline"));
        } catch (IOException ended) {
            return "";
        }
    }

    private ProcessHandle jvmOf(String container) {
        return ProcessHandle.of(containers.shop(container).pid())
                .flatMap(outer -> outer.children().findFirst())
                .orElseThrow();
    }

    private void assertUnharmedAndClean(String container) {
        TestShop shop = containers.shop(container);
        Soon.asserted(() -> {
            assertThat(shop.count("hooks")).isZero();
            assertThat(shop.count("threads poolscope")).isZero();
            assertThat(containers.processes(container)).containsOnlyKeys("1");
            assertThat(containers.tmp(container).toFile().list()).noneMatch(file -> file.contains("poolscope"));
            assertThat(relaysTo(jvmOf(container))).isEmpty();
        });
        assertThat(shop.count("release")).as("callers that failed").isZero();
    }

    @Test
    void overSshThroughAJumpHost() throws IOException {
        List<String> replicas =
                new ArrayList<>(Stream.of("a", "b", "c").map(this::startReplica).toList());
        try (var sshd = TestSshd.start()) {
            try (Workbench workbench = open("ssh://inner/" + name, sshd.env())) {
                List<String> first = awaitBusy(workbench, 3);
                assertThat(first).contains("inner:" + jvmOf("a").pid());

                List<Fault> faults = faultsOf(workbench);
                sshd.cut();
                Soon.asserted(
                        () -> assertThat(faults).extracting(Fault::message).contains("The ssh link to inner was cut."));
                assertThat(awaitBusy(workbench, 3)).isEqualTo(first);

                List<ProcessHandle> relay = relaysTo(jvmOf("b"));
                assertThat(relay).isNotEmpty();
                relay.forEach(ProcessHandle::destroyForcibly);
                Soon.until(() ->
                        !relaysTo(jvmOf("b")).isEmpty() && relay.stream().noneMatch(relaysTo(jvmOf("b"))::contains));
                assertThat(awaitBusy(workbench, 3)).isEqualTo(first);

                replicas.add(startReplica("d"));
                assertThat(containers.shop("a").count("release")).isZero();
                containers.stop(replicas.removeFirst());
                Soon.asserted(() -> assertThat(awaitBusy(workbench, 3))
                        .contains("inner:" + jvmOf("d").pid()));
            }
            replicas.forEach(this::assertUnharmedAndClean);
            Soon.until(() -> ProcessHandle.current()
                    .descendants()
                    .noneMatch(
                            process -> argumentsOf(process).contains(sshd.bin().getParent() + "/config")));
        }
    }

    @Test
    @Tag("smoke")
    void aDeploymentRollsWithoutAFaultOrAGapInItsHistory() {
        List<String> old = Stream.generate(this::startPod).limit(3).toList();
        var fresh = new ArrayList<String>();
        try (Workbench workbench = open("k8s://shop/deployment/checkout", containers.env())) {
            assertThat(awaitBusy(workbench, 3)).isEqualTo(old);
            long from = System.currentTimeMillis();
            List<Fault> faults = faultsOf(workbench);
            for (String pod : old) {
                fresh.add(startPod());
                awaitBusy(workbench, 4);
                assertThat(containers.shop(pod).count("release")).isZero();
                containers.deletePod(pod);
                awaitBusy(workbench, 3);
            }
            assertThat(awaitBusy(workbench, 3)).isEqualTo(fresh);
            assertThat(faults).isEmpty();
            var sizes = new ArrayList<Double>();
            workbench
                    .monitor()
                    .history()
                    .scan(
                            new PoolId("checkout", "shop"),
                            from,
                            Long.MAX_VALUE,
                            sample -> sizes.add(sample.get(Metric.MAX_SIZE)));
            assertThat(sizes).contains(12.0, 16.0);

            CliRun resize =
                    CliRun.of(containers.env(), "resize", "k8s://shop/pod/" + fresh.getFirst(), "--max", "6", "--yes");
            assertThat(resize.exit()).as(resize.err()).isZero();
            Soon.asserted(() -> assertThat(workbench.monitor().latest().pools())
                    .extracting(pool -> pool.sample().get(Metric.MAX_SIZE))
                    .containsExactly(6.0, 4.0, 4.0));
        }
        fresh.forEach(this::assertUnharmedAndClean);
    }

    @Test
    void aKilledPoolscopeLeavesNothingHereOrThere(@TempDir Path home) throws IOException {
        String pod = startPod();
        String container = startReplica("far");
        try (var sshd = TestSshd.start()) {
            Path workspace = Files.writeString(home.resolve("shop.yml"), """
                sources:
                  - name: pods
                    target: k8s://shop/deployment/checkout
                  - name: host
                    target: ssh://inner/%s
                """.formatted(name));
            var env = Map.of("PATH", sshd.bin() + ":" + containers.env().get("PATH"));
            try (var child = new Child(home, env, Main.class, "watch", workspace.toString())) {
                Soon.asserted(() -> assertThat(Stream.of(pod, container))
                        .as(child.printed())
                        .allMatch(one -> containers.shop(one).count("hooks") > 0));
                assertKillLeavesNothing(child);
            }
        }
        Stream.of(pod, container).forEach(this::assertUnharmedAndClean);
    }

    @Test
    void aPoolscopeThatIsKilledWhileItAsksLeavesNothing(@TempDir Path home) throws IOException {
        try (var sshd = TestSshd.start();
                var child = new Child(home, sshd.env(), NeverAnswers.class)) {
            child.awaitPrinted("Enter passphrase");
            assertKillLeavesNothing(child);
        }
    }

    private static void assertKillLeavesNothing(Child child) {
        List<ProcessHandle> children = child.handle().descendants().toList();
        List<Path> folders = children.stream()
                .flatMap(process -> Stream.of(argumentsOf(process).split("\0")))
                .filter(argument -> argument.matches("/tmp/poolscope-ssh-\\d+"))
                .map(Path::of)
                .toList();
        assertThat(folders).isNotEmpty().allMatch(Files::isDirectory);
        child.kill();
        // A zombie, which waits for an init that may never take note of it, has no arguments.
        Soon.asserted(() -> assertThat(
                        children.stream().filter(ProcessHandle::isAlive).map(FarServiceTest::argumentsOf))
                .allMatch(String::isEmpty));
        assertThat(folders).noneMatch(Files::exists);
    }

    static final class NeverAnswers implements Prompt {
        static void main() {
            new Target("ssh://locked-inner/none", null)
                    .open(WorkbenchOptions.of(new Secrets(System.getenv(), new NeverAnswers())))
                    .connect();
        }

        @Override
        public Optional<Answer> ask(Question question) {
            return Optional.empty();
        }

        @Override
        public Optional<Secret> askSsh(SshQuestion question) {
            IO.println(question.text());
            return Optional.ofNullable(IO.readln()).map(Secret::new);
        }
    }
}
