package dev.poolscope.source.metrics;

import dev.poolscope.pool.Metric;
import dev.poolscope.pool.PoolReading;
import dev.poolscope.pool.Sample;
import dev.poolscope.pool.SourceKind;
import dev.poolscope.server.Tunnel;
import dev.poolscope.source.Capability;
import dev.poolscope.source.PoolFeature;
import dev.poolscope.source.RemoteSource;
import dev.poolscope.source.SourceType;
import dev.poolscope.source.metrics.FleetScrapes.Scrape;
import dev.poolscope.util.Durations;
import dev.poolscope.util.Fault;
import dev.poolscope.util.Secret;
import dev.poolscope.util.TargetException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Every pool that a Prometheus server scrapes, one for each instance. It only reads. */
public final class PrometheusSource extends RemoteSource {
    /** Prometheus repeats the last value of a series that is pushed to it for five minutes. */
    private static final long STALE_AFTER_MS = 150_000;

    private static final long LEAD_IN_MS = 75_000;
    private static final int BACKFILL_STEPS = 120;
    /** Keeps each reply about as small as a few live ones. */
    private static final int STEPS_PER_REQUEST = 10;
    /** After a query, wait this many times as long as it took, up to the maximum backoff. */
    private static final int BACKOFF_FACTOR = 5;

    private static final Duration MAX_BACKOFF = Duration.ofSeconds(15);

    private final HttpEndpoint endpoint;
    private final PromQuery query;
    private final List<String> groupBy;
    private final FleetScrapes live;
    private final DownTargets down;
    private @Nullable Moment latest;
    private long nextQueryNanos;

    /**
     * Connects to nothing yet.
     *
     * @param address {@code prometheus+http(s)://host:port}, with any path prefix; it may hold {@code user:password@}
     * @param options {@code selector}, label matchers that narrow the fleet, and {@code groupBy}, the comma-separated
     *     labels whose values name an application
     * @param password is sent as a bearer token where there is no user
     */
    public PrometheusSource(
            String name,
            String address,
            Map<String, String> options,
            Supplier<@Nullable Secret> password,
            @Nullable Tunnel tunnel) {
        SourceType.PROMETHEUS.checkOptions(options);
        String groupBy = options.getOrDefault("groupBy", "");
        super(name, SourceKind.PROMETHEUS);
        String http = address.substring(address.indexOf('+') + 1);
        this.endpoint = new HttpEndpoint(http, options, password, tunnel, HttpEndpoint.TIMEOUT);
        this.query = new PromQuery(endpoint, options.getOrDefault("selector", ""));
        this.groupBy = groupBy.isBlank()
                ? PoolKey.APPLICATION_LABELS
                : List.of(groupBy.strip().split("\\s*,\\s*"));
        this.live = new FleetScrapes(this.groupBy);
        this.down = new DownTargets(query, this.groupBy);
    }

    @Override
    public List<PoolReading> poll() {
        Moment moment = latest != null && System.nanoTime() - nextQueryNanos < 0 ? latest : ask();
        long time = System.currentTimeMillis();
        return live.advanceTo(moment).stream()
                .map(scrape ->
                        reading(scrape, time, moment.time() - scrape.sample().time()))
                .toList();
    }

    private Moment ask() {
        long start = System.nanoTime();
        latest = null;
        try {
            PromAnswer answer = query.now();
            setGaps(gapsIn(answer));
            Moment moment = answer.moments().stream()
                    .findFirst()
                    .orElseThrow(() -> new TargetException(
                            Fault.Kind.OTHER,
                            endpoint
                                    + " has no current pool series; check that it scrapes the applications,"
                                    + " and the selector."));
            long end = System.nanoTime();
            if (live.isEmpty() && !moment.series().pools(groupBy).isEmpty()) {
                // Times come from two scrapes, and the next may be a minute away.
                query.range(moment.time() - LEAD_IN_MS, moment.time(), LEAD_IN_MS / 5)
                        .forEach(live::advanceTo);
            }
            nextQueryNanos = end + Math.min(BACKOFF_FACTOR * (end - start), MAX_BACKOFF.toNanos());
            latest = moment;
            return moment;
        } catch (TargetException failed) {
            live.forget();
            throw failed;
        }
    }

    private Stream<String> gapsIn(PromAnswer answer) {
        Stream<String> partial =
                answer.warning().map(warning -> "Its answer is partial, so pools may be missing: " + warning).stream();
        Stream<String> unread = answer.moments().stream().map(Moment::series).flatMap(series -> {
            List<ScrapedPool> pools = series.pools(groupBy);
            return Stream.concat(series.unread(pools).stream(), down.gap(answer.downTargets(), pools).stream());
        });
        return Stream.concat(partial, unread);
    }

    private PoolReading reading(Scrape scrape, long time, long ageMs) {
        Sample sample = scrape.isNew() ? scrape.sample().withTime(time) : withoutCounts(scrape.sample(), time);
        PoolReading reading = scrape.pool().reading(name(), kind(), groupBy, sample);
        if (ageMs <= STALE_AFTER_MS) {
            return reading.withHistograms(scrape.histograms());
        }
        var fault = new Fault(
                Fault.Kind.NOT_ANSWERING,
                "Prometheus last had values for this pool " + Durations.describe((double) ageMs) + " ago.");
        return new PoolReading(
                reading.info(), PoolReading.Phase.STALE, Sample.at(time).build(), fault);
    }

    /** Between two scrapes the last levels stand, but counting the same borrows again would inflate every sum. */
    private static Sample withoutCounts(Sample sample, long time) {
        Sample.Builder held = Sample.at(time);
        Metric.ALL.stream()
                .filter(metric -> metric.aggregation() != Metric.Aggregation.SUM)
                .forEach(metric -> held.set(metric, sample.get(metric)));
        return held.build();
    }

    @Override
    public void backfill(Duration span, Consumer<List<PoolReading>> moments) {
        long step = Math.max(1_000, span.toMillis() / BACKFILL_STEPS);
        long end = System.currentTimeMillis();
        var past = new FleetScrapes(groupBy);
        long expected = 0;
        for (long from = end - span.toMillis(); from <= end; from += step * STEPS_PER_REQUEST) {
            for (Moment moment : query.range(from, Math.min(end, from + step * (STEPS_PER_REQUEST - 1)), step)) {
                if (moment.time() > expected + step / 2) {
                    past.forget();
                }
                expected = moment.time() + step;
                moments.accept(past.advanceTo(moment).stream()
                        .map(scrape -> reading(scrape, scrape.sample().time(), 0))
                        .toList());
            }
        }
    }

    @Override
    public <T extends PoolFeature> Capability<T> capability(String pool, Class<T> feature) {
        return new Capability.Missing<>(
                "Prometheus gives numbers only; attach to the application's process to see its connections or change"
                        + " it.");
    }

    @Override
    public void close() {
        // The HTTP client is shared, and the server keeps nothing of ours.
    }
}
