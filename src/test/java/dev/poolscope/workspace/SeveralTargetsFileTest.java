package dev.poolscope.workspace;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.poolscope.source.Discovery;
import dev.poolscope.source.Sources;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SeveralTargetsFileTest {
    private static final Secrets SECRETS = new Secrets(Map.of(), Prompt.NONE);

    @Test
    void aListIsReadAndSavedWithItsComments(@TempDir Path folder) throws IOException {
        Path path = Files.writeString(folder.resolve("w.yml"), """
            sources:
              # The shop.
              - name: shop
                targets: [http://a:1/metrics, http://b:1/metrics]
            """);
        WorkspaceFile file = WorkspaceFile.open(path);
        assertThat(file.workspace().sources().getFirst().targets())
                .containsExactly("http://a:1/metrics", "http://b:1/metrics");

        for (List<String> targets :
                List.of(List.of("pid:1", "pid:2", "pid:3"), List.of("pid:1"), List.of("pid:4", "pid:5"))) {
            file.save(file.workspace().withSource(new SourceSpec("shop", targets, null, Map.of())));
            assertThat(WorkspaceFile.open(path).workspace()).isEqualTo(file.workspace());
            assertThat(Files.readString(path)).contains("# The shop.");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        targets: []                                      | line 3: targets needs a target
        targets: pid:1                                   | line 3: targets must be a list
        targets: [pid:1, pid:1]                          | line 3: 'pid:1' is listed twice
        targets: [pid:1, 'http://u:hunter2@h/metrics']   | line 3: targets holds a secret
        targets: [pid:1]\\n    target: pid:2             | line 3: give either target or targets
        targets: [pid:1, pgbouncer://u@h:6432]           | a PgBouncer is no replica
        targets: [pid:1, pid:x]                          | A process is written like pid:1234
        targets: [pid:1, pid:2]\\n    options: {surge: 1} | surge needs replicas
        targets: [pid:1, pid:2]\\n    options: {tsl: 1}   | takes only the option
        """)
    void aWrongListIsRefusedWithItsCause(String lines, String message) {
        String text = "sources:\n  - name: shop\n    " + lines.replace("\\n", "\n") + "\n";
        assertThatThrownBy(() -> Sources.discovery(
                        WorkspaceReader.read("w.yml", text).sources().getFirst(), SECRETS))
                .hasMessageContaining(message)
                .hasMessageNotContaining("hunter2");
    }

    @Test
    void eachPidIsTiedToItsOwnProcess() {
        String own = String.valueOf(ProcessHandle.current().pid());
        SourceSpec spec =
                Sources.adopt(new SourceSpec("shop", List.of("pid:" + own, "pid:999999999"), null, Map.of()), SECRETS);
        assertThat(spec.options()).containsOnlyKeys("started." + own, "started.999999999");

        try (Discovery discovery = Sources.discovery(spec, SECRETS)) {
            assertThat(discovery.find()).extracting(Discovery.Instance::name).containsExactly("pid:" + own);
            assertThat(discovery.gaps()).singleElement().asString().contains("999999999 is not running");
        }
        var reused = new SourceSpec("shop", spec.targets(), null, Map.of("started." + own, "2020-01-01T00:00:00Z"));
        try (Discovery discovery = Sources.discovery(reused, SECRETS)) {
            assertThat(discovery.find()).isEmpty();
        }
    }
}
