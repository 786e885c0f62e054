package dev.poolscope.workspace.importing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.poolscope.pool.Deployment;
import dev.poolscope.pool.PoolLibrary;
import dev.poolscope.pool.Setting;
import dev.poolscope.util.BadInputException;
import dev.poolscope.workspace.Workspace;
import dev.poolscope.workspace.WorkspaceFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Other pool libraries, application servers, PgBouncer and deployment files. */
class EstateImportTest {
    private static final String URL = "jdbc:postgresql://db.example/shop";

    @TempDir
    Path folder;

    private static ImportResult read(Path... files) {
        return Importer.read(new ImportRequest(List.of(files), List.of()));
    }

    private Path file(String name, String text) throws IOException {
        return Files.writeString(folder.resolve(name), text.replace("@URL", URL));
    }

    private static String pools(ImportResult result) {
        return result.pools().stream()
                .map(pool -> pool.name() + " " + pool.library().key() + " " + pool.maximumPoolSize() + "/"
                        + pool.minimumIdle() + " x" + pool.shownReplicas())
                .collect(Collectors.joining("; "));
    }

    private String everythingShownOrStored(ImportResult result) throws IOException {
        Path saved = WorkspaceFile.replace(folder.resolve("saved.yml"), Merge.into(Workspace.EMPTY, result.usable()))
                .path();
        return result + Files.readString(saved);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        druid-shared.yml           | writer druid 36/4 x1                          | reader.enabled is false
        quarkus.properties         | quarkus agroal 28/0 x1                        | user=tickets
        helm/application.properties helm/values.yaml | application hikari 40/40 x7 + 2 | from 3 to 7 replicas
        helm/application.properties | application hikari 40/40 x7 + 2                  | //db.example/cases
        compose.yml                | api hikari 14/14 x3                           | user=cards
        context.xml                | orders dbcp2 60/2 x1; stock tomcat 45/5 x1    | //db.example/stock
        standalone.xml             | claims wildfly 35/4 x1; audit wildfly 20/0 x1 | WildFly's default of 20
        pgbouncer.ini              | shop pgbouncer 40/0 x1; reports pgbouncer 7/0 x1; archive pgbouncer 6/0 x1 | 15 + 3 reserve for each user, at most 40
        hikari-url-only.yml        | hikari-url-only hikari 10/10 x1               | own data source needs spring.datasource.url
        idle-timeout-ms.properties | idle-timeout-ms hikari 6/6 x1                 | =90 is in milliseconds, and does nothing on a fixed pool
        oci-alias.yml              | oci-alias hikari 10/10 x1                     | use jdbc:oracle:thin:@LEDGER, with tnsnames.ora
        ucp-named.yml              | ParcelPool ucp 24/2 x1                        | Oracle UCP
        """)
    void samples(String names, String pools, String said) {
        ImportResult result = read(Stream.of(names.split(" "))
                .map(name -> ImporterTest.sample("estate/" + name))
                .toArray(Path[]::new));
        assertThat(pools(result)).isEqualTo(pools);
        assertThat(result.toString()).contains(said).doesNotContain("spelling");
    }

    @Test
    void aQuarkusFileIsUtf8() throws IOException {
        ImportResult result = read(file("application.properties", """
            quarkus.datasource.jdbc.url=%s
            quarkus.datasource.jdbc.max-size=5
            quarkus.datasource.username=Zoë 表
            """.formatted(URL)));

        assertThat(result.pools().getFirst().server().user()).isEqualTo("Zoë 表");
        assertThat(result.warnings().toString()).doesNotContain("ISO-8859-1");
    }

    @Test
    void pgBouncersClientsAndOpenHostAreTold() {
        ImportResult result = read(ImporterTest.sample("estate/pgbouncer.ini"));
        assertThat(result.unresolved()).containsExactly("ARCHIVE_HOST");
        assertThat(result.warnings().toString()).contains("500 clients");
    }

    @Test
    void anotherLibraryHasNoneOfHikarisDefaults() {
        assertThat(read(ImporterTest.sample("estate/context.xml"))
                        .pools()
                        .getFirst()
                        .shown(Setting.MAX_LIFETIME))
                .isEqualTo("–");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        a.xml | <Context><Resource name='a' type='javax.sql.DataSource' url='@URL' maxActive='50'/></Context> | a dbcp2 null/0 x1 | ignores maxActive
        a.xml | <Context><Resource name='a' type='javax.sql.DataSource' url='@URL' maxTotal='-1' connectionProperties='sslmode=require;sslpassword=hunter2'/></Context> | a dbcp2 null/0 x1 | no limit
        a.xml | <!DOCTYPE xml><Server><GlobalNamingResources><Resource name='a' type='javax.sql.DataSource' factory='org.apache.tomcat.jdbc.pool.DataSourceFactory' url='@URL' maxTotal='5' password='hunter2'/></GlobalNamingResources></Server> | a tomcat 100/10 x1 | ignores maxTotal
        a.xml | <Context><Resource name='a' type='javax.sql.DataSource' factory='com.zaxxer.hikari.HikariJNDIFactory' jdbcUrl='@URL' maximumPoolSize='7' dataSource.password='hunter2'/></Context> | a hikari 7/7 x1 | password stays out
        a.xml | <datasources><xa-datasource jndi-name='java:/a'><xa-datasource-property name='ServerName'> db </xa-datasource-property><xa-datasource-property name='DatabaseName'>x</xa-datasource-property><xa-datasource-property name='Password'>${env.P:hunter2}</xa-datasource-property><driver>postgres</driver><xa-pool><max-pool-size>${env.MAX:25}</max-pool-size></xa-pool><security user-name='u'/></xa-datasource><datasource jndi-name='b' enabled='false'/></datasources> | a wildfly 25/0 x1 | //db:5432/x, user=u
        a.ini | [databases]~a = host=db\u00a0password=hunter2~b = host=db user=u password='hunter2 pool_size=1'~* = host=db | a pgbouncer null/0 x1; b pgbouncer 20/0 x1; any-database pgbouncer null/0 x1 | does not limit
        a.properties | quarkus.datasource.jdbc.url=@URL~quarkus.datasource.max-size=9 | a agroal null/0 x1 | Quarkus ignores
        a.properties | %prod.quarkus.datasource.jdbc.max-size=30~quarkus.datasource.jdbc.max-size=4~%dev.quarkus.datasource.jdbc.max-size=2~%prod.quarkus.datasource.jdbc.url=@URL~quarkus.datasource."b".jdbc.url=@URL~quarkus.datasource."b".jdbc.max-size=3 | a agroal 30/0 x1; b agroal 3/0 x1 | sizesByProfile={}
        c.yml | services.a.environment: {SPRING_DATASOURCE_URL: '@URL', SPRING_DATASOURCE_PASSWORD: hunter2} | a hikari null/null x1 | import them too
        c.yml | services.a: {scale: 2, environment: {QUARKUS_DATASOURCE_JDBC_URL: '@URL?password=hunter2', QUARKUS_DATASOURCE_JDBC_MAX_SIZE: '${MAX:-9}'}} | a agroal 9/0 x2 | Agroal
        c.yml | services.a: {deploy: {replicas: '${N}'}, environment: {spring.datasource.url: '@URL', JAVA_OPTS: '-Xmx1g -Dspring.datasource.hikari.maximumPoolSize=5 -Dspring.datasource.password=hunter2'}} | a hikari 5/5 x– | a.replicas
        """)
    void aSizeIsTrueOrUnknownAndNoSecretIsKept(String name, String text, String pools, String said) throws IOException {
        ImportResult result = read(file(name, text.replace('~', '\n')));
        assertThat(pools(result)).isEqualTo(pools);
        assertThat(everythingShownOrStored(result)).contains(said).doesNotContain("hunter2");
    }

