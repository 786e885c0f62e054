package dev.poolscope.source.jmx;

import dev.poolscope.pool.Metric;
import dev.poolscope.pool.PoolId;
import dev.poolscope.pool.PoolInfo;
import dev.poolscope.pool.PoolLibrary;
import dev.poolscope.pool.PoolReading;
import dev.poolscope.pool.Sample;
import dev.poolscope.pool.SourceKind;
import dev.poolscope.source.PoolCommands;
import dev.poolscope.source.Resizing;
import dev.poolscope.util.BadInputException;
import dev.poolscope.util.Fault;
import dev.poolscope.util.TargetException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import javax.management.Attribute;
import javax.management.JMException;
import javax.management.MBeanServerConnection;
import javax.management.ObjectName;

/** One pool's two MBeans. */
record JmxPool(String name, ObjectName pool, ObjectName config, JmxLink link) implements Resizing, PoolCommands {
    private static final String[] COUNTS = {"ActiveConnections", "TotalConnections", "ThreadsAwaitingConnection"};
    private static final String[] SETTINGS = {
        "MaximumPoolSize",
        "MinimumIdle",
        "ConnectionTimeout",
        "ValidationTimeout",
        "IdleTimeout",
        "MaxLifetime",
        "LeakDetectionThreshold",
        "Catalog"
    };
    private static final Map<Metric, String> UNKNOWN = HikariFacts.onlyCounts(
            "HikariCP publishes only counts over JMX; for timings and timeouts attach the agent (pid:N or -javaagent)"
                    + " or use the application's metrics page.");
    private static final Map<String, String> DETAILS = Map.of(
            "Limits of plain JMX",
            "No timings, timeouts or single connections; growing is slow, and shrinking replaces every connection");

    /** Knows {@code type=Pool (orders)} and {@code type=Pool,name=orders}. */
    static Optional<JmxPool> at(ObjectName bean, JmxLink link) throws JMException {
        String type = String.valueOf(bean.getKeyProperty("type"));
        String name = type.equals("Pool")
                ? bean.getKeyProperty("name")
                : type.matches("Pool \\(.*\\)") ? type.substring("Pool (".length(), type.length() - 1) : null;
        if (name == null) {
            return Optional.empty();
        }
        var keys = bean.getKeyPropertyList();
        keys.put("type", type.replaceFirst("Pool", "PoolConfig"));
        return Optional.of(new JmxPool(name, bean, new ObjectName(bean.getDomain(), keys), link));
    }

    PoolReading read(String source, MBeanServerConnection beans) throws IOException, JMException {
        Map<String, String> values = values(beans);
        var info = new PoolInfo(
                        new PoolId(source, name),
                        SourceKind.JMX,
                        null,
                        null,
                        null,
                        PoolLibrary.HIKARI.description().read(values),
                        UNKNOWN,
                        DETAILS)
                .withLibrary(PoolLibrary.HIKARI);
        Sample sample = HikariFacts.counts(sizeIn(values)).build();
        return new PoolReading(info, PoolReading.Phase.RUNNING, sample, null);
    }

    @Override
    public Size size() {
        return link.call(beans -> sizeIn(values(beans)));
    }

    @Override
    public void resize(int maximum, int minimumIdle) {
        Size resized = link.call(beans -> {
            beans.setAttribute(config, new Attribute("MaximumPoolSize", maximum));
            beans.setAttribute(config, new Attribute("MinimumIdle", minimumIdle));
            return sizeIn(values(beans));
        });
        if (resized.total() > maximum) {
            softEvict();
        }
    }

    @Override
    public List<String> sideEffects(int maximum, int minimumIdle) {
        Size now = size();
        if (now.total() > maximum) {
            return List.of(HikariFacts.SHRINK_REPLACES);
        }
        return maximum > now.maximum() || minimumIdle > now.minimumIdle()
                ? List.of("Over plain JMX, HikariCP opens the new connections only as more callers arrive and every"
                        + " 30 s, so those already waiting may still time out.")
                : List.of();
    }

    @Override
    public List<Command> commands() {
        return List.of(HikariFacts.SOFT_EVICT);
    }

    @Override
    public Effect run(String id) {
        if (!id.equals(HikariFacts.SOFT_EVICT.id())) {
            throw new BadInputException(name + " has no command " + id + ".");
        }
        softEvict();
        return new Effect(
                false, "HikariCP accepted the request; plain JMX cannot show which connections were replaced.");
    }

    private void softEvict() {
        link.call(beans -> Optional.ofNullable(beans.invoke(pool, "softEvictConnections", null, null)));
    }

    private Map<String, String> values(MBeanServerConnection beans) throws IOException, JMException {
        var attributes = new ArrayList<>(beans.getAttributes(pool, COUNTS).asList());
        attributes.addAll(beans.getAttributes(config, SETTINGS).asList());
        var values = new HashMap<String, String>();
        for (Attribute attribute : attributes) {
            String key = attribute.getName();
            values.put(
                    Character.toLowerCase(key.charAt(0)) + key.substring(1),
                    Objects.toString(attribute.getValue(), ""));
        }
        return values;
    }

    private Size sizeIn(Map<String, String> values) {
        // HikariCP takes its counts one after another, so on a busy pool they would not add up.
        int total = count(values, "totalConnections");
        return new Size(
                count(values, "maximumPoolSize"),
                count(values, "minimumIdle"),
                total,
                total - Math.min(total, count(values, "activeConnections")),
                count(values, "threadsAwaitingConnection"));
    }

    private int count(Map<String, String> values, String key) {
        String value = values.getOrDefault(key, "");
        if (!value.matches("\\d{1,9}")) {
            throw new TargetException(Fault.Kind.OTHER, "The MBeans of " + name + " give no number for " + key + ".");
        }
        return Integer.parseInt(value);
    }
}
