package dev.poolscope.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.poolscope.testing.CliRun;
import dev.poolscope.testing.TestPostgres;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DemoCommandTest {
    @Test
    @Tag("slow")
    void withoutAWindowTheStoryIsPlayedAndEndsWithTheCsv() throws IOException {
        TestPostgres.install();

        CliRun run = CliRun.of("demo", "--interval", "300ms");

        assertThat(run.exit()).as(run.out() + run.err()).isZero();
        assertThat(run.err()).startsWith("No window can open");
        assertThat(run.out())
                .contains(
                        "private PostgreSQL",
                        "orders is queuing",
                        "of connection time is in OrderDesk.",
                        "would wait",
                        "Resize orders from 4",
                        "billing has a leak: invoice-export",
                        "Slot free and session",
                        "Caught in transfer, line 5: The routing key is now",
                        "/cart stands out.",
                        "Storefront.reserveStock",
                        "Top statements",
                        "UPDATE stock SET reserved");
        Path csv = Path.of(run.out().lines().toList().getLast());
        assertThat(Files.readAllLines(csv))
                .hasSizeGreaterThan(9 * 4)
                .first()
                .asString()
                .startsWith("time,source,pool,active");
        Files.delete(csv);
    }

    @Test
    void anExistingCsvIsRefusedBeforeAnythingStarts(@TempDir Path folder) throws IOException {
        Path csv = Files.writeString(folder.resolve("mine.csv"), "keep");

        CliRun run = CliRun.of("demo", "--text", "--csv", csv.toString());

        assertThat(run.exit()).isEqualTo(2);
        assertThat(run.out()).isEmpty();
        assertThat(csv).hasContent("keep");
    }

    @Test
    void theMavenCommandsFirstStartOpensTheWindow(@TempDir Path emptyHome) {
        var output = new PrintWriter(new StringWriter());
        var windows = new AtomicInteger();
        var before = (Properties) System.getProperties().clone();
        System.setProperty("poolscope.demoFirst", "true");
        System.setProperty("poolscope.home", emptyHome.toString());
        try {
            int exit = Cli.run(new Terminal(output, output, Map.of(), null), _ -> {
                windows.incrementAndGet();
                return Optional.empty();
            });

            assertThat(exit).isZero();
            assertThat(windows).hasValue(1);
        } finally {
            System.setProperties(before);
        }
    }
}
