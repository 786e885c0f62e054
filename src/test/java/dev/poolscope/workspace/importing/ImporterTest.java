package dev.poolscope.workspace.importing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import com.zaxxer.hikari.HikariConfig;
import dev.poolscope.pool.PoolConfig;
import dev.poolscope.pool.PoolDefinition;
import dev.poolscope.pool.PoolLibrary;
import dev.poolscope.pool.PoolSettings;
import dev.poolscope.pool.PoolSize;
import dev.poolscope.pool.Setting;
import dev.poolscope.testing.Damage;
import dev.poolscope.util.BadInputException;
import dev.poolscope.util.Secret;
import dev.poolscope.workspace.ConfigFormat;
import dev.poolscope.workspace.ServerSpec;
import dev.poolscope.workspace.Workspace;
import dev.poolscope.workspace.WorkspaceFile;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;

class ImporterTest {
    private static final String URL = "spring.datasource.url=jdbc:postgresql://127.0.0.1/shop\n";

    @TempDir
    Path folder;

    static Path sample(String name) {
        return Path.of(URI.create(ImporterTest.class.getResource(name).toString()));
    }

    private static ImportResult read(Path file, String... profiles) {
        return Importer.read(new ImportRequest(List.of(file), List.of(profiles)));
    }

    private Path file(String name, String text) throws IOException {
        return Files.writeString(folder.resolve(name), text);
    }

    private static List<String> sizes(ImportResult result) {
        return result.pools().stream()
                .map(pool -> pool.name() + " " + pool.maximumPoolSize() + "/" + pool.minimumIdle())
                .toList();
    }

    private static String warningsAt(ImportResult result, int line) {
        return result.warnings().stream()
                .filter(warning -> warning.place().line() == line)
                .map(Warning::message)
                .collect(Collectors.joining("\n"));
    }

    @Test
    void aProfileOverridesKeyByKey() {
        assertThat(sizes(read(sample("profiles.yml")))).containsExactly("shop 10/10");
        ImportResult prod = read(sample("profiles.yml"), "prod");
        assertThat(sizes(prod)).containsExactly("shop 40/5");
        assertThat(prod.pools().getFirst().server().url()).isEqualTo("jdbc:postgresql://127.0.0.1:5432/shop");
        assertThat(prod.warnings()).isEmpty();
        assertThat(warningsAt(read(sample("profiles.yml"), "prd"), 0)).contains("'prd'", "prod");
    }

    @Test
    void ignoredKeysAndRewrittenValuesAreWarnedByLine() {
        ImportResult result = read(sample("ignored-keys.properties"));
        assertThat(sizes(result)).containsExactly("ignored-keys 10/10");
        assertThat(warningsAt(result, 2)).contains("Spring ignores spring.datasource.maximum-pool-size");
        assertThat(warningsAt(result, 3)).contains("Spring ignores", "maximumPoolSize");
        assertThat(warningsAt(result, 4)).contains("milliseconds", "30 minutes");
        assertThat(result.pools().getFirst().settings().duration(Setting.MAX_LIFETIME))
                .hasMinutes(30);
    }

    @Test
    void customPrefixesKeepTheirPasswordsToThemselves() throws IOException {
        ImportResult result = read(sample("two-oracle.yml"));
        assertThat(sizes(result)).containsExactly("ledger 20/20", "archive 8/8");
        assertThat(result.unresolved()).containsExactly("archive.url");
        assertThat(warningsAt(result, 6)).contains("only if the application binds it", "10");
        assertThat(result.pools().getFirst().password()).isEqualTo(new Secret("tiger"));
        Path saved = folder.resolve("workspace.yml");
        WorkspaceFile.replace(saved, Merge.into(Workspace.EMPTY, result.usable()));
        assertThat(result + Files.readString(saved)).doesNotContain("tiger").contains("${ARCHIVE_URL}", "user: ledger");
    }

    @Test
    void anAnswerFillsAPlaceholderWithoutBecomingAPool() {
        var request = new ImportRequest(
                List.of(sample("two-oracle.yml")),
                List.of(),
                Map.of("archive.url", "jdbc:oracle:thin:@//127.0.0.1/old"),
                Map.of(),
                false);
        ImportResult result = Importer.read(request);
        assertThat(result.unresolved()).isEmpty();
        assertThat(result.pools())
                .hasSize(2)
                .last()
                .extracting(pool -> pool.server().url())
                .isEqualTo("jdbc:oracle:thin:@//127.0.0.1/old");
    }

