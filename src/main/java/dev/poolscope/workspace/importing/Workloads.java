package dev.poolscope.workspace.importing;

import dev.poolscope.util.Redaction;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Tells deployment files from an application's own, and reads the workloads of Compose files and Helm values. */
final class Workloads {
    private static final Pattern INTERPOLATION =
            Pattern.compile("\\$\\$|\\$(\\w++)|\\$\\{(\\w++)(?::?-([^${}]*+)|:?\\?[^${}]*+)?}");
    private static final Pattern SERVER_IMAGE = Pattern.compile(
            "(?:.*/)?(?:postgres(?:ql)?|postgis|pgvector|timescaledb(?:-ha)?|mysql|mariadb|oracle-(?:xe|free)|redis"
                    + "|pgbouncer|pgpool|pgcat|proxysql|cloud-sql-proxy|gce-proxy|alloydb-auth-proxy|(?:postgres|mysqld|pgbouncer)[-_]exporter|flyway|liquibase)(?:[:@].*)?");
    private static final Pattern SUBCHART = Pattern.compile(
            "(?i)postgres.*|mysql.*|mariadb.*|redis.*|pgbouncer.*|kafka|rabbitmq|mongodb|elasticsearch|zookeeper");
    private static final Pattern SPRING_KEY = Pattern.compile("\\bspring\\.(?:datasource|profiles)\\.[\\w.-]+");
    private static final Set<String> BASE_FILES = Set.of("values", "compose", "docker-compose");

    private final Reading reading;
    private final Kubernetes kubernetes;
    /** By folder: an override file is laid over those before it. */
    private final Map<Path, List<Document>> compose = new LinkedHashMap<>();

    private final Map<Path, List<Document>> helm = new LinkedHashMap<>();

    Workloads(Reading reading) {
        this.reading = reading;
        kubernetes = new Kubernetes(reading);
    }

    static boolean isHelmValues(Path file) {
        return Importer.stem(file).matches("values([-._].*)?|.*[-._]values")
                && Importer.extension(file).startsWith("y");
    }

    /** The variables of a database, and of its proxies and tools, are often named as the application's are. */
    static boolean isServer(Key container) {
        return SERVER_IMAGE.matcher(container.raw("", "image")).matches();
    }

    /** Returns false for a file that is no deployment's. */
    boolean add(Path file) {
        if (!Importer.extension(file).startsWith("y")) {
            return false;
        }
        List<Document> documents = Document.load(file);
        List<String> keys = documents.stream().flatMap(Document::keys).toList();
        if (isHelmValues(file)) {
            layer(helm, file, documents);
        } else if (keys.contains("apiVersion") && keys.contains("kind")) {
            documents.forEach(kubernetes::add);
        } else if (keys.stream().noneMatch(key -> key.startsWith("spring.") || key.startsWith("quarkus."))
                && keys.stream()
                        .anyMatch(key ->
                                key.matches("services\\.[^.]+\\.(image|build|environment|env_file|deploy)\\b.*"))) {
            layer(compose, file, documents);
        } else {
            return false;
        }
        return true;
    }

    /** The base file goes under the others, though a shell lists values-prod.yaml before values.yaml. */
    private static void layer(Map<Path, List<Document>> byFolder, Path file, List<Document> documents) {
        List<Document> layers =
                byFolder.computeIfAbsent(file.toAbsolutePath().normalize().resolveSibling(""), _ -> new ArrayList<>());
        layers.addAll(BASE_FILES.contains(Importer.stem(file)) ? 0 : layers.size(), documents);
    }

    List<Workload> all() {
        var all = new ArrayList<>(kubernetes.workloads());
        compose.forEach((folder, documents) -> all.addAll(services(folder, documents)));
        helm.values().forEach(documents -> all.addAll(values(new Config(documents, reading).root)));
        return all;
    }

    private List<Workload> services(Path folder, List<Document> documents) {
        Map<String, Document.Entry> dotEnv = Environment.dotEnv(folder.resolve(".env"));
        // Compose merges lists of variables by name, where Spring would replace them.
        List<Key> layers = documents.stream()
                .map(document -> new Config(List.of(document), reading).root)
                .toList();
        var workloads = new ArrayList<Workload>();
        for (Key service : new Config(documents, reading).root.under("services")) {
            if (isServer(service)) {
                continue;
            }
            var environment = new Environment(reading, text -> interpolate(text, dotEnv));
            List<Key> own = layers.stream()
                    .flatMap(root -> root.at("services." + service.name).stream())
                    .toList();
            own.stream()
                    .flatMap(layer -> layer.values("env_file"))
                    .filter(value -> !value.key().matches(".*\\.(required|format)"))
                    .forEach(value ->
                            environment.putFile(folder.resolve(value.raw().replace('\0', ' ')), value.place()));
            own.forEach(layer -> layer.at("environment").ifPresent(environment::putAll));
            Stream.of("entrypoint", "command")
                    .flatMap(service::values)
                    .forEach(value -> environment.putOptions(value.raw(), value.place()));
            service.at("extends").ifPresent(key -> environment.miss(key.place, "The service that it extends"));
            String atOnce = service.raw("1", "deploy.update_config.parallelism");
            String surge = !service.raw("", "deploy.update_config.order").equals("start-first")
                    ? "0"
                    : atOnce.equals("0") ? "100%" : atOnce;
            String replicas =
                    service.raw("", "deploy.mode").equals("global") ? "" : service.raw("1", "deploy.replicas", "scale");
            workloads.add(
                    environment.of(service.name, service.raw("", "image"), service.place, replicas, surge, List.of()));
        }
        return workloads;
    }

