package dev.poolscope.app;

import static org.assertj.core.api.Assertions.assertThat;

import dev.poolscope.change.Change;
import dev.poolscope.findings.Diagnosis;
import dev.poolscope.pool.PoolId;
import dev.poolscope.testing.CliRun;
import dev.poolscope.testing.Soon;
import dev.poolscope.testing.TestPostgres;
import dev.poolscope.testing.TestShop;
import dev.poolscope.testing.Workbenches;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The window's advice names no option, and the command line's no screen. */
class AdviceSurfaceTest {
    private static final Pattern OPTION_OR_SCREEN =
            Pattern.compile("\"[^\"]*( --[a-z]|Servers and sources|[A-Z]\\w+ (tab|screen)\\b)");

    @Test
    @Tag("slow")
    void eachIsToldItsOwnWayToNameTheServer() {
        try (TestShop shop = TestShop.plain(TestPostgres.shared().newDatabase())) {
            String printed =
                    CliRun.of("diagnose", shop.target(), "--duration", "1s").out()
                            + CliRun.of("resize", shop.target(), "--max", "6").err();
            assertThat(printed)
                    .contains("give --server", "Give --server", "give --config")
                    .doesNotContain("Servers and sources");

            try (Workbench window = new Target(shop.target(), null).open(Workbenches.options())) {
                PoolId pool = window.connect().pools().getFirst().id();
                window.findings().start();
                Soon.until(() -> window.findings().latest().poolsChecked() == 1);
                List<String> shown = Stream.concat(
                                window.findings().latest().notChecked().stream().map(Diagnosis.NotChecked::reason),
                                window.changes().plan(new Change.Resize(pool, 6)).consequences().stream())
                        .toList();
                assertThat(shown).noneMatch(sentence -> sentence.contains("--"));
                assertThat(shown.getLast()).contains("Servers and sources");
            }
        }
    }

    @Test
    void theFeaturesLeaveSuchNamesToHowTo() throws IOException {
        for (String feature : "monitor change budget sessions profile findings alerts capture sizing".split(" ", -1)) {
            try (Stream<Path> files = Files.walk(Path.of("src/main/java/dev/poolscope", feature))) {
                for (Path file : files.filter(Files::isRegularFile).toList()) {
                    assertThat(Files.readAllLines(file)).as(file.toString()).noneMatch(OPTION_OR_SCREEN.asPredicate());
                }
            }
        }
    }
}