    @Test
    void readsHikariUcpAndSpreadsheetSamples() {
        ImportedPool cars = read(sample("hikari.properties")).pools().getFirst();
        assertThat(cars.server())
                .isEqualTo(new ServerSpec("hikari", "jdbc:postgresql://127.0.0.1:5433/cars", "garage"));
        assertThat(cars.settings().duration(Setting.CONNECTION_TIMEOUT)).hasSeconds(5);
        assertThat(sizes(read(sample("hikari.properties")))).containsExactly("hikari 6/6");
        assertThat(sizes(read(sample("ucp.yml")))).containsExactly("ucp 30/1");
        assertThat(read(sample("ucp.yml")).warnings().toString()).contains("Oracle UCP");
        ImportResult sheet = read(sample("schemas.csv"));
        assertThat(sizes(sheet)).containsExactly("İstanbul 10/10", "Curaçao 25/25", "utrecht 4/4");
        assertThat(Merge.into(Workspace.EMPTY, sheet.usable()).servers())
                .containsExactly(new ServerSpec("erp", "jdbc:postgresql://127.0.0.1/erp", "erp"));
    }

    @Test
    void anUnsetKeepaliveIsNotSaidToBeTwoMinutes() throws IOException {
        String text = "jdbcUrl=jdbc:postgresql://127.0.0.1/shop\nmaxLifetime=60000\n";
        assertThat(read(file("unset.properties", text)).warnings().toString()).doesNotContain("keepaliveTime");
        assertThat(read(file("set.properties", text + "keepaliveTime=120000\n"))
                        .warnings()
                        .toString())
                .contains("keepaliveTime");
    }

    @Test
    void agreesWithSpringBindingOntoHikariCp() throws IOException {
        Path file = file("app.yml", """
            spring.datasource:
              url: jdbc:postgresql://127.0.0.1/shop
              hikari:
                MAXIMUM_POOL_SIZE: 010
                minimum-idle: "0x03"
                max-pool-size: 99
                maxLifeTime: 60_000
                idle-timeout: 70000
                leak-detection-threshold: 100
                auto-commit: "off"
                data-source-properties:
                  v$session.program: one
                  "[v$session.machine]": two
                  tcpKeepAlive: true
            """);
        var real = new Binder(ConfigurationPropertySources.from(
                        Document.load(file).getFirst().source()))
                .bindOrCreate("spring.datasource.hikari", HikariConfig.class);
        real.setJdbcUrl("jdbc:postgresql://127.0.0.1/shop");
        real.validate();
        ImportedPool pool = read(file).pools().getFirst();
        assertThat(pool.maximumPoolSize()).isEqualTo(real.getMaximumPoolSize()).isEqualTo(8);
        assertThat(pool.minimumIdle()).isEqualTo(real.getMinimumIdle());
        assertThat(pool.settings().flag(Setting.AUTO_COMMIT)).isEqualTo(real.isAutoCommit());
        assertThat(Stream.of(
                                Setting.MAX_LIFETIME,
                                Setting.IDLE_TIMEOUT,
                                Setting.KEEPALIVE_TIME,
                                Setting.LEAK_DETECTION_THRESHOLD)
                        .map(setting -> pool.settings().duration(setting).toMillis()))
                .containsExactly(
                        real.getMaxLifetime(),
                        real.getIdleTimeout(),
                        real.getKeepaliveTime(),
                        real.getLeakDetectionThreshold());
        assertThat(pool.server().driverProperties().keySet())
                .containsExactlyInAnyOrderElementsOf(real.getDataSourceProperties().keySet().stream()
                        .map(String::valueOf)
                        .toList());
    }

    @Test
    void profileFilesGroupsAndExpressionsFollowSpringsOrder() throws IOException {
        Path base = file("application.properties", URL + """
            spring.application.name=shop
            spring.profiles.active=dev
            spring.profiles.group.live=prod,eu
            #---
            spring.config.activate.on-profile=prod & !us
            spring.datasource.hikari.minimum-idle=3
            """);
        file("application-dev.yml", "spring.datasource.hikari.maximum-pool-size: 2");
        file("application-prod.yml", "spring.datasource.hikari.maximum-pool-size: 30");
        Path prod = file("application-prod.properties", "spring.datasource.hikari.maximum-pool-size=40");
        assertThat(sizes(read(base))).containsExactly("shop 2/2");
        assertThat(sizes(read(base, "live"))).containsExactly("shop 40/3");
        assertThat(sizes(read(base, "prod", "us"))).containsExactly("shop 40/40");
        assertThat(sizes(read(prod))).containsExactly("shop 40/3");
        assertThat(read(base).profiles()).contains("dev", "prod");
    }

