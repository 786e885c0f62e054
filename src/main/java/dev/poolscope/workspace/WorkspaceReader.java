package dev.poolscope.workspace;

import dev.poolscope.pool.ApplicationCode;
import dev.poolscope.pool.Deployment;
import dev.poolscope.pool.PoolDefinition;
import dev.poolscope.pool.PoolId;
import dev.poolscope.pool.PoolLibrary;
import dev.poolscope.pool.PoolSettings;
import dev.poolscope.pool.Setting;
import dev.poolscope.pool.SettingProblem;
import dev.poolscope.server.LibpqUrl;
import dev.poolscope.server.UrlLogin;
import dev.poolscope.util.BadInputException;
import dev.poolscope.util.Durations;
import dev.poolscope.util.Fault;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.Tag;

/** Turns the text of a workspace file into a {@link Workspace}, or says on which line it is wrong. */
final class WorkspaceReader {
    static final String VERSION = "1";
    private static final int MAX_TARGETS = 200;

    private static final List<String> TOP_KEYS =
            List.of("version", "mode", "defaultPool", "servers", "pools", "sources", "findings", "applicationPackages");
    private static final List<String> SERVER_KEYS =
            List.of("name", "url", "user", "password", "monitorUser", "monitorPassword", "driverProperties", "via");
    private static final List<String> SOURCE_KEYS = List.of("name", "target", "targets", "server", "via", "options");
    private static final List<String> POOL_KEYS = Stream.concat(
                    Stream.of(
                            "name",
                            "server",
                            "schema",
                            "user",
                            "password",
                            "pinned",
                            "driverProperties",
                            "library",
                            "replicas",
                            "surge"),
                    Setting.ALL.stream().map(Setting::key))
            .toList();

    private WorkspaceReader() {}

    static Workspace read(String label, String text) {
        List<Node> documents = YamlText.documents(label, text).stream()
                .filter(document -> !document.getTag().equals(Tag.NULL))
                .toList();
        if (documents.isEmpty()) {
            return Workspace.EMPTY;
        } else if (documents.size() > 1) {
            throw YamlText.at(
                    label,
                    documents.get(1).getStartMark().getLine() + 1,
                    "a workspace is one YAML document; to read an application's configuration, import it.");
        }
        var top = new YamlSection(label, documents.getFirst());
        String version = top.text("version");
        if (version != null && !version.equals(VERSION)) {
            throw top.error("version", "this Poolscope reads version " + VERSION + ", not version " + version + ".");
        }
        top.allowOnly(TOP_KEYS);
        Map<String, ServerSpec> servers = named(top, "servers", SERVER_KEYS, WorkspaceReader::server);
        Map<String, PoolDefinition> pools = named(top, "pools", POOL_KEYS, entry -> pool(entry, servers.keySet()));
        Map<String, SourceSpec> sources = named(top, "sources", SOURCE_KEYS, entry -> source(entry, servers.keySet()));
        return new Workspace(
                mode(top),
                List.copyOf(servers.values()),
                List.copyOf(pools.values()),
                List.copyOf(sources.values()),
                link(top, "defaultPool", pools.keySet()),
                top.section("findings").map(WorkspaceReader::findings).orElse(FindingOptions.NONE),
                applicationCode(top));
    }

    private static <T> Map<String, T> named(
            YamlSection top, String key, List<String> known, Function<YamlSection, T> read) {
        var byName = new LinkedHashMap<String, T>();
        for (YamlSection entry : top.entries(key)) {
            entry.allowOnly(known);
            String name = entry.required("name");
            if (byName.put(name, read.apply(entry)) != null) {
                throw entry.error("name", "two " + key + " are named '" + name + "'.");
            }
        }
        return byName;
    }

    private static FindingOptions findings(YamlSection section) {
        section.allowOnly(
                Stream.concat(FindingOptions.KEYS.stream(), Stream.of("mute")).toList());
        var thresholds = new LinkedHashMap<String, String>();
        for (String key : FindingOptions.THRESHOLDS) {
            String typed = section.text(key);
            if (typed != null) {
                section.at(key, () -> Durations.parseSetting(typed));
                // A file may leave the unit out, though a person at the window or the command line may not.
                thresholds.put(key, typed.strip().matches("[\\d.]+") ? typed.strip() + "ms" : typed);
            }
        }
        for (MetricThreshold threshold : MetricThreshold.values()) {
            String typed = section.text(threshold.key());
            if (typed != null) {
                section.at(threshold.key(), () -> threshold.parse(typed));
                thresholds.put(threshold.key(), typed);
            }
        }
        return new FindingOptions(thresholds, section.texts("mute"));
    }

    private static ApplicationCode applicationCode(YamlSection top) {
        List<String> packages = top.texts("applicationPackages");
        return top.at("applicationPackages", () -> new ApplicationCode(packages));
    }

    private static Mode mode(YamlSection top) {
        // An empty mode is refused, since reading it as normal would drop the guards.
        String typed = Objects.requireNonNullElse(top.text("mode"), top.has("mode") ? "" : Mode.NORMAL.key());
        return Stream.of(Mode.values())
                .filter(mode -> Spelling.fold(mode.key()).equals(Spelling.fold(typed)))
                .findFirst()
                .orElseThrow(
                        () -> top.error("mode", "mode must be normal, production or read-only, not '" + typed + "'."));
    }

