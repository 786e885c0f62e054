package dev.poolscope.source.host;

import dev.poolscope.util.Fault;
import dev.poolscope.util.TargetException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** One namespace of a cluster, as the user's own {@code kubectl} reaches it. */
final class Kubectl {
    private final Tool tool;
    private final @Nullable String context;
    private final String namespace;

    Kubectl(Map<String, String> env, @Nullable String context, String namespace) {
        tool = new Tool("kubectl", env);
        this.context = context;
        this.namespace = namespace;
    }

    String namespace() {
        return namespace;
    }

    /** @param filter arguments that narrow the list */
    List<Pod> pods(List<String> filter) {
        Refusals refusals = refusals()
                .on(
                        "Forbidden",
                        Fault.Kind.DENIED,
                        "You may not list the pods of " + namespace
                                + "; ask for the rights get, list and watch on pods there, or use Prometheus.")
                .on(
                        "unable to parse requirement|invalid (label )?selector|label selector .*BadRequest|\\(BadRequest\\)",
                        Fault.Kind.BAD_ADDRESS,
                        "The cluster cannot read the selector; write it as for kubectl -l, like app=shop,tier!=batch.");
        return get(Stream.concat(Stream.of("pods"), filter.stream()).toList(), refusals)
                .path("items")
                .valueStream()
                .map(Pod::of)
                .toList();
    }

    JsonNode resource(String kind, String name) {
        return get(
                List.of(kind + "/" + name),
                refusals()
                        .on(
                                "Forbidden",
                                Fault.Kind.DENIED,
                                "You may not read " + kind + "/" + name + " in " + namespace
                                        + "; ask for that right, or name its pods with k8s://" + namespace
                                        + "?selector=LABEL=VALUE.")
                        .on(
                                "\\(NotFound\\)",
                                Fault.Kind.BAD_ADDRESS,
                                "There is no " + kind + "/" + name + " in " + namespace + "; kubectl get " + kind
                                        + " -n " + namespace + " lists the names, and the option context chooses the"
                                        + " cluster.")
                        .on(
                                "doesn't have a resource type",
                                Fault.Kind.BAD_ADDRESS,
                                "The cluster has no kind " + kind + "; use deployment, statefulset, daemonset, service"
                                        + " or pod."));
    }

    /** Prints a line whenever one of the pods changes. */
    HostProcess watch(List<String> filter) {
        List<String> arguments = arguments("get", "pods", "--watch", "--output=name");
        arguments.addAll(filter);
        return tool.startGuarded(label(), arguments);
    }

    Machine container(String pod, String container) {
        return new Machine() {
            @Override
            public String label() {
                return "pod " + namespace + "/" + pod;
            }

            @Override
            HostProcess launch(List<String> command) {
                List<String> arguments = arguments("exec", "--stdin", pod, "--container=" + container, "--");
                arguments.addAll(command);
                return tool.start(label(), arguments)
                        .explainedBy(refusals()
                                .withoutShell(label())
                                .on(
                                        "Forbidden",
                                        Fault.Kind.DENIED,
                                        "You may not exec in the pods of " + namespace
                                                + "; ask for the rights create and get on pods/exec there, or "
                                                + Refusals.OTHER_ROUTES)
                                .on(
                                        "\\(NotFound\\)|container not found|pod does not exist|completed pod|exit code 137",
                                        Fault.Kind.UNREACHABLE,
                                        "The container " + container + " of " + label() + " has ended."));
            }
        };
    }

    private JsonNode get(List<String> what, Refusals refusals) {
        List<String> arguments = arguments("get", "--output=json");
        arguments.addAll(what);
        String output =
                tool.startGuarded(label(), arguments).explainedBy(refusals).output();
        try {
            return JsonMapper.shared().readTree(output);
        } catch (JacksonException e) {
            // Its message may quote a pod's environment.
            throw new TargetException(Fault.Kind.OTHER, "What kubectl printed for " + label() + " is not JSON.");
        }
    }

    private String label() {
        return "namespace " + namespace;
    }

    private List<String> arguments(String... own) {
        var arguments = new ArrayList<>(List.of(own[0], "--namespace=" + namespace));
        if (context != null) {
            arguments.add("--context=" + context);
        }
        arguments.addAll(List.of(own).subList(1, own.length));
        return arguments;
    }

    private Refusals refusals() {
        return new Refusals()
                .on(
                        "context was not found|context .* does not exist|no context exists",
                        Fault.Kind.BAD_ADDRESS,
                        "kubectl has no such context; kubectl config get-contexts lists them.")
                .on(
                        "must be logged in|\\(Unauthorized\\)|getting credentials",
                        Fault.Kind.DENIED,
                        "The cluster does not accept your login; log in again, until kubectl get pods -n " + namespace
                                + " works.")
                .on(
                        "connection to the server .* was refused|Unable to connect to the server",
                        Fault.Kind.UNREACHABLE,
                        "kubectl reaches no cluster; see that kubectl get pods -n " + namespace
                                + " works, or choose the cluster with the option context.");
    }
}
