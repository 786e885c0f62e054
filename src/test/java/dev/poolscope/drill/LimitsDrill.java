package dev.poolscope.drill;

import static org.assertj.core.api.Assertions.assertThat;

import dev.poolscope.server.Login;
import dev.poolscope.testing.CliRun;
import dev.poolscope.testing.Scripts;
import dev.poolscope.testing.TestHttpServer;
import dev.poolscope.testing.TestPostgres;
import dev.poolscope.util.BadInputException;
import dev.poolscope.workspace.Preferences;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.util.ReflectionUtils;

/** Input past each limit is refused in one sentence, in a heap of 128 MB. */
class LimitsDrill {
    private static final String SERVER = "version: 1\nservers:\n  - {name: a, url: 'jdbc:h2:mem:a', user: sa}\n";
    private static final String URL = "spring.datasource.url=jdbc:h2:mem:a\n";
    private static final String PROMETHEUS = "{\"status\":\"success\",\"data\":{\"result\":[";
    private static final String ONE_POOL = "{\"metric\":{\"__name__\":\"hikaricp_connections\"},\"values\":[";
    private static final Duration QUICKLY = Duration.ofSeconds(10);

    @TempDir
    static Path folder;

    private static Commands capped;

    private static TestHttpServer web;
    private static volatile String reply = "";

    /** In the command, FILE is a file with the content, and WEB a server that replies with it. */
    record Input(String name, String command, Supplier<String> content, String refusal) {
        @Override
        public String toString() {
            return name;
        }
    }

    @BeforeAll
    static void start() throws IOException {
        Stream.of("docker", "kubectl")
                .forEach(client ->
                        Scripts.write(folder.resolve("bin").resolve(client), "exec sh '" + folder + "/input.sh'"));
        web = TestHttpServer.serving(() -> reply);
    }

    /** A heap that one input has filled does not fail the others. */
    @BeforeEach
    void revive() throws IOException {
        if (capped == null || !capped.child.handle().isAlive()) {
            capped = new Commands(
                    folder.resolve("home"), Map.of("PATH", folder.resolve("bin") + ":" + System.getenv("PATH")));
        }
    }

    @AfterAll
    static void stop() {
        capped.close();

        web.close();
    }

    private static String many(int count, IntFunction<String> each) {
        return IntStream.range(0, count).mapToObj(each).collect(Collectors.joining());
    }

    private static Input workspace(String name, Supplier<String> content, String refusal) {
        return new Input("workspace: " + name, "budget FILE.yml", content, refusal);
    }

    private static Input imported(String type, String name, Supplier<String> content, String refusal) {
        return new Input("import: " + name, "import FILE." + type, content, refusal);
    }

    private static Input script(String name, Supplier<String> content, String refusal) {
        return new Input("script: " + name, "load jdbc:h2:mem:a --duration 1s -f FILE.sql", content, refusal);
    }

    /** The content is the shell script that stands in for the client. */
    private static Input far(String name, String target, String script, String refusal) {
        return new Input("far side: " + name, "connections " + target, () -> script, refusal);
    }

    private static Input page(String name, Supplier<String> content, String refusal) {
        return new Input("metrics: " + name, "connections WEB/metrics", content, refusal);
    }

    private static Input prometheus(String name, Supplier<String> content, String refusal) {
        return new Input("Prometheus: " + name, "connections prometheus+WEB", content, refusal);
    }

    private static Input typed(String name, String command, String refusal) {
        return new Input("typed: " + name, command, () -> "", refusal);
    }

