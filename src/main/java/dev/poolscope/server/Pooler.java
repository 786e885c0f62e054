package dev.poolscope.server;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A PgBouncer as the budget sees it: what it admits in front, and the most that it may open behind. Its pools alone do
 * not tell, since a database and user that nobody has used yet have no pool.
 *
 * @param host as Poolscope reaches it; a pool whose URL names this host and port lies behind it
 * @param maxClients its max_client_conn
 * @param clients connected now, consoles left out
 * @param clientCaps those that are set; none before version 1.24
 * @param sessionPools its pools in session mode that have a limit
 */
public record Pooler(
        String host,
        int port,
        int maxClients,
        int clients,
        List<ClientCap> clientCaps,
        List<Upstream> upstreams,
        List<SessionPool> sessionPools) {
    /** The key of a PgBouncer pool's pool_mode among its details. */
    public static final String MODE = "Pool mode";

    /**
     * A pool in session mode, where a client keeps its server connection and any beyond the size wait.
     *
     * @param database the entry's name, as clients write it
     * @param user null if the entry's clients all share one pool
     * @param size how many clients it serves at once, without its reserve, which is only lent after a wait
     * @param clients connected now
     */
    public record SessionPool(String database, @Nullable String user, int size, int clients) {
        /** A part of the login that is unknown may be this pool's. */
        public boolean mayServe(@Nullable String clientUser, @Nullable String clientDatabase) {
            return (clientDatabase == null || database.equals(clientDatabase))
                    && (user == null || clientUser == null || user.equals(clientUser));
        }
    }
    /**
     * The max_db_client_connections of one database entry, or the max_user_client_connections of one user.
     *
     * @param database the entry's name, as clients write it; null for a user's cap
     * @param user null for a database's cap
     * @param clients connected now
     */
    public record ClientCap(
            @Nullable String database, @Nullable String user, int limit, int clients) {}

    /**
     * All its database entries that lead to one server.
     *
     * @param url a JDBC URL of that server, with the first entry's database
     * @param uncapped the sum over its entries of users × (pool size + reserve)
     * @param ceiling what max_db_connections and max_user_connections leave of that
     * @param floor the sum of min_pool_size over the pools that exist
     * @param explanation such as "3 databases × 3 users × (295 + 5 reserve) = 2,700"
     * @param byUser the most that it may open as each role that it knows
     * @param byDatabase the most that it may open in each database, by the server's name for it
     * @param unbounded a sentence on why it may open more than all these figures; null if it cannot
     */
    public record Upstream(
            String url,
            int uncapped,
            int ceiling,
            int floor,
            String explanation,
            Map<String, Integer> byUser,
            Map<String, Integer> byDatabase,
            @Nullable String unbounded) {
        public boolean bounded() {
            return unbounded == null;
        }
    }
}
