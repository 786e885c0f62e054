package dev.poolscope.source;

import dev.poolscope.server.Tunnel;
import dev.poolscope.source.agent.JvmSources;
import dev.poolscope.source.host.HostTarget;
import dev.poolscope.source.host.JvmDiscovery;
import dev.poolscope.source.jmx.JmxAddress;
import dev.poolscope.source.jmx.JmxLink;
import dev.poolscope.source.jmx.JmxSource;
import dev.poolscope.source.jmx.LocalJvm;
import dev.poolscope.source.jmx.ProcessPin;
import dev.poolscope.source.metrics.MetricsSource;
import dev.poolscope.source.metrics.PrometheusSource;
import dev.poolscope.source.pgbouncer.PgBouncerSource;
import dev.poolscope.util.BadInputException;
import dev.poolscope.util.Redaction;
import dev.poolscope.util.Secret;
import dev.poolscope.workspace.Secrets;
import dev.poolscope.workspace.SourceSpec;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Describes each kind of target that Poolscope can attach to. To add a kind, add a constant. */
@SuppressWarnings("ImmutableEnumChecker") // The lists are immutable.
public enum SourceType {
    AGENT("A process target", List.of("pid:"), Password.NONE, ProcessPin.STARTED),
    LOCAL_JMX("A process target", List.of("jmx://pid:"), Password.NONE, ProcessPin.STARTED),
    JMX_PORT("A JMX target", List.of("jmx://"), Password.TARGET, "tls"),
    METRICS("A metrics source", List.of("http://", "https://"), Password.TARGET, "password"),
    PROMETHEUS(
            "A Prometheus source",
            List.of("prometheus+http://", "prometheus+https://"),
            Password.TARGET,
            "password",
            "selector",
            "groupBy",
            "orgId"),
    PGBOUNCER("A PgBouncer address", List.of("pgbouncer://"), Password.DATABASE, "sslmode", "ini"),
    JVM("A jvm: target", List.of("jvm:"), Password.NONE, "sudo"),
    SSH("An ssh target", List.of("ssh://"), Password.NONE, "sudo"),
    DOCKER("A Docker target", List.of("docker://"), Password.NONE, "context", "sudo"),
    KUBERNETES(
            "A Kubernetes target", List.of("k8s://"), Password.NONE, "selector", "context", "container", "jvm", "sudo");

    /** Where a source's password is looked up. */
    enum Password {
        /** There is no login, and so no user or TLS option either. */
        NONE,
        /** POOLSCOPE_TARGET_PASSWORD and the keychain. */
        TARGET,
        /** As for a database: POOLSCOPE_PASSWORD, the keychain and .pgpass. */
        DATABASE
    }

    private final String noun;
    private final List<String> schemes;
    private final Password password;
    private final List<String> options;

    /** @param schemes what its targets start with; the first is the default */
    SourceType(String noun, List<String> schemes, Password password, String... ownOptions) {
        this.noun = noun;
        this.schemes = schemes;
        this.password = password;
        Stream<String> login =
                password == Password.NONE ? Stream.empty() : Stream.concat(Stream.of("user"), Tls.OPTIONS.stream());
        this.options = Stream.concat(login, Stream.of(ownOptions)).toList();
    }

    /** The type whose scheme matches the most of the target. */
    public static Optional<SourceType> of(String target) {
        return Stream.of(values())
                .filter(type -> type.schemeLength(target) > 0)
                .max(Comparator.comparingInt(type -> type.schemeLength(target)));
    }

    /** Every scheme, for an error message. */
    public static String allSchemes() {
        return Stream.of(values()).flatMap(type -> type.schemes.stream()).collect(Collectors.joining(", "));
    }