    @Test
    void aManifestIsLaidOverTheApplicationAndSurvivesInTheWorkspace() throws IOException {
        Path application = file("application.yml", """
                spring.datasource: {url: "jdbc:postgresql://${DB_HOST:localhost}/shop", username: "${DB_USER:dev}", hikari.maximum-pool-size: 5}
                ---
                spring.config.activate.on-profile: prod
                spring.datasource.hikari.minimum-idle: 3
                """);
        Path manifest = ImporterTest.sample("estate/manifest.yml");
        ImportResult result = Importer.read(new ImportRequest(
                List.of(application, manifest), List.of(), Map.of(), Map.of("DB_HOST", "mine"), false));

        assertThat(pools(result)).isEqualTo("shop hikari 30/3 x6 + 2");
        assertThat(result.pools().getFirst().ceiling()).isEqualTo(240);
        assertThat(everythingShownOrStored(result))
                .contains(URL, "${DB_USER}", "${SPRING_DATASOURCE_PASSWORD}")
                .doesNotContain("hunter2");
        assertThat(WorkspaceFile.open(folder.resolve("saved.yml"))
                        .workspace()
                        .requirePool("shop")
                        .deployment())
                .isEqualTo(new Deployment(PoolLibrary.HIKARI, 6, 2));
    }