    static Stream<Input> inputs() {
        String aliases = "a0: &a0 [x, x, x, x, x, x, x, x, x]\n"
                + many(20, i -> "a%d: &a%d [%s]\n".formatted(i + 1, i + 1, ("*a" + i + ", ").repeat(9)));
        return Stream.of(
                workspace("size", () -> "#".repeat(3 << 20), "2 MB"),
                typed("endless workspace", "budget /dev/zero", "2 MB"),
                workspace("nesting", () -> "pools: " + "[".repeat(500_000), "30"),
                workspace(
                        "entries",
                        () -> SERVER + "pools:\n" + many(10_001, i -> "  - name: p" + i + "\n"),
                        "limit of 10000"),
                workspace("tiny values", () -> SERVER + "pools: [" + "a,".repeat(1_000_000) + "]", "200000"),
                workspace(
                        "keys",
                        () -> SERVER + "pools:\n  - name: a\n    driverProperties:\n"
                                + many(101, i -> "      k" + i + ": 1\n"),
                        "limit of 100"),
                workspace(
                        "merges",
                        () -> SERVER + "pools:\n  - &p {name: a}\n  - {name: b, <<: [" + "*p, ".repeat(9) + "]}",
                        "merge"),
                workspace("value", () -> SERVER + "pools:\n  - name: " + "x".repeat(1_900_000), "8192"),
                workspace("aliases", () -> SERVER + aliases, "unknown key"),
                imported("yml", "size", () -> "#".repeat(3 << 20), "2 MB"),
                imported("yml", "nesting", () -> "{a: ".repeat(200_000), "30"),
                imported("yml", "documents", () -> "a: 1\n---\n".repeat(200_000), "limit of"),
                imported("yml", "aliases", () -> aliases, "200000"),
                imported("yml", "tiny values", () -> "a: [" + "a,".repeat(1_000_000) + "]", "200000"),
                imported("properties", "properties documents", () -> "a=1\n#---\n".repeat(200_000), "2000"),
                imported("properties", "many keys", () -> many(220_000, i -> "k" + i + "=\n"), "50000"),
                imported(
                        "properties",
                        "value",
                        () -> URL + "spring.datasource.username=" + "x".repeat(1_900_000),
                        "8192"),
                imported(
                        "properties",
                        "placeholders",
                        () -> "spring.datasource.url=${a0}\n"
                                + many(200, i -> "a%d=${a%d}${a%d}\n".formatted(i, i + 1, i + 1)),
                        "100 placeholders"),
                imported(
                        "properties",
                        "nested placeholders",
                        () -> "spring.datasource.url=" + "${a:".repeat(1_500) + "}".repeat(1_500),
                        "100 placeholders"),
                imported("properties", "keys just within", () -> many(50_000, i -> "k" + i + "=\n"), "No pool"),
                imported("yml", "values just within", () -> many(99_000, i -> "k" + i + ": a\n"), "50000"),
                imported("csv", "pools", () -> "name,url\n" + many(80_000, i -> "p" + i + ",jdbc:h2:mem:a\n"), "10000"),
                imported("csv", "columns", () -> "name,url\n" + ",".repeat(2_000_000), "heading"),
                imported("csv", "tiny rows", () -> "name,url\n" + "a\n".repeat(1_000_000), "No pool"),
                imported("xml", "XML elements", () -> "<Context>" + "<a/>".repeat(500_000), "50000"),
                imported("xml", "XML nesting", () -> "<a>".repeat(600_000), "30"),
                imported(
                        "xml",
                        "XML entities",
                        () -> "<!DOCTYPE a [<!ENTITY b 'x'><!ENTITY c '&b;&b;'>]><Context>&c;</Context>",
                        "entity"),
                imported(
                        "xml",
                        "XML value",
                        () -> "<Context><Resource name='a' type='DataSource' url='" + "x".repeat(1_900_000)
                                + "'/></Context>",
                        "8192"),
                imported("xml", "XML name", () -> "<datasource jndi-name='" + "x".repeat(1_900_000) + "'/>", "8192"),
                imported(
                        "ini",
                        "PgBouncer's databases",
                        () -> "[databases]\n" + many(90_000, i -> "d" + i + "=host=db\n"),
                        "10000"),
                imported(
                        "ini", "PgBouncer's value", () -> "[databases]\na=host=" + ":".repeat(1_900_000) + "x", "8192"),
                imported(
                        "yml",
                        "Compose's services",
                        () -> "services:\n"
                                + many(
                                        10_001,
                                        i -> "  s" + i + ": {environment: [SPRING_DATASOURCE_URL=jdbc:h2:mem:a]}\n"),
                        "10000"),
                imported(
                        "yml",
                        "Compose's value",
                        () -> "services: {a: {environment: {A: " + "x".repeat(1_000) + ", SPRING_DATASOURCE_URL: '"
                                + "$A".repeat(900_000) + "'}}}",
                        "8192"),
                imported(
                        "yml",
                        "Kubernetes' references",
                        () -> "apiVersion: v1\nkind: Pod\nspec:\n  containers:\n  - env:\n    - {name: A0, value: xx}\n"
                                + many(60, i -> "    - {name: A%d, value: $(A%d)$(A%d)}\n".formatted(i + 1, i, i)),
                        "8192"),
                far("no end of line", "docker://a", "yes | tr -d '\\n'", "32 MB"),
                far("endless lines", "docker://a", "echo poolscope-ready; exec yes", "32 MB"),
                far("endless pods", "k8s://a/deployment/a", "exec yes '{}'", "32 MB"),
                far("nested pods", "k8s://a/deployment/a", "yes '[' | head -c 1000000", "not JSON"),
                far("half a reply", "k8s://a/deployment/a", "printf '{\"kind\": \"Depl'", "not JSON"),
                far("half an answer", "docker://a", "echo poolscope-ready; printf 10", "ended"),
                typed("files", "import" + " FILE.yml".repeat(1_001), "1000"),
                script("size", () -> "select 1;\n".repeat(300_000), "2 MB"),
                typed("endless script", "load jdbc:h2:mem:a -f /dev/zero", "2 MB"),
                script("brackets", () -> "\\set a " + "(".repeat(900) + "1" + ")".repeat(900), "deep"),
                script("tokens", () -> "\\set a " + "1+".repeat(400_000) + "1", "2000"),
                script("conditions", () -> "\\if true\n".repeat(50_000), "deep"),
                script("arguments", () -> "\\set a least(" + "1,".repeat(17) + "1)", "arguments"),
                page("size", () -> "# padding\n".repeat(4 << 20), "32 MB"),
                page(
                        "labels",
                        () -> "hikaricp_connections{" + many(50_000, i -> "l" + i + "=\"x\",") + "} 1",
                        "100 labels"),
                page("pools", () -> many(10_001, i -> "hikaricp_connections{pool=\"" + i + "\"} 1\n"), "pools"),
                page(
                        "tiny series",
                        () -> many(700_000, i -> "hikaricp_connections{pool=\"" + i + "\"} 1\n"),
                        "more than"),
                page("nesting", () -> "{\"a\":".repeat(1_000_000), "JSON"),
                page("tiny values", () -> "{\"names\":[" + "{},".repeat(10_000_000) + "{}]}", "1 MB"),
                page("line", () -> "#".repeat(30 << 20), "1 MB"),
                page(
                        "all labels",
                        () -> many(
                                9_000,
                                i -> "hikaricp_connections{" + many(99, j -> "l" + j + "=\"" + i + "\",") + "} 1\n"),
                        "100,000 labels"),
                page(
                        "long labels",
                        () -> many(60, i -> "hikaricp_connections{pool=\"" + i + "x".repeat(500_000) + "\"} 1\n"),
                        "4,000,000"),
                page(
                        "buckets",
                        () -> many(400_000, i -> "hikaricp_connections_usage_seconds_bucket{le=\"" + -i + "\"} 1\n"),
                        "1,000 buckets"),
                page(
                        "Actuator pools",
                        () -> "{\"names\":[\"hikaricp.connections\"],\"availableTags\":[{\"tag\":\"pool\",\"values\":["
                                + many(200, i -> "\"p" + i + "\",") + "\"x\"]}]}",
                        "200 pools"),
                prometheus("size", () -> PROMETHEUS + " ".repeat(40 << 20), "32 MB"),
                prometheus("nesting", () -> PROMETHEUS + "[".repeat(1_000_000), "JSON"),
                prometheus(
                        "tiny series",
                        () -> PROMETHEUS
                                + many(
                                        350_000,
                                        i -> "{\"metric\":{\"__name__\":\"hikaricp_connections\",\"pool\":\"" + i
                                                + "\"},\"value\":[1,\"1\"]},")
                                + "{}]}}",
                        "10,000 pools"),
                prometheus(
                        "values",
                        () -> PROMETHEUS + (ONE_POOL + "[1,1],".repeat(100_000) + "[]]},").repeat(40) + "{}]}}",
                        "1,000,000 values"),
                prometheus(
                        "moments",
                        () -> PROMETHEUS + ONE_POOL + many(50_000, i -> "[" + i + ",1],") + "[]]}]}}",
                        "12 moments"),
                workspace(
                        "selector",
                        () -> "version: 1\nsources:\n  - {name: a, target: 'prometheus+" + web.url("")
                                + "', options: {selector: 'a=\"" + "x".repeat(500) + "\"'}}",
                        "500"),
                new Input(
                        "certificate: size",
                        "connections jmx://HOST?certificate=FILE.pem",
                        () -> "x".repeat(2 << 20),
                        "1 MB"),
                workspace("pool name", () -> SERVER + "pools:\n  - {server: a, name: " + "x".repeat(201) + "}", "200"),
                new Input(
                        "recording: no recording",
                        "export FILE.poolscope --csv FILE.out",
                        () -> "x".repeat(40 << 20),
                        "recording"),
                typed("URL", "budget jdbc:h2:mem:" + "x".repeat(100_000), "8192"),
                typed("duration", "watch jdbc:h2:mem:a --duration 999999999999d", "too long"),
                typed("interval", "watch jdbc:h2:mem:a --interval 1ms", "100ms"),
                typed("pool size", "load jdbc:h2:mem:a --size 10001", "10000"),
                typed("callers", "load jdbc:h2:mem:a -c 2000000000", "10,000"),
                typed("rate", "load jdbc:h2:mem:a -R 2000000000", "1,000,000"),
                typed("scale", "load jdbc:h2:mem:a -b tpcb -s 101 --yes", "100"),
                typed("sessions", "budget jdbc:h2:mem:a --limit 1000001", "1000000"),
                typed("replicas", "budget jdbc:h2:mem:a --replicas 10001", "10000"));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("inputs")
    void isRefused(Input input) throws IOException {
        reply = input.content().get();
        String file = folder.resolve("input").toString();
        Matcher type = Pattern.compile("FILE(\\.\\w+)").matcher(input.command());
        Files.writeString(Path.of(file + (type.find() ? type.group(1) : ".sh")), reply);
        List<String> arguments = Stream.of(input.command().split(" ", -1))
                .map(word -> word.replace("WEB", web.url(""))
                        .replace("HOST", web.hostAndPort())
                        .replace("FILE", file))
                .toList();

        assertRefused(capped, arguments, input.refusal());
    }

    static void assertRefused(Commands poolscope, List<String> arguments, String refusal) {
        Duration before = cpuTime(poolscope);
        CliRun run = poolscope.run(arguments);

        assertThat(run.exit()).isNotZero();
        assertThat(run.err().replaceAll("\\S*junit\\S*", ""))
                .contains(refusal)
                .hasLineCount(1)
                .hasSizeLessThan(400)
                .doesNotContain("Poolscope failed", "Exception", "heap");
        assertThat(cpuTime(poolscope).minus(before)).isLessThan(QUICKLY);
    }

    /** Unlike the clock, it does not depend on the machine's load. */
    private static Duration cpuTime(Commands poolscope) {
        return poolscope.child.handle().info().totalCpuDuration().orElseThrow();
    }

    static Stream<Input> largestReplies() {
        IntFunction<String> bucket =
                i -> "hikaricp_connections_usage_seconds_bucket{pool=\"%d\",le=\"%d\"} 1\n".formatted(i / 500, i % 500);
        IntFunction<String> result =
                i -> ("{\"metric\":{\"__name__\":\"hikaricp_connections_usage_seconds_bucket\",\"pool\":\"%d\","
                                + "\"le\":\"%d\"},\"value\":[1,\"1\"]},")
                        .formatted(i / 290, i % 290);
        IntFunction<String> labels = pool -> many(10, i -> "label%d=\"%033d\",".formatted(i, pool * 10 + i));
        return Stream.of(
                page("buckets", () -> many(500_000, bucket), "1000"),
                page(
                        "pools and labels",
                        () -> many(10_000, i -> "hikaricp_connections{" + labels.apply(i) + "pool=\"" + i + "\"} 1\n"),
                        "10000"),
                prometheus("buckets", () -> PROMETHEUS + many(290_000, result) + "{}]}}", "1000"));
    }

    /** In place of a refusal, these name how many pools they have. */
    @ParameterizedTest(name = "{0}")
    @MethodSource("largestReplies")
    void justWithinTheLimitsIsRead(Input input) throws IOException {
        reply = input.content().get();
        String target = input.command().replace("connections ", "").replace("WEB", web.url(""));

        Path csv = folder.resolve("largest.csv");
        CliRun run = capped.run(
                List.of("watch", target, "--duration", "8s", "--interval", "4s", "--force", "--csv", csv.toString()));

        assertThat(run.exit()).as(run.err()).isZero();
        assertThat(Files.readAllLines(csv).stream()
                        .skip(1)
                        .map(row -> row.split(",", 4)[2])
                        .distinct())
                .hasSize(Integer.parseInt(input.refusal()));
    }

    @Test
    void aFolderOfScripts() throws IOException {
        Path scripts = Files.createDirectories(folder.resolve("scripts"));
        List<String> load = List.of("load", "jdbc:h2:mem:a", "--duration", "1s", "-f", scripts.toString());
        Path rows = Files.writeString(scripts.resolve("0.jsonl"), "{\"a\": 1}\n".repeat(200_000));
        Files.writeString(scripts.resolve("a.sql"), "\\draw 0.jsonl\n".repeat(50_000) + "\\wrong");
        assertRefused(capped, load, "not a script command");

        for (int i = 1; i < 128; i++) {
            Files.createLink(scripts.resolve(i + ".jsonl"), rows);
        }
        Files.writeString(scripts.resolve("a.sql"), many(128, i -> "\\draw " + i + ".jsonl\n"));
        assertRefused(capped, load, "32 MB");

        Files.writeString(scripts.resolve("a.sql"), "\\draw a" + " ".repeat(1_900_000) + "b");
        assertRefused(capped, load, "1,000,000 characters");
        Files.writeString(scripts.resolve("a.sql"), "\\draw " + "a".repeat(900_000));
        assertRefused(capped, load, "name of a file");
        Files.writeString(scripts.resolve("a.sql"), "\\draw b.jsonl");
        Files.writeString(scripts.resolve("b.jsonl"), "{\"a\":[".repeat(200_000));
        assertRefused(capped, load, "b.jsonl, line 1");
        Files.writeString(scripts.resolve("weights.txt"), "a" + " ".repeat(1_900_000) + "b");
        assertRefused(capped, load, "a whole weight");
    }

    @Test
    void aValueOfARecording() throws SQLException {
        String file = folder.resolve("value.poolscope").toString();
        assertThat(capped.run(List.of("watch", "jdbc:h2:mem:a", "--duration", "1s", "--record", file))
                        .exit())
                .isZero();
        try (Connection recording = DriverManager.getConnection("jdbc:sqlite:" + file);
                Statement statement = recording.createStatement()) {
            statement.execute("update pool set name = hex(zeroblob(100000000))");
        }

        assertRefused(capped, List.of("export", file, "--csv", file + ".csv"), "damaged");
    }

    @Test
    void whatOnlyTheWindowReads() throws IOException {
        Path home = Files.createDirectories(folder.resolve("window-home"));
        try (var child = new Child(home, Map.of(), WindowInputs.class)) {
            assertThat(child.ask(String.class, List.of("pattern", "p{1..2000}")))
                    .isEqualTo("2000 names");
            assertThat(child.ask(String.class, List.of("pattern", "p{1..999999999}{1..999999999}")))
                    .contains("more than 2000");
            assertThat(child.ask(String.class, List.of("pattern", "p".repeat(1_000_000) + "{1..2000}")))
                    .contains("200");

            Path preferences = lengthened(Files.createFile(home.resolve("large.properties")));
            child.ask(String.class, List.of("preferences", preferences.toString()));
            child.awaitPrinted("is ignored");
        }
    }

    /** Answers with what became of a name pattern or a file of preferences. */
    static final class WindowInputs {
        private WindowInputs() {}

        static void main() throws ReflectiveOperationException {
            Method expand =
                    Class.forName("dev.poolscope.ui.forms.NamePattern").getDeclaredMethod("expand", String.class);
            expand.setAccessible(true);
            Child.serve(request -> {
                try {
                    return request.getFirst().equals("pattern")
                            ? ((List<?>) ReflectionUtils.invokeMethod(expand, null, request.getLast())).size()
                                    + " names"
                            : Preferences.at(Path.of(request.getLast()))
                                    .recentFiles()
                                    .toString();
                } catch (BadInputException refused) {
                    return refused.getMessage();
                }
            });
        }
    }

    private static Path lengthened(Path file) throws IOException {
        try (var open = new RandomAccessFile(file.toFile(), "rw")) {
            open.setLength(200 << 20);
        }
        return file;
    }

    @Test
    void aLargePasswordFileIsIgnored() throws IOException {
        Login login = TestPostgres.shared().newDatabase();
        Path home = Files.createDirectories(folder.resolve("large-home"));
        Path passwords = Files.writeString(
                home.resolve("pgpass"), "*:*:*:*:" + login.password().reveal() + "\n");
        Files.setPosixFilePermissions(passwords, PosixFilePermissions.fromString("rw-------"));
        List<String> watch = List.of("watch", login.url() + "?user=" + login.user(), "--duration", "1s");
        try (var poolscope = new Commands(home, Map.of("PGPASSFILE", passwords.toString()))) {
            assertThat(poolscope.run(watch).exit()).isZero();
            lengthened(passwords);

            assertRefused(poolscope, watch, "password");
        }
    }
}
