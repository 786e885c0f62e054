package dev.poolscope.ui.attach;

import static org.assertj.core.api.Assertions.assertThat;

import dev.poolscope.app.Workbench;
import dev.poolscope.testing.CliRun;
import dev.poolscope.testing.TestPostgres;
import dev.poolscope.testing.TestShop;
import dev.poolscope.testing.WindowTest;
import dev.poolscope.workspace.WorkspaceFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class ReadOnlyAttachTest extends WindowTest {
    private Path workspace(String target) throws IOException {
        return Files.writeString(
                folder.resolve("shop.yml"),
                "version: 1\nmode: read-only\nsources:\n  - {name: checkout, target: '" + target + "'}\n");
    }

    @Test
    void theWindowAsksAndCanBeAskedAgain() throws IOException {
        try (TestShop shop = TestShop.plain(TestPostgres.shared().newDatabase())) {
            Path file = workspace(shop.target());
            open(options -> Workbench.open(WorkspaceFile.open(file), options));
            Workbench workbench = workbench();
            see("The workspace is read-only, and names checkout");
            screenshot("read-only-attach");
            click("Cancel");
            see("Not attached");
            screenshot("read-only-not-attached");
            assertThat(shop.count("threads Attach Listener")).isZero();

            click("Attach…");
            click("Attach");
            until(() -> workbench.monitor().latest().pools().size() == 1);
            assertThat(shop.count("hooks")).isEqualTo(2);
        }
    }

    @Test
    void theWindowNamesALibraryWhosePoolItCannotFind() throws IOException {
        try (TestShop shop = TestShop.mixed(TestPostgres.shared().newDatabase())) {
            shop.ask("unreachable");
            Path file = workspace(shop.target());
            open(options -> Workbench.open(WorkspaceFile.open(file), options));
            click("Attach");
            see("Commons DBCP 2");
            screenshot("other-library");
        }
    }

    @Test
    void everyCommandNeedsAYes() throws IOException {
        try (TestShop shop = TestShop.plain(TestPostgres.shared().newDatabase())) {
            for (String target : List.of("jmx://" + shop.target(), shop.target())) {
                for (String command : List.of("watch", "connections", "budget", "diagnose", "advise")) {
                    CliRun run = CliRun.of(command, workspace(target).toString());
                    assertThat(run.err()).as(command).contains("read-only", "needs --yes");
                    assertThat(run.exit()).isEqualTo(2);
                }
            }
            assertThat(shop.count("threads Attach Listener")).isZero();

            CliRun agreed = CliRun.of("connections", workspace(shop.target()).toString(), "--yes", "--json");
            assertThat(agreed.json().get("connections")).isNotEmpty();
        }
    }
}
