package dev.poolscope.workspace.importing;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads the workloads of Kubernetes manifests. Of a Secret it takes only the names. */
final class Kubernetes {
    static final String DEFAULT_SURGE = "25%";
    private static final Pattern REFERENCE = Pattern.compile("\\$\\((\\w++)\\)");

    private final Reading reading;
    private final Map<String, Map<String, Key>> byKindAndName = new LinkedHashMap<>();
    private final Map<String, Map<String, Key>> autoscalers = new HashMap<>();

    Kubernetes(Reading reading) {
        this.reading = reading;
    }

    static String scaling(String least, String most) {
        return "It scales from " + least + " to " + most + " replicas; the budget counts the most.";
    }

    void add(Document document) {
        Key root = new Config(List.of(document), reading).root;
        Stream.concat(Stream.of(root), root.under("items").stream()).forEach(object -> {
            String kind = object.raw("", "kind");
            if (kind.matches("HorizontalPodAutoscaler|ScaledObject")) {
                put(autoscalers, object, "", object.raw("", "spec.scaleTargetRef.name"));
            } else if (!put(byKindAndName, object, kind, object.raw("", "metadata.name"))
                    && object.at("spec.template").isPresent()) {
                throw document.place("kind")
                        .error("this " + kind
                                + " is defined twice; import the output of kustomize build, not its patches.");
            }
        });
    }

    /** Returns whether it is the first of its kind, name and namespace. */
    private static boolean put(Map<String, Map<String, Key>> objects, Key object, String kind, String name) {
        return objects.computeIfAbsent(kind + "/" + name, _ -> new LinkedHashMap<>())
                        .put(namespaceOf(object), object)
                == null;
    }

    private static String namespaceOf(Key object) {
        return object.raw("", "metadata.namespace");
    }

    private Optional<Key> find(Key neighbour, String kind, String name) {
        return find(byKindAndName, neighbour, kind, name);
    }

    /** An object without a namespace gets one when it is applied, so it may be in any. */
    private static Optional<Key> find(Map<String, Map<String, Key>> objects, Key neighbour, String kind, String name) {
        Map<String, Key> byNamespace = objects.getOrDefault(kind + "/" + name, Map.of());
        String namespace = namespaceOf(neighbour);
        return namespace.isEmpty() && byNamespace.size() == 1
                ? byNamespace.values().stream().findFirst()
                : Optional.ofNullable(byNamespace.getOrDefault(namespace, byNamespace.get("")));
    }

    List<Workload> workloads() {
        var workloads = new ArrayList<Workload>();
        for (Key object : byKindAndName.values().stream()
                .flatMap(same -> same.values().stream())
                .toList()) {
            Stream.of("spec.template.spec", "spec.jobTemplate.spec.template.spec", "spec")
                    .flatMap(path -> object.at(path).stream())
                    .forEach(pod -> pod.under("containers").stream()
                            .filter(container -> !Workloads.isServer(container))
                            .forEach(container -> workloads.add(workload(object, pod, container))));
        }
        return workloads;
    }

    private Workload workload(Key object, Key pod, Key container) {
        var environment = new Environment(reading, text -> text);
        container.under("envFrom").forEach(source -> putFrom(object, source, environment));
        for (Key variable : container.under("env")) {
            String value = variable.at("valueFrom.configMapKeyRef")
                    .flatMap(ref -> find(object, "ConfigMap", ref.raw("", "name"))
                            .map(map -> map.raw("", "data." + ref.raw("", "key"))))
                    .orElse(variable.raw("", "value"));
            environment.put(variable.raw("", "name"), expand(value, environment, variable.place), variable.place);
        }
        Stream.of("command", "args")
                .flatMap(container::values)
                .forEach(value ->
                        environment.putOptions(expand(value.raw(), environment, value.place()), value.place()));
        String name = object.raw("", "metadata.name");
        String kind = object.raw("", "kind");
        String replicas = kind.equals("DaemonSet") ? "" : object.raw("1", "spec.replicas", "spec.parallelism");
        Key autoscaler = find(autoscalers, object, "", name).orElse(null);
        if (autoscaler != null) {
            replicas = autoscaler.raw("", "spec.maxReplicas", "spec.maxReplicaCount");
            reading.warn(
                    autoscaler.at("spec").orElse(container).place,
                    scaling(autoscaler.raw("1", "spec.minReplicas", "spec.minReplicaCount"), replicas));
        }
        boolean rolls = kind.matches("Deployment(Config)?|Rollout")
                && !object.raw("", "spec.strategy.type").equals("Recreate");
        String surge = object.at("spec.strategy.blueGreen").isPresent()
                ? "100%"
                : object.raw(
                        DEFAULT_SURGE,
                        "spec.strategy.rollingUpdate.maxSurge",
                        "spec.strategy.rollingParams.maxSurge",
                        "spec.strategy.canary.maxSurge");
        List<Workload.Mounted> files = mounted(object, pod, container, environment);
        return environment.of(name, container.raw("", "image"), container.place, replicas, rolls ? surge : "0", files);
    }

    private static String expand(String text, Environment environment, Place place) {
        if (!text.contains("$(")) {
            return text;
        }
        return Placeholders.limited(
                REFERENCE
                        .matcher(Placeholders.limited(text, place))
                        .replaceAll(match -> Matcher.quoteReplacement(
                                Placeholders.limited(environment.valueOf(match.group(1)), place))),
                place);
    }

    private void putFrom(Key object, Key source, Environment environment) {
        boolean secret = source.at("secretRef").isPresent();
        String kind = secret ? "Secret" : "ConfigMap";
        String name = source.raw("", "secretRef.name", "configMapRef.name");
        Optional<Key> found = find(object, kind, name);
        if (found.isEmpty()) {
            environment.miss(source.place, kind + " " + name);
        }
        found.stream()
                .flatMap(map -> Stream.of("data", "stringData").flatMap(path -> map.at(path).stream()))
                .forEach(data -> data.tree()
                        .filter(key -> !key.equals(data))
                        .forEach(key -> key.own()
                                .ifPresent(value -> environment.put(
                                        source.raw("", "prefix") + key.pathFrom(data),
                                        secret ? "" : value.raw(),
                                        value.place()))));
    }

    private List<Workload.Mounted> mounted(Key object, Key pod, Key container, Environment environment) {
        Map<String, List<Key>> mounts =
                container.under("volumeMounts").stream().collect(Collectors.groupingBy(mount -> mount.raw("", "name")));
        var files = new ArrayList<Workload.Mounted>();
        for (Key volume : pod.under("volumes")) {
            List<Key> own = mounts.getOrDefault(volume.raw("", "name"), List.of());
            List<Key.Value> names = Stream.concat(Stream.of(volume), volume.under("projected.sources").stream())
                    .flatMap(source -> source.value("configMap.name").stream())
                    .toList();
            for (Key.Value name : own.isEmpty() ? List.<Key.Value>of() : names) {
                Optional<Key> map = find(object, "ConfigMap", name.raw());
                map.stream()
                        .flatMap(found -> found.values("data"))
                        .filter(Workload.Mounted::isOne)
                        .forEach(file -> files.add(Workload.Mounted.of(file)));
                if (map.isEmpty() && own.stream().anyMatch(Kubernetes::isWhereSpringLooks)) {
                    environment.miss(name.place(), "ConfigMap " + name.raw());
                }
            }
        }
        return files;
    }

    private static boolean isWhereSpringLooks(Key mount) {
        return mount.raw("", "mountPath").matches(".*/(config/?|application[\\w-]*\\.(ya?ml|properties))");
    }
}
