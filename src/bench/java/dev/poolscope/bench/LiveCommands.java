package dev.poolscope.bench;

import dev.poolscope.testing.TestSshd;
import java.util.function.Predicate;
import tools.jackson.databind.JsonNode;

/** The rows of {@link CommandsBench} for a blocked server, an application at work, and a service of three replicas. */
final class LiveCommands extends TimedCommands {
    private static final int WATCH_MILLIS = 3_000;
    private static final String FOR_A_WHILE = " --duration " + WATCH_MILLIS + "ms";

    /** For so long the first replica is watched. */
    private static final int CANARY_MILLIS = 8_000;

    private int runs;

    LiveCommands(Timings timings, Estate estate) {
        super(timings, estate);
    }

    void run() throws Exception {
        if (timings.wants("sessions: blocked server")) {
            try (var sessions = new BlockedSessions(estate)) {
                time(
                        "sessions: blocked server",
                        "sessions " + estate.url(),
                        0,
                        json -> json.path("sessions").size() >= sessions.count
                                && json.path("blocking").size() > sessions.waiting);
            }
        }
        if (timings.wants("profile: at work", "capture: at work", "advise: at work")) {
            try (var application = new WorkingApplication(estate)) {
                atWork(application.pid + " --yes --server " + estate.url() + FOR_A_WHILE);
            }
        }
        if (timings.wants(
                "watch: service",
                "connections: service",
                "diagnose: service",
                "resize: service",
                "watch: service by ssh")) {
            try (var service = new LightService(estate.login, 3 * estate.scale)) {
                service(service, 3 * estate.scale);
            }
        }
    }

    private void atWork(String target) throws Exception {
        time(
                "profile: at work",
                "profile " + target,
                WATCH_MILLIS,
                json -> json.at("/pools/0/samples").asInt(0) > 20);
        repeat(
                "capture: at work",
                row -> once(
                        row,
                        "capture " + target + " -o capture" + ++runs,
                        WATCH_MILLIS,
                        json -> json.path("scripts").size() == Math.min(100, 20 * estate.scale)));
        time(
                "advise: at work",
                "advise " + target,
                WATCH_MILLIS,
                json -> !json.path("whatIf").isEmpty());
    }

    private void service(LightService service, int replicas) throws Exception {
        String options = " --yes --server " + estate.url();
        String target = "jvm:" + service.marker + options;
        Predicate<JsonNode> watched = json -> json.path("pools").size() >= replicas;
        time("watch: service", "watch " + target + " --duration 500ms", 500, watched);
        time(
                "connections: service",
                "connections " + target,
                0,
                json -> json.path("connections").size() == replicas);
        time(
                "diagnose: service",
                "diagnose " + target + FOR_A_WHILE,
                WATCH_MILLIS,
                json -> json.path("gaps").isEmpty());
        if (timings.wants("watch: service by ssh")) {
            try (TestSshd sshd = TestSshd.start()) {
                environment.putAll(sshd.env());
                time(
                        "watch: service by ssh",
                        "watch " + service.through(sshd) + options + " --duration 500ms",
                        500,
                        watched);
            }
        }
        repeat(
                "resize: service",
                row -> once(
                        row,
                        "resize " + target + " --min-idle 1 --max " + (2 + runs++),
                        CANARY_MILLIS,
                        json -> json.path("settled").asBoolean()));
    }
}
