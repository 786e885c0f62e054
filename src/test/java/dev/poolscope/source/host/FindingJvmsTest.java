package dev.poolscope.source.host;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.poolscope.demo.Programs;
import dev.poolscope.server.Login;
import dev.poolscope.source.SourceType;
import dev.poolscope.source.host.JvmFinder.Replica;
import dev.poolscope.testing.ChildJvm;
import dev.poolscope.testing.CliRun;
import dev.poolscope.testing.Prerequisites;
import dev.poolscope.testing.ShopBuilds;
import dev.poolscope.testing.Soon;
import dev.poolscope.testing.TestContainers;
import dev.poolscope.testing.TestPostgres;
import dev.poolscope.testing.TestShop;
import dev.poolscope.testing.TestSshd;
import dev.poolscope.workspace.Prompt;
import dev.poolscope.workspace.Secrets;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class FindingJvmsTest {
    private static final long NOBODY = 65_534;

    @TempDir
    static Path folder;

    private final String name = "app" + UUID.randomUUID().toString().replace("-", "");
    private final List<ChildJvm> started = new ArrayList<>();

    @BeforeAll
    static void compile() throws IOException {
        Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxr-xr-x"));
        Path source = Files.writeString(folder.resolve("Idle.java"), """
            class Idle {
                void main() throws Exception { System.out.println("= ready"); System.in.read(); }
            }
            """);
        assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, "-proc:none", source.toString()))
                .isZero();
    }

    @AfterEach
    void stop() {
        started.forEach(ChildJvm::kill);
    }

    private static List<String> idle(String application) {
        return List.of(
                "-Xmx16m",
                "-XX:-UsePerfData",
                "-Dpassword=s3cret",
                "-Dspring.application.name=" + application,
                "-cp",
                folder.toString(),
                "Idle",
                "two\nlines");
    }

    private ChildJvm start(String application, String... launcher) {
        var jvm = new ChildJvm(new ProcessBuilder(
                Stream.of(List.of(launcher), List.of(TestShop.ownJava().toString()), idle(application))
                        .flatMap(List::stream)
                        .toList()));
        started.add(jvm);
        jvm.nextAnswer();
        return jvm;
    }

    private static JvmFinder finder(String target, Map<String, String> env) {
        return HostTarget.parse(SourceType.of(target).orElseThrow(), target, Map.of())
                .finder(new Secrets(env, Prompt.NONE));
    }

    private static List<Long> pids(JvmFinder finder) {
        return finder.find().replicas().stream()
                .map(replica -> replica.jvm().get().pid())
                .toList();
    }

    @Test
    void jvmsAreFoundNowAndLaterAndNothingElseIs() throws IOException {
        Process shell = new ProcessBuilder("sh", "-c", "read line", "java", name).start();
        try (JvmFinder finder = finder("jvm:" + name, Map.of())) {
            assertThat(finder.find().whyNone()).contains(name);
            ChildJvm first = start(name);
            ChildJvm second = start(name);
            assertThat(pids(finder)).containsExactly(first.process.pid(), second.process.pid());
            Replica replica = finder.find().replicas().getFirst();
            assertThat(replica.id()).startsWith("pid:" + first.process.pid() + "@");
            assertThat(replica.jvm().get().toString())
                    .contains("pid:" + first.process.pid())
                    .doesNotContain("s3cret");
            first.kill();
            assertThat(pids(finder)).containsExactly(second.process.pid());
        } finally {
            shell.destroy();
        }
        try (var table = new ProcessTable(Machine.local())) {
            assertThat(table.list())
                    .noneMatch(jvm -> jvm.pid() == ProcessHandle.current().pid());
        }
    }

    @Test
    void aHostsApplicationsAreListedWithTargetsThatSelectJustThem() throws IOException {
        List<Long> replicas = List.of(
                start(name + "-web").process.pid(), start(name + "-web").process.pid());
        long shorter = start(name).process.pid();
        try (var sshd = TestSshd.start()) {
            List<Application> listed = Applications.list("ssh://inner", new Secrets(sshd.env(), Prompt.NONE)).stream()
                    .filter(application -> application.name().startsWith(name))
                    .toList();
            assertThat(listed)
                    .flatExtracting(Application::targets)
                    .containsExactly("ssh://inner/" + shorter, "ssh://inner/" + name + "-web");
            assertThat(listed.toString()).doesNotContain("s3cret");
            try (JvmFinder byPid = finder(listed.getFirst().targets().getFirst(), sshd.env());
                    JvmFinder byText = finder(listed.getLast().targets().getFirst(), sshd.env());
                    JvmFinder bare = finder("ssh://app", sshd.env())) {
                assertThat(pids(byPid)).containsExactly(shorter);
                assertThat(pids(byText)).isEqualTo(replicas);
                assertThat(byText.find().replicas().getFirst().name()).isEqualTo("inner:" + replicas.getFirst());
                assertThat(bare.find().replicas()).isEmpty();
                assertThat(bare.find().skipped())
                        .singleElement()
                        .asString()
                        .contains("JVMs run on app", "as in ssh://app/")
                        .doesNotContain("s3cret");

                sshd.cut();
                assertThatThrownBy(byText::find).hasMessage("The ssh link to inner was cut.");
                assertThat(pids(byText)).isEqualTo(replicas);
            }
        }
    }

    @Test
    void anotherUsersJvmIsNamedWithTheWayRound() {
        assumeTrue(Programs.isRoot(), "Only root can start a JVM as another user");
        Prerequisites.program("sudo");
        long pid = start(name, "setpriv", "--reuid=" + NOBODY, "--regid=" + NOBODY, "--clear-groups")
                .process
                .pid();
        for (String option : List.of("", "?sudo=nobody")) {
            try (JvmFinder finder = finder("jvm:" + name + option, Map.of())) {
                FoundJvm jvm = finder.find().replicas().getFirst().jvm().get();
                assertThat(jvm.machine()
                                .start("id -u; id -g", List.of())
                                .output()
                                .lines())
                        .containsExactly("" + NOBODY, "" + NOBODY);
            }
        }
        try (JvmFinder finder = finder("jvm:" + name + "?sudo=daemon", Map.of())) {
            assertThat(finder.find().replicas()).isEmpty();
            assertThat(finder.find().skipped())
                    .singleElement()
                    .asString()
                    .contains("Process " + pid, "belongs to nobody", "sudo=nobody");
        }
        assertThat(Applications.list("jvm:?sudo=daemon", new Secrets(Map.of(), Prompt.NONE)))
                .flatExtracting(Application::targets)
                .contains("jvm:" + name + "?sudo=nobody");
        assertThatThrownBy(() -> OtherUser.bySudo(OtherUser.bySudo(Machine.local(), "daemon"), "nobody")
                        .start("true", List.of()))
                .hasMessageContaining("sudo wants a password to run as nobody")
                .hasMessageContaining("NOPASSWD");
        assertThatThrownBy(() -> OtherUser.bySudo(Machine.local(), name).start("true", List.of()))
                .hasMessageStartingWith("There is no user " + name);
    }

    @Test
    void anImageWithOnlyBusyboxIsEnough() throws IOException {
        Path busybox = Prerequisites.program("busybox");
        String onlyBusybox = "mkdir /tmp/bin && cp " + busybox + " /tmp/bin && /tmp/bin/busybox --install /tmp/bin"
                + " && mount --bind /tmp/bin /usr/bin";
        Login login = TestPostgres.shared().newDatabase();
        try (var containers = TestContainers.start();
                var shop = TestShop.plain(
                        login, containers.launcher("slim", TestShop.ownJava(), onlyBusybox), ShopBuilds.hikari(7))) {
            shop.ask("hold 1");
            CliRun run = CliRun.of(containers.env(), "connections", "docker://slim", "--json");
            assertThat(run.exit()).as(run.err()).isZero();
            assertThat(run.json().findValues("id")).isNotEmpty();
            Soon.asserted(() -> assertThat(containers.processes("slim")).containsOnlyKeys("1"));
        }
    }

    @Test
    void theCommandLineWithoutATerminalFailsWithTheCause() throws IOException {
        try (var sshd = TestSshd.start()) {
            assertThat(CliRun.of(sshd.env(), "connections", "ssh://locked/" + name)
                            .err())
                    .contains("passphrase", "ssh-agent");
            assertThat(CliRun.of(sshd.env(), "connections", "ssh://stranger/" + name)
                            .err())
                    .contains("host key of stranger");
            CliRun none = CliRun.of(sshd.env(), "connections", "ssh://app/" + name);
            assertThat(none.exit()).isEqualTo(3);
            assertThat(none.err()).contains("No JVM on app has '" + name + "'");

            long logins = sshd.logins();
            Path workspace = Files.writeString(
                    folder.resolve("careful.yml"),
                    "mode: read-only\nsources:\n  - name: checkout\n    target: ssh://inner/" + name + "\n");
            assertThat(CliRun.of(sshd.env(), "connections", workspace.toString())
                            .err())
                    .contains("read-only", "--yes");
            assertThat(sshd.logins()).isEqualTo(logins);
        }
    }
}
