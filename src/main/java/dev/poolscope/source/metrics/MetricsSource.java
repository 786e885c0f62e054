package dev.poolscope.source.metrics;

import dev.poolscope.pool.Histograms;
import dev.poolscope.pool.PoolId;
import dev.poolscope.pool.PoolInfo;
import dev.poolscope.pool.PoolReading;
import dev.poolscope.pool.Sample;
import dev.poolscope.pool.SourceKind;
import dev.poolscope.server.Tunnel;
import dev.poolscope.source.Capability;
import dev.poolscope.source.PoolFeature;
import dev.poolscope.source.RemoteSource;
import dev.poolscope.source.SourceType;
import dev.poolscope.util.Fault;
import dev.poolscope.util.Secret;
import dev.poolscope.util.TargetException;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** The pools of one application, from its Prometheus or OpenMetrics page or its Actuator. It only reads. */
public final class MetricsSource extends RemoteSource {
    private static final String ACCEPT = "text/plain;version=0.0.4, application/openmetrics-text;q=0.9, */*;q=0.8";

    /** Readings before the first sample, each over a new connection, which a balancer may lead elsewhere. */
    private static final int PROBES = 4;

    /** Two instances may be those of a rolling deployment, which passes. */
    private static final Duration RETRY_AFTER = Duration.ofMinutes(1);

    private static final Duration PROBE_TIME = Duration.ofSeconds(1);

    private final HttpEndpoint endpoint;
    private Map<PoolKey, PoolFigures> previous = Map.of();
    private Map<PoolId, PoolInfo> infos = Map.of();
    private Map<PoolKey, PoolKey> keys = Map.of();
    private long previousNanos;
    private boolean hasHadPools;
    private Instances instances = new Instances();
    private StepCounters steps = new StepCounters();
    private boolean probed;
    private boolean severalInstances;
    private long lastFetchNanos;

    /** @param actuator null for a page of text */
    private record Page(
            List<ScrapedPool> pools, List<String> unread, double startTime, Actuator.@Nullable Jvm actuator) {
        static Page of(PoolCollector series, Actuator.@Nullable Jvm actuator) {
            List<ScrapedPool> pools = series.pools(PoolKey.APPLICATION_LABELS);
            return new Page(pools, series.unread(pools), series.startTime(), actuator);
        }
    }

    /**
     * Connects to nothing yet.
     *
     * @param address of the page, of an Actuator, or of its metrics endpoint; it may hold {@code user:password@}
     * @param password is sent as a bearer token where there is no user
     */
    public MetricsSource(
            String name,
            String address,
            Map<String, String> options,
            Supplier<@Nullable Secret> password,
            @Nullable Tunnel tunnel) {
        SourceType.METRICS.checkOptions(options);
        this(name, new HttpEndpoint(address, options, password, tunnel, HttpEndpoint.TIMEOUT));
    }

    MetricsSource(String name, HttpEndpoint endpoint) {
        super(name, SourceKind.METRICS);
        this.endpoint = endpoint;
    }

    @Override
    public List<PoolReading> poll() {
        // If this poll fails, the next must not book the whole gap as one interval.
        Map<PoolKey, PoolFigures> before = previous;
        previous = Map.of();
        if (severalInstances && System.nanoTime() - lastFetchNanos > RETRY_AFTER.toNanos()) {
            severalInstances = false;
            probed = false;
            instances = new Instances();
        }
        if (!probed) {
            probe();
        }
        Page page = fetch();
        if (follow(page) != Instances.Step.SAME) {
            before = Map.of();
            steps = new StepCounters();
        }
        List<ScrapedPool> pools = page.pools();
        setGaps(page.unread().stream());
        // As a failure, this keeps the pools that it had in sight, as stale, while the application restarts.
        if (pools.isEmpty() && hasHadPools) {
            throw new TargetException(
                    Fault.Kind.OTHER,
                    endpoint
                            + " exports no pool series at the moment; they return once the application has started its"
                            + " pools.");
        }
        hasHadPools |= !pools.isEmpty();
        long time = System.currentTimeMillis();
        long nanos = System.nanoTime();
        boolean totals =
                page.actuator() == null || steps.areTotals(page.actuator().activity(), before, pools);
        var readings = new ArrayList<PoolReading>();
        for (ScrapedPool pool : pools) {
            PoolFigures earlier = before.get(pool.key());
            Sample sample = earlier == null
                    ? pool.figures().gauges(time).build()
                    : pool.figures().since(earlier, time, (nanos - previousNanos) / 1e6);
            readings.add(sharingInfo(
                    totals
                            ? pool.reading(name(), kind(), PoolKey.APPLICATION_LABELS, sample)
                                    .withHistograms(
                                            earlier == null
                                                    ? Histograms.NONE
                                                    : pool.figures().histogramsSince(earlier, sample))
                            : pool.withoutCounters(name(), kind(), time, StepCounters.REASON)));
        }
        previous = pools.stream().collect(Collectors.toMap(ScrapedPool::key, ScrapedPool::figures));
        previousNanos = nanos;
        infos = readings.stream().collect(Collectors.toMap(PoolReading::id, PoolReading::info, (first, _) -> first));
        return readings;
    }