    @Test
    void dynamicEntriesOverrideTheSharedBlock() throws IOException {
        assertThat(sizes(read(file("dynamic.yml", """
            spring.datasource.dynamic:
              hikari: {max-pool-size: 6, min-idle: 1}
              datasource:
                master: {url: "jdbc:postgresql://127.0.0.1/a", hikari: {maximum-pool-size: 20}}
                slave_1: {url: "jdbc:postgresql://127.0.0.1/b"}
            """)))).containsExactly("master 20/1", "slave_1 6/1");
    }

    @Test
    void readsHibernatesPrefix() throws IOException {
        ImportResult result = read(file("hibernate.properties", """
            hibernate.connection.url=jdbc:postgresql://127.0.0.1/a
            hibernate.hikari.maximumPoolSize=7
            hibernate.hikari.maxPool=9
            hibernate.hikari.dataSource.v$session.program=books
            """));
        assertThat(sizes(result)).containsExactly("hibernate 7/7");
        assertThat(warningsAt(result, 3)).contains("would not start");
        assertThat(result.pools().getFirst().server().driverProperties()).containsOnlyKeys("v$session.program");
    }

    @Test
    void aSizeThatReachesNoPoolIsPointedOut() throws IOException {
        ImportResult result = read(file("app.properties", URL + """
            spring.hikari.maximum-pool-size=50
            sizes.hikari.minimum-idle=2
            spring.datasource.hikari.minimum-idle=${sizes.hikari.minimum-idle}
            """));
        assertThat(sizes(result)).containsExactly("app 10/2");
        assertThat(result.warnings())
                .extracting(warning -> warning.place().line())
                .containsExactly(2);
    }

    @Test
    void propertiesAreReadAsTheApplicationReadsThemWithAWarning() throws IOException {
        ImportResult result = read(file(
                "app.properties",
                "\ufeff" + URL + "spring.datasource.username=zoë\nspring.datasource.hikari.schema='a'"));
        assertThat(result.unresolved()).isEmpty();
        assertThat(warningsAt(result, 2)).contains("ISO-8859-1");
        assertThat(warningsAt(result, 3)).contains("quotation marks");
    }

    @Property(seed = "1", tries = 200)
    void damagedFilesGiveOnlyPlainErrors(@ForAll long seed) throws IOException {
        var random = new Random(seed);
        String name = List.of(
                        "profiles.yml",
                        "two-oracle.yml",
                        "ucp.yml",
                        "hikari.properties",
                        "ignored-keys.properties",
                        "schemas.csv")
                .get(random.nextInt(6));
        Path file = Files.writeString(
                Files.createTempFile("damaged", name), Damage.of(Files.readString(sample(name)), random));
        try {
            assertThat(read(file, "prod").pools()).isNotEmpty();
        } catch (BadInputException refused) {
            assertThat(refused).hasMessageContaining(name);
        } finally {
            Files.delete(file);
        }
    }

    @Test
    void urlsThatAreNoPoolsAreLeftAlone() throws IOException {
        assertThat(sizes(read(file("app.properties", """
            db.url=jdbc:postgresql://127.0.0.1/shop
            spring.datasource.url=${db.url}
            spring.flyway.url=jdbc:postgresql://127.0.0.1/shop
            payments.url=${PAYMENTS_URL}
            """)))).containsExactly("app 10/10");
    }

    @Test
    void secretsFromTheEnvironmentStayReferences() throws IOException {
        Path file = file("app.properties", """
            spring.datasource.url=jdbc:postgresql://${HOST}/shop?sslpassword=${KEY_PASS:hunter2}
            spring.datasource.password=${DB_PASS:hunter2}
            """);
        ImportResult result = Importer.read(new ImportRequest(
                List.of(file),
                List.of(),
                Map.of(),
                Map.of("HOST", "127.0.0.1", "DB_PASS", "hunter2", "KEY_PASS", "hunter2"),
                false));
        assertThat(result.pools().getFirst().server())
                .isEqualTo(new ServerSpec(
                        "app",
                        "jdbc:postgresql://127.0.0.1/shop",
                        null,
                        "${DB_PASS}",
                        null,
                        null,
                        Map.of("sslpassword", "${KEY_PASS}"),
                        null));
        assertThat(result.unresolved()).isEmpty();
        assertThat(result.toString()).doesNotContain("hunter2");
    }

