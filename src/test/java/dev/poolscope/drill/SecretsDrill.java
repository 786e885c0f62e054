package dev.poolscope.drill;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import dev.poolscope.demo.DemoApplication;
import dev.poolscope.demo.Programs;
import dev.poolscope.pool.PoolId;
import dev.poolscope.server.Login;
import dev.poolscope.testing.CliRun;
import dev.poolscope.testing.PoolBuild;
import dev.poolscope.testing.Soon;
import dev.poolscope.testing.TestHttpServer;
import dev.poolscope.testing.TestMySql;
import dev.poolscope.testing.TestPgBouncer;
import dev.poolscope.testing.TestPostgres;
import dev.poolscope.testing.TestShop;
import dev.poolscope.testing.TestSshd;
import dev.poolscope.util.Secret;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Plants passwords, right and wrong, and searches everything that Poolscope prints or writes for them. */
@Tag("slow")
class SecretsDrill {
    /** Every planted password starts and ends with it, so that half of one is found too. */
    private static final String MARK = "zq7planted";

    private static final String RIGHT = MARK + "Right" + MARK;
    private static final String WRONG = MARK + "Wrong" + MARK;
    private static final List<String> COMMANDS = List.of(
            "watch TARGET --duration 300ms --interval 100ms --csv OUT.csv --record OUT.poolscope --record-sql --yes",
            "watch TARGET --duration 200ms --interval 100ms --json --yes",
            "export OUT0.poolscope --html OUT.html --markdown OUT.md --time OUT.csv --sql --json",
            "export OUT0.poolscope --journal OUT.csv",
            "connections TARGET --sql --stacks --json",
            "resize TARGET --max 5 --yes --json",
            "close TARGET --held-over 100ms --yes --json",
            "budget TARGET --fit --duration 1s --json",
            "profile TARGET --duration 300ms --csv OUT.csv --yes --json",
            "sessions TARGET --sql --csv OUT.csv --yes --json",
            "diagnose TARGET --duration 1s --sql --json",
            "advise TARGET --duration 1s --json",
            "load TARGET -b ping -R 20 --duration 1s --warmup 0s --csv OUT.csv --yes --json",
            "tune TARGET --max-size 2 --time 3s --csv OUT.csv --yes --json",
            "compare TARGET --size 1 -c 1 --duration 1s --csv OUT.csv --yes --json");

    private final SoftAssertions softly = new SoftAssertions();
    private Scene scene;
    private Path inputs;
    private Commands poolscope;
    private int runs;

    @BeforeEach
    void plant(@TempDir Path outputs, @TempDir Path given) throws IOException {
        Login made = TestPostgres.shared().newDatabase();
        TestPostgres.execute(made, "ALTER ROLE " + made.user() + " PASSWORD '" + RIGHT + "'");
        scene = new Scene(new Login(made.url(), made.user(), new Secret(RIGHT)), outputs);
        inputs = given;
        poolscope = new Commands(scene.home(), Map.of("RIGHT", RIGHT, "WRONG", WRONG));
    }

