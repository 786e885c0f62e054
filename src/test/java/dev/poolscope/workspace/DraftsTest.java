package dev.poolscope.workspace;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@EnabledOnOs(OS.LINUX)
class DraftsTest {
    private static Path abandonedIn(Path folder) {
        return folder.resolve(".poolscope-2000000000-" + UUID.randomUUID() + ".tmp");
    }

    @Test
    void anAbandonedFolderGoesWithItsFilesButNotWhatALinkLeadsTo(@TempDir Path folder) throws IOException {
        Path kept =
                Files.createFile(Files.createDirectory(folder.resolve("work")).resolve("notes"));
        Path draft = Files.createDirectory(abandonedIn(folder));
        Files.createFile(draft.resolve("01.sql"));
        Path link = Files.createSymbolicLink(abandonedIn(folder), folder.resolve("work"));

        // As if the link had taken a folder's place after the check.
        assertThatIOException().isThrownBy(() -> Drafts.empty(link));
        Drafts.removeAbandoned(folder.resolve("shop.yml"));

        assertThat(draft).doesNotExist();
        assertThat(kept).exists();
    }

    @Test
    void anotherUsersDraftStays(@TempDir Path folder) throws IOException {
        assumeTrue(System.getProperty("user.name").equals("root"), "Only root can give a folder away");
        Path draft = Files.createDirectory(abandonedIn(folder));
        Path theirs = Files.createFile(draft.resolve("01.sql"));
        Files.setAttribute(draft, "unix:uid", 65_534);

        Drafts.removeAbandoned(folder.resolve("shop.yml"));

        assertThat(theirs).exists();
    }
}
