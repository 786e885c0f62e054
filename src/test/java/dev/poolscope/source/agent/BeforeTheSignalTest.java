package dev.poolscope.source.agent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.poolscope.Main;
import dev.poolscope.server.Login;
import dev.poolscope.testing.CliRun;
import dev.poolscope.testing.ShopBuilds;
import dev.poolscope.testing.Soon;
import dev.poolscope.testing.TestPostgres;
import dev.poolscope.testing.TestShop;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** An attach that cannot work leaves nothing in the application's log. */
@Tag("slow")
@EnabledOnOs(OS.LINUX)
class BeforeTheSignalTest {
    private final Login login = TestPostgres.shared().newDatabase();

    @TempDir
    Path folder;

    @Test
    void aThreadIdNamesItsProcess() throws IOException {
        try (TestShop shop = TestShop.plain(login);
                Stream<Path> threads = Files.list(Path.of("/proc/" + shop.pid() + "/task"))) {
            String thread = threads.map(task -> task.getFileName().toString())
                    .filter(id -> !id.equals(String.valueOf(shop.pid())))
                    .findFirst()
                    .orElseThrow();
            assertRefused(shop, "pid:" + thread, "is a thread of process " + shop.pid());
        }
    }

    /** A HotSpot that has loaded a library under the name of OpenJ9's stands in for it. */
    @Test
    void openJ9IsRefused() throws IOException {
        Path library = Files.copy(
                Path.of(System.getProperty("java.home"), "lib/libsyslookup.so"), folder.resolve("libj9vm29.so"));
        try (TestShop shop = TestShop.mixed(login)) {
            shop.ask("load " + library);
            assertRefused(shop, shop.target(), "runs on OpenJ9");
        }
    }

    @Test
    void attachingThatIsOffIsSeenWithoutACounterFile() {
        try (TestShop shop = TestShop.plain(login, "-XX:+DisableAttachMechanism", "-XX:-UsePerfData")) {
            assertRefused(shop, shop.target(), "without -XX:+DisableAttachMechanism");
        }
    }

    @Test
    void firstAttachesAtOnceTakeTurns() throws Exception {
        try (TestShop shop = TestShop.plain(login);
                var clients = Executors.newCachedThreadPool()) {
            Callable<Integer> attach =
                    () -> CliRun.of("connections", shop.target()).exit();
            for (Future<Integer> exit : clients.invokeAll(List.of(attach, attach, attach, attach))) {
                assertThat(exit.get()).isZero();
            }
            shop.ask("borrow 1");
            assertThat(shop.log()).noneMatch(line -> line.contains("thread dump") || line.contains("Exception"));
        }
    }

    @Test
    void anotherPoolscopeIsWaitedFor() throws Exception {
        try (TestShop shop = TestShop.plain(login);
                FileChannel channel =
                        FileChannel.open(Path.of("/proc/" + shop.pid() + "/comm"), StandardOpenOption.WRITE)) {
            FileLock ours = channel.lock();
            Process other = new ProcessBuilder(
                            TestShop.ownJava().toString(),
                            "-Dpoolscope.home=" + folder,
                            "-cp",
                            System.getProperty("java.class.path"),
                            Main.class.getName(),
                            "connections",
                            shop.target())
                    .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                    .start();
            try {
                Soon.until(() -> Files.readString(Path.of("/proc/locks"))
                        .matches("(?s).*-> POSIX +ADVISORY +WRITE " + other.pid() + " .*"));
                assertThat(shop.count("threads Attach Listener")).isZero();
                ours.release();
                assertThat(other.waitFor()).isZero();
            } finally {
                other.destroyForcibly();
            }
        }
    }

    private static void assertRefused(TestShop shop, String target, String reason) {
        CliRun run = CliRun.of("connections", target);
        assertThat(run.err()).contains(reason);
        assertThat(run.exit()).isEqualTo(3);
        // Java's warnings quote the class path, and a checkout's folder may have any name.
        assertThat(shop.log())
                .map(line -> line.replace(ShopBuilds.FOLDER.toString(), ""))
                .noneMatch(line -> line.contains("thread dump") || line.contains("agent"));
    }
}