    @AfterEach
    void search() throws IOException {
        poolscope.close();
        clean("standard output and error", poolscope.child.printed());
        try (Stream<Path> files = Files.walk(scene.folder())) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                clean(file.toString(), file + Files.readString(file, StandardCharsets.ISO_8859_1));
            }
        }
        System.out.println(runs + " commands searched");
        softly.assertAll();
    }

    @Test
    void databasesAndWorkspaces() throws IOException {
        Login login = scene.login();
        everyCommand(
                password -> login.url() + "?user=" + login.user() + "&password=" + password + "&sslpassword=" + WRONG);
        everyCommand(password -> given(
                "workspace.yml",
                "version: 1\nservers:\n  - name: main\n    url: %s\n    user: %s\n    password: ${%s}\npools:\n  - name: orders\n"
                        .formatted(login.url(), login.user(), password.equals(RIGHT) ? "RIGHT" : "WRONG")));
        assertThat(runAll("jdbc:h2:mem:planted;USER=sa;PASSWORD=" + RIGHT)).isZero();
    }

    @Test
    void applications() throws IOException {
        Login login = scene.login();
        int port = Programs.freePort();
        String jmx = "-Dcom.sun.management.jmxremote.";
        Path passwords = Path.of(given("jmx.password", "dba " + RIGHT + "\n"));
        Files.setPosixFilePermissions(passwords, PosixFilePermissions.fromString("rw-------"));
        try (TestShop shop = TestShop.plain(
                new Login(login.url() + "?password=" + RIGHT, login.user(), login.password()),
                "-Dshop.mbeans=true",
                "-Dshop.password=" + RIGHT,
                jmx + "host=127.0.0.1",
                jmx + "port=" + port,
                jmx + "rmi.port=" + port,
                jmx + "ssl=false",
                jmx + "password.file=" + passwords,
                jmx + "access.file=" + given("jmx.access", "dba readwrite\n"))) {
            shop.ask("load 1");
            everyCommand(password -> "jmx://dba:" + password + "@127.0.0.1:" + port);
            for (String password : List.of(RIGHT, WRONG)) {
                shop.ask("leak");
                String server = login.url() + "?user=" + login.user() + "&password=" + password;
                assertThat(runAll(shop.target(), "--server", server)).isZero();
            }
        }
    }

    @Test
    void commandLinesOfJvmsFoundHereAndOverSsh() throws IOException {
        String name = "shop" + UUID.randomUUID().toString().replace("-", "");
        try (TestSshd sshd = TestSshd.start();
                TestShop shop = TestShop.plain(scene.login(), "-Dshop.password=" + RIGHT, "-Dshop.id=" + name)) {
            poolscope.close();
            poolscope = new Commands(scene.home(), sshd.env());
            shop.ask("leak");
            readAndResize("jvm:" + name);
            readAndResize("ssh://app/" + name);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"TOMCAT", "DBCP", "AGROAL", "C3P0", "DRUID"})
    void urlsOfOtherPoolLibraries(PoolBuild build) {
        Login login = scene.login();
        String url = login.url() + "?password=" + RIGHT + "&sslpassword=" + WRONG;
        try (TestShop shop = TestShop.of(build, new Login(url, login.user(), login.password()))) {
            shop.ask("open 3 1000");
            shop.ask("leak");
            readAndResize(shop.target());
        }
    }

    @Test
    void mySqlUrls() {
        TestMySql server = TestMySql.shared(TestMySql.Kind.MARIADB);
        String user = server.newDatabase().user();
        server.execute("alter user " + user + " identified by '" + RIGHT + "'");
        for (String form : List.of(
                "mysql://127.0.0.1:PORT/NAME?user=NAME&password=PW&trustCertificateKeyStorePassword=PW&password2=PW",
                "mysql://NAME:PW@127.0.0.1:PORT/NAME",
                "mysql://(host=127.0.0.1,port=PORT,user=NAME,password=PW)/NAME",
                "mariadb://address=(host=127.0.0.1)(port=PORT)(user=NAME)(password=PW)/NAME")) {
            String url = "jdbc:" + form.replace("NAME", user).replace("PORT", "" + server.port());
            readAndResize(url.replace("PW", RIGHT));
            assertThat(run(List.of("connections", url.replace("PW", WRONG))).exit())
                    .isNotZero();
            for (String middle : List.of("@", "%", "/", "?", "#", " ", ":")) {
                run(List.of("connections", url.replace("PW", MARK + middle + MARK)));
            }
        }
    }

    @Test
    void statementsThatSetOrCarryAPassword() throws Exception {
        Login login = scene.login();
        TestPostgres.execute(login, "create table stock (note text)");
        try (TestShop shop = TestShop.plain(login);
                Connection blocker = TestPostgres.connect(login);
                var statement = blocker.createStatement()) {
            blocker.setAutoCommit(false);
            statement.execute("lock table stock");
            statement.execute("alter role " + login.user() + " password /* c */ '" + WRONG + "'");
            shop.ask("run alter role " + login.user() + " password $x$" + WRONG + "$x$");
            shop.ask("run insert into stock values ('host=db password = " + WRONG + "')");
            shop.ask("run insert into stock values (E'it\\'s postgresql://dba:" + WRONG + "@db/shop')");
            shop.ask("run insert into stock values ('password=" + WRONG.repeat(100) + "')");
            Soon.until(() -> TestPostgres.queryLong(
                            login,
                            "select count(*) from pg_stat_activity where datname = current_database()"
                                    + " and wait_event_type = 'Lock'")
                    == 4);
            String workspace = given("shop.yml", """
                version: 1
                servers: [{name: main, url: '%s', user: %s, password: '${RIGHT}'}]
                sources: [{name: app, target: '%s', server: main}]
                findings: {lockWaitAfter: 100ms, confirmAfter: 100ms}
                """.formatted(login.url(), login.user(), shop.target()));
            Path notices = scene.folder().resolve("notices");
            for (List<String> whole : List.of(List.<String>of(), List.of("--sql"))) {
                assertThat(run(with(whole, "connections", workspace)).out())
                        .contains("password ?", "insert into stock values (?)", "values (? ...");
                assertThat(run(with(whole, "diagnose", workspace, "--duration", "4s", "--json"))
                                .out())
                        .contains("password ?");
                String out = scene.folder().resolve("statements" + runs).toString();
                List<String> recordWhole = whole.isEmpty() ? whole : List.of("--record-sql");
                run(with(
                        recordWhole,
                        "watch",
                        workspace,
                        "--duration",
                        "4s",
                        "--record",
                        out,
                        "--notify-command",
                        "cat >> '" + notices + "'"));
                run(with(whole, "export", out, "--html", out + ".html", "--findings", out + ".csv"));
                run(with(
                        whole,
                        "export",
                        out,
                        "--markdown",
                        out + ".md",
                        "--time",
                        out + "-time.csv",
                        "--sessions",
                        out + "-sessions.csv"));
                assertThat(run(with(whole, "sessions", workspace, "--csv", out + "-now.csv"))
                                .out())
                        .contains("password ?");
                assertThat(Path.of(out + ".html")).content().contains("password ?");
            }
            assertThat(notices).content().contains("password ?");
            blocker.rollback();
        }
    }

    @Test
    void valuesOfACaptureAndAProfile() throws IOException {
        Path folder = inputs.resolve("captured");
        try (TestShop shop = TestShop.plain(scene.login())) {
            shop.ask("repeat 1 select 'from " + RIGHT + "', pg_sleep(0.05) where 'a' <> '" + WRONG + "' /* " + WRONG
                    + " */");
            shop.ask("repeat 1 alter role " + scene.login().user() + " set app.key = '" + MARK + "Setting'");
            assertThat(run(List.of("capture", shop.target(), "--duration", "2s", "-o", folder.toString(), "--yes"))
                            .out())
                    .contains("01-select");
            String csv = scene.folder().resolve("profile.csv").toString();
            assertThat(run(List.of("profile", shop.target(), "--duration", "2s", "--csv", csv, "--json"))
                            .out())
                    .contains("pg_sleep(?)");
        }
        assertThat(Files.getPosixFilePermissions(folder)).isEqualTo(PosixFilePermissions.fromString("rwx------"));
        try (Stream<Path> files = Files.list(folder)) {
            assertThat(files).allSatisfy(file -> {
                assertThat(Files.getPosixFilePermissions(file)).isEqualTo(PosixFilePermissions.fromString("rw-------"));
                assertThat(file).content().doesNotContain(MARK + "Setting");
            });
        }

        // The server quotes a value that it cannot take.
        given("a.jsonl", "{\"id\": {\"untyped\": \"" + RIGHT + "\"}}");
        String script = given("a.sql", "\\draw a.jsonl\nselect cast(:id as int);");
        String csv = scene.folder().resolve("replay.csv").toString();
        CliRun replay = run(List.of(
                "load",
                CliRun.urlOf(scene.login()),
                "-f",
                script,
                "--duration",
                "1s",
                "--warmup",
                "0s",
                "--csv",
                csv,
                "--yes"));
        assertThat(replay.out() + replay.err()).contains("invalid input syntax");
    }

    @Test
    void importedDeploymentsAndServers() {
        String url = "jdbc:postgresql://127.0.0.1:" + TestPostgres.shared().port() + "/shop";
        Map<String, String> files = Map.of(
                "compose.yml", """
                services:
                  shop:
                    command: java -Dspring.datasource.password=PW -jar shop.jar --token PW
                    environment:
                      SPRING_DATASOURCE_URL: JDBC?password=PW&sslpassword=${KEY_PASSWORD:-PW}
                      SPRING_DATASOURCE_HIKARI_MAXIMUMPOOLSIZE: 5
                      SPRING_APPLICATION_JSON: '{"password": "PW"}'
                """,
                "manifest.yml", """
                {apiVersion: v1, kind: Secret, metadata: {name: login}, stringData: {OTHER: PW}}
                ---
                apiVersion: v1
                kind: Pod
                metadata: {name: shop}
                spec:
                  containers:
                    - envFrom: [{secretRef: {name: login}}]
                      env:
                        - {name: DB_PASS, value: PW}
                        - {name: SPRING_DATASOURCE_URL, value: 'JDBC?password=$(DB_PASS)&ApplicationName=$(OTHER)'}
                        - {name: SPRING_DATASOURCE_HIKARI_PASWORD, value: PW}
                        - {name: SPRING_DATASOURCE_HIKARI_MAXIMUMPOOLSIZE, value: '5'}
                """,
                "values.yaml", """
                env: {SPRING_DATASOURCE_URL: 'JDBC?password=PW', SPRING_DATASOURCE_HIKARI_MAXIMUMPOOLSIZE: 5}
                secrets: {SPRING_DATASOURCE_HIKARI_POOLNAME: PW}
                """,
                "context.xml", """
                <Context><Resource name="shop" type="javax.sql.DataSource" url="JDBC" password="PW"
                  connectionProperties="sslpassword=PW;password=PW" initSQL="set app.key = 'PW'"/></Context>
                """,
                "standalone.xml", """
                <datasource jndi-name="java:/shop"><connection-url>JDBC?password=${env.DB:PW}</connection-url>
                  <connection-property name="sslpassword">PW</connection-property>
                  <credential-reference clear-text="PW"/><password>PW</password></datasource>
                """,
                "pgbouncer.ini",
                        "[databases]\nshop = host=db.example user=app password='PW PW' connect_query='select PW'",
                "quarkus.properties", """
                quarkus.datasource.jdbc.url=JDBC
                quarkus.datasource.jdbc.max-size=5
                %prod.quarkus.datasource.password=PW
                quarkus.datasource.jdbc.additional-jdbc-properties.sslpassword=PW
                """);
        files.forEach((name, text) -> {
            String file = given(name, text.replace("JDBC", url).replace("PW", RIGHT));
            CliRun saved = run(List.of(
                    "import", file, "-o", scene.folder().resolve(runs + ".yml").toString()));
            softly.assertThat(saved.exit())
                    .as(name + ": " + saved.out() + saved.err())
                    .isZero();
            run(List.of("import", file, "--json"));
            inputs.resolve(name).toFile().delete();
        });
    }

    private static List<String> with(List<String> options, String... command) {
        return Stream.concat(Stream.of(command), options.stream()).toList();
    }

    @Test
    void metricsAndPgBouncer() throws SQLException {
        try (var web = new TestHttpServer(SecretsDrill::metricsBehindALogin);
                TestPgBouncer bouncer = TestPgBouncer.start(scene.login(), "transaction");
                Connection _ = TestPostgres.connect(bouncer.login())) {
            everyCommand(password -> "http://dba:" + password + "@" + web.hostAndPort() + "/metrics");
            everyCommand(password -> "prometheus+http://dba:" + password + "@" + web.hostAndPort());
            everyCommand(password ->
                    "pgbouncer://" + scene.login().user() + ":" + password + "@127.0.0.1:" + bouncer.port());
        }
    }

    @Test
    void webhooks() {
        var posts = new AtomicInteger();
        try (var web = TestHttpServer.serving(() -> Replies.PAGE);
                var hook = new TestHttpServer(exchange -> {
                    posts.incrementAndGet();
                    TestHttpServer.reply(exchange, 404, exchange.getRequestURI().toString());
                })) {
            String address = hook.url("/services/" + RIGHT + "?key=" + WRONG);
            String out = scene.folder().resolve("alerts").toString();
            var watch = new ArrayList<>(List.of("watch", web.url("/metrics"), "--record", out, "--csv", out + ".csv"));
            watch.addAll(List.of("--duration 8s --interval 100ms --threshold useAbove=1% --threshold aboveFor=100ms"
                    .split(" ", -1)));
            watch.addAll(List.of("--notify", address, "--notify", address.replace("//", "//dba:" + WRONG + "@")));
            watch.addAll(List.of("--notify-command", "echo " + address + "; exit 1"));
            assertThat(run(watch).err()).contains("status 404", "ended with status 1");
            assertThat(posts).hasPositiveValue();
            run(List.of("export", out, "--html", out + ".html", "--journal", out + "-journal.csv"));
            for (String wrong : List.of(address + " x", address.replace("http", "htp"), address.substring(7))) {
                assertThat(run(List.of("watch", web.url("/metrics"), "--notify", wrong))
                                .exit())
                        .isEqualTo(2);
            }
            run(List.of("watch", web.url("/metrics"), "--notfy", address));
            run(List.of("watch", web.url("/metrics"), "--notfy=" + address));
            run(List.of("diagnose", web.url("/metrics"), "--notify", address));
            run(List.of("watch", given("hook.yml", "version: 1\nnotify: " + address)));
        }
    }

    @Test
    void malformedAddresses() {
        try (var web = new TestHttpServer(SecretsDrill::metricsBehindALogin)) {
            List<String> forms = List.of(
                    "jdbc:postgresql://dba:PW@DB/shop",
                    "jdbc:postgresql://DBx/shop?password=PW",
                    "jdbc:postgresql://DB/shop&password=PW",
                    "jdbc:postgresql://DB/shop;password=PW",
                    "jdbc:postgresql://DB?password=PW",
                    "jdbc:postgres://DB/shop?password=PW",
                    "JDBC:POSTGRESQL://DB/shop?PASSWORD=PW",
                    "postgresql://dba:PW@DB/shop",
                    "jdbc:oracle:thin:dba/PW@(DESCRIPTION=",
                    "jdbc:oracle:thin:dba/PW",
                    "jdbc:oracle:dba/PW@//WEB/shop",
                    "jdbc:h2:mem:x;PASSWORD=PW;INIT=x y",
                    "dba/PW@WEB/shop",
                    "dba:PW@WEB",
                    "http://dba:PW@WEBx/metrics",
                    "http://dba:PW@WEB/two words",
                    "http://WEB/metrics?token=PW",
                    "http:/dba:PW@WEB/metrics",
                    "htp://dba:PW@WEB/metrics",
                    "prometheus+http://dba:PW@WEBx",
                    "jmx://dba:PW@WEBx",
                    "jmx://WEBx?password=PW",
                    "pgbouncer://dba:PW@DBx",
                    "pgbouncer://DBx?password=PW");
            for (String form : forms) {
                String address = form.replace("WEB", web.hostAndPort())
                        .replace("/DB", "/127.0.0.1:" + TestPostgres.shared().port())
                        .replace("@DB", "@127.0.0.1:" + TestPostgres.shared().port());
                // In a parameter, the other characters would end the value by the URL's own rules, as an
                // @ does in a form that has none.
                for (String middle :
                        form.contains("=PW") ? List.of("", "@", "%") : List.of("", "@", "%", "/", "?", "#", " ", ":")) {
                    String target = address.replace("PW", MARK + middle + MARK);
                    if (!(form.endsWith("/PW") && middle.equals("@"))) {
                        assertThat(run(List.of("connections", target)).exit())
                                .as(target)
                                .isNotZero();
                    }
                }
                String target = address.replace("PW", WRONG);
                run(List.of("connections", web.url("/metrics"), "--server", target));
                run(List.of("watch", web.url("/metrics"), target));
                run(List.of("watch", web.url("/metrics"), "--duration", target));
                run(List.of("wach", target));
                run(List.of("connections", given("bad.yml", "version: 1\nservers:\n  - name: a\n    url: " + target)));
                run(List.of(
                        "connections", given("bad.yml", "version: 1\nsources:\n  - name: a\n    target: " + target)));
            }
        }
    }

    @Test
    void importedConfiguration() {
        String url = scene.login().url();
        List<String> files = List.of(
                given(
                        "a.properties",
                        "spring.datasource.url=%s?password=%s\nspring.datasource.password=%s\nspring.datasource.hikari.data-source-properties.sslpassword=%s\n"
                                .formatted(url, RIGHT, RIGHT, WRONG)),
                given(
                        "b.yml",
                        "spring.datasource:\n  url: jdbc:oracle:thin:dba/%s@//127.0.0.1:1/x\n  password: ${UNSET:%s}\n"
                                .formatted(RIGHT, WRONG)),
                given("c.csv", "name,url,user,password\norders,%s?password=%s,dba,%s\n".formatted(url, RIGHT, WRONG)),
                given(
                        "d.properties",
                        "jdbcUrl=%s\npassword=${RIGHT}\ndataSource.password=%s\npasword=%s\n"
                                .formatted(url, RIGHT, WRONG)),
                given(
                        "e.properties",
                        "spring.datasource.url=%s\nspring.datasource.hikari.connection-init-sql=select set_config('app.key', '%s', false)\n"
                                .formatted(url, RIGHT)),
                given("broken.yml", "spring.datasource:\n  password: *%s\n".formatted(RIGHT)));
        for (String file : files) {
            CliRun saved = run(List.of(
                    "import", file, "-o", scene.folder().resolve(runs + ".yml").toString()));
            assertThat(saved.exit() == 0).as(saved.err()).isEqualTo(!file.endsWith("broken.yml"));
            run(List.of("import", file, "--json"));
        }
    }

    @Test
    void theWindowAndItsChildren() throws IOException {
        try (Child window = ChildWindow.on(CliRun.urlOf(scene.login()), scene.home(), Map.of())) {
            ChildWindow.see(window, "| recording |");
            for (String action : List.of("Load", "Sizing", "Budget", "Findings", "History", "Servers and sources…")) {
                clean(action, ChildWindow.look(window, action));
            }
            Soon.until(() -> !Scene.samples(scene.recordings().getFirst(), PoolId.hosted("default"))
                    .isEmpty());
            clean("the window's output", window.printed());
        }
        try (DemoApplication application = DemoApplication.start(scene.login())) {
            String line = ProcessHandle.of(application.pid())
                    .orElseThrow()
                    .info()
                    .commandLine()
                    .orElseThrow();
            clean("the demo application's command line", line);
        }
    }

    private void everyCommand(UnaryOperator<String> targetWith) {
        assertThat(runAll(targetWith.apply(RIGHT)))
                .as("the right password is taken")
                .isZero();
        assertThat(runAll(targetWith.apply(WRONG)))
                .as("the wrong one is refused")
                .isNotZero();
    }

    /** The commands that show or store what a target says of itself. */
    private void readAndResize(String target) {
        List<String> commands = COMMANDS.stream()
                .filter(command -> command.matches("(watch .*--record|export .*--html|connections|resize|budget) .*"))
                .toList();
        assertThat(runEach(commands, target)).as(target).isZero();
    }

    private int runAll(String... target) {
        return runEach(COMMANDS, target);
    }

    /** Returns the exit status of the first command. */
    private int runEach(List<String> commands, String... target) {
        String first = scene.folder().resolve(String.valueOf(runs)).toString();
        var exits = new ArrayList<Integer>();
        for (String command : commands) {
            String out = scene.folder().resolve(String.valueOf(runs)).toString();
            CliRun run = run(Stream.of(command.split(" ", -1))
                    .flatMap(word -> word.equals("TARGET")
                            ? Stream.of(target)
                            : Stream.of(
                                    word.startsWith("OUT0") ? word.replace("OUT0", first) : word.replace("OUT", out)))
                    .toList());
            softly.assertThat(run.err()).as(command).doesNotContain("--help");
            exits.add(run.exit());
        }
        return exits.getFirst();
    }

    private CliRun run(List<String> arguments) {
        runs++;
        CliRun run = poolscope.run(arguments);
        clean(String.join(" ", arguments), run.out() + run.err());
        return run;
    }

    private void clean(String where, String text) {
        List<String> leaks = text.lines()
                .filter(line -> Stream.of(MARK, basic(RIGHT), basic(WRONG))
                        .anyMatch(secret -> line.toLowerCase(Locale.ROOT).contains(secret.toLowerCase(Locale.ROOT))))
                .toList();
        if (!leaks.isEmpty()) {
            softly.fail(where + " => " + leaks.getFirst());
        }
    }

    private String given(String name, String content) {
        try {
            return Files.writeString(inputs.resolve(name), content).toString();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String basic(String password) {
        return Base64.getEncoder().encodeToString(("dba:" + password).getBytes(StandardCharsets.UTF_8));
    }

    private static void metricsBehindALogin(HttpExchange exchange) throws IOException {
        if (!("Basic " + basic(RIGHT)).equals(exchange.getRequestHeaders().getFirst("Authorization"))) {
            TestHttpServer.reply(exchange, 401, "");
        } else if (exchange.getRequestURI().getPath().startsWith("/api")) {
            TestHttpServer.reply(exchange, 200, Replies.prometheus(System.currentTimeMillis() / 1_000));
        } else {
            TestHttpServer.reply(exchange, 200, Replies.PAGE);
        }
    }
}
