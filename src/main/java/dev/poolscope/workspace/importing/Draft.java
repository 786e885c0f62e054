package dev.poolscope.workspace.importing;

import dev.poolscope.pool.Deployment;
import dev.poolscope.pool.PoolDefinition;
import dev.poolscope.pool.PoolSettings;
import dev.poolscope.pool.Setting;
import dev.poolscope.server.JdbcUrl;
import dev.poolscope.server.UrlLogin;
import dev.poolscope.server.UrlParameters;
import dev.poolscope.server.Vendor;
import dev.poolscope.util.Redaction;
import dev.poolscope.util.Secret;
import dev.poolscope.workspace.References;
import dev.poolscope.workspace.Scrubbed;
import dev.poolscope.workspace.ServerSpec;
import java.text.Normalizer;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A pool while its keys are being read, in any format. */
final class Draft {
    final Place place;

    @Nullable
    String name;

    @Nullable
    String user;

    @Nullable
    String schema;

    private final Reading reading;
    private final DraftSettings settings;
    private final Map<String, String> properties = new LinkedHashMap<>();
    private final Map<String, Place> propertyPlaces = new HashMap<>();
    private String url = "";
    private Place urlPlace;
    private @Nullable String password;
    private Place passwordPlace;

    Draft(Place place, Reading reading) {
        this.place = place;
        this.reading = reading;
        settings = new DraftSettings(place, reading);
        urlPlace = place;
        passwordPlace = place;
    }

    DraftSettings settings() {
        return settings;
    }

    boolean hasUrl() {
        return !url.isEmpty();
    }

    void url(String given, Place at) {
        url = JdbcUrl.unwrapped(given);
        urlPlace = at;
    }

    void password(String given, Place at) {
        password = given.isEmpty() ? null : given;
        passwordPlace = at;
    }

    void property(String key, String value, Place at) {
        if (key.equals("password")) {
            password(value, at);
        } else if (key.equals("user")) {
            user = value;
        } else {
            properties.put(key, value);
            propertyPlaces.put(key, at);
        }
    }

    /** Takes a driver property back out. */
    Optional<String> take(String key) {
        return Optional.ofNullable(properties.remove(key));
    }

    void finish(String fallbackName) {
        String wanted = name == null || name.isBlank() || name.contains("${") ? fallbackName : name;
        String unique = reading.claim(
                Normalizer.normalize(wanted, Normalizer.Form.NFC).replaceAll("[\\s\\p{Cc}]+", " "), place);
        String poolName = place.at(() -> PoolDefinition.checkedName(unique));
        holdBackClassLoading();
        var written = new ServerSpec(
                poolName, url, user == null || user.isEmpty() ? null : user, password, null, null, properties, null);
        ServerSpec server = urlPlace.at(() -> Scrubbed.server(written));
        if (References.revealsSecret("url", server.url())) {
            throw urlPlace.error(
                    "the URL holds a password in a form that cannot be taken out; remove it from the file first.");
        }
        Secret literal = noteSecrets();
        Stream.concat(
                        Stream.of(server.url(), Objects.toString(server.user(), ""), Objects.toString(schema, "")),
                        server.driverProperties().entrySet().stream()
                                .filter(entry -> !Redaction.isSecretKey(entry.getKey()))
                                .map(Map.Entry::getValue))
                .forEach(text -> settings.askFor(text, text.equals(server.url()) ? urlPlace : place));
        PoolSettings effective = settings.effective();
        Optional<Deployment> deployment = deployment();
        String obstacle = obstacle(server.url());
        if (obstacle == null && deployment.isEmpty()) {
            obstacle = "its number of replicas is unknown";
        }
        if (obstacle != null) {
            reading.warn(urlPlace, "Pool '" + poolName + "' cannot go into a workspace: " + obstacle + ".");
        }
        reading.add(new ImportedPool(
                poolName,
                server,
                literal,
                schema == null || schema.isEmpty() ? null : schema,
                effective,
                settings.unknown(),
                settings.library(),
                deployment.orElse(null),
                obstacle,
                place));
    }

