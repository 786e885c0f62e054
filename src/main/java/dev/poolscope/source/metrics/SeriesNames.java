package dev.poolscope.source.metrics;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What each series means, in each scheme of names. */
final class SeriesNames {
    /** Best first: an application may export one pool in several. */
    enum Scheme {
        MICROMETER("Micrometer", "pool"),
        HIKARI("HikariCP", "pool"),
        OPEN_TELEMETRY("OpenTelemetry", "db_client_connection_pool_name", "pool_name"),
        /** As Quarkus exports it, with no maximum. */
        AGROAL("Agroal", "datasource"),
        /** Druid exports nothing itself; these are the names that the usual collectors for it share. */
        DRUID("Druid", "pool", "name"),
        /** All that Spring Boot exports about a pool that has not started. */
        DATA_SOURCE("Spring Boot data source", "name");

        private final String label;

        @SuppressWarnings("ImmutableEnumChecker")
        private final List<String> poolLabels;

        Scheme(String label, String... poolLabels) {
            this.label = label;
            this.poolLabels = List.of(poolLabels);
        }

        String label() {
            return label;
        }

        List<String> poolLabels() {
            return poolLabels;
        }
    }

    enum Subject {
        ACTIVE,
        IDLE,
        /** Active or idle, by the value of a label. */
        BY_STATE,
        WAITING,
        TOTAL,
        MAXIMUM,
        MINIMUM,
        TIMEOUTS,
        ACQUIRE,
        USAGE
    }

    enum Part {
        /** For a timer, a quantile. */
        VALUE,
        COUNT,
        SUM,
        MAX,
        BUCKET
    }

    /** For a timer, {@code millis} is the length of its unit. */
    record Meaning(Scheme scheme, Subject subject, Part part, double millis) {}

    static final String START_TIME = "process_start_time_seconds";

    private static final List<String> PREFIXES = Stream.concat(
                    Stream.of(
                            "hikaricp_",
                            "db_client_connection",
                            "jdbc_connections_",
                            "agroal_",
                            "vendor_agroal_",
                            "druid_active_count",
                            "druid_pooling_count",
                            "druid_wait_thread_count",
                            "druid_max_active",
                            "druid_min_idle"),
                    OtherLibraries.prefixes())
            .toList();
    private static final Map<String, Meaning> MEANINGS = new TreeMap<>();

    static {
        values(
                Scheme.MICROMETER,
                "hikaricp_connections",
                Map.of(
                        "", Subject.TOTAL,
                        "_active", Subject.ACTIVE,
                        "_idle", Subject.IDLE,
                        "_pending", Subject.WAITING,
                        "_max", Subject.MAXIMUM,
                        "_min", Subject.MINIMUM,
                        "_timeout", Subject.TIMEOUTS,
                        "_timeout_total", Subject.TIMEOUTS));
        timerInAnyUnit(Scheme.MICROMETER, Subject.ACQUIRE, "hikaricp_connections_acquire");
        timerInAnyUnit(Scheme.MICROMETER, Subject.USAGE, "hikaricp_connections_usage");

        values(
                Scheme.HIKARI,
                "hikaricp_",
                Map.of(
                        "active_connections", Subject.ACTIVE,
                        "idle_connections", Subject.IDLE,
                        "pending_threads", Subject.WAITING,
                        "max_connections", Subject.MAXIMUM,
                        "min_connections", Subject.MINIMUM,
                        "connection_timeout_total", Subject.TIMEOUTS,
                        "connection_timeout_count", Subject.TIMEOUTS));
        timer(Scheme.HIKARI, Subject.ACQUIRE, "hikaricp_connection_acquired_nanos", 1e-6);
        timer(Scheme.HIKARI, Subject.USAGE, "hikaricp_connection_usage_millis", 1);

        // The conventions went from the plural to the singular, and from milliseconds to seconds with it.
        openTelemetry("db_client_connections", "_usage", 1);
        openTelemetry("db_client_connection", "_count", 1_000);

        for (String prefix : List.of("agroal_", "vendor_agroal_")) {
            values(
                    Scheme.AGROAL,
                    prefix,
                    Map.of(
                            "active_count",
                            Subject.ACTIVE,
                            "available_count",
                            Subject.IDLE,
                            "awaiting_count",
                            Subject.WAITING));
            MEANINGS.put(prefix + "acquire_count_total", new Meaning(Scheme.AGROAL, Subject.ACQUIRE, Part.COUNT, 1));
        }
        MEANINGS.put(
                "agroal_blocking_time_total_milliseconds", new Meaning(Scheme.AGROAL, Subject.ACQUIRE, Part.SUM, 1));
        MEANINGS.put(
                "vendor_agroal_blocking_time_total_seconds",
                new Meaning(Scheme.AGROAL, Subject.ACQUIRE, Part.SUM, 1_000));
        values(
                Scheme.DRUID,
                "druid_",
                Map.of(
                        "active_count",
                        Subject.ACTIVE,
                        "pooling_count",
                        Subject.IDLE,
                        "wait_thread_count",
                        Subject.WAITING,
                        "max_active",
                        Subject.MAXIMUM,
                        "min_idle",
                        Subject.MINIMUM));
        values(
                Scheme.DATA_SOURCE,
                "jdbc_connections",
                Map.of(
                        "_active", Subject.ACTIVE,
                        "_idle", Subject.IDLE,
                        "_max", Subject.MAXIMUM,
                        "_min", Subject.MINIMUM));
    }

