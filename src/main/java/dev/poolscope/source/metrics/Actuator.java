package dev.poolscope.source.metrics;

import dev.poolscope.util.Fault;
import dev.poolscope.util.TargetException;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/** Reads Spring Boot's JSON metrics endpoint, which takes a request for each meter and pool, into series. */
final class Actuator {
    private static final int MAX_POOLS = 200;
    private static final String START_TIME = "process.start.time";
    private static final String ACCEPT = "application/json";
    private static final Map<String, String> SUFFIXES = Map.of("COUNT", "_count", "TOTAL_TIME", "_sum", "MAX", "_max");
    private static final List<String> POOL_METERS = Stream.of(
                    "", ".active", ".idle", ".pending", ".max", ".min", ".timeout", ".acquire", ".usage")
            .map(meter -> "hikaricp.connections" + meter)
            .toList();
    private static final List<String> DATA_SOURCE_METERS =
            List.of("jdbc.connections.max", "jdbc.connections.min", "jdbc.connections.active", "jdbc.connections.idle");

    private static final List<String> DRUID_METERS = List.of(
            "druid_max_active",
            "druid_min_idle",
            "druid_active_count",
            "druid_pooling_count",
            "druid_wait_thread_count");

    private final HttpEndpoint endpoint;
    private final String path;
    private final Consumer<Series> found;

    private Actuator(HttpEndpoint endpoint, String path, Consumer<Series> found) {
        this.endpoint = endpoint;
        this.path = path;
        this.found = found;
    }

    /**
     * What an Actuator says of its process.
     *
     * @param oneProcess whether all the answers that name a process name the same one
     * @param activity a sum of counters that each request makes grow; NaN if it has none
     */
    record Jvm(boolean oneProcess, double activity) {}

    /** Reads the endpoint at {@code path}, whose index of meter names is {@code index}. */
    static Jvm read(HttpEndpoint endpoint, String path, JsonNode index, Consumer<Series> found) throws IOException {
        Set<String> names =
                index.path("names").valueStream().map(name -> name.asString("")).collect(Collectors.toSet());
        var actuator = new Actuator(endpoint, path, found);
        actuator.readAll(POOL_METERS, "pool", names);
        actuator.readAll(DATA_SOURCE_METERS, "name", names);
        actuator.readAll(DRUID_METERS, "pool", names);
        names.stream()
                .map(name -> name.replace('.', '_'))
                .filter(name -> OtherLibraries.ofName(name).isPresent())
                .forEach(name -> found.accept(new Series(name, Map.of(), Double.NaN)));

        // Twice in a row, since a balancer may hand each request to the next instance.
        double started = actuator.first(START_TIME, names);
        boolean oneProcess = Double.compare(started, actuator.first(START_TIME, names)) == 0;
        found.accept(new Series(SeriesNames.START_TIME, Map.of(), started));
        double[] activity = {actuator.first("process.cpu.time", names), actuator.first("http.server.requests", names)};
        return new Jvm(
                oneProcess,
                Arrays.stream(activity)
                        .filter(Double::isFinite)
                        .reduce(Double::sum)
                        .orElse(Double.NaN));
    }

    /** A gauge's value, or a counter's or timer's count. */
    private double first(String meter, Set<String> names) throws IOException {
        return names.contains(meter)
                ? value(meter(meter, List.of()).path("measurements").path(0))
                : Double.NaN;
    }

    private void readAll(List<String> meters, String poolTag, Set<String> names) throws IOException {
        if (!names.contains(meters.getFirst())) {
            return;
        }
        List<String> pools = tagValues(meter(meters.getFirst(), List.of()), poolTag);
        if (pools.size() > MAX_POOLS) {
            throw new TargetException(
                    Fault.Kind.OTHER,
                    endpoint + " has more than " + MAX_POOLS
                            + " pools, too many for its JSON; read /actuator/prometheus.");
        }
        for (String pool : pools) {
            for (String meter : meters) {
                if (names.contains(meter)) {
                    read(meter, poolTag, pool, names.contains(meter + ".percentile"));
                }
            }
        }
    }

    private void read(String meter, String poolTag, String pool, boolean withPercentiles) throws IOException {
        String tag = HttpEndpoint.parameter("tag", poolTag + ":" + pool);
        // Spring splits a single parameter at its commas, but leaves a repeated one whole.
        JsonNode answer = meter(meter, pool.contains(",") ? List.of(tag, tag) : List.of(tag));
        boolean timer = answer.path("measurements").size() > 1;
        String name =
                meter.replace('.', '_') + (timer ? "_" + answer.path("baseUnit").asString("seconds") : "");
        for (JsonNode measurement : answer.path("measurements")) {
            String suffix = timer ? SUFFIXES.get(measurement.path("statistic").asString("")) : "";
            if (suffix != null) {
                found.accept(new Series(name + suffix, Map.of(poolTag, pool), value(measurement)));
            }
        }
        for (String phi : withPercentiles ? List.of("0.5", "0.99") : List.<String>of()) {
            JsonNode percentile =
                    meter(meter + ".percentile", List.of(tag, HttpEndpoint.parameter("tag", "phi:" + phi)));
            for (JsonNode measurement : percentile.path("measurements")) {
                found.accept(new Series(name, Map.of(poolTag, pool, "quantile", phi), value(measurement)));
            }
        }
    }

    private static double value(JsonNode measurement) {
        return Series.number(measurement.path("value").asString(""));
    }

    /** A meter that is not there, for this pool or any more, has no measurements. */
    private JsonNode meter(String name, List<String> tags) throws IOException {
        return endpoint.get(path + "/" + name, tags, ACCEPT, reply -> {
            if (reply.status() == 404) {
                return MissingNode.getInstance();
            }
            reply.requireSuccess();
            return reply.json(reply::tree);
        });
    }

    private static List<String> tagValues(JsonNode meter, String tag) {
        return meter.path("availableTags")
                .valueStream()
                .filter(available -> available.path("tag").asString("").equals(tag))
                .flatMap(available -> available.path("values").valueStream())
                .map(value -> value.asString(""))
                .toList();
    }
}
