package dev.poolscope.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.poolscope.server.Login;
import dev.poolscope.testing.TestPgBouncer;
import dev.poolscope.testing.TestPostgres;
import java.net.URI;
import java.nio.file.Files;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;

/**
 * Times each command of the packaged program as a new process, on an {@link Estate} and on one ten times as large. The
 * time that a command is told to watch or measure is left out. Needs Linux. The arguments are those of {@link Timings}.
 */
public final class CommandsBench extends TimedCommands {
    private static final int WATCH_MILLIS = 500;
    private static final String BRIEFLY = " --duration " + WATCH_MILLIS + "ms";

    private int resizes;

    private CommandsBench(Timings timings, Estate estate) {
        super(timings, estate);
    }

    public static void main(String[] arguments) throws Exception {
        var timings = new Timings(arguments, "CPU");
        for (int scale : Timings.SCALES) {
            try (var estate = new Estate(scale)) {
                var bench = new CommandsBench(timings, estate);
                bench.files();
                bench.hosted();
                bench.recording();
                bench.pgBouncer();
                bench.application();
                new LiveCommands(timings, estate).run();
            }
        }
        timings.print();
    }

    private void files() throws Exception {
        Predicate<JsonNode> imported = json -> json.path("pools").size() == estate.pools;
        time("import: Spring", "import " + estate.springConfiguration() + " -o out.yml --force", 0, imported);
        time("import: spreadsheet", "import " + estate.spreadsheet() + " -o out.yml --force", 0, imported);
        time("import: Kubernetes", "import " + estate.manifests() + " -o out.yml --force", 0, imported);
        time("import: Compose", "import " + estate.compose() + " -o out.yml --force", 0, imported);
        String budget = "budget " + estate.workspace();
        time("budget: workspace", budget, 0, json -> !json.at("/servers/0/fits").asBoolean(true));
        time("budget --fit: workspace", budget + " --fit", 0, this::isFitted);
        diagnose("workspace", estate.workspace().toString(), estate.pools);
    }

    /** These include the server's logins. */
    private void hosted() throws Exception {
        Files.writeString(estate.folder.resolve("work.sql"), "select pg_sleep(0.05);\n");
        String work = estate.url() + " --yes -f work.sql";
        int size = 10 * estate.scale;
        watch("workspace", estate.workspace() + " --yes");
        time(
                "load: 10 connections",
                "load " + work + " --size " + size + " --clients " + size + " --warmup 0" + BRIEFLY,
                WATCH_MILLIS,
                json -> json.path("transactions").asInt() >= size);
        time(
                "compare: 10 callers",
                "compare " + work + " --size " + size + " --clients " + size + BRIEFLY,
                3 * WATCH_MILLIS,
                json -> json.at("/styles/2/tps").asDouble() > 0);
        if (estate.scale == 1) {
            repeat("tune: besides the search", row -> {
                Run run = run("tune " + work + " --max-size 2 --time 2s --json", false);
                assertThat(run.json().path("points")).isNotEmpty();
                add(row, run, 1_000 * run.json().path("seconds").asDouble());
            });
            repeat("demo: first line", row -> {
                Run run = run("demo --text", true);
                assertThat(run.output()).as(run.errors()).isNotBlank();
                add(row, run, 0);
            });
        }
    }

    private void recording() throws Exception {
        Predicate<JsonNode> allRows = json -> json.toString().contains(String.valueOf(estate.pools * Estate.HOUR));
        export("--csv", "--csv out.csv", allRows);
        export("--spreadsheet", "--spreadsheet --csv out.csv", allRows);
        export("--time", "--time time.csv", longerThan("time.csv", 1_000_000));
        export("--html", "--html out.html", longerThan("out.html", 10_000));
        export("--markdown", "--markdown out.md", longerThan("out.md", 200));
        repeat(
                "budget --demand: recording",
                row -> once(
                        row,
                        "budget " + estate.workspace() + " --fit --demand " + estate.recording(),
                        0,
                        json -> isFitted(json) && json.at("/servers/0/peak").asInt(0) > estate.pools));
    }

    private void export(String name, String options, Predicate<JsonNode> check) throws Exception {
        repeat(
                "export " + name + ": recording",
                row -> once(row, "export " + estate.recording() + " --force " + options, 0, check));
    }

    private Predicate<JsonNode> longerThan(String file, int bytes) {
        return _ -> estate.folder.resolve(file).toFile().length() > bytes;
    }

