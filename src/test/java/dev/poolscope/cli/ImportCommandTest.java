package dev.poolscope.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.poolscope.testing.CliRun;
import dev.poolscope.workspace.WorkspaceFile;
import dev.poolscope.workspace.importing.Importer;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ImportCommandTest {
    @TempDir
    Path folder;

    private String sample(String name) {
        return Path.of(URI.create(Importer.class.getResource(name).toString())).toString();
    }

    @Test
    void printsEffectiveValuesAsJson() {
        CliRun run = CliRun.of("import", sample("profiles.yml"), "--profile", "prod", "--json");
        assertThat(run.exit()).isZero();
        assertThat(run.json().at("/pools/0/maximumPoolSize").asInt()).isEqualTo(40);
        assertThat(run.json().at("/pools/0/url").asString()).isEqualTo("jdbc:postgresql://127.0.0.1:5432/shop");
        assertThat(run.json().get("warnings")).isEmpty();
    }

    @Test
    void anExistingWorkspaceIsChangedOnlyWhenAsked() throws IOException {
        Path workspace = folder.resolve("all.yml");
        CliRun first = CliRun.of("import", sample("two-oracle.yml"), "-o", workspace.toString());
        assertThat(first.out() + first.err() + Files.readString(workspace))
                .contains("--set archive.url=")
                .doesNotContain("tiger");
        assertThat(CliRun.of("import", sample("schemas.csv"), "-o", workspace.toString())
                        .exit())
                .isEqualTo(2);
        assertThat(WorkspaceFile.open(workspace).workspace().pools()).hasSize(2);
        CliRun.of("import", sample("schemas.csv"), "-o", workspace.toString(), "--merge");
        assertThat(WorkspaceFile.open(workspace).workspace().pools()).hasSize(5);
        CliRun.of("import", sample("ucp.yml"), "-o", workspace.toString(), "--force");
        assertThat(WorkspaceFile.open(workspace).workspace().pools()).hasSize(1);
    }

    @Test
    void theImportedFileIsNeverReplacedThroughALink() throws IOException {
        Path application = Files.copy(Path.of(sample("profiles.yml")), folder.resolve("application.yml"));
        Path link = Files.createSymbolicLink(folder.resolve("shop.yml"), application);

        assertThat(CliRun.of("import", application.toString(), "-o", link.toString(), "--force")
                        .exit())
                .isEqualTo(2);
        assertThat(application).hasSameTextualContentAs(Path.of(sample("profiles.yml")));
    }
}
