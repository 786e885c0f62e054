package dev.poolscope.findings;

import dev.poolscope.findings.Finding.BiggerPool;
import dev.poolscope.pool.PoolInfo;
import dev.poolscope.pool.PoolLibrary;
import dev.poolscope.pool.PoolSettings;
import dev.poolscope.pool.Setting;
import dev.poolscope.util.Durations;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.LongStream;

/** The server or the network drops idle connections before the pool pings, replaces or closes them. */
final class IdleLimitRule extends Rule {
    /** HikariCP takes no shorter keepalive or lifetime. */
    private static final long HIKARI_MIN_MS = 30_000;

    IdleLimitRule() {
        super(FindingKind.SETTINGS, Scope.ANY_POOL);
    }

    @Override
    Optional<String> whyNot(PoolCase pool) {
        if (!pool.showsItsLifetime()) {
            return Optional.of(
                    "This source does not show the pool's lifetime and keepalive; attach to the application's"
                            + " process.");
        } else if (serverLimit(pool) == 0 && networkLimit(pool) == 0) {
            return pool.whyMissing(Input.IDLE_LIMIT)
                    .or(
                            () -> Optional.of(
                                    "If a firewall or load balancer drops idle connections, set networkIdleLimit in the thresholds, and lifetime and keepalive are checked against it."));
        }
        return Optional.empty();
    }

    private static long serverLimit(PoolCase pool) {
        return pool.sessions().idleLimit().map(Duration::toMillis).orElse(0L);
    }

    private static long networkLimit(PoolCase pool) {
        return pool.policy().millis(Threshold.NETWORK_IDLE_LIMIT);
    }

    @Override
    Optional<Finding> check(PoolCase pool, List<Finding> earlier) {
        long limit = LongStream.of(serverLimit(pool), networkLimit(pool))
                .filter(millis -> millis > 0)
                .min()
                .orElseThrow();
        PoolInfo info = pool.info();
        PoolSettings settings = info.settings();
        PoolLibrary library = Objects.requireNonNull(info.library());
        if (library == PoolLibrary.HIKARI
                ? hikariKeepsWithin(info, limit)
                : library.description().longestIdleMs(settings) < limit) {
            return Optional.empty();
        }
        String summary =
                "%s drops connections that are idle for %s, and the pool neither pings nor replaces them sooner."
                        .formatted(limit == serverLimit(pool) ? "The server" : "The network", format(limit));
        Draft draft =
                draft(pool, summary).topic("idle-limit").link(new Link.Pool(FindingKind.DEAD_CONNECTIONS, pool.id()));
        for (Setting setting : List.of(Setting.KEEPALIVE_TIME, Setting.MAX_LIFETIME, Setting.IDLE_TIMEOUT)) {
            library.description()
                    .keyOf(setting)
                    .ifPresent(key -> draft.fact(
                            key, info.knows(setting) ? spelled(settings, setting) : "not shown by this source"));
        }
        return draft.remedy(
                        pool.isEditable() && canPingWithin(limit),
                        new Remedy.ChangeSettings("Apply these values", pool.id(), fitting(settings, limit)))
                .advise(BiggerPool.DOES_NOT_HELP, advice(info, limit));
    }

    /** HikariCP before 4 has no keepalive, and JMX does not show it. */
    private static boolean hikariKeepsWithin(PoolInfo pool, long limit) {
        // The housekeeper closes idle connections up to 30 s late, and only those above the minimum.
        boolean closesFirst = pool.known(Setting.MINIMUM_IDLE).equals(Optional.of("0"))
                && isBelow(pool, Setting.IDLE_TIMEOUT, limit - HIKARI_MIN_MS);
        return closesFirst
                || isBelow(pool, Setting.MAX_LIFETIME, limit)
                || isBelow(pool, Setting.KEEPALIVE_TIME, limit);
    }

    private static boolean canPingWithin(long limit) {
        return limit > HIKARI_MIN_MS + 5_000;
    }

    /** The values with which a pool keeps within an idle limit of that many milliseconds. */
    static String advice(PoolInfo pool, long limit) {
        PoolLibrary library = pool.library();
        if (library != PoolLibrary.HIKARI) {
            Map<String, String> values =
                    library == null ? Map.of() : library.description().withinIdleLimit(pool.settings(), limit);
            return values.isEmpty() || limit < 3_000
                    ? "Raise the limit, or have the pool ping or replace idle connections sooner."
                    : values.entrySet().stream()
                            .map(value -> value.getKey() + " to " + value.getValue())
                            .collect(Collectors.joining(" and ", "Set ", "."));
        } else if (canPingWithin(limit)) {
            return fitting(pool.settings(), limit).entrySet().stream()
                    .map(value -> value.getKey().key() + " to " + value.getValue())
                    .collect(Collectors.joining(" and ", "Set ", "."));
        }
        return "HikariCP cannot ping more often than every 30s, so raise the limit to at least 1min for this"
                + " login, and set keepaliveTime to 30s."
                + (limit < 12_000
                        ? ""
                        : " Or have idle connections closed first: minimumIdle 0, idleTimeout 10s, and"
                                + " -Dcom.zaxxer.hikari.housekeeping.periodMs=1000.");
    }

    private static Map<Setting, String> fitting(PoolSettings settings, long limit) {
        long lifetime = Math.max(HIKARI_MIN_MS + 1_000, limit - Math.min(60_000, limit / 10));
        var values = new EnumMap<Setting, String>(Setting.class);
        values.put(Setting.KEEPALIVE_TIME, format(Math.clamp(limit / 3_000 * 1_000, HIKARI_MIN_MS, 120_000)));
        values.put(Setting.MAX_LIFETIME, format(lifetime));
        if (settings.minimumIdle() < settings.maximumPoolSize()
                && settings.duration(Setting.IDLE_TIMEOUT).toMillis() + 1_000 > lifetime) {
            values.put(Setting.IDLE_TIMEOUT, format(lifetime / 2_000 * 1_000));
        }
        if (settings.duration(Setting.LEAK_DETECTION_THRESHOLD).toMillis() > lifetime) {
            values.put(Setting.LEAK_DETECTION_THRESHOLD, format(lifetime));
        }
        return values;
    }

    private static boolean isBelow(PoolInfo pool, Setting setting, long limit) {
        long millis = pool.knows(setting) ? pool.settings().duration(setting).toMillis() : 0;
        return millis > 0 && millis < limit;
    }

    private static String spelled(PoolSettings settings, Setting setting) {
        return settings.duration(setting).isZero() ? "off" : settings.text(setting);
    }

    private static String format(long millis) {
        return Durations.format(Duration.ofMillis(millis));
    }
}
