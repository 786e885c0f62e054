package dev.poolscope.source.host;

import dev.poolscope.util.Fault;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A Docker engine, as the user's own {@code docker} reaches it. */
final class Docker {
    private static final String FORMAT = "{{.Names}}\t{{.Image}}\t{{.Label \"com.docker.compose.project\"}}"
            + "\t{{.Label \"com.docker.compose.service\"}}";

    private final Tool tool;
    private final @Nullable String context;

    Docker(Map<String, String> env, @Nullable String context) {
        tool = new Tool("docker", env);
        this.context = context;
    }

    private List<String> arguments(String... own) {
        var arguments = new ArrayList<String>();
        if (context != null) {
            arguments.add("--context=" + context);
        }
        arguments.addAll(List.of(own));
        return arguments;
    }

    private Refusals refusals() {
        return new Refusals()
                .on(
                        "permission denied while trying to connect",
                        Fault.Kind.DENIED,
                        "You may not use the Docker engine; join the group docker, or reach the JVM on its host with"
                                + " ssh://host/TEXT?sudo=root.")
                .on(
                        "Cannot connect to the Docker daemon|error during connect|failed to connect to the docker API",
                        Fault.Kind.UNREACHABLE,
                        "No Docker engine answers; start it, or choose another with DOCKER_HOST or the option context.")
                .on(
                        "context .*(not found|does not exist)",
                        Fault.Kind.BAD_ADDRESS,
                        "Docker has no such context; docker context ls lists them.");
    }

    /** The running containers; those of one Compose service are one application. Listing enters none of them. */
    List<Application> applications() {
        String listing = tool.startGuarded("the Docker engine", arguments("ps", "--format=" + FORMAT))
                .explainedBy(refusals())
                .output();
        var groups = new LinkedHashMap<List<String>, List<List<String>>>();
        listing.lines()
                .map(line -> List.of(line.split("\t", -1)))
                .filter(row -> row.size() == 4)
                .forEach(row -> groups.computeIfAbsent(
                                row.get(3).isEmpty() ? List.of(row.get(0)) : row.subList(2, 4), _ -> new ArrayList<>())
                        .add(row));
        String query = context == null ? "" : "?" + HostTarget.option("context", context);
        return groups.entrySet().stream()
                .map(group -> {
                    List<String> names = group.getValue().stream()
                            .map(List::getFirst)
                            .sorted()
                            .toList();
                    return new Application(
                            group.getKey().getLast(),
                            names.stream()
                                    .map(name -> "docker://" + name + query)
                                    .toList(),
                            names,
                            group.getValue().getFirst().get(1),
                            "",
                            null);
                })
                .toList();
    }

    /** One of its containers. */
    final class Container extends Machine {
        private final String name;
        private final List<String> asUser;

        Container(String name, List<String> asUser) {
            this.name = name;
            this.asUser = asUser;
        }

        @Override
        public String label() {
            return "container " + name;
        }

        @Override
        HostProcess launch(List<String> command) {
            List<String> all = Stream.of(arguments("exec", "--interactive"), asUser, List.of(name), command)
                    .flatMap(List::stream)
                    .toList();
            return tool.start(label(), all)
                    .explainedBy(refusals()
                            .withoutShell(label())
                            .on("No such container", missing().kind(), missing().message())
                            .on(
                                    "container \\S+ is (not running|restarting)",
                                    stopped().kind(),
                                    stopped().message())
                            .on(
                                    "container \\S+ is paused",
                                    Fault.Kind.NOT_ANSWERING,
                                    "The container " + name + " is paused; docker unpause lets it run on.")
                            .on(
                                    "authorization denied|403 Forbidden|received 403",
                                    Fault.Kind.DENIED,
                                    "The Docker engine does not let you exec in " + name + "; ask for that right, or "
                                            + Refusals.OTHER_ROUTES));
        }

        /** The engine lets whoever may exec choose the user. */
        @Override
        Optional<Machine> as(long ownUid, long uid, long gid) {
            return Optional.of(new Container(name, List.of("--user=" + uid + ":" + gid)));
        }

        boolean meansStopped(Fault fault) {
            return fault.equals(missing()) || fault.equals(stopped());
        }

        private Fault missing() {
            return new Fault(Fault.Kind.UNREACHABLE, "There is no container " + name + "; docker ps lists the names.");
        }

        private Fault stopped() {
            return new Fault(Fault.Kind.UNREACHABLE, "The container " + name + " is not running.");
        }
    }
}
