package dev.poolscope.source.host;

import dev.poolscope.pool.Deployment;
import dev.poolscope.pool.PoolLibrary;
import dev.poolscope.util.Fault;
import dev.poolscope.util.TargetException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Which pods a target means.
 *
 * @param filter kubectl's argument that lists them
 * @param owner what they must belong to, since a canary or a migration job often has the same labels
 */
record Workload(String filter, Pod.@Nullable Owner owner, Optional<Deployment> deployment) {
    static final Set<String> OWNERS = Set.of("Deployment", "StatefulSet", "DaemonSet", "ReplicaSet", "Job");

    static Workload ofSelector(String selector) {
        return new Workload("--selector=" + selector, null, Optional.empty());
    }

    static Workload ofPod(String name) {
        return new Workload("--field-selector=metadata.name=" + name, null, Optional.empty());
    }

    /** Reads anything that selects pods, such as a deployment or a service. */
    static Workload of(JsonNode resource) {
        String kind = resource.path("kind").asString("");
        String name = resource.at("/metadata/name").asString("");
        String selector = selectorOf(resource.at("/spec/selector"));
        if (selector.isEmpty()) {
            throw new TargetException(
                    Fault.Kind.BAD_ADDRESS,
                    kind.toLowerCase(Locale.ROOT) + "/" + name + " selects no pods; name a deployment or a pod, or use"
                            + " ?selector=LABEL=VALUE.");
        }
        return new Workload(
                ofSelector(selector).filter,
                OWNERS.contains(kind) ? new Pod.Owner(kind, name) : null,
                deploymentOf(kind, resource.path("spec")));
    }

    boolean owns(Pod pod) {
        return owner == null || pod.owners().contains(owner);
    }

    /** A service's selector is a plain map of labels. */
    private static String selectorOf(JsonNode selector) {
        boolean plain = !selector.has("matchLabels") && !selector.has("matchExpressions");
        Stream<String> labels = (plain ? selector : selector.path("matchLabels"))
                .propertyStream()
                .map(label -> label.getKey() + "=" + label.getValue().asString(""));
        return Stream.concat(
                        labels, selector.path("matchExpressions").valueStream().map(Workload::expression))
                .collect(Collectors.joining(","));
    }

    private static String expression(JsonNode expression) {
        String key = expression.path("key").asString("");
        List<String> values = expression
                .path("values")
                .valueStream()
                .map(value -> value.asString(""))
                .toList();
        return switch (expression.path("operator").asString("")) {
            case "Exists" -> key;
            case "DoesNotExist" -> "!" + key;
            case "NotIn" -> key + " notin (" + String.join(",", values) + ")";
            default -> key + " in (" + String.join(",", values) + ")";
        };
    }

    /** Only a deployment that rolls has one. */
    private static Optional<Deployment> deploymentOf(String kind, JsonNode spec) {
        int replicas = spec.path("replicas").asInt(0);
        if (!Set.of("Deployment", "StatefulSet").contains(kind) || replicas < 1 || replicas > Deployment.MAX_REPLICAS) {
            return Optional.empty();
        }
        String surge = spec.at("/strategy/rollingUpdate/maxSurge").asString("0");
        return Optional.of(new Deployment(
                PoolLibrary.HIKARI,
                replicas,
                Deployment.surgeOf(surge, replicas).orElse(0)));
    }
}