    @Test
    void aSizeWithoutAValueIsUnknownRatherThanTen() throws IOException {
        ImportResult result = read(file("app.properties", URL + "spring.datasource.hikari.maximum-pool-size=${MAX}"));
        assertThat(sizes(result)).containsExactly("app null/null");
        assertThat(result.usable()).isEmpty();
        assertThat(result.unresolved()).containsExactly("MAX");
    }

    @Test
    void classLoadingPropertiesNeedConsent() throws IOException {
        Path file = file("app.properties", """
            spring.datasource.url=jdbc:postgresql://127.0.0.1/shop?socketFactory=a.B&ssl=true
            spring.datasource.hikari.data-source-properties.sslfactory=c.D
            other.jdbc-url=jdbc:h2:mem:x;INIT=RUNSCRIPT FROM 'x.sql';MODE=Oracle
            """);
        ImportResult careful = read(file);
        assertThat(careful.classLoading())
                .containsExactly("socketFactory=a.B", "sslfactory=c.D", "INIT=RUNSCRIPT FROM 'x.sql'");
        assertThat(careful.pools())
                .extracting(pool -> pool.server().url(), pool -> pool.server().driverProperties())
                .containsExactly(
                        tuple("jdbc:postgresql://127.0.0.1/shop?ssl=true", Map.of()),
                        tuple("jdbc:h2:mem:x;MODE=Oracle", Map.of()));
        ImportResult allowed = Importer.read(new ImportRequest(List.of(file), List.of(), Map.of(), Map.of(), true));
        assertThat(allowed.pools().getFirst().server().toString()).contains("socketFactory=a.B", "sslfactory=c.D");
    }

    @Test
    void spreadsheetsMayBeUntidyButNotAmbiguous() throws IOException {
        ImportResult result = read(file("pools.csv", """
            sep=,
            Schema, JDBC URL ,Max,Owner,Connection timeout (s)
            a,"jdbc:postgresql://127.0.0.1/erp",10.0,sales,"2,5"

            Total,,10,,
            """));
        assertThat(sizes(result)).containsExactly("a 10/10");
        assertThat(result.pools().getFirst().settings().duration(Setting.CONNECTION_TIMEOUT))
                .hasMillis(2_500);
        Path ambiguous = file("other.csv", "Name;URL;Size\na;jdbc:h2:mem:a;1.000");
        assertThatThrownBy(() -> read(ambiguous))
                .hasMessageContaining("line 2")
                .hasMessageContaining("thousands or decimals");
    }

    @Test
    void numbersAndHeadingsReadTheSameInAnyNotation() throws IOException {
        ImportResult result =
                read(file("pools.csv", "Name,URL,Max,Connection timeout（s）\nzoe\u0308\0,jdbc:h2:mem:a,１２,2.5E+00"));

        assertThat(sizes(result)).containsExactly("zoë 12/12");
        assertThat(result.pools().getFirst().settings().duration(Setting.CONNECTION_TIMEOUT))
                .hasMillis(2_500);
    }

    @Test
    void aListOfSchemasAsPsqlPrintsItNeedsOnlyAUrl() throws IOException {
        Path list = file("schemas.txt", " nspname \n----------\n tenant_a\n user\n(2 rows)\n");

        ImportResult result = Importer.read(
                new ImportRequest(List.of(list), List.of(), Map.of("url", "jdbc:h2:mem:a"), Map.of(), false));

        assertThat(result.usable()).extracting(ImportedPool::schema).containsExactly("tenant_a", "user");
        assertThat(read(list).unresolved()).containsExactly("url");
        for (String text : List.of("Schema;\na;", "Schema,Owner\na,sales", "```\nSchema\na\n```")) {
            assertThat(sizes(read(file("list.csv", text)))).as(text).containsExactly("a 10/10");
        }
    }

