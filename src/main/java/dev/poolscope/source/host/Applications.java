package dev.poolscope.source.host;

import dev.poolscope.source.SourceType;
import dev.poolscope.source.host.ProcessTable.Entry;
import dev.poolscope.source.jmx.JavaProcess;
import dev.poolscope.util.BadInputException;
import dev.poolscope.util.TargetException;
import dev.poolscope.workspace.Secrets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Lists what runs in a place, for the user to choose from. Listing touches no application. */
public final class Applications {
    private Applications() {}

    /**
     * By name. It blocks, and is the user's own request, so a login that was refused is tried once more.
     *
     * @param place {@code jvm:}, {@code ssh://host}, {@code docker://} or {@code k8s://NAMESPACE}, with any options
     * @throws TargetException if the place cannot be read
     */
    public static List<Application> list(String place, Secrets secrets) {
        SourceType type = SourceType.of(place)
                .filter(SourceType::findsJvms)
                .orElseThrow(() -> new BadInputException(
                        "Applications are listed for jvm:, ssh://host, docker:// or k8s://NAMESPACE."));
        HostTarget target = HostTarget.parse(type, place, Map.of());
        if (type == SourceType.SSH) {
            secrets.ssh().forget();
        }
        List<Application> found = switch (type) {
            case DOCKER -> target.docker(secrets).applications();
            case KUBERNETES -> inNamespace(target, secrets);
            default ->
                type == SourceType.JVM && !Files.isDirectory(Path.of("/proc/self"))
                        ? byPid()
                        : onMachine(target, secrets);
        };
        return found.stream()
                .sorted(Comparator.comparing(Application::name, String.CASE_INSENSITIVE_ORDER)
                        .thenComparing(Application::detail))
                .toList();
    }

    private static List<Application> byPid() {
        return JavaProcess.list().stream()
                .map(jvm -> new Application(
                        jvm.name(),
                        List.of("pid:" + jvm.pid()),
                        List.of("pid:" + jvm.pid()),
                        jvm.user(),
                        "",
                        jvm.obstacle().orElse(null)))
                .toList();
    }

    private static List<Application> onMachine(HostTarget target, Secrets secrets) {
        try (var table = new ProcessTable(target.machine(secrets))) {
            List<Entry> all = table.list();
            return all.stream()
                    .collect(Collectors.groupingBy(
                            jvm -> List.of(jvm.commandLine().application(), jvm.user())))
                    .values()
                    .stream()
                    .map(group -> application(
                            target,
                            group,
                            all,
                            table.asOwnerOf(group.getFirst()).isPresent()))
                    .toList();
        }
    }

    private static Application application(HostTarget target, List<Entry> group, List<Entry> all, boolean reachable) {
        Entry first = group.getFirst();
        String sudo = reachable ? target.options().get("sudo") : first.user();
        String query = sudo == null ? "" : "?" + HostTarget.option("sudo", sudo);
        String name = first.commandLine().application();
        Optional<String> text = Stream.of(name, first.commandLine().main(), "=" + name)
                .filter(candidate -> !candidate.matches("\\d*|java")
                        && all.stream()
                                .filter(jvm -> jvm.commandLine().contains(candidate))
                                .toList()
                                .equals(group))
                .findFirst();
        boolean local = target.type() == SourceType.JVM;
        List<String> targets = text.map(found -> List.of(target.prefix() + HostTarget.encode(found) + query))
                .orElseGet(() -> group.stream()
                        .map(jvm -> local ? "pid:" + jvm.pid() : target.prefix() + jvm.pid() + query)
                        .toList());
        return new Application(
                name,
                targets,
                group.stream().map(jvm -> "pid:" + jvm.pid()).toList(),
                first.user(),
                first.commandLine().main(),
                local && text.isEmpty() && sudo != null
                        ? "It belongs to " + first.user() + "; attach with jvm:TEXT" + query
                                + ", where TEXT is a part of its command line that no other JVM has."
                        : null);
    }

    private static List<Application> inNamespace(HostTarget target, Secrets secrets) {
        String selector = target.options().get("selector");
        Map<Pod.Owner, List<Pod>> groups = target
                .kubectl(secrets)
                .pods(
                        selector == null
                                ? List.of()
                                : List.of(Workload.ofSelector(selector).filter()))
                .stream()
                .filter(pod -> !pod.running().isEmpty())
                .collect(Collectors.groupingBy(pod -> pod.owners().stream()
                        .filter(owner -> Workload.OWNERS.contains(owner.kind()))
                        .findFirst()
                        .orElse(new Pod.Owner("Pod", pod.name()))));
        var found = new ArrayList<Application>();
        groups.forEach((owner, pods) -> {
            Pod first = pods.getFirst();
            boolean clear = first.mainContainer().isPresent();
            for (String container : first.mainContainer().map(List::of).orElse(first.containers())) {
                String kind = owner.kind().toLowerCase(Locale.ROOT);
                String query = Stream.concat(
                                Stream.ofNullable(target.options().get("context"))
                                        .map(context -> HostTarget.option("context", context)),
                                clear ? Stream.empty() : Stream.of(HostTarget.option("container", container)))
                        .collect(Collectors.joining("&"));
                found.add(new Application(
                        owner.name(),
                        List.of(target.prefix() + kind + "/" + owner.name() + (query.isEmpty() ? "" : "?" + query)),
                        pods.stream().map(Pod::name).sorted().toList(),
                        clear ? kind : kind + ", container " + container,
                        "",
                        null));
            }
        });
        return found;
    }
}
