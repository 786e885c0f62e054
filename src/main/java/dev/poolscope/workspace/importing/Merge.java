package dev.poolscope.workspace.importing;

import dev.poolscope.pool.Deployment;
import dev.poolscope.pool.PoolDefinition;
import dev.poolscope.server.UrlParameters;
import dev.poolscope.workspace.ServerSpec;
import dev.poolscope.workspace.Workspace;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Adds imported pools to a workspace, on as few servers as their URLs allow. */
public final class Merge {
    private final Map<String, ServerSpec> servers = new LinkedHashMap<>();
    private final Map<String, ServerSpec> byUrl = new HashMap<>();
    private final Map<String, PoolDefinition> pools = new LinkedHashMap<>();
    private final Set<String> importedNames = new HashSet<>();
    private final Names serverNames;
    private final Names poolNames;

    private record Addressed(
            ImportedPool pool, ServerSpec login, @Nullable String schema) {}

    private Merge(Workspace workspace) {
        workspace.servers().forEach(server -> servers.put(server.name(), server));
        workspace.servers().forEach(server -> byUrl.putIfAbsent(server.url(), server));
        workspace.pools().forEach(pool -> pools.put(pool.name(), pool));
        serverNames = new Names(servers.keySet());
        poolNames = new Names(pools.keySet());
    }

    /** A pool that is there already, with the same name, server and schema, takes the imported settings. Nothing else is replaced. */
    public static Workspace into(Workspace workspace, List<ImportedPool> imported) {
        var merge = new Merge(workspace);
        List<Addressed> all = imported.stream().map(Merge::addressed).toList();
        all.stream()
                .collect(Collectors.groupingBy(each -> each.login().url(), LinkedHashMap::new, Collectors.toList()))
                .forEach(merge::addServer);
        imported.forEach(pool -> merge.importedNames.add(pool.name()));
        all.forEach(merge::addPool);
        return workspace.withServers(List.copyOf(merge.servers.values())).withPools(List.copyOf(merge.pools.values()));
    }

    /** URLs that differ only in {@code currentSchema} are one server. */
    private static Addressed addressed(ImportedPool pool) {
        ServerSpec server = pool.server();
        UrlParameters url = UrlParameters.take(
                server.url(),
                (key, value) ->
                        pool.schema() == null && key.equals("currentSchema") && value.matches("[a-z_][a-z0-9_]*"));
        var properties = new LinkedHashMap<>(server.driverProperties());
        properties.replaceAll((key, value) -> Placeholders.asReferences(value));
        String user = server.user() == null ? null : Placeholders.asReferences(server.user());
        var login = new ServerSpec(
                server.name(),
                Placeholders.asReferences(url.rest()),
                user,
                server.password(),
                null,
                null,
                properties,
                null);
        return new Addressed(
                pool, login, pool.schema() != null ? pool.schema() : url.taken().get("currentSchema"));
    }

    /** The server takes the properties that all its pools share, since its monitor connection needs TLS too. */
    private void addServer(String url, List<Addressed> members) {
        if (byUrl.containsKey(url)) {
            return;
        }
        ServerSpec first = members.getFirst().login();
        var shared = new LinkedHashMap<>(first.driverProperties());
        members.forEach(member ->
                shared.entrySet().retainAll(member.login().driverProperties().entrySet()));
        var server = new ServerSpec(
                serverNames.claim(serverName(first)), url, first.user(), first.password(), null, null, shared, null);
        servers.put(server.name(), server);
        byUrl.put(url, server);
    }

    private static String serverName(ServerSpec login) {
        Matcher service =
                Pattern.compile("(?i)(?:SERVICE_NAME|SID) *= *([\\w.-]+)").matcher(login.url());
        Matcher last = Pattern.compile("[/:@](\\p{L}[\\p{L}\\p{N}_.-]*)$")
                .matcher(login.url().split("[?;]", 2)[0]);
        return service.find() ? service.group(1) : last.find() ? last.group(1) : login.name();
    }

    private void addPool(Addressed each) {
        ServerSpec login = each.login();
        ServerSpec server = Objects.requireNonNull(byUrl.get(login.url()));
        PoolDefinition present = present(each, server);
        Deployment deployment = Objects.requireNonNull(each.pool().deployment());
        if (present != null) {
            pools.put(
                    present.name(), present.withSettings(each.pool().settings()).withDeployment(deployment));
            return;
        }
        boolean sameUser = Objects.equals(login.user(), server.user());
        var own = new LinkedHashMap<>(login.driverProperties());
        own.entrySet().removeAll(server.driverProperties().entrySet());
        String password = sameUser && Objects.equals(login.password(), server.password()) ? null : login.password();
        String name = poolNames.claim(each.pool().name());
        pools.put(
                name,
                new PoolDefinition(
                        name,
                        server.name(),
                        each.schema(),
                        sameUser ? null : login.user(),
                        password,
                        each.pool().settings(),
                        own,
                        false,
                        deployment));
    }

    /** An earlier import may have given the pool a suffix, since another had its name. */
    private @Nullable PoolDefinition present(Addressed each, ServerSpec server) {
        String name = each.pool().name();
        PoolDefinition found = pools.get(name);
        for (int suffix = 2; found != null; suffix++) {
            if (found.server().equals(server.name())
                    && Objects.equals(found.schema(), each.schema())
                    && (found.name().equals(name) || !importedNames.contains(found.name()))) {
                return found;
            }
            found = pools.get(Names.suffixed(name, suffix));
        }
        return null;
    }
}
