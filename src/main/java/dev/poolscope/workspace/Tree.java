package dev.poolscope.workspace;

import dev.poolscope.pool.Deployment;
import dev.poolscope.pool.PoolDefinition;
import dev.poolscope.pool.PoolLibrary;
import dev.poolscope.util.BadInputException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A document's content without its layout. Equality ignores the order of keys and entries. */
sealed interface Tree {
    record Text(String value) implements Tree {}

    record Items(List<String> values) implements Tree {}

    /** A mapping or, when {@code list} is set, a list of mappings by their {@code name}. */
    record Branch(Map<String, Tree> children, boolean list) implements Tree {
        static Branch mapping() {
            return new Branch(new LinkedHashMap<>(), false);
        }

        Branch put(String key, @Nullable String value) {
            if (value != null) {
                children.put(key, new Text(value));
            }
            return this;
        }

        /** Several go under the key's plural. */
        Branch putOneOrMany(String key, List<String> values) {
            if (values.size() == 1) {
                return put(key, values.getFirst());
            }
            children.put(key + "s", new Items(values));
            return this;
        }

        Branch putMap(String key, Map<String, String> values) {
            Branch branch = mapping();
            values.forEach(branch::put);
            return putBranch(key, branch);
        }

        <T> Branch putList(String key, List<T> items, Function<T, String> name, BiConsumer<T, Branch> fill) {
            var branch = new Branch(new LinkedHashMap<>(), true);
            for (T item : items) {
                Branch entry = mapping().put("name", name.apply(item));
                fill.accept(item, entry);
                if (branch.children.put(name.apply(item), entry) != null) {
                    throw new BadInputException("Two " + key + " are named '" + name.apply(item) + "'.");
                }
            }
            return putBranch(key, branch);
        }

        private Branch putBranch(String key, Branch branch) {
            if (!branch.children.isEmpty()) {
                children.put(key, branch);
            }
            return this;
        }
    }

    static Branch of(Workspace workspace) {
        Branch findings = Branch.mapping();
        workspace.findings().thresholds().forEach(findings::put);
        if (!workspace.findings().mute().isEmpty()) {
            findings.children().put("mute", new Items(workspace.findings().mute()));
        }
        Branch top = Branch.mapping()
                .put("version", WorkspaceReader.VERSION)
                .put("mode", workspace.mode().key())
                .put("defaultPool", workspace.defaultPool())
                .putList(
                        "servers",
                        workspace.servers(),
                        ServerSpec::name,
                        (server, entry) -> entry.put("url", server.url())
                                .put("user", server.user())
                                .put("password", server.password())
                                .put("monitorUser", server.monitorUser())
                                .put("monitorPassword", server.monitorPassword())
                                .put("via", server.via())
                                .putMap("driverProperties", server.driverProperties()))
                .putList("pools", workspace.pools(), PoolDefinition::name, (pool, entry) -> {
                    entry.put("server", pool.server())
                            .put("schema", pool.schema())
                            .put("user", pool.user())
                            .put("password", pool.password());
                    pool.settings().given().forEach((setting, value) -> entry.put(setting.key(), value));
                    Deployment deployment = pool.deployment();
                    entry.put("pinned", pool.pinned() ? "true" : null)
                            .put(
                                    "library",
                                    deployment.library() == PoolLibrary.HIKARI
                                            ? null
                                            : deployment.library().key())
                            .put("replicas", deployment.replicas() == 1 ? null : String.valueOf(deployment.replicas()))
                            .put("surge", deployment.surge() == 0 ? null : String.valueOf(deployment.surge()))
                            .putMap("driverProperties", pool.driverProperties());
                })
                .putList(
                        "sources",
                        workspace.sources(),
                        SourceSpec::name,
                        (source, entry) -> entry.putOneOrMany("target", source.targets())
                                .put("server", source.server())
                                .put("via", source.via())
                                .putMap("options", source.withVia(null).options()))
                .putBranch("findings", findings);
        if (!workspace.applicationCode().packages().isEmpty()) {
            top.children()
                    .put(
                            "applicationPackages",
                            new Items(workspace.applicationCode().packages()));
        }
        return top;
    }
}
