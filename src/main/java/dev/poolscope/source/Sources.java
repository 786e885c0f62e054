package dev.poolscope.source;

import dev.poolscope.pool.SourceKind;
import dev.poolscope.server.Login;
import dev.poolscope.server.Tunnel;
import dev.poolscope.source.host.SshTunnel;
import dev.poolscope.source.jmx.ProcessPin;
import dev.poolscope.util.BadInputException;
import dev.poolscope.util.Secret;
import dev.poolscope.workspace.Secrets;
import dev.poolscope.workspace.SourceSpec;
import dev.poolscope.workspace.Workspace;
import dev.poolscope.workspace.WorkspaceFile;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Opens a workspace's sources and finds their passwords, as their {@link SourceType} says. */
public final class Sources {
    /** Matches an address with a login. An @ inside a query parameter does not count. */
    private static final Pattern LOGIN = Pattern.compile("([\\w+]+://)(?![^@]*\\?\\w+=)([^/:@]*)(?::(.*))?@([^@]*)");

    private static final Set<String> COMMON_OPTIONS = Set.of("password", "config", "profile");

    private Sources() {}

    /** The file's workspace, with each bare pid tied to the process that had it when the file was last written. */
    public static Workspace pinned(WorkspaceFile file) {
        Instant written = Instant.ofEpochMilli(file.path().toFile().lastModified());
        Workspace workspace = file.workspace();
        for (SourceSpec spec : file.workspace().sources()) {
            workspace = workspace.withSource(pinned(spec, written));
        }
        return workspace;
    }

    private static SourceSpec pinned(SourceSpec spec, Instant named) {
        var options = new LinkedHashMap<>(spec.options());
        for (String target : spec.targets()) {
            SourceType.of(target)
                    .map(type -> type.pin(target, named).get(ProcessPin.STARTED))
                    .ifPresent(started -> options.putIfAbsent(Targets.pinOption(spec, target), started));
        }
        return new SourceSpec(spec.name(), spec.targets(), spec.server(), options);
    }

    /** Ties a pid to its process, and moves a login in the address into the options and this run's secrets. */
    public static SourceSpec adopt(SourceSpec typed, Secrets secrets) {
        Matcher login = LOGIN.matcher(typed.target());
        if (isService(typed) || !login.matches()) {
            return pinned(typed, Instant.now());
        }
        var options = new LinkedHashMap<>(typed.options());
        String user = Address.decode(login.group(2));
        options.put("user", user);
        var spec = new SourceSpec(typed.name(), login.group(1) + login.group(4), typed.server(), options);
        if (login.group(3) != null) {
            remember(spec, secrets, new Secret(Address.decode(login.group(3))), false);
        }
        return spec;
    }

    /** A short name for an address without a login: its host and port, or its pid. */
    public static String nameFor(String target) {
        return SourceType.of(target).map(type -> type.nameFor(target)).orElse(target);
    }

    /** How a target that names one instance is told from others: by its pid, or its host and port. */
    public static String instanceOf(String target) {
        return isProcess(target)
                ? "pid:" + Targets.pidOf(target)
                : nameFor(target).replaceFirst(".*@", "");
    }

    private static boolean isProcess(String target) {
        return SourceType.of(target)
                .filter(type -> type.takes(ProcessPin.STARTED))
                .isPresent();
    }

    /** The process on this machine that a source with one target names by its pid. */
    public static Optional<ProcessPin> processOf(SourceSpec spec) {
        if (!isProcess(spec.target())) {
            return Optional.empty();
        }
        String started = spec.options().get(ProcessPin.STARTED);
        return Optional.of(ProcessPin.parse(
                Targets.pidOf(spec.target()), started == null ? Map.of() : Map.of(ProcessPin.STARTED, started)));
    }

    /** Whether it has replicas, so that it is opened by {@link #discovery} and not by {@link #create}. */
    public static boolean isService(SourceSpec spec) {
        return spec.targets().size() > 1
                || SourceType.of(spec.target()).filter(SourceType::findsJvms).isPresent();
    }

    /** Finds nothing yet; throws {@link BadInputException} for a malformed target. */
    public static Discovery discovery(SourceSpec spec, Secrets secrets) {
        var parts = new LinkedHashMap<Discovery, SourceSpec>();
        for (SourceSpec target : Targets.each(spec)) {
            Discovery part = discoveryOfOne(target, secrets);
            if (part.kind().has(SourceKind.Trait.POOLER) || part.kind().has(SourceKind.Trait.SCRAPED)) {
                throw new BadInputException("Source " + spec.name() + ": a "
                        + part.kind().label() + " is no replica of an application; give it a source of its own.");
            }
            parts.put(part, target);
        }
        return new TargetList(parts, Targets.deployment(spec));
    }

    private static Discovery discoveryOfOne(SourceSpec spec, Secrets secrets) {
        return SourceType.of(spec.target())
                .filter(SourceType::findsJvms)
                .map(type -> type.discover(spec.name(), spec.target(), ownOptions(spec), secrets))
                .orElseGet(() -> new FixedTarget(spec, secrets));
    }

    /** A common option is passed on only to a type that has its own use for it. */
    private static Map<String, String> ownOptions(SourceSpec spec) {
        var options = new HashMap<>(spec.options());
        options.keySet()
                .removeIf(option -> COMMON_OPTIONS.contains(option)
                        && SourceType.of(spec.target())
                                .filter(type -> type.takes(option))
                                .isEmpty());
        return options;
    }

    /** Connects to nothing; throws {@link BadInputException} for a malformed address. */
    public static PoolSource create(SourceSpec spec, Secrets secrets) {
        Map<String, String> options = ownOptions(spec);
        String via = options.remove(SourceSpec.VIA);
        Tunnel tunnel = via == null ? null : new SshTunnel(via, secrets);
        return SourceType.create(spec.name(), spec.target(), options, () -> passwordOf(spec, secrets), tunnel);
    }

    public static @Nullable Secret passwordOf(SourceSpec spec, Secrets secrets) {
        String reference = spec.options().getOrDefault("password", "");
        if (!reference.isEmpty()) {
            return secrets.referenced(reference, "Source " + spec.name());
        }
        String user = spec.options().get("user");
        if (user == null
                && Address.parse(spec.target()).filter(Address::isClearText).isPresent()) {
            return secrets.via(spec.via()).ownTargetPassword(spec.target());
        }
        return usesDatabasePassword(spec)
                ? secrets.via(spec.via()).databasePassword(spec.target(), user)
                : secrets.via(spec.via()).targetPassword(spec.target(), user);
    }

    /** False when the keychain was wanted and is not available. */
    public static boolean remember(SourceSpec spec, Secrets secrets, Secret password, boolean inKeychain) {
        String user = spec.options().get("user");
        return usesDatabasePassword(spec)
                ? secrets.via(spec.via()).remember(spec.target(), user, password, inKeychain)
                : secrets.via(spec.via()).rememberForTarget(spec.target(), user, password, inKeychain);
    }

    public static boolean askForPassword(SourceSpec spec, Secrets secrets) {
        if (spec.options().containsKey("password")) {
            return false;
        }
        String user = spec.options().get("user");
        return usesDatabasePassword(spec)
                ? secrets.ask(new Login(spec.target(), user, passwordOf(spec, secrets)).withVia(spec.via()))
                : secrets.via(spec.via()).askForTarget(spec.target(), user, passwordOf(spec, secrets));
    }

    private static boolean usesDatabasePassword(SourceSpec spec) {
        return SourceType.of(spec.target())
                .filter(type -> type.password() == SourceType.Password.DATABASE)
                .isPresent();
    }
}
