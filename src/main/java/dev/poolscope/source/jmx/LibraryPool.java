package dev.poolscope.source.jmx;

import dev.poolscope.pool.Metric;
import dev.poolscope.pool.PoolId;
import dev.poolscope.pool.PoolInfo;
import dev.poolscope.pool.PoolLibrary;
import dev.poolscope.pool.PoolReading;
import dev.poolscope.pool.PoolSettings;
import dev.poolscope.pool.Sample;
import dev.poolscope.pool.Setting;
import dev.poolscope.pool.SourceKind;
import dev.poolscope.server.JdbcUrl;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import javax.management.Attribute;
import javax.management.JMException;
import javax.management.MBeanServerConnection;
import javax.management.ObjectName;
import org.jspecify.annotations.Nullable;

/** A pool of a library other than HikariCP, read from its MBeans. It is only read. */
final class LibraryPool {
    private static final Set<Metric> GAUGES = EnumSet.of(Metric.ACTIVE, Metric.IDLE, Metric.WAITING);
    /** The names that Druid, c3p0 and UCP make up, anew at each start. */
    private static final Pattern GENERATED = Pattern.compile("\\d*|\\w+\\|\\p{XDigit}+|UniversalConnectionPool.*");

    private final LibraryBeans kind;
    private final ObjectName bean;
    private Map<Metric, Double> lastCounters = Map.of();
    private long lastNanos;
    private @Nullable String name;

    LibraryPool(LibraryBeans kind, ObjectName bean) {
        this.kind = kind;
        this.bean = bean;
    }

    ObjectName bean() {
        return bean;
    }

    PoolLibrary library() {
        return kind.library();
    }

    /** Other pools may have the same. One that the application has not named is called as the agent calls it. */
    String name(MBeanServerConnection beans) throws IOException, JMException {
        if (name == null) {
            Map<String, String> values = attributes(beans, bean, kind.identity());
            String own = library() == PoolLibrary.UCP
                    ? values.get("poolname")
                    : Objects.requireNonNullElse(
                            bean.getKeyProperty("name"), Objects.toString(bean.getKeyProperty("id"), ""));
            name = own != null && !GENERATED.matcher(own).matches()
                    ? (own.startsWith("\"") ? ObjectName.unquote(own) : own)
                    : urlIn(values)
                            .map(JdbcUrl::database)
                            .map(database ->
                                    Optional.ofNullable(values.get("username")).orElse("") + "@" + database)
                            .orElse(library().label());
        }
        return name;
    }

    PoolReading read(PoolId id, MBeanServerConnection beans) throws IOException, JMException {
        var wanted = new ArrayList<>(kind.settings());
        wanted.addAll(kind.identity());
        Optional.ofNullable(kind.pools()).ifPresent(wanted::add);
        var values = new HashMap<>(ofDataSource(beans, wanted));
        values.putAll(attributes(beans, bean, wanted));
        double pools = kind.pools() == null ? 1 : number(values, kind.pools());
        boolean started = pools > 0;
        if (started) {
            values.putAll(attributes(beans, bean, kind.metrics().values()));
        }
        PoolSettings settings = library().description().read(values);
        Sample sample = sample(values, settings, started ? pools : 1);
        Optional<JdbcUrl> url = urlIn(values);
        var info = new PoolInfo(
                        id,
                        SourceKind.JMX,
                        null,
                        url.map(known -> known.toString().split("[?;]", 2)[0]).orElse(null),
                        url.map(JdbcUrl::user)
                                .or(() -> Optional.ofNullable(values.get("username")))
                                .orElse(null),
                        settings,
                        unknown(),
                        Map.of("Limits of plain JMX", "No timings, single connections or changes"))
                .withLibrary(library());
        return new PoolReading(info, started ? PoolReading.Phase.RUNNING : PoolReading.Phase.STOPPED, sample, null);
    }

    /** DBCP keeps the login and some settings in the bean of the pool's data source. */
    private Map<String, String> ofDataSource(MBeanServerConnection beans, List<String> wanted)
            throws IOException, JMException {
        var keys = bean.getKeyPropertyList();
        if (keys.remove(LibraryBeans.DBCP_POOL) == null || keys.isEmpty()) {
            return Map.of();
        }
        var dataSource = new ObjectName(bean.getDomain(), keys);
        return beans.isRegistered(dataSource) ? attributes(beans, dataSource, wanted) : Map.of();
    }

    private Sample sample(Map<String, String> values, PoolSettings settings, double pools) {
        Sample.Builder sample = Sample.at(System.currentTimeMillis());
        var counters = new EnumMap<Metric, Double>(Metric.class);
        kind.metrics().forEach((metric, attribute) -> {
            if (GAUGES.contains(metric)) {
                sample.set(metric, number(values, attribute));
            } else {
                counters.put(metric, number(values, attribute));
            }
        });
        Sample gauges = sample.build();
        sample.set(Metric.TOTAL, gauges.get(Metric.ACTIVE) + gauges.get(Metric.IDLE));
        if (settings.has(Setting.MAXIMUM_POOL_SIZE) && !library().description().isUnlimited(settings)) {
            sample.set(Metric.MAX_SIZE, pools * number(values, library().maximumKey()));
        }
        sample.set(Metric.MIN_IDLE, pools * number(values, library().minimumKey()));
        long now = System.nanoTime();
        counters.forEach((metric, total) -> {
            double added = total - lastCounters.getOrDefault(metric, Double.NaN);
            // A counter that has gone back was reset.
            if (added >= 0) {
                sample.set(metric, added).set(Metric.INTERVAL, (double) (now - lastNanos) / 1e6);
            }
        });
        lastCounters = counters;
        lastNanos = now;
        return sample.build();
    }

    private Map<Metric, String> unknown() {
        String reason = library().label() + " does not publish it over JMX; attach the agent (pid:N or -javaagent).";
        var reasons = new EnumMap<>(HikariFacts.onlyCounts(reason));
        reasons.put(Metric.WAITING, reason);
        reasons.keySet().removeAll(kind.metrics().keySet());
        return reasons;
    }

    /** By name in lower case. One that this version lacks is left out. */
    private static Map<String, String> attributes(MBeanServerConnection beans, ObjectName of, Collection<String> wanted)
            throws IOException, JMException {
        var values = new HashMap<String, String>();
        for (Object each : beans.getAttributes(of, wanted.toArray(String[]::new))) {
            if (each instanceof Attribute attribute && attribute.getValue() != null) {
                values.put(
                        attribute.getName().toLowerCase(Locale.ROOT),
                        attribute.getValue().toString());
            }
        }
        return values;
    }

    private static Optional<JdbcUrl> urlIn(Map<String, String> values) {
        return Optional.ofNullable(values.get("url")).flatMap(JdbcUrl::observed);
    }

    private static double number(Map<String, String> values, String key) {
        String value = values.getOrDefault(key.toLowerCase(Locale.ROOT), "");
        return value.matches("\\d{1,18}") ? Double.parseDouble(value) : Double.NaN;
    }
}
