package dev.poolscope.change;

import dev.poolscope.pool.ApplicationCode;
import dev.poolscope.source.AttachQuestion;
import dev.poolscope.source.Targets;
import dev.poolscope.util.BadInputException;
import dev.poolscope.util.Words;
import dev.poolscope.workspace.FindingOptions;
import dev.poolscope.workspace.Mode;
import dev.poolscope.workspace.ServerSpec;
import dev.poolscope.workspace.SourceSpec;
import dev.poolscope.workspace.Workspace;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Makes the step for each workspace edit. Their texts hold names only, since an address may hold a secret. */
record WorkspaceEdits(OpenWorkspace workspace) {
    private static final List<String> STOPS_WATCHING =
            List.of("Poolscope stops watching it and takes it out of the workspace.");

    /** {@code newServers} are those that the same batch adds. */
    Step stepFor(Change.WorkspaceEdit change, Set<String> newServers) {
        return switch (change) {
            case Change.SetMode(Mode mode) -> setMode(mode);
            case Change.PutServer(ServerSpec server) -> putServer(server);
            case Change.RemoveServer(String server) -> removeServer(server);
            case Change.AddServers add -> addServers(add);
            case Change.RemoveUnusedServers(List<ServerSpec> servers) -> removeUnused(servers);
            case Change.Attach(SourceSpec source) -> attach(source, newServers);
            case Change.Link link -> link(link.source(), link.server(), newServers);
            case Change.Detach(String source) -> detach(source);
            case Change.SetThresholds(Map<String, String> thresholds) -> setThresholds(thresholds);
            case Change.SetPackages(ApplicationCode code) -> setPackages(code);
            case Change.Mute(String entry, boolean muted) -> mute(entry, muted);
        };
    }

    private Step setMode(Mode mode) {
        Mode before = workspace.mode();
        boolean loosens = mode.compareTo(before) < 0;
        return step(
                loosens ? "Leave " + before.key() + " mode" : "Switch to " + mode.key() + " mode",
                "Switch to " + mode.key(),
                loosens ? List.of(mode.description() + ".") : List.of(),
                new Change.SetMode(before),
                "The mode is now " + mode.key() + ".",
                now -> now.withMode(mode));
    }

    private Step putServer(ServerSpec server) {
        ServerSpec before = workspace.current().server(server.name()).orElse(null);
        return step(
                (before == null ? "Add server " : "Edit server ") + server.name(),
                "Save",
                List.of(),
                before == null ? new Change.RemoveServer(server.name()) : new Change.PutServer(before),
                before == null ? "Its sessions are now watched." : "The new settings are in use.",
                now -> now.withServer(server));
    }

    private Step removeServer(String name) {
        var restore = new ArrayList<Change>();
        restore.add(new Change.AddServers(List.of(requireServer(name)), List.of()));
        workspace.current().sources().stream()
                .filter(source -> name.equals(source.server()))
                .forEach(source -> restore.add(new Change.Link(source.name(), name)));
        return step(
                "Remove server " + name,
                "Remove",
                STOPS_WATCHING,
                new Change.Batch("Restore server " + name, restore),
                "It has left the workspace.",
                now -> now.withoutServer(name));
    }

    private Step addServers(Change.AddServers change) {
        List<ServerSpec> missing = change.servers().stream()
                .filter(server -> workspace.current().server(server.name()).isEmpty())
                .toList();
        Change revert = missing.isEmpty() ? null : new Change.RemoveUnusedServers(missing);
        return new WorkspaceStep("Add " + describe(missing), "Add", Step.Stage.SET_UP, List.of(), revert, () -> {
            // First, or a new server's monitor connection would spend a failed login.
            workspace.keepImported(change.logins());
            workspace.edit(now -> {
                var all = new ArrayList<>(now.servers());
                missing.stream()
                        .filter(server -> now.server(server.name()).isEmpty())
                        .forEach(all::add);
                return now.withServers(all);
            });
            return "Added " + describe(missing) + ".";
        });
    }

    private Step removeUnused(List<ServerSpec> servers) {
        Change revert = new Change.AddServers(servers, List.of());
        String action = "Remove " + describe(servers) + " if unused";
        return new WorkspaceStep(action, "Remove", Step.Stage.CLEAN_UP, List.of(), revert, () -> {
            var removed = new ArrayList<ServerSpec>();
            workspace.edit(now -> {
                var used = new HashSet<@Nullable String>();
                now.pools().forEach(pool -> used.add(pool.server()));
                now.sources().forEach(source -> used.add(source.server()));
                var kept = new ArrayList<ServerSpec>();
                now.servers()
                        .forEach(server -> (servers.contains(server) && !used.contains(server.name()) ? removed : kept)
                                .add(server));
                return now.withServers(kept);
            });
            return "Removed " + describe(removed) + ".";
        });
    }

