package dev.poolscope.server;

import dev.poolscope.util.Fault;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Optional;

/**
 * A way to hosts behind a bastion, as a SOCKS proxy on loopback. Clients keep the hosts' real names, so TLS checks those,
 * and the bastion resolves them.
 */
public interface Tunnel {
    /**
     * Logs in to the bastion if need be, which may ask the user, and returns a proxy that leads to these hosts. Call it
     * before each new connection.
     *
     * @throws dev.poolscope.util.TargetException if the bastion cannot be reached or refuses
     */
    InetSocketAddress proxyTo(List<Host> hosts);

    /** Why the latest connection to one of these hosts failed on the way. Its client saw only that it was closed. */
    Optional<Fault> faultOnTheWayTo(List<Host> hosts);
}
