package dev.poolscope.source;

import dev.poolscope.pool.Deployment;
import dev.poolscope.pool.PoolLibrary;
import dev.poolscope.server.Host;
import dev.poolscope.source.jmx.ProcessPin;
import dev.poolscope.util.BadInputException;
import dev.poolscope.workspace.SourceSpec;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads a source's targets and the options that they share. */
public final class Targets {
    private static final String REPLICAS = "replicas";
    private static final String SURGE = "surge";

    /** Each of these has a loopback address of its own. */
    private static final Set<String> CONTAINERS = Set.of("docker", "k8s");

    private Targets() {}

    /** A source for each target, with the options that are its own. One that no target takes is left to be refused. */
    public static List<SourceSpec> each(SourceSpec spec) {
        return spec.targets().stream()
                .map(target -> new SourceSpec(spec.name(), target, spec.server(), optionsOf(target, spec)))
                .toList();
    }

    private static Map<String, String> optionsOf(String target, SourceSpec spec) {
        var options = new LinkedHashMap<>(spec.options());
        options.keySet()
                .removeIf(option -> option.equals(REPLICAS)
                        || option.equals(SURGE)
                        || option.startsWith(ProcessPin.STARTED + ".")
                        || (!takes(target, option) && spec.targets().stream().anyMatch(other -> takes(other, option))));
        String started = spec.options().get(pinOption(spec, target));
        options.remove(ProcessPin.STARTED);
        if (started != null) {
            options.put(ProcessPin.STARTED, started);
        }
        return options;
    }

    private static boolean takes(String target, String option) {
        return SourceType.of(target).filter(type -> type.takes(option)).isPresent();
    }

    /** The option that ties this target's pid to its process: {@code started}, or among several {@code started.1234}. */
    static String pinOption(SourceSpec spec, String target) {
        return ProcessPin.STARTED + (spec.targets().size() == 1 ? "" : "." + pidOf(target));
    }

    static String pidOf(String target) {
        return target.substring(target.lastIndexOf(':') + 1).strip();
    }

    /** Whether attaching changes one of them, so that a read-only workspace must ask first. */
    public static boolean areChangedByAttaching(SourceSpec spec) {
        return spec.targets().stream()
                .anyMatch(target ->
                        SourceType.of(target).filter(SourceType::changesTarget).isPresent());
    }

    /** The replicas and surge that the workspace states; null if it states none. */
    static @Nullable Deployment deployment(SourceSpec spec) {
        if (!spec.options().containsKey(REPLICAS)) {
            if (spec.options().containsKey(SURGE)) {
                throw new BadInputException("Source " + spec.name() + ": surge needs replicas, the usual number.");
            }
            return null;
        }
        return new Deployment(PoolLibrary.HIKARI, count(spec, REPLICAS), count(spec, SURGE));
    }

    private static int count(SourceSpec spec, String option) {
        String typed = spec.options().getOrDefault(option, "0").strip();
        if (!typed.matches("\\d{1,9}")) {
            throw new BadInputException("Source " + spec.name() + ": " + option + " must be a whole number.");
        }
        return Integer.parseInt(typed);
    }

    /** What {@code localhost} means to this instance of a source with one target; null for this machine. */
    public static @Nullable String hostOf(SourceSpec spec, String instance) {
        String scheme = spec.target().substring(0, Math.max(0, spec.target().indexOf("://")));
        if (CONTAINERS.contains(scheme)) {
            return instance;
        }
        return Sources.processOf(spec).isPresent()
                ? null
                : farHost(spec.target())
                        .or(() -> Optional.ofNullable(spec.options().get("via")).flatMap(Targets::farHost))
                        .orElse(null);
    }

    /** Empty for a loopback address, or one that is malformed. */
    public static Optional<String> farHost(String address) {
        return Address.parse(address)
                .map(parsed -> new Host(parsed.host(), 0))
                .filter(host -> !host.isLoopback())
                .map(Host::name);
    }
}