    private SeriesNames() {}

    static @Nullable Meaning meaningOf(String name) {
        return MEANINGS.get(name);
    }

    /** Whether it is a pool's series, or shows that there is a pool that cannot be read. */
    static boolean isWanted(String name) {
        return MEANINGS.containsKey(name) || OtherLibraries.ofName(name).isPresent();
    }

    static boolean mayStart(String line) {
        for (String prefix : PREFIXES) {
            if (line.startsWith(prefix)) {
                return true;
            }
        }
        return line.startsWith(START_TIME);
    }

    /** PromQL matchers for all of them, short enough for a URL. The timers of connection creation are left out. */
    static String matchers() {
        return "__name__=~\"(" + String.join("|", PREFIXES) + ").*\",__name__!~\".*_creat.*\"";
    }

    /** The series that every pool has: its maximum, where its scheme has one. */
    static List<String> maxima() {
        return MEANINGS.entrySet().stream()
                .filter(entry -> entry.getValue().subject()
                        == (entry.getValue().scheme() == Scheme.AGROAL ? Subject.ACTIVE : Subject.MAXIMUM))
                .map(Map.Entry::getKey)
                .toList();
    }

    private static void openTelemetry(String prefix, String byState, double millisWithoutSuffix) {
        values(
                Scheme.OPEN_TELEMETRY,
                prefix,
                Map.of(
                        "_pending_requests", Subject.WAITING,
                        "_max", Subject.MAXIMUM,
                        "_limit", Subject.MAXIMUM,
                        "_idle_min", Subject.MINIMUM,
                        "_timeouts", Subject.TIMEOUTS,
                        "_timeouts_total", Subject.TIMEOUTS));
        values(Scheme.OPEN_TELEMETRY, prefix, Map.of(byState, Subject.BY_STATE));
        Map.of("_wait_time", Subject.ACQUIRE, "_use_time", Subject.USAGE).forEach((name, subject) -> {
            timer(Scheme.OPEN_TELEMETRY, subject, prefix + name, millisWithoutSuffix);
            timerInAnyUnit(Scheme.OPEN_TELEMETRY, subject, prefix + name);
        });
    }

    private static void values(Scheme scheme, String prefix, Map<String, Subject> subjects) {
        subjects.forEach((name, subject) -> MEANINGS.put(prefix + name, new Meaning(scheme, subject, Part.VALUE, 1)));
    }

    private static void timerInAnyUnit(Scheme scheme, Subject subject, String name) {
        Map.of("_seconds", 1_000.0, "_milliseconds", 1.0).forEach((unit, millis) -> {
            timer(scheme, subject, name + unit, millis);
            // Exported through OpenTelemetry, Micrometer's maximum is a gauge with the unit last.
            MEANINGS.put(name + "_max" + unit, new Meaning(scheme, subject, Part.MAX, millis));
        });
    }

    private static void timer(Scheme scheme, Subject subject, String name, double millis) {
        Map.of("", Part.VALUE, "_count", Part.COUNT, "_sum", Part.SUM, "_max", Part.MAX, "_bucket", Part.BUCKET)
                .forEach((suffix, part) -> MEANINGS.put(name + suffix, new Meaning(scheme, subject, part, millis)));
    }
}
