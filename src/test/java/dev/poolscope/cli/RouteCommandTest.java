package dev.poolscope.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.poolscope.server.Login;
import dev.poolscope.testing.CliRun;
import dev.poolscope.testing.TestPostgres;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code \route} through the command, on pools that each have a schema, and one in another database. */
@Tag("slow")
class RouteCommandTest {
    private static final Login LOGIN = TestPostgres.shared().newDatabase();
    private static final Login OTHER = TestPostgres.shared().newDatabase();

    @TempDir
    Path folder;

    @BeforeEach
    void emptyTables() {
        for (String schema : new String[] {"t1", "t2"}) {
            TestPostgres.execute(
                    LOGIN,
                    "DROP SCHEMA IF EXISTS %1$s CASCADE; CREATE SCHEMA %1$s; CREATE TABLE %1$s.seen (n int)"
                            .formatted(schema));
        }
    }

    private CliRun run(String command, String top, String script) throws IOException {
        Path workspace = Files.writeString(
                folder.resolve("w.yml"), """
            version: 1
            %s
            servers:
              - {name: main, url: "%s", user: %s, password: "${A}"}
              - {name: other, url: "%s", user: %s, password: "${B}"}
            pools:
              - {name: t1, server: main, schema: t1, maximumPoolSize: 1}
              - {name: t2, server: main, schema: t2, maximumPoolSize: 1}
              - {name: far, server: other, maximumPoolSize: 1}
              - {name: huge, server: main, maximumPoolSize: 290}
            """.formatted(top, LOGIN.url(), LOGIN.user(), OTHER.url(), OTHER.user()));
        Path file = Files.writeString(folder.resolve("s.sql"), script.replace('~', '\n'));
        return CliRun.of(
                Map.of("A", LOGIN.password().reveal(), "B", OTHER.password().reveal()),
                (command + " " + workspace + " --pool t1 -f " + file).split(" "));
    }

    private CliRun load(String options, String top, String script) throws IOException {
        return run(("load --warmup 0 --duration 1s " + options).strip(), top, script);
    }

    private static long rows(String schema, String condition) {
        return TestPostgres.queryLong(LOGIN, "SELECT count(*) FROM " + schema + ".seen WHERE " + condition);
    }

    @Test
    @Tag("smoke")
    void statementsFollowTheKeyAndABareRouteMeansTheDefaultPool() throws IOException {
        CliRun run = load("--allow-writes", "defaultPool: t2", """
            INSERT INTO seen VALUES (1);
            \\set n random(1, 2)
            \\route t:n
            BEGIN;
            INSERT INTO seen VALUES (:n);
            COMMIT;
            \\route
            INSERT INTO seen VALUES (0);
            """);
        assertThat(run.exit()).as(run.err()).isZero();
        assertThat(rows("t1", "n = 1")).isPositive();
        assertThat(rows("t2", "n = 2")).isPositive();
        assertThat(rows("t2", "n = 0")).isPositive();
        assertThat(rows("t1", "n <> 1") + rows("t2", "n = 1")).isZero();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
        "#"             | BEGIN;~INSERT INTO seen VALUES (1);~\\route t2~INSERT INTO seen VALUES (2);~END; | line 4: The routing key is now 't2'
        defaultPool: t2 | BEGIN;~\\route~INSERT INTO seen VALUES (2);~END; | line 3: The routing key is now 't2'
        "#"             | \\route nope~SELECT 1;    | No pool has the routing key 'nope'
        "#"             | \\route~SELECT 1;         | has no defaultPool
        "#"             | \\route t:unset~SELECT 1; | line 1: the variable :unset is not set
        "#"             | \\route huge~SELECT 1;    | needs --yes
        "#"             | \\route :client_id~SELECT 1; | needs --yes
        defaultPool: huge | \\route~SELECT 1;       | needs --yes
        mode: production | \\route t2~SELECT 1;     | needs --yes
        """)
    void aWrongOrRiskyRouteWritesNothing(String top, String script, String error) throws IOException {
        CliRun run = load("--allow-writes", top, script);
        assertThat(run.exit()).as(run.err()).isEqualTo(2);
        assertThat(run.err()).containsOnlyOnce(error);
        assertThat(rows("t1", "true") + rows("t2", "true")).isZero();
    }

    @Test
    void eachDatabasesOwnCatalogueDecidesWhatIsReadOnly() throws IOException {
        TestPostgres.execute(LOGIN, "CREATE FUNCTION t1.f() RETURNS int STABLE LANGUAGE sql AS 'SELECT 1'");
        TestPostgres.execute(OTHER, "CREATE FUNCTION f() RETURNS int VOLATILE LANGUAGE sql AS 'SELECT 1'");
        String script = "SELECT f();~\\route :to~SELECT f();";
        CliRun same = load("-D to=t1", "", script);
        assertThat(same.exit()).as(same.err()).isZero();
        CliRun far = load("-D to=far", "", script);
        assertThat(far.exit()).as(far.err()).isEqualTo(2);
        assertThat(far.err()).contains("this load is read-only");
    }

    @Test
    void aMeasurementOfOnePoolRefusesIt() throws IOException {
        assertThat(run("tune", "", "\\route t2~SELECT 1;").err())
                .contains("line 1: \\route cannot be used in a size search");
        assertThat(run("compare", "", "\\route t2~SELECT 1;").err()).contains("\\route cannot be used in a comparison");
    }
}