    private Step attach(SourceSpec source, Set<String> newServers) {
        checkServer(source.server(), newServers);
        boolean asks = workspace.mode() == Mode.READ_ONLY && Targets.areChangedByAttaching(source);
        return step(
                "Attach " + source.name(),
                "Attach",
                asks ? List.of("The workspace is read-only. " + AttachQuestion.EFFECT) : List.of(),
                new Change.Detach(source.name()),
                "Its pools are now watched.",
                now -> {
                    if (now.source(source.name()).isPresent()) {
                        throw new BadInputException("There is already a source named '" + source.name() + "'.");
                    }
                    return now.withSource(source);
                });
    }

    private Step link(String source, @Nullable String server, Set<String> newServers) {
        checkServer(server, newServers);
        return step(
                server == null ? "Unlink " + source + " from its server" : "Link " + source + " to server " + server,
                "Link",
                List.of(),
                new Change.Link(source, requireSource(source).server()),
                server == null
                        ? "The source " + source + " names no server now."
                        : "The server of " + source + " is now " + server + ".",
                now -> now.withSource(requireSource(source).withServer(server)));
    }

    private Step detach(String name) {
        return step(
                "Detach " + name,
                "Detach",
                STOPS_WATCHING,
                new Change.Attach(requireSource(name)),
                "It has left the workspace.",
                now -> now.withoutSource(name));
    }

    private Step setThresholds(Map<String, String> thresholds) {
        String changed = new TreeMap<>(thresholds)
                .entrySet().stream()
                        .map(each -> each.getKey() + " is " + each.getValue())
                        .collect(Collectors.joining(", "));
        return step(
                "Set the finding thresholds",
                "Apply",
                List.of(),
                new Change.SetThresholds(workspace.current().findings().thresholds()),
                changed.isEmpty() ? "All are at their defaults." : changed + ".",
                now -> now.withFindings(
                        new FindingOptions(thresholds, now.findings().mute())));
    }

    private Step setPackages(ApplicationCode code) {
        return step(
                "Set the application's packages",
                "Apply",
                List.of(),
                new Change.SetPackages(workspace.current().applicationCode()),
                code.packages().isEmpty()
                        ? "All code but well-known libraries counts."
                        : "They are " + String.join(", ", code.packages()) + ".",
                now -> now.withApplicationCode(code));
    }

    private Step mute(String entry, boolean muted) {
        String verb = muted ? "Mute" : "Unmute";
        return step(
                verb + " " + entry,
                verb,
                List.of(),
                new Change.Mute(entry, workspace.current().findings().mute().contains(entry)),
                muted ? "It is no longer reported." : "It is reported again.",
                now -> {
                    var entries = new ArrayList<>(now.findings().mute());
                    entries.removeIf(entry::equals);
                    if (muted) {
                        entries.add(entry);
                    }
                    return now.withFindings(new FindingOptions(now.findings().thresholds(), entries));
                });
    }

    /** Previews the edit, so that a refusal comes with the plan. */
    private Step step(
            String action,
            String verb,
            List<String> consequences,
            Change revert,
            String result,
            UnaryOperator<Workspace> edit) {
        workspace.preview(edit);
        return new WorkspaceStep(action, verb, Step.Stage.PREPARE, consequences, revert, () -> {
            workspace.edit(edit);
            return result;
        });
    }

    private void checkServer(@Nullable String name, Set<String> newServers) {
        if (name != null && !newServers.contains(name)) {
            requireServer(name);
        }
    }

    private ServerSpec requireServer(String name) {
        return workspace
                .current()
                .server(name)
                .orElseThrow(() -> new BadInputException("There is no server named '" + name + "'."));
    }

    private SourceSpec requireSource(String name) {
        return workspace
                .current()
                .source(name)
                .orElseThrow(() -> new BadInputException("There is no source named '" + name + "'."));
    }

    private static String describe(List<ServerSpec> servers) {
        return servers.size() == 1 ? "server " + servers.getFirst().name() : Words.count(servers.size(), "server");
    }
}