    private String interpolate(String text, Map<String, Document.Entry> dotEnv) {
        return INTERPOLATION.matcher(text).replaceAll(match -> {
            String name = match.group(1) != null ? match.group(1) : match.group(2);
            if (name == null) {
                return "\\$";
            }
            Document.Entry entry = dotEnv.get(name);
            String value = reading.request.answers().getOrDefault(name, entry != null ? entry.value() : match.group(3));
            return Matcher.quoteReplacement(value == null || Redaction.isSecretKey(name) ? "${" + name + "}" : value);
        });
    }

    /** Charts name their values freely, so this goes by the usual names. Each replica count marks a service. */
    private List<Workload> values(Key root) {
        Set<Key> subcharts = root.children().stream()
                .filter(key -> SUBCHART.matcher(key.name).matches())
                .filter(key -> key.at("enabled").isPresent() || key.tree().anyMatch(Workloads::isScaled))
                .collect(Collectors.toSet());
        List<Key> scaled = without(root, subcharts).filter(Workloads::isScaled).toList();
        if (scaled.size() <= 1) {
            return root.children().isEmpty()
                    ? List.of()
                    : List.of(release(
                            "",
                            without(root, subcharts),
                            scaled.isEmpty() ? root : scaled.getFirst(),
                            root.children().iterator().next().place));
        }
        Set<Key> services = Set.copyOf(scaled);
        return scaled.stream()
                .map(service -> release(
                        service.name,
                        Stream.concat(root.at("global").stream().flatMap(Key::tree), without(service, services)),
                        service,
                        service.children().iterator().next().place))
                .toList();
    }

    private static boolean isScaled(Key key) {
        return key.value("replicaCount", "replicas", "autoscaling.maxReplicas", "hpa.maxReplicas")
                .isPresent();
    }

    private static Stream<Key> without(Key key, Set<Key> others) {
        return Stream.concat(
                Stream.of(key),
                key.children().stream()
                        .filter(child -> !others.contains(child))
                        .flatMap(child -> without(child, others)));
    }

    private Workload release(String name, Stream<Key> keys, Key scaled, Place place) {
        var environment = new Environment(reading, text -> text);
        var files = new ArrayList<Workload.Mounted>();
        keys.forEach(key -> {
            environment.putIfVariable(key, key.name, "[A-Z][A-Z0-9_]+");
            Optional<Key.Value> file = key.own().filter(Workload.Mounted::isOne);
            Optional<String> springKey = key.own()
                    .flatMap(value -> SPRING_KEY
                            .matcher(value.key())
                            .results()
                            .map(MatchResult::group)
                            .findFirst());
            if (file.filter(value -> value.raw().contains("{{")).isPresent()) {
                environment.miss(key.place, "The template in " + key.pathFrom(null));
            } else if (file.isPresent()) {
                files.add(Workload.Mounted.of(file.get()));
            } else if (springKey.isPresent()) {
                environment.put(springKey.get(), key.raw("", ""), key.place);
            } else if (key.own().isPresent()
                    && !key.name.matches("[A-Z0-9_]+")
                    && key.isNamed(".*(poolsize|poolmax|maxactive|maxtotal)")) {
                environment.miss(key.place, "The template that uses " + key.pathFrom(null));
            }
            if (key.name.matches(".*(?i:secret).*")) {
                key.tree()
                        .filter(each -> !each.equals(key) && each.name.matches("[A-Z][A-Z0-9_]+"))
                        .forEach(environment::hide);
            }
        });
        Optional<Key> autoscaler = scaled.at("autoscaling")
                .or(() -> scaled.at("hpa"))
                .filter(key -> key.at("maxReplicas").isPresent()
                        && !key.raw("", "enabled").equals("false"));
        autoscaler.ifPresent(key ->
                reading.warn(key.place, Kubernetes.scaling(key.raw("1", "minReplicas"), key.raw("", "maxReplicas"))));
        String replicas =
                autoscaler.map(key -> key.raw("", "maxReplicas")).orElse(scaled.raw("1", "replicaCount", "replicas"));
        Optional<Key.Value> surge = scaled.value(
                "strategy.rollingUpdate.maxSurge",
                "updateStrategy.rollingUpdate.maxSurge",
                "deploymentStrategy.rollingUpdate.maxSurge",
                "rollingUpdate.maxSurge",
                "maxSurge");
        boolean rolls = !scaled.raw("", "strategy.type", "updateStrategy.type", "deploymentStrategy.type", "strategy")
                .equals("Recreate");
        if (rolls && surge.isEmpty()) {
            reading.warn(
                    place,
                    "The values state no maxSurge, so a Deployment's default of 25% is counted. Import the output of helm template to be sure.");
        }
        return environment.of(
                name,
                scaled.raw("", "image.repository", "image"),
                place,
                replicas,
                rolls ? surge.map(Key.Value::raw).orElse(Kubernetes.DEFAULT_SURGE) : "0",
                files);
    }
}
