package dev.poolscope.app;

import dev.poolscope.control.Change;
import dev.poolscope.control.NewServers;
import dev.poolscope.model.Login;
import dev.poolscope.model.PoolDefinition;
import dev.poolscope.model.Words;
import dev.poolscope.workspace.ServerSpec;
import dev.poolscope.workspace.Workspace;
import dev.poolscope.workspace.importing.ImportedPool;
import dev.poolscope.workspace.importing.Merge;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Brings imported pools into an open workspace. */
public final class Imports {
    private Imports() {}

    /**
     * The change that creates or updates the pools and brings their servers; empty when the workspace has them all as
     * they are. Nothing happens until it is applied.
     */
    public static Optional<Change> changeFor(Workbench workbench, List<ImportedPool> pools) {
        Workspace before = workbench.workspace();
        Workspace merged = Merge.into(before, pools);
        Map<String, PoolDefinition> present =
                before.pools().stream().collect(Collectors.toMap(PoolDefinition::name, pool -> pool));
        List<Change> changes = merged.pools().stream()
                .filter(pool -> !pool.equals(present.get(pool.name())))
                .<Change>map(pool -> present.containsKey(pool.name()) ? new Change.Edit(pool) : new Change.Create(pool))
                .toList();
        var servers = new LinkedHashMap<String, ServerSpec>();
        merged.servers().forEach(server -> servers.put(server.name(), server));
        before.servers().forEach(server -> servers.remove(server.name()));
        return changes.isEmpty()
                ? Optional.empty()
                : Optional.of(new Change.Batch(
                        "Import " + Words.count(changes.size(), "pool"),
                        changes,
                        new ImportedServers(workbench, servers, pools)));
    }

    private record ImportedServers(Workbench workbench, Map<String, ServerSpec> byName, List<ImportedPool> pools)
            implements NewServers {
        @Override
        public boolean has(String name) {
            return byName.containsKey(name);
        }

        @Override
        public void add() {
            // First, or a new server's monitor connection would spend a failed login.
            keepPasswords();
            workbench.edit(workspace -> {
                var all = new LinkedHashMap<String, ServerSpec>();
                workspace.servers().forEach(server -> all.put(server.name(), server));
                byName.forEach(all::putIfAbsent);
                return workspace.withServers(List.copyOf(all.values()));
            });
        }

        private void keepPasswords() {
            List<Login> logins = pools.stream()
                    .map(pool -> new Login(pool.server().url(), pool.server().user(), pool.password()))
                    .toList();
            workbench.secrets().keepImported(logins, workbench.workspace().servers());
        }

        /** A server that was edited or linked to a source since is the user's own. */
        @Override
        public void removeUnused() {
            workbench.edit(workspace -> {
                var used = new HashSet<@Nullable String>();
                workspace.pools().forEach(pool -> used.add(pool.server()));
                workspace.sources().forEach(source -> used.add(source.server()));
                return workspace.withServers(workspace.servers().stream()
                        .filter(server -> used.contains(server.name()) || !server.equals(byName.get(server.name())))
                        .toList());
            });
        }
    }
}