    @Test
    void importingAgainUpdatesAndNeverReplacesAnotherPool() throws IOException {
        Workspace first =
                Merge.into(Workspace.EMPTY, read(sample("profiles.yml")).usable());
        Workspace again = Merge.into(first, read(sample("profiles.yml"), "prod").usable());
        assertThat(again.pools())
                .singleElement()
                .extracting(pool -> pool.settings().maximumPoolSize())
                .isEqualTo(40);
        Workspace both = Merge.into(
                again,
                read(file("shop.csv", "name,url\nshop,jdbc:postgresql://127.0.0.1/other?currentSchema=eu"))
                        .usable());
        assertThat(both.pools())
                .extracting(PoolDefinition::name, PoolDefinition::server, PoolDefinition::schema)
                .containsExactly(tuple("shop", "shop", null), tuple("shop-2", "other", "eu"));
        assertThat(Merge.into(both, read(folder.resolve("shop.csv")).usable())).isEqualTo(both);
    }

    @Test
    void inputThatWouldExplodeIsRefused() throws IOException {
        var aliases = new StringBuilder("a0: &a0 [x, x]\n");
        var placeholders = new StringBuilder("spring.datasource.url=${p25}\np0=x\n");
        for (int i = 1; i <= 25; i++) {
            aliases.append("a%d: &a%d [*a%d, *a%d]\n".formatted(i, i, i - 1, i - 1));
            placeholders.append("p%d=${p%d}${p%d}\n".formatted(i, i - 1, i - 1));
        }
        for (Path file : List.of(
                file("aliases.yml", aliases.toString()),
                file("placeholders.properties", placeholders.toString()),
                file("deep.yml", "[".repeat(5_000)),
                file("huge.csv", "x".repeat(3 << 20)))) {
            assertThatThrownBy(() -> read(file))
                    .isInstanceOf(BadInputException.class)
                    .hasMessageMatching("(?s).*(limit|Depth).*");
        }
    }

    @Test
    void aNameThatNoPoolMayHaveIsRefusedWithItsLine() throws IOException {
        Path file = file("pools.csv", "Name,URL\n" + "x".repeat(201) + ",jdbc:h2:mem:a");

        assertThatThrownBy(() -> read(file)).hasMessageContainingAll("line 2", "200");
    }

    @Test
    void brokenFilesNameTheLineButNotThePassword() throws IOException {
        for (String line : List.of(
                "password: *hunter2",
                "password: !hunter2 x",
                "password: \"hunter2",
                "password: @hunter2",
                "password: hunter2: x")) {
            Path file = file("broken.yml", "spring:\n  datasource:\n    " + line);
            assertThatThrownBy(() -> read(file))
                    .isInstanceOf(BadInputException.class)
                    .hasMessageContaining("line 3")
                    .hasMessageNotContaining("hunter2");
        }
    }

    @ParameterizedTest
    @EnumSource(
            value = ConfigFormat.class,
            names = {"SPRING_YAML", "SPRING_PROPERTIES", "HIKARI_PROPERTIES"})
    void exportedLinesReadBackTheSame(ConfigFormat format) throws IOException {
        PoolSettings tuned = PoolSettings.DEFAULTS
                .withSize(12, 3)
                .with(Setting.CONNECTION_TIMEOUT, "2s")
                .with(Setting.CONNECTION_INIT_SQL, "set x = 'é: #\\'");
        var config = new PoolConfig(
                PoolLibrary.HIKARI,
                Map.of(
                        "maximumPoolSize",
                        "12",
                        "minimumIdle",
                        "3",
                        "connectionTimeout",
                        "2000",
                        "connectionInitSql",
                        tuned.text(Setting.CONNECTION_INIT_SQL)),
                null);
        String extension = format == ConfigFormat.SPRING_YAML ? ".yml" : ".properties";
        assertThat(read(file(
                                "one" + extension,
                                ConfigFormat.linesFor(Map.of("one", config)).get(format)))
                        .pools())
                .singleElement()
                .extracting(ImportedPool::settings)
                .isEqualTo(tuned);
        if (format != ConfigFormat.HIKARI_PROPERTIES) {
            ImportResult many = read(file(
                    "many" + extension,
                    ConfigFormat.linesFor(Map.of(
                                    "Curaçao 1",
                                    config,
                                    "no",
                                    PoolConfig.sized(PoolLibrary.HIKARI, PoolSettings.DEFAULTS, new PoolSize(4, 4))))
                            .get(format)));
            assertThat(sizes(many)).containsExactlyInAnyOrder("Curaçao 1 12/3", "no 4/4");
        }
    }
}
