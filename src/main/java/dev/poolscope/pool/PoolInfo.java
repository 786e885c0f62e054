package dev.poolscope.pool;

import dev.poolscope.server.JdbcUrl;
import dev.poolscope.server.Vendor;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;

/**
 * What is known about a pool besides its numbers.
 *
 * @param server the workspace's name for the server that it connects to, if known
 * @param url its JDBC URL without the password, if known
 * @param library null if the source does not say
 * @param settings for a pool elsewhere, only those that could be read
 * @param unknown why a metric is a dash, and how to get it
 * @param details further facts to show under its settings, such as PgBouncer's mode
 * @param deployment what a hosted pool stands for, or the replicas and surge that a service is known to have
 */
public record PoolInfo(
        PoolId id,
        SourceKind kind,
        @Nullable String server,
        @Nullable String url,
        @Nullable String user,
        Origin origin,
        @Nullable PoolLibrary library,
        PoolSettings settings,
        Map<Metric, String> unknown,
        Map<String, String> details,
        Deployment deployment) {
    public PoolInfo(
            PoolId id,
            SourceKind kind,
            @Nullable String server,
            @Nullable String url,
            @Nullable String user,
            PoolSettings settings,
            Map<Metric, String> unknown,
            Map<String, String> details) {
        this(
                id,
                kind,
                server,
                url,
                user,
                Origin.of(id),
                id.isHosted() ? PoolLibrary.HIKARI : null,
                settings,
                unknown,
                details,
                Deployment.SINGLE);
    }

    /** Equal for the same pool in every replica: the id of its service's pool, or its own if it stands alone. */
    public PoolId serviceId() {
        return Objects.requireNonNullElse(origin.servicePool(), id);
    }

    /** The workspace's name for its source. A replica's {@link PoolId#source} names the instance too. */
    public String source() {
        return serviceId().source();
    }

    /** Where its URL leads, for comparing with servers: {@code localhost} is the pool's own machine. */
    public Optional<JdbcUrl> destination() {
        return JdbcUrl.observed(url).map(parsed -> parsed.seenFrom(origin.host()));
    }

    /** Whether another source may be showing this very pool: it has the same name in its application, and size. */
    public boolean looksLike(PoolInfo other) {
        return !source().equals(other.source())
                && !id.isHosted()
                && !other.id.isHosted()
                && (kind != other.kind || isScraped())
                && ownName().equals(other.ownName())
                && known(Setting.MAXIMUM_POOL_SIZE).equals(other.known(Setting.MAXIMUM_POOL_SIZE));
    }

    /** See {@link SourceKind.Trait#POOLER}. */
    public boolean isPooler() {
        return kind.has(SourceKind.Trait.POOLER);
    }

    /** See {@link SourceKind.Trait#SCRAPED}. */
    public boolean isScraped() {
        return kind.has(SourceKind.Trait.SCRAPED);
    }

    /** See {@link SourceKind.Trait#EXPORTED_METRICS}. */
    public boolean isFromExportedMetrics() {
        return kind.has(SourceKind.Trait.EXPORTED_METRICS);
    }

    /** Whether every failure to open a connection shows as the reading's fault. */
    public boolean reportsConnectFailures() {
        return !kind.has(SourceKind.Trait.ATTACHED);
    }

    /** Whether {@link #settings} has the true value. A hosted pool uses the default for what is not set. */
    public boolean knows(Setting setting) {
        return id.isHosted() || settings.has(setting);
    }

    /** The value in effect, as {@link Setting} spells it; empty if it is not known. */
    public Optional<String> known(Setting setting) {
        return knows(setting) ? Optional.of(settings.text(setting)) : Optional.empty();
    }

    /** How long a caller waits for a connection: infinite if for ever, and empty if it is not known. */
    public OptionalDouble waitLimitMs() {
        if (!knows(Setting.CONNECTION_TIMEOUT)) {
            return OptionalDouble.empty();
        }
        long millis = settings.duration(Setting.CONNECTION_TIMEOUT).toMillis();
        return OptionalDouble.of(millis == 0 || millis >= Integer.MAX_VALUE ? Double.POSITIVE_INFINITY : millis);
    }

    public boolean waitsForEver() {
        return waitLimitMs().orElse(0) == Double.POSITIVE_INFINITY;
    }

    /** Whether it is known to have no maximum. {@link Metric#MAX_SIZE} is then NaN. */
    public boolean isUnlimited() {
        return library != null && library.description().isUnlimited(settings);
    }

    /** Its library's name for a setting, or else the words given. */
    public String keyOf(Setting setting, String otherwise) {
        return library == null
                ? otherwise
                : library.description().keyOf(setting).orElse(otherwise);
    }

    /** What was read of its settings, under its library's own names. */
    public Map<String, String> shownSettings() {
        if (library != null && !settings.own().isEmpty()) {
            return library.description().shown(settings);
        }
        var shown = new LinkedHashMap<String, String>();
        settings.given()
                .forEach((setting, value) ->
                        shown.put(keyOf(setting, setting == Setting.MINIMUM_IDLE ? "Minimum" : "Maximum"), value));
        return shown;
    }

    /** Whether a minimum that equals the maximum moves with it. */
    public boolean hasFixedSize() {
        return isPooler() || (library != null && library.description().hasFixedSize());
    }

    /** Whether it is known to open connections until it has its minimum. */
    public boolean fillsToMinimum() {
        return library != null && library.description().fillsToMinimum(settings);
    }

    public boolean listsEarlierBorrows() {
        return library == null || library.description().listsBorrowed();
    }

    public boolean checksBeforeLending() {
        return library != null && library.description().checksBeforeLending(settings);
    }

    /** Whether a borrowed connection's session cannot have been idle for much longer than the borrow has lasted. */
    public boolean lendingResetsIdleTime(Vendor server) {
        return checksBeforeLending() && server.has(Vendor.Trait.PING_RESETS_IDLE_TIME);
    }

    /** What gives it that maximum for good. A hosted pool's lines are for the application that it stands for. */
    public PoolConfig configFor(PoolSize now, int maximum) {
        PoolLibrary own = id.isHosted() ? deployment.library() : library;
        boolean fixed = own != null && own.description().hasFixedSize();
        return PoolConfig.sized(own, settings, (fixed || isPooler() ? now : now.unfixed()).withMaximum(maximum));
    }

    private String ownName() {
        String name = serviceId().name();
        return isScraped() && origin.servicePool() != null ? name.substring(name.lastIndexOf('/') + 1) : name;
    }

    public PoolInfo withServer(@Nullable String name) {
        return new PoolInfo(id, kind, name, url, user, origin, library, settings, unknown, details, deployment);
    }

    public PoolInfo withOrigin(Origin other) {
        return new PoolInfo(id, kind, server, url, user, other, library, settings, unknown, details, deployment);
    }

    public PoolInfo withDeployment(Deployment other) {
        return new PoolInfo(id, kind, server, url, user, origin, library, settings, unknown, details, other);
    }

    public PoolInfo withLibrary(@Nullable PoolLibrary other) {
        return new PoolInfo(id, kind, server, url, user, origin, other, settings, unknown, details, deployment);
    }
}
