package dev.poolscope.source.host;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * What Poolscope needs to know of a pod.
 *
 * @param owners what keeps it running, outermost first
 * @param preferred the container that kubectl would choose by its annotation, or empty
 * @param running the containers that run, each with an id that changes when it restarts; none once the pod is ending
 */
record Pod(String name, List<Owner> owners, List<String> containers, String preferred, Map<String, String> running) {
    /** @param kind as Kubernetes spells it */
    record Owner(String kind, String name) {}

    static Pod of(JsonNode pod) {
        JsonNode metadata = pod.path("metadata");
        String uid = metadata.path("uid").asString("");
        Map<String, String> running = pod.at("/status/containerStatuses")
                .valueStream()
                .filter(status -> status.at("/state/running").isObject() && !metadata.hasNonNull("deletionTimestamp"))
                .collect(Collectors.toMap(
                        status -> status.path("name").asString(""),
                        status -> uid + "#" + status.path("restartCount").asInt(0),
                        (first, _) -> first));
        return new Pod(
                metadata.path("name").asString(""),
                ownersOf(metadata),
                pod.at("/spec/containers")
                        .valueStream()
                        .map(container -> container.path("name").asString(""))
                        .toList(),
                metadata.path("annotations")
                        .path("kubectl.kubernetes.io/default-container")
                        .asString(""),
                running);
    }

    /** A deployment names each of its replica sets after itself and the hash that their pods carry as a label. */
    private static List<Owner> ownersOf(JsonNode metadata) {
        Stream<Owner> controller = metadata.path("ownerReferences")
                .valueStream()
                .filter(reference -> reference.path("controller").asBoolean(false))
                .map(reference -> new Owner(
                        reference.path("kind").asString(""),
                        reference.path("name").asString("")));
        String suffix = "-" + metadata.at("/labels/pod-template-hash").asString("");
        return controller
                .flatMap(owner -> owner.kind.equals("ReplicaSet") && owner.name.endsWith(suffix)
                        ? Stream.of(
                                new Owner("Deployment", owner.name.substring(0, owner.name.length() - suffix.length())),
                                owner)
                        : Stream.of(owner))
                .toList();
    }

    /** The application's container, where the pod leaves no doubt. */
    Optional<String> mainContainer() {
        return containers.size() == 1
                ? Optional.of(containers.getFirst())
                : Stream.concat(Stream.of(preferred), owners.stream().map(Owner::name))
                        .filter(containers::contains)
                        .findFirst();
    }
}