    /** Empty while the number of replicas is unknown. */
    private Optional<Deployment> deployment() {
        Workload workload = reading.workload;
        String key = workload.name().isEmpty() ? "replicas" : workload.name() + ".replicas";
        String written = workload.replicas().matches("\\d{1,9}") ? workload.replicas() : "${" + key + "}";
        String text = reading.request.answers().getOrDefault(key, written);
        if (settings.askFor(text, workload.place())) {
            return Optional.empty();
        }
        int replicas = text.matches("\\d{1,9}") ? Math.max(1, Integer.parseInt(text)) : 0;
        OptionalInt surge = Deployment.surgeOf(workload.surge(), replicas);
        if (replicas == 0 || surge.isEmpty()) {
            throw (workload.equals(Workload.NONE) ? place : workload.place())
                    .error("the replicas must be a whole number, and the surge one or a percentage.");
        } else if (text.equals("0")) {
            reading.warn(workload.place(), "It has no replicas now, and counts as one.");
        }
        return Optional.of(place.at(() -> new Deployment(settings.library(), replicas, surge.getAsInt())));
    }

    private @Nullable String obstacle(String cleanUrl) {
        if (cleanUrl.matches("jdbc:oracle:oci8?:.*")) {
            return "Poolscope has no OCI client; use " + cleanUrl.replaceFirst(":oci8?:", ":thin:")
                    + ", with tnsnames.ora in the folder that TNS_ADMIN names";
        } else if (!isHostable(cleanUrl)) {
            return "Poolscope hosts pools on " + Vendor.urlStarts("and") + " URLs only";
        } else if (ClassLoading.isRisky(cleanUrl) && !reading.request.allowClassLoading()) {
            return "its URL fetches driver settings from elsewhere, and class loading is not allowed";
        } else if (!settings.unknown().isEmpty() || Objects.toString(schema, "").contains("${")) {
            return "a placeholder in its settings has no value";
        }
        return null;
    }

    /** A URL whose driver is still a placeholder may turn out to be one. */
    static boolean isHostable(String url) {
        return JdbcUrl.observed(url).filter(JdbcUrl::hasDriver).isPresent()
                || Stream.of(url.split(":", 3)).limit(2).anyMatch(part -> part.startsWith("${"));
    }

    /** Leaves the maximum open under this key, unless the user has given it a value. */
    void askForMaximum(Config config, String key) {
        settings.set(Setting.MAXIMUM_POOL_SIZE, key, config.placeholders().resolve("${" + key + "}", place), place);
    }

    private void holdBackClassLoading() {
        boolean allowed = reading.request.allowClassLoading();
        UrlParameters inUrl = UrlParameters.take(
                url, (key, value) -> !Redaction.isSecretKey(key) && ClassLoading.isRisky(url, key, value));
        var risky = new LinkedHashMap<>(inUrl.taken());
        properties.forEach((key, value) -> {
            if (!Redaction.isSecretKey(key) && ClassLoading.isRisky(url, key, value)) {
                risky.put(key, value);
            }
        });
        risky.forEach((key, value) -> {
            reading.classLoading.add(Redaction.scrub(key + "=" + value));
            reading.warn(
                    propertyPlaces.getOrDefault(key, urlPlace),
                    key + "=" + value + " makes the driver load or run code; it was "
                            + (allowed ? "kept." : "left out, since class loading is not allowed."));
        });
        if (ClassLoading.isRisky(url)) {
            reading.classLoading.add(Redaction.scrub(url));
        }
        if (!allowed) {
            url = inUrl.rest();
            properties.keySet().removeAll(risky.keySet());
        }
    }

    private @Nullable Secret noteSecrets() {
        UrlLogin split = UrlLogin.split(url);
        var others = new LinkedHashMap<>(properties);
        split.otherSecrets().forEach((key, secret) -> others.put(key, secret.reveal()));
        others.forEach((key, value) -> {
            if (References.revealsSecret(key, value)) {
                reading.warn(
                        propertyPlaces.getOrDefault(key, urlPlace),
                        "The secret in " + key + " was left out; add it to the workspace as a ${VARIABLE}.");
            }
        });
        String given = split.password() != null ? split.password().reveal() : password;
        if (given == null || given.isEmpty() || References.isReference(given)) {
            return null;
        }
        reading.warn(
                split.password() != null ? urlPlace : passwordPlace,
                "The password stays out of the workspace; Poolscope will look it up or ask for it.");
        // Jasypt and Spring Cloud decrypt these at start-up, so sending them would be a failed login.
        return given.matches("(?s)ENC\\(.*|\\{cipher}.*|.*\\$\\{.*") ? null : new Secret(given);
    }
}
