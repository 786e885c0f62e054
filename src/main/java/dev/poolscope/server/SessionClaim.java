package dev.poolscope.server;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a connection says about its server session. The id alone proves nothing: PgBouncer makes one up, and the
 * monitor connection may be on another server.
 *
 * @param key its birth is 0 where the connection could not be asked, and its id 0 where it has no session of its own
 * @param clientPort the local TCP port of whoever opened the session; 0 if unknown
 * @param client null where the driver does not show it
 * @param relay set once it has been followed through a pooler, whose server connection then gives the key and the port
 */
public record SessionClaim(
        SessionKey key,
        int clientPort,
        @Nullable Client client,
        @Nullable Relay relay) {
    public static final SessionKey NO_SESSION = new SessionKey(0, 0, 0);

    /** PgBouncer makes up process ids of 31 or 32 bits, which no Linux process has. MySQL's own ids grow that large. */
    private static final long MAX_REAL_SESSION_ID = 1 << 22;

    /**
     * The driver's end of the connection.
     *
     * @param host its local IP address
     * @param namesStatements whether it prepares statements by name on the server
     */
    public record Client(String host, int port, boolean namesStatements) {}

    /**
     * The pooler's pool that has the connection as a client.
     *
     * @param proven false if only the port agrees, as behind address translation
     * @param losesNamedStatements whether its next transaction may run on a session that lacks them
     */
    public record Relay(String source, String pool, boolean proven, boolean losesNamedStatements) {}

    public SessionClaim(SessionKey key, int clientPort) {
        this(key, clientPort, null, null);
    }

    /** Whether a pooler stands between the connection and its sessions. */
    public boolean viaPooler() {
        // Only pgjdbc's claims have a client, and those have one whenever they have a port.
        boolean madeUp = key.id() > MAX_REAL_SESSION_ID && (client != null || clientPort == 0);
        return relay != null || (key.birth() == 0 && (key.id() <= 0 || madeUp));
    }

    public boolean isProvenBy(ServerSession session) {
        SessionKey other = session.key();
        if (key.id() != other.id() || key.instance() != other.instance() || (relay != null && !relay.proven)) {
            return false;
        }
        return key.birth() != 0 ? key.birth() == other.birth() : clientPort > 0 && clientPort == session.clientPort();
    }

    public Optional<ServerSession> findIn(List<ServerSession> sessions) {
        return sessions.stream().filter(this::isProvenBy).findFirst();
    }
}
