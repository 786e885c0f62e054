package dev.poolscope.source.agent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.poolscope.pool.Metric;
import dev.poolscope.pool.PoolReading;
import dev.poolscope.pool.PooledConnection;
import dev.poolscope.pool.Sample;
import dev.poolscope.source.ConnectionListing;
import dev.poolscope.source.PoolFeature;
import dev.poolscope.source.PoolSource;
import dev.poolscope.source.SourceType;
import dev.poolscope.testing.Soon;
import dev.poolscope.testing.TestShop;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A source with one pool of interest, which adds up what its polls have counted. */
final class Attached implements AutoCloseable {
    final PoolSource source;

    private final String pool;
    private final List<Sample> samples = new ArrayList<>();

    Attached(PoolSource source, String pool) {
        this.source = source;
        this.pool = pool;
        source.poll();
    }

    static PoolSource sourceOf(String target) {
        return SourceType.create("app", target, Map.of(), () -> null, null);
    }

    static Attached to(TestShop shop) {
        return new Attached(sourceOf(shop.target()), "shop");
    }

    PoolReading read() {
        PoolReading reading = source.poll().stream()
                .filter(each -> each.id().name().equals(pool))
                .findFirst()
                .orElseThrow();
        samples.add(reading.sample());
        return reading;
    }

    double now(Metric metric) {
        return read().sample().get(metric);
    }

    long sum(Metric metric) {
        read();
        return Math.round(
                samples.stream().mapToDouble(sample -> sample.getOr(metric, 0)).sum());
    }

    void awaitValue(Metric metric, int value) {
        Soon.asserted(() -> assertThat(now(metric)).as(metric.column()).isEqualTo(value));
    }

    List<String> poolNames() {
        return source.poll().stream().map(reading -> reading.id().name()).toList();
    }

    <T extends PoolFeature> T feature(Class<T> type) {
        return source.capability(pool, type).orThrow();
    }

    List<PooledConnection> connections() {
        return feature(ConnectionListing.class).connections(true);
    }

    List<PooledConnection> borrowed() {
        return connections().stream().filter(PooledConnection::inUse).toList();
    }

    List<String> ids() {
        return connections().stream()
                .map(connection -> connection.ref().connection())
                .toList();
    }

    @Override
    public void close() {
        source.close();
    }
}