    private void pgBouncer() throws Exception {
        if (!timings.wants("watch: PgBouncer", "connections: PgBouncer", "budget: PgBouncer", "resize: PgBouncer")) {
            return;
        }
        URI server = URI.create(estate.login.url().substring("jdbc:".length()));
        List<String> tenants = Estate.tenants(estate.pools - 1);
        String entries = tenants.stream()
                .map(name -> name + " = host=127.0.0.1 port=" + server.getPort() + " dbname="
                        + server.getPath().substring(1))
                .collect(Collectors.joining("\n", "[databases]\n", ""));
        try (var bouncer = TestPgBouncer.start(estate.login, "transaction", entries)) {
            for (String tenant : tenants) {
                String url = "jdbc:postgresql://127.0.0.1:" + bouncer.port() + "/" + tenant;
                TestPostgres.execute(new Login(url, estate.login.user(), estate.login.password()), "select 1");
            }
            String target =
                    "pgbouncer://" + estate.login.user() + "@127.0.0.1:" + bouncer.port() + " --server " + estate.url();
            String one = target + " --pool tenant_001/" + estate.login.user();
            watch("PgBouncer", target);
            time(
                    "connections: PgBouncer",
                    "connections " + one,
                    0,
                    json -> json.path("connections").size() == 1);
            time(
                    "budget: PgBouncer",
                    "budget " + target,
                    0,
                    json -> json.at("/servers/0/ceiling").asInt() >= 20 * estate.pools);
            resize("PgBouncer", one, 20);
        }
    }

    private void application() throws Exception {
        if (!timings.wants(
                "watch: pid",
                "watch: JMX",
                "watch: metrics",
                "connections: pid",
                "budget --fit: pid",
                "diagnose: pid",
                "diagnose: metrics",
                "advise: pid",
                "resize: pid",
                "resize: JMX",
                "close a tenth: pid")) {
            return;
        }
        try (var application = new EstateApplication(estate)) {
            String server = " --server " + estate.url();
            watch("JMX", application.jmx);
            resize("JMX", application.jmx + " --pool orders", estate.connections);
            watch("metrics", application.metrics);
            // Metrics do not show which server an empty pool uses, so there is no budget to be over.
            time(
                    "diagnose: metrics",
                    "diagnose " + application.metrics + server + " --duration 1600ms",
                    1_600,
                    json -> json.toString().contains("tenant_001"));

            String pid = application.pid + server;
            String orders = pid + " --pool orders";
            watch("pid", pid);
            time(
                    "connections: pid",
                    "connections " + orders,
                    0,
                    json -> json.path("connections").size() >= estate.connections);
            time("budget --fit: pid", "budget " + pid + " --fit --duration 0s", 0, this::isFitted);
            diagnose("pid", pid, 1);
            time(
                    "advise: pid",
                    "advise " + orders + BRIEFLY,
                    WATCH_MILLIS,
                    json -> json.path("peakActive").asInt() >= estate.connections * 0.9);
            resize("pid", orders, estate.connections);
            repeat("close a tenth: pid", row -> {
                application.leak();
                once(
                        row,
                        "close " + pid + " --pool leaky --held-over 1ms --yes",
                        0,
                        json -> json.path("verified").asInt() == estate.connections / 10);
            });
        }
    }

    private void watch(String kind, String target) throws Exception {
        time(
                "watch: " + kind,
                "watch " + target + BRIEFLY,
                WATCH_MILLIS,
                json -> json.path("pools").size() == estate.pools);
    }

    private void resize(String kind, String pool, int size) throws Exception {
        repeat(
                "resize: " + kind,
                row -> once(
                        row,
                        "resize " + pool + " --yes --max " + (size + ++resizes),
                        0,
                        json -> json.path("settled").asBoolean()));
    }

    private boolean isFitted(JsonNode budget) {
        int fitted = budget.at("/servers/0/fittedCeiling").asInt(0);
        return fitted >= estate.pools
                && fitted <= budget.at("/servers/0/usable").asInt();
    }

    private void diagnose(String kind, String target, int leastFindings) throws Exception {
        time(
                "diagnose: " + kind,
                "diagnose " + target + " --threshold confirmAfter=100ms --duration 1600ms",
                1_600,
                json -> json.path("findings").size() >= leastFindings
                        && json.path("findings").findValuesAsString("kind").contains("over-budget"));
    }
}
