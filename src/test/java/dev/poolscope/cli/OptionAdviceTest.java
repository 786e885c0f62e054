package dev.poolscope.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.poolscope.recording.store.RecordingFile;
import dev.poolscope.testing.CliRun;
import dev.poolscope.util.OutputFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Options are named only to those who can give them. */
class OptionAdviceTest {
    @Test
    void onlyTheCommandLineNamesTheOptionThatReplacesAFile(@TempDir Path folder) throws IOException {
        Path file = Files.createFile(folder.resolve("taken"));
        String neutral = file + " already exists; choose another name.";
        assertThatThrownBy(() -> OutputFile.check(file, false)).hasMessage(neutral);
        assertThatThrownBy(() -> RecordingFile.check(file, RecordingFile.IfExists.REFUSE))
                .hasMessage(neutral);

        CliRun jar = CliRun.of("agent-jar", "-o", file.toString());
        assertThat(jar.exit()).isEqualTo(2);
        assertThat(jar.err()).contains(file + " already exists; choose another name, or replace it with --force.");
        assertThat(CliRun.of("watch", "jdbc:h2:mem:unused", "--record", file.toString())
                        .err())
                .contains(file + " already exists; go on with it with --append, or replace it with --force.");
    }

    @Test
    void theWindowTakesTheSameRouteAsTheCommands() {
        assertThat(CliRun.of("--help").out()).contains("--server", "--pooler", "--via");
        for (String option : new String[] {"--server", "--pooler", "--via"}) {
            assertThat(CliRun.of(option, "x", "watch", "shop.yml").err()).contains("The command comes first");
        }
    }
}
