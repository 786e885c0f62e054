package dev.poolscope.source.pgbouncer;

import dev.poolscope.pool.PoolId;
import dev.poolscope.pool.PoolerLinks;
import dev.poolscope.server.SessionClaim;
import dev.poolscope.server.SessionKey;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Joins the console's clients to its server connections. */
final class BouncerLinks {
    private BouncerLinks() {}

    static PoolerLinks read(String source, Console console, BouncerState state) {
        // Clients first: once one is gone, the later list shows what became of its server connection.
        List<Row> clients = console.show("CLIENTS");
        var servers = new HashMap<String, Row>();
        console.show("SERVERS").forEach(server -> servers.put(server.text("ptr"), server));
        boolean tracksStatements = state.config().count("max_prepared_statements") > 0;
        var links = new ArrayList<PoolerLinks.Link>();
        for (Row client : clients) {
            Entry entry = state.entries().get(client.text("database"));
            if (entry == null || client.text("addr").equals("unix")) {
                continue;
            }
            String name =
                    entry.name() + "/" + (entry.forcedUser().isEmpty() ? client.text("user") : entry.forcedUser());
            BouncerPool pool = state.poolsByName().get(name);
            Row server = servers.getOrDefault(client.text("link"), Row.NONE);
            links.add(new PoolerLinks.Link(
                    javaSpelling(client.text("addr")),
                    client.count("port"),
                    client.text("user"),
                    entry.name(),
                    new PoolId(source, name),
                    pool != null && pool.exists() && !pool.mode().equals("session") && !tracksStatements,
                    server.text("link").equals(client.text("ptr")) ? claimOf(server) : null));
        }
        return new PoolerLinks(
                links,
                servers.values().stream()
                        .map(BouncerLinks::claimOf)
                        .filter(Objects::nonNull)
                        .collect(Collectors.toSet()));
    }

    /** Null while it logs in. */
    static @Nullable SessionClaim claimOf(Row server) {
        int pid = server.count("remote_pid");
        return pid > 0 ? new SessionClaim(new SessionKey(pid, 0, 0), server.count("local_port")) : null;
    }

    /** Java writes an IPv6 address out in full. */
    private static String javaSpelling(String address) {
        try {
            return InetAddress.ofLiteral(address).getHostAddress();
        } catch (IllegalArgumentException notAnAddress) {
            return address;
        }
    }
}
