package dev.poolscope.source.host;

import dev.poolscope.source.Address;
import dev.poolscope.source.SourceType;
import dev.poolscope.util.BadInputException;
import dev.poolscope.workspace.Secrets;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A {@code jvm:}, {@code ssh://}, {@code docker://} or {@code k8s://} target, taken apart.
 *
 * @param place the ssh destination, container or namespace
 * @param text what follows the place: a part of a command line, or a kind and a name
 */
public record HostTarget(SourceType type, String place, String text, Map<String, String> options) {
    private static final Pattern FORM =
            Pattern.compile("(?is)(?:jvm:|\\w++://(?<place>[^/?]*+)/?)(?<text>[^?]*+)(?:\\?(?<query>.*))?");
    private static final String DNS_NAME = "[a-z0-9][a-z0-9.-]*";
    private static final String PID = "[1-9]\\d{0,8}";
    private static final Set<String> POD_KINDS = Set.of("pod", "pods", "po");

    /** Checks all but what only a target needs, so that a bare place, which can be listed, passes. */
    public static HostTarget parse(SourceType type, String target, Map<String, String> given) {
        Matcher parts = FORM.matcher(target.strip());
        if (!parts.matches()) {
            throw malformed(type);
        }
        var options = new HashMap<>(given);
        if (parts.group("query") != null) {
            for (String pair : parts.group("query").split("&", -1)) {
                String[] halves = pair.split("=", 2);
                options.put(halves[0], halves.length == 1 ? "" : Address.decode(halves[1]));
            }
        }
        type.checkOptions(options);
        options.forEach(HostTarget::checkOption);
        String place = parts.group("place") == null ? "" : parts.group("place");
        String text = Address.decode(parts.group("text"));
        boolean wellFormed = switch (type) {
            case DOCKER -> place.matches("([a-zA-Z0-9][\\w.-]*)?");
            case KUBERNETES -> place.matches(DNS_NAME) && text.matches("([a-zA-Z][a-zA-Z0-9.]*/" + DNS_NAME + "/?)?");
            default -> true;
        };
        if (!wellFormed || text.chars().anyMatch(Character::isISOControl)) {
            throw malformed(type);
        }
        var parsed = new HostTarget(type, place, text, Map.copyOf(options));
        if (type == SourceType.SSH) {
            parsed.ssh();
        }
        return parsed;
    }

    private static void checkOption(String name, String value) {
        String form = switch (name) {
            case "sudo" -> Ssh.USER + "|#\\d+";
            case "container" -> DNS_NAME;
            default -> "\\P{Cc}+";
        };
        if (value.isBlank() || !value.matches(form)) {
            throw new BadInputException("The option " + name + " needs "
                    + switch (name) {
                        case "sudo" -> "a user's name, as in sudo=tomcat.";
                        case "selector" -> "labels, as in selector=app=checkout.";
                        case "jvm" -> "a part of the JVM's command line.";
                        default -> "the name of a " + name + ".";
                    });
        }
    }

    private static BadInputException malformed(SourceType type) {
        return new BadInputException(
                switch (type) {
                    case JVM ->
                        "JVMs on this machine are written like jvm:checkout, with a part of their command line.";
                    case SSH -> "JVMs on a host are written like ssh://[user@]host[:port]/TEXT.";
                    case DOCKER -> "A container is written like docker://CONTAINER or docker://CONTAINER/TEXT.";
                    default ->
                        "Pods are written like k8s://NAMESPACE/deployment/NAME, or like"
                                + " k8s://NAMESPACE?selector=app=NAME.";
                });
    }

    /** The default name of its service. */
    public String name() {
        String wanted = switch (type) {
            case KUBERNETES ->
                text.isEmpty()
                        ? options.getOrDefault("selector", "").replaceFirst("^[\\w./-]+==?([\\w.-]+).*|.*", "$1")
                        : text;
            case DOCKER -> place;
            default -> isPid() ? "" : text;
        };
        String name = wanted.replaceAll("^.*[/=](?=.)|\\.[jw]ar$", "")
                .replaceAll("[^\\p{L}\\p{N}_.-]+", "-")
                .replaceAll("^[.-]+|[.-]+$", "");
        return !name.isEmpty() ? name : type == SourceType.SSH ? ssh().host() : place.isEmpty() ? "jvm" : place;
    }

    /** Connects to nothing. */
    public JvmFinder finder(Secrets secrets) {
        if (type == SourceType.KUBERNETES) {
            return podFinder(secrets);
        } else if (type == SourceType.JVM ? text.isBlank() : place.isEmpty()) {
            throw malformed(type);
        }
        var choice = new JvmChoice(text, isPid(), prefix());
        if (type == SourceType.DOCKER) {
            Docker.Container container = docker(secrets).new Container(place, List.of());
            return new MachineFinder(
                    withSudo(container, options),
                    choice,
                    pid -> pid == 1 ? place : place + ":" + pid,
                    container::meansStopped);
        }
        String host = type == SourceType.SSH ? ssh().host() : "pid";
        return new MachineFinder(machine(secrets), choice, pid -> host + ":" + pid, _ -> false);
    }

    private JvmFinder podFinder(Secrets secrets) {
        Kubectl kubectl = kubectl(secrets);
        String selector = options.get("selector");
        if (text.isEmpty() == (selector == null)) {
            throw malformed(type);
        } else if (selector != null) {
            return new PodFinder(kubectl, selector + " in " + place, () -> Workload.ofSelector(selector), options);
        }
        String[] parts = text.split("/", -1);
        return new PodFinder(
                kubectl,
                POD_KINDS.contains(parts[0]) ? "the name " + parts[1] + " in " + place : text + " in " + place,
                () -> POD_KINDS.contains(parts[0])
                        ? Workload.ofPod(parts[1])
                        : Workload.of(kubectl.resource(parts[0], parts[1])),
                options);
    }

    /** On this machine a number is text like any other, since there is {@code pid:}. */
    private boolean isPid() {
        return type != SourceType.JVM && text.matches(PID);
    }

    /** The target up to where its text goes. */
    String prefix() {
        return type == SourceType.JVM ? "jvm:" : type.target(place) + "/";
    }

    /** The host of an {@code ssh://} target; empty for any other. */
    public static Optional<Ssh> sshOf(String target) {
        return target.startsWith("ssh://") && !target.contains("${")
                ? Optional.of(parse(SourceType.SSH, target, Map.of()).ssh())
                : Optional.empty();
    }

    private Ssh ssh() {
        return Ssh.parse("ssh://" + place);
    }

    /** This machine or the ssh host. */
    Machine machine(Secrets secrets) {
        return withSudo(
                type == SourceType.SSH ? new SshMachine(ssh(), secrets) : new LocalMachine(secrets.environment()),
                options);
    }

    Docker docker(Secrets secrets) {
        return new Docker(secrets.environment(), options.get("context"));
    }

    Kubectl kubectl(Secrets secrets) {
        return new Kubectl(secrets.environment(), options.get("context"), place);
    }

    static Machine withSudo(Machine machine, Map<String, String> options) {
        String user = options.get("sudo");
        return user == null ? machine : OtherUser.bySudo(machine, user);
    }

    static String option(String name, String value) {
        return name + "=" + encode(value);
    }

    static String encode(String text) {
        return URLEncoder.encode(text, StandardCharsets.UTF_8)
                .replace("+", "%20")
                .replace("%2F", "/")
                .replace("%3A", ":");
    }
}
