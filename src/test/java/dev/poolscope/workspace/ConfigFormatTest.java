package dev.poolscope.workspace;

import static org.assertj.core.api.Assertions.assertThat;

import dev.poolscope.pool.PoolConfig;
import dev.poolscope.pool.PoolLibrary;
import dev.poolscope.pool.PoolSettings;
import dev.poolscope.pool.PoolSize;
import dev.poolscope.testing.PoolInfos;
import dev.poolscope.workspace.importing.ImportRequest;
import dev.poolscope.workspace.importing.Importer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class ConfigFormatTest {
    private static final PoolSize SIZE = new PoolSize(23, 4);

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "UCP | SPRING_PROPERTIES | a.properties | spring.datasource.type=oracle.ucp.jdbc.PoolDataSource~%s",
                "TOMCAT | SPRING_PROPERTIES | a.properties | spring.datasource.type=org.apache.tomcat.jdbc.pool.DataSource~%s",
                "DBCP2 | SPRING_YAML | a.yml | %s    type: org.apache.commons.dbcp2.BasicDataSource",
                "DRUID | SPRING_YAML | a.yml | %s",
                "AGROAL | QUARKUS_PROPERTIES | application.properties | %s",
                "DBCP2 | CONTEXT_XML | context.xml | <Context><Resource name='a' type='javax.sql.DataSource' %s/></Context>",
                "WILDFLY | WILDFLY_XML | a.xml | <datasources><datasource jndi-name='a'><pool>%s</pool></datasource></datasources>"
            })
    void linesAreReadBackAsThatLibrarysSize(
            PoolLibrary library, ConfigFormat format, String name, String template, @TempDir Path folder)
            throws IOException {
        Path file = Files.writeString(
                folder.resolve(name),
                template.replace('~', '\n').formatted(lines(library).get(format)));
        assertThat(Importer.read(new ImportRequest(List.of(file), List.of())).pools())
                .singleElement()
                .satisfies(pool -> {
                    assertThat(pool.library()).isEqualTo(library);
                    assertThat(pool.maximumPoolSize()).isEqualTo(23);
                    assertThat(pool.minimumIdle()).isEqualTo(4);
                });
    }

    @ParameterizedTest
    @EnumSource(value = PoolLibrary.class, mode = EnumSource.Mode.EXCLUDE, names = "HIKARI")
    void noOtherLibraryGetsHikarisLines(PoolLibrary library) {
        assertThat(lines(library).values())
                .isNotEmpty()
                .allSatisfy(text -> assertThat(text).contains("23").doesNotContainIgnoringCase("hikari"));
    }

    @Test
    void eachFormatHoldsOnlyThePoolsThatItConfigures() {
        var pools = new TreeMap<String, PoolConfig>();
        pools.put("users", PoolInfos.of(PoolLibrary.AGROAL, "datasource=users").configFor(SIZE, 23));
        pools.put("old", PoolConfig.sized(PoolLibrary.C3P0, PoolSettings.DEFAULTS, SIZE));
        pools.put("other", PoolConfig.sized(null, PoolSettings.DEFAULTS, SIZE));
        assertThat(ConfigFormat.linesFor(pools))
                .doesNotContainKey(ConfigFormat.SPRING_YAML)
                .containsEntry(
                        ConfigFormat.QUARKUS_ENVIRONMENT,
                        "# users\nQUARKUS_DATASOURCE_USERS_JDBC_MAX_SIZE=23\nQUARKUS_DATASOURCE_USERS_JDBC_MIN_SIZE=4\n\n")
                .containsEntry(
                        ConfigFormat.HIBERNATE_PROPERTIES,
                        "# old\nhibernate.c3p0.max_size=23\nhibernate.c3p0.min_size=4\n\n")
                .containsEntry(ConfigFormat.PLAIN, "# other\nmaximum 23\nminimum 4\n\n");
    }

    private static Map<ConfigFormat, String> lines(PoolLibrary library) {
        return ConfigFormat.linesFor(Map.of("orders", PoolConfig.sized(library, PoolSettings.DEFAULTS, SIZE)));
    }
}