    private static ServerSpec server(YamlSection entry) {
        String url = entry.required("url");
        if (!url.startsWith("jdbc:") && !LibpqUrl.isOne(url) && !url.startsWith("${")) {
            throw entry.error(
                    "url",
                    "url must be a JDBC URL or a postgresql:// one, such as jdbc:postgresql://127.0.0.1:5432/shop.");
        }
        entry.withoutSecret("url");
        try {
            UrlLogin _ = UrlLogin.split(url);
        } catch (BadInputException e) {
            throw entry.error("url", Fault.of(e).message());
        }
        return new ServerSpec(
                entry.required("name"),
                url,
                entry.text("user"),
                entry.withoutSecret("password"),
                entry.text("monitorUser"),
                entry.withoutSecret("monitorPassword"),
                entry.properties("driverProperties"),
                entry.text("via"));
    }

    private static PoolDefinition pool(YamlSection entry, Set<String> servers) {
        String server = link(entry, "server", servers);
        if (server == null) {
            server = servers.size() == 1 ? servers.iterator().next() : entry.required("server");
        }
        String pinned = Objects.requireNonNullElse(entry.text("pinned"), "false");
        if (!pinned.matches("(?i)true|false")) {
            throw entry.error("pinned", "pinned must be true or false, not '" + pinned + "'.");
        }
        String name = entry.required("name");
        return new PoolDefinition(
                entry.at("name", () -> PoolDefinition.checkedName(name)),
                server,
                entry.text("schema"),
                entry.text("user"),
                entry.withoutSecret("password"),
                settings(entry),
                entry.properties("driverProperties"),
                Boolean.parseBoolean(pinned),
                deployment(entry));
    }

    private static Deployment deployment(YamlSection entry) {
        String typed = Objects.requireNonNullElse(entry.text("library"), PoolLibrary.HIKARI.key());
        List<String> keys =
                Stream.of(PoolLibrary.values()).map(PoolLibrary::key).toList();
        PoolLibrary library = Stream.of(PoolLibrary.values())
                .filter(each -> each.key().equalsIgnoreCase(typed))
                .findFirst()
                .orElseThrow(() -> entry.error("library", "library must be one of " + String.join(", ", keys) + "."));
        return new Deployment(library, instances(entry, "replicas", 1), instances(entry, "surge", 0));
    }

    private static int instances(YamlSection entry, String key, int least) {
        String typed = Objects.requireNonNullElse(entry.text(key), String.valueOf(least));
        int count = typed.matches("\\d{1,9}") ? Integer.parseInt(typed) : -1;
        if (count < least || count > Deployment.MAX_REPLICAS) {
            throw entry.error(
                    key, key + " must be a whole number from " + least + " to " + Deployment.MAX_REPLICAS + ".");
        }
        return count;
    }

    private static PoolSettings settings(YamlSection entry) {
        PoolSettings settings = PoolSettings.DEFAULTS;
        for (Setting setting : Setting.ALL) {
            String typed = entry.text(setting.key());
            if (typed != null) {
                settings = settings.with(setting, entry.at(setting.key(), () -> setting.normalize(typed)));
            }
        }
        List<SettingProblem> problems = settings.problems();
        if (!problems.isEmpty()) {
            throw entry.error(
                    problems.getFirst().setting().key(), problems.getFirst().message());
        }
        return settings;
    }

    private static SourceSpec source(YamlSection entry, Set<String> servers) {
        String name = entry.required("name");
        if (name.equals(PoolId.HOSTED)) {
            throw entry.error("name", "the source name '" + name + "' is kept for Poolscope's own pools.");
        }
        var source = new SourceSpec(name, targets(entry), link(entry, "server", servers), entry.properties("options"));
        return entry.text("via") == null ? source : source.withVia(entry.text("via"));
    }

    private static List<String> targets(YamlSection entry) {
        if (!entry.has("targets")) {
            entry.withoutSecret("target");
            return List.of(entry.required("target"));
        } else if (entry.has("target")) {
            throw entry.error("targets", "give either target or targets.");
        }
        List<String> targets = entry.textsWithoutSecret("targets");
        if (targets.isEmpty() || targets.stream().anyMatch(String::isBlank)) {
            throw entry.error("targets", "targets needs a target on each line, such as '- pid:1234'.");
        } else if (targets.size() > MAX_TARGETS) {
            throw entry.error("targets", "more targets than the limit of " + MAX_TARGETS + "; use Prometheus.");
        }
        var seen = new HashSet<String>();
        for (String target : targets) {
            if (!seen.add(target)) {
                throw entry.error("targets", "'" + target + "' is listed twice.");
            }
        }
        return targets;
    }

    private static @Nullable String link(YamlSection section, String key, Set<String> names) {
        String name = section.text(key);
        if (name != null && !names.contains(name)) {
            String hint = Spelling.nearest(name, names)
                    .map(nearest -> "; the nearest is '" + nearest + "'")
                    .orElse("");
            throw section.error(key, key + " '" + name + "' is not defined in this file" + hint + ".");
        }
        return name;
    }
}
