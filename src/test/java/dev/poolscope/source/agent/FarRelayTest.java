package dev.poolscope.source.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.poolscope.source.Discovery;
import dev.poolscope.source.PoolSource;
import dev.poolscope.source.Sources;
import dev.poolscope.testing.Footprint;
import dev.poolscope.testing.Prerequisites;
import dev.poolscope.testing.Soon;
import dev.poolscope.testing.TestContainers;
import dev.poolscope.testing.TestJdks;
import dev.poolscope.testing.TestPostgres;
import dev.poolscope.testing.TestSshd;
import dev.poolscope.testing.TestStore;
import dev.poolscope.testing.Traffic;
import dev.poolscope.workspace.Prompt;
import dev.poolscope.workspace.Secrets;
import dev.poolscope.workspace.SourceSpec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.AnnotatedElementContext;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.io.TempDirFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The relay through a real sshd, and inside the namespaces of an application that is process 1. */
@Tag("slow")
class FarRelayTest {
    private static final String NAME = "store";
    private static final String DOCKER = "docker://" + NAME;

    private final String marker = "far-" + UUID.randomUUID();
    private TestContainers containers;

    @BeforeEach
    void start() throws IOException {
        containers = TestContainers.start();
    }

    @AfterEach
    void stop() throws IOException {
        if (containers != null) {
            containers.close();
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void processOneWithoutJdkAttachIsWatchedAndNothingStays(boolean java8, @TempDir(factory = Kept.class) Path folder)
            throws Exception {
        Path java = java8
                ? TestJdks.java(8).getParent().resolveSibling("jre/bin/java")
                : RelayTest.link(folder.resolve("runtime"), ",java.instrument");
        try (TestStore store = run(java, "");
                Traffic traffic = store.traffic(4, Integer.MAX_VALUE, _ -> "GET /product?id=1");
                Discovery discovery = discover(DOCKER, containers.env())) {
            for (int round = 0; round < 2; round++) {
                try (var app = new Attached(open(discovery), TestStore.POOL)) {
                    Soon.until(() -> RelayTest.borrows(app) > 0);
                    assertThat(app.connections()).isNotEmpty();
                    assertThat(containers.processes(NAME).values())
                            .noneMatch(command -> command.startsWith("/") && command.contains("Attacher"));
                    assertNoFile(store);
                }
            }
            discovery.close();

            // A zombie would be listed too, since Java as process 1 collects none.
            Soon.asserted(() -> assertThat(containers.processes(NAME)).containsOnlyKeys("1"));
            awaitNoThread(store);
            assertUnharmed(store, traffic);
        }
    }

    @Test
    void aCutOrHangingLinkHarmsNoBorrowAndComesBack() throws Exception {
        try (TestSshd sshd = TestSshd.start();
                TestStore store = run(TestJdks.java(8), "");
                Traffic traffic = store.traffic(2, Integer.MAX_VALUE, _ -> "GET /report?millis=5");
                Discovery discovery = discover("ssh://inner/" + marker, sshd.env())) {
            List<String> ports = footprint(store).listening();
            try (var app = new Attached(open(discovery), TestStore.POOL)) {
                List<String> connections = app.ids();

                sshd.cut();
                awaitNoThread(store);
                Soon.until(() -> RelayTest.borrows(app) > 0);

                sshd.freeze();
                awaitNoThread(store);
                Soon.asserted(() -> assertThat(relays(store)).isEmpty());
                sshd.mend();
                Soon.until(() -> RelayTest.borrows(app) > 0);
                assertThat(app.ids()).containsAll(connections);
            }

            awaitNoThread(store);
            Soon.asserted(() -> assertThat(relays(store)).isEmpty());
            assertNoFile(store);
            assertThat(footprint(store).listening()).isEqualTo(ports);
            assertUnharmed(store, traffic);
        }
    }

    /** Files of the same names stand in for the kernel's. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "echo 104857600 >memory.max; echo 94371840 >memory.current; echo 'inactive_file 2097152' >memory.stat",
                "mkdir memory; cd memory; echo 104857600 >memory.limit_in_bytes; echo 94371840 >memory.usage_in_bytes;"
                        + " echo 'total_inactive_file 2097152' >memory.stat"
            })
    void aContainerNearItsMemoryLimitIsLeftAlone(String files) throws Exception {
        String groups = Files.readString(Path.of("/proc/self/cgroup"));
        Assumptions.assumeTrue(
                groups.contains(files.contains("memory.max") ? "0::" : ":memory:"),
                "This kernel has the other cgroups");
        try (TestStore store = run(
                        TestJdks.java(25),
                        "(mount -t tmpfs tmpfs /sys/fs/cgroup && cd /sys/fs/cgroup; " + files + ")");
                Discovery discovery = discover(DOCKER, containers.env());
                PoolSource source = open(discovery)) {
            assertThatThrownBy(source::poll).hasMessageContainingAll("has 12 MB of memory free", "raise its limit");

            assertThat(footprint(store).threads()).doesNotContain("Attach Listener");
            assertNoFile(store);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {8, 17})
    void aNoexecTmpStopsOnlyOldJavas(int version) throws Exception {
        try (TestStore store = run(TestJdks.java(version), "mount -o remount,noexec /tmp");
                Discovery discovery = discover(DOCKER, containers.env());
                PoolSource source = open(discovery)) {
            if (version == 8) {
                assertThatThrownBy(source::poll).hasMessageContainingAll("mount /tmp without noexec", "-javaagent");
            } else {
                assertThat(source.poll()).hasSize(1);
            }
            assertNoFile(store);
        }
    }

    /** The other tests have dash, and Red Hat's images bash. */
    @Test
    void bashRunsTheRelayToo() throws Exception {
        try (TestStore store = run(TestJdks.java(8), "mount --bind " + Prerequisites.program("bash") + " /bin/sh")) {
            try (Discovery discovery = discover(DOCKER, containers.env());
                    PoolSource source = open(discovery)) {
                assertThat(source.poll()).hasSize(1);
            }
            Soon.asserted(() -> assertThat(containers.processes(NAME)).containsOnlyKeys("1"));
            assertNoFile(store);
        }
    }

    @Test
    void theContainersJavaOptionsDoNotReachOurJvm() throws Exception {
        String broken = "=-XX:+NoSuchOption";
        try (TestSshd sshd = TestSshd.start("SetEnv JAVA_TOOL_OPTIONS" + broken + " JDK_JAVA_OPTIONS" + broken
                        + " _JAVA_OPTIONS" + broken);
                TestStore _ = run(TestJdks.java(25), "");
                Discovery discovery = discover("ssh://app/" + marker, sshd.env());
                PoolSource source = open(discovery)) {
            assertThat(source.poll()).hasSize(1);
        }
    }

    /** A container sees nothing of /tmp but the build. */
    static final class Kept implements TempDirFactory {
        @Override
        public Path createTempDirectory(AnnotatedElementContext element, ExtensionContext extension)
                throws IOException {
            return Files.createTempDirectory(Path.of("target").toAbsolutePath(), "runtime");
        }
    }

    private TestStore run(Path java, String setup) throws IOException {
        return TestStore.jdbc(
                TestPostgres.shared().newDatabase(),
                List.of(containers.launcher(NAME, java, setup).toString()),
                Map.of("maximumPoolSize", 4),
                "-Dname=" + marker);
    }

    private static Discovery discover(String target, Map<String, String> environment) {
        return Sources.discovery(new SourceSpec(NAME, target, null, Map.of()), new Secrets(environment, Prompt.NONE));
    }

    private static PoolSource open(Discovery discovery) {
        return discovery.find().getFirst().open().apply(NAME);
    }

    private static Footprint footprint(TestStore store) {
        return new Footprint(RelayTest.pidOf(store));
    }

    private static List<String> relays(TestStore store) {
        String arguments = " sh " + RelayTest.pidOf(store) + " poolscope-";
        return ProcessHandle.allProcesses()
                .map(process -> new Footprint(process.pid()).commandLine())
                .filter(command -> command.startsWith("sh ") && command.contains(arguments))
                .toList();
    }

    private static void awaitNoThread(TestStore store) {
        Soon.asserted(() -> assertThat(footprint(store).threads()).noneMatch(name -> name.startsWith("poolscope")));
    }

    private static void assertNoFile(TestStore store) {
        assertThat(footprint(store).temporaryFiles()).noneMatch(name -> name.matches("poolscope.*|\\.attach.*|jna.*"));
    }

    private static void assertUnharmed(TestStore store, Traffic traffic) {
        assertThat(traffic.succeeded()).isPositive();
        assertThat(traffic.failed()).isZero();
        assertThat(store.log()).noneMatch(line -> line.contains("thread dump") || line.contains("Exception"));
    }
}
