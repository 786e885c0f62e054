package dev.poolscope.findings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.poolscope.app.Workbench;
import dev.poolscope.monitor.FleetSnapshot;
import dev.poolscope.pool.PoolId;
import dev.poolscope.pool.SourceKind;
import dev.poolscope.testing.PoolInfos;
import dev.poolscope.testing.Workbenches;
import dev.poolscope.util.Surface;
import dev.poolscope.workspace.SourceSpec;
import dev.poolscope.workspace.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.IntSupplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ConfigFilesTest {
    @Test
    void aProfilesFileThatAppearsLaterIsRead(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(
                folder.resolve("application.yml"), "spring.datasource: {url: 'jdbc:h2:mem:a', name: orders}");
        var source = new SourceSpec("shop", "pid:1", null, Map.of("config", file.toString(), "profile", "prod"));
        var pool = PoolInfos.bare(new PoolId("shop", "orders"), SourceKind.HOSTED);
        try (Workbench workbench = Workbench.open(Workspace.EMPTY, Workbenches.options())) {
            var files = new ConfigFiles(workbench.workspace(), Surface.COMMAND_LINE);
            IntSupplier size = () -> files.of(pool, source, FleetSnapshot.EMPTY)
                    .orThrow()
                    .settings()
                    .maximumPoolSize();
            assertThat(size.getAsInt()).isEqualTo(10);

            Files.writeString(folder.resolve("application-prod.yml"), "spring.datasource.hikari.maximum-pool-size: 40");

            assertThat(size.getAsInt()).isEqualTo(40);
        }
    }
}