    /**
     * Reuses an unchanged PoolInfo, since several polls' readings are held at once and labels take most of the memory.
     */
    private PoolReading sharingInfo(PoolReading reading) {
        PoolInfo known = infos.get(reading.id());
        return known != null && known.equals(reading.info()) ? reading.withInfo(known) : reading;
    }

    /** Detects a load balancer before the first sample, which would otherwise report one instance as the whole. */
    private void probe() {
        long end = System.nanoTime() + PROBE_TIME.toNanos();
        endpoint.reuseConnections(false);
        try {
            for (int probe = 0; probe < PROBES && System.nanoTime() - end < 0; probe++) {
                // No application restarts between two requests that follow each other at once.
                severalInstances |= follow(fetch()) != Instances.Step.SAME && probe > 0;
            }
            probed = true;
        } finally {
            endpoint.reuseConnections(true);
        }
    }

    private Page fetch() {
        requireOneInstance();
        lastFetchNanos = System.nanoTime();
        return endpoint.inTime(() -> read(endpoint.path(), new PoolCollector(new PoolKeys(keys))));
    }

    private Instances.Step follow(Page page) {
        keys = page.pools().stream().collect(Collectors.toMap(ScrapedPool::key, ScrapedPool::key));
        Actuator.Jvm actuator = page.actuator();
        Instances.Step step = instances.next(page.startTime(), actuator == null ? page.pools() : List.of());
        severalInstances |= step == Instances.Step.SEVERAL || (actuator != null && !actuator.oneProcess());
        requireOneInstance();
        return step;
    }

    private void requireOneInstance() {
        if (severalInstances) {
            throw notMetrics(
                    "is answered by more than one instance, as behind a load balancer; give each instance's own address, or the Prometheus server that scrapes them");
        }
    }

    /** Paths are built here and links are not followed, so the login goes to no other host. */
    private Page read(String path, PoolCollector found) throws IOException {
        Optional<JsonNode> answer = endpoint.get(path, List.of(), ACCEPT, reply -> {
            if (reply.status() == 404 && path.length() <= 1) {
                throw notMetrics("needs the path of its metrics page, such as /actuator/prometheus or /metrics");
            }
            reply.requireSuccess();
            if (reply.isJson()) {
                return Optional.of(reply.json(reply::tree));
            } else if (!Exposition.isOne(reply.start())) {
                throw notMetrics("is not a metrics page; give an address such as /actuator/prometheus");
            }
            Exposition.parse(reply, found);
            return Optional.empty();
        });
        return answer.isEmpty() ? Page.of(found, null) : readActuator(path, answer.get(), found);
    }

    private Page readActuator(String path, JsonNode json, PoolCollector found) throws IOException {
        String base = path.replaceFirst("/$", "");
        if (json.has("names")) {
            return Page.of(found, Actuator.read(endpoint, base, json, found));
        } else if (!path.equals(endpoint.path())) {
            throw notMetrics("leads to no metrics");
        } else if (json.has("measurements") && base.contains("/")) {
            return read(base.substring(0, base.lastIndexOf('/')), found);
        } else if (!json.has("_links")) {
            throw notMetrics("is neither a metrics page nor an Actuator");
        }
        for (String exposed : List.of("prometheus", "metrics")) {
            if (json.path("_links").has(exposed)) {
                return read(base + "/" + exposed, found);
            }
        }
        throw notMetrics("exposes no metrics; add prometheus or metrics to management.endpoints.web.exposure.include");
    }

    private TargetException notMetrics(String problem) {
        return new TargetException(Fault.Kind.BAD_ADDRESS, endpoint + " " + problem + ".");
    }

    @Override
    public <T extends PoolFeature> Capability<T> capability(String pool, Class<T> feature) {
        return new Capability.Missing<>(
                "A metrics page gives numbers only; attach to the application's process to see its connections or"
                        + " change it.");
    }

    @Override
    public void close() {
        // The HTTP client is shared, and the application keeps nothing of ours.
    }
}