    @Test
    void aMountedFileIsReadAndAMissingConfigMapLeavesDefaultsOpen() throws IOException {
        String text = """
                apiVersion: v1
                kind: ConfigMap
                metadata: {name: files}
                data:
                  application.yml: |
                    spring.datasource: {url: "@URL", hikari.maximum-pool-size: "${MAX:17}"}
                ---
                apiVersion: apps/v1
                kind: StatefulSet
                metadata: {name: shop}
                spec:
                  replicas: 2
                  template.spec:
                    volumes: [{name: v, configMap: {name: files}}]
                    containers: [{name: shop, volumeMounts: [{name: v}]}]
                """;
        assertThat(pools(read(file("k.yml", text)))).isEqualTo("shop hikari 17/17 x2");
        assertThat(pools(read(file(
                        "k.yml",
                        text.replace("volumeMounts:", "envFrom: [{configMapRef: {name: gone}}], volumeMounts:")))))
                .isEqualTo("shop hikari null/null x2");
    }

    @Test
    void aChartsOwnNameForTheSizeLeavesItUnknown() throws IOException {
        file("values.yaml", "replicaCount: 2\ndatabase: {maxPoolSize: 40}");
        assertThat(pools(read(file("application.properties", "spring.datasource.url=@URL"))))
                .isEqualTo("application hikari null/null x2 + 1");
    }

    @Test
    void aSidecarNeitherHidesNorDoublesTheReplicas() throws IOException {
        Path application = file("application.yml", "spring: {application.name: shop, datasource.url: '@URL'}");
        Path manifest = file(
                "k.yml",
                "{apiVersion: v1, kind: Deployment, metadata.name: shop, spec: {replicas: 4, template.spec.containers: [{name: a}, {name: b}]}}");
        assertThat(pools(read(application, manifest))).isEqualTo("shop hikari 10/10 x4 + 1");
    }

    @Test
    void eachComposeServiceThatRunsTheApplicationHasAPool() throws IOException {
        file(".env", "WEB=4\n");
        file("worker.env", "POOL=\"3\"\n");
        Path application = file(
                "application.properties",
                "spring.datasource.url=@URL\nspring.datasource.hikari.maximum-pool-size=${POOL:8}");
        Path compose = file("compose.yml", """
                services:
                  db: {image: "postgres:17", environment: {POOL: 1}}
                  proxy: {image: nginx}
                  web: {environment: [POOL=20], deploy: {replicas: "${WEB:-1}", update_config: {order: start-first}}}
                  worker: {env_file: worker.env}
                """);
        assertThat(pools(read(application, compose))).isEqualTo("web hikari 20/20 x4 + 1; worker hikari 3/3 x1");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        pom.xml  | <project/>                                                 | unknown kind
        php.ini  | [PHP]                                                      | unknown kind
        a.ini    | [databases]~a = host=db hunter2                            | line 2: a database takes only
        main.tf  | resource                                                   | unknown kind
        a.yml    | colour: red                                                | unknown kind
        a.xml    | <Context><Resource password='a&hunter2'/></Context>        | line 1: this is not well-formed
        a.xml    | <!DOCTYPE a [<!ENTITY e SYSTEM 'OWN'>]><Context>&e;</Context> | entity
        a.xml    | <!DOCTYPE a [<!ENTITY e 'x'>]><Context a='&e;'/>           | entity
        """)
    void whatCannotBeReadIsCalledThat(String name, String text, String said) throws IOException {
        Path file = file(
                name,
                text.replace('~', '\n')
                        .replace("OWN", file("own.txt", "hunter2").toUri().toString()));
        assertThatThrownBy(() -> read(file))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(name)
                .hasMessageContaining(said)
                .hasMessageNotContaining("hunter2");
    }
}