    /**
     * Makes the source for a target, without connecting to it.
     *
     * @param password asked at each login
     * @throws BadInputException if the target or an option is malformed
     */
    public static PoolSource create(
            String name,
            String target,
            Map<String, String> options,
            Supplier<@Nullable Secret> password,
            @Nullable Tunnel tunnel) {
        SourceType type = of(target)
                .orElseThrow(() -> new BadInputException("Source " + name + ": '" + Redaction.address(target)
                        + "' is no kind of target that Poolscope knows; it starts with none of " + allSchemes() + "."));
        if (tunnel != null && !type.takesVia()) {
            throw takesNoVia(name);
        }
        String rest = target.substring(type.schemeLength(target));
        return switch (type) {
            case JVM, SSH, DOCKER, KUBERNETES ->
                throw new IllegalArgumentException("A service has a source for each replica");
            case AGENT -> JvmSources.withAgent(name, new LocalJvm(ProcessPin.parse(rest, options)));
            case LOCAL_JMX -> new JmxSource(name, new JmxLink(new LocalJvm(ProcessPin.parse(rest, options))));
            case JMX_PORT -> JvmSources.atPort(name, JmxAddress.parse(target, options), password, tunnel);
            case METRICS -> new MetricsSource(name, target, options, password, tunnel);
            case PROMETHEUS -> new PrometheusSource(name, target, options, password, tunnel);
            case PGBOUNCER -> new PgBouncerSource(name, target, options, password, tunnel);
        };
    }

    /** As {@link #create}, for a type that {@link #findsJvms}. */
    Discovery discover(String name, String target, Map<String, String> options, Secrets secrets) {
        if (options.containsKey(SourceSpec.VIA)) {
            throw takesNoVia(name);
        }
        return new JvmDiscovery(
                HostTarget.parse(this, target, options).finder(secrets), JvmSources::withAgent, secrets.ssh()::retries);
    }

    private static BadInputException takesNoVia(String name) {
        return new BadInputException("Source " + name + ": via is for a database, PgBouncer, JMX or HTTP address. Reach"
                + " an application as ssh://HOST/TEXT, with the bastion as that host's ProxyJump in ~/.ssh/config.");
    }

    /** Whether attaching changes the target, so that a read-only workspace must ask first. */
    public boolean changesTarget() {
        return takes(ProcessPin.STARTED) || findsJvms();
    }

    /** Whether its target stands for JVMs that come and go, and is read by {@link HostTarget}. */
    public boolean findsJvms() {
        return takes("sudo");
    }

    /** The default name for a target without a login: its host and port, its pid, or its application. */
    public String nameFor(String target) {
        return findsJvms()
                ? HostTarget.parse(this, target, Map.of()).name()
                : target.replaceFirst("^[\\w+]+://([^/?#]*).*", "$1");
    }

    /** Completes typed text to a target of this type. The scheme may be left out, or be only the part after a plus. */
    public String target(String typed) {
        int end = typed.indexOf("://");
        if (end < 0) {
            return schemes.getFirst() + typed;
        }
        String given = typed.substring(0, end + 3).toLowerCase(Locale.ROOT);
        return schemes.stream()
                .filter(scheme -> scheme.equals(given) || scheme.endsWith("+" + given))
                .findFirst()
                .map(scheme -> scheme + typed.substring(given.length()))
                .orElseThrow(() -> new BadInputException(
                        "This address starts with " + String.join(" or ", schemes) + ", or with the host."));
    }

    /** Refuses an unknown option, so that a typo is not ignored. */
    public void checkOptions(Map<String, String> given) {
        if (!options.containsAll(given.keySet())) {
            throw new BadInputException(noun + " takes only the option" + (options.size() == 1 ? " " : "s ")
                    + String.join(", ", options) + ".");
        }
    }

    /** Whether its target is a network address, which a bastion may lead to. */
    public boolean takesVia() {
        return password != Password.NONE;
    }

    boolean takes(String option) {
        return options.contains(option) || (option.equals(SourceSpec.VIA) && takesVia());
    }

    Password password() {
        return password;
    }

    /** The options that tie a target to what it meant at that time, since pids are reused. */
    Map<String, String> pin(String target, Instant named) {
        return takes(ProcessPin.STARTED) ? ProcessPin.options(target.substring(schemeLength(target)), named) : Map.of();
    }

    private int schemeLength(String target) {
        return schemes.stream()
                .filter(scheme -> target.regionMatches(true, 0, scheme, 0, scheme.length()))
                .mapToInt(String::length)
                .max()
                .orElse(0);
    }
}
