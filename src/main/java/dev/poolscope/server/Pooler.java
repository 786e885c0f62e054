package dev.poolscope.server;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A PgBouncer as the budget sees it: what it admits in front, and the most that it may open behind. Its pools alone do
 * not tell, since a database and user that nobody has used yet have no pool.
 *
 * @param host as Poolscope reaches it; a pool whose URL names this host and port lies behind it
 * @param maxClients its max_client_conn
 * @param clients connected now, consoles left out
 * @param clientCaps those that are set on a database or a user
 */
public record Pooler(
        String host, int port, int maxClients, int clients, List<ClientCap> clientCaps, List<Upstream> upstreams) {
    /** The key of a PgBouncer pool's pool_mode among its details. */
    public static final String MODE = "Pool mode";

    /** All that limits its clients, max_client_conn first. */
    public List<ClientCap> limits() {
        return Stream.concat(
                        Stream.of(new ClientCap(ClientCap.Kind.MAX_CLIENT_CONN, null, null, maxClients, clients)),
                        clientCaps.stream())
                .toList();
    }

    /**
     * A limit on the clients that it admits or, in session mode, on those that it serves at once.
     *
     * @param database the entry's name, as clients write it; null for all
     * @param user null for all
     * @param clients those that take up a part of the limit now
     */
    public record ClientCap(
            Kind kind, @Nullable String database, @Nullable String user, int limit, int clients) {

        /** Named after PgBouncer's settings. */
        public enum Kind {
            MAX_CLIENT_CONN(false),
            MAX_DB_CLIENT_CONNECTIONS(false),
            MAX_USER_CLIENT_CONNECTIONS(false),
            /** Without the reserve, which is only lent after a wait. */
            POOL_SIZE(true),
            MAX_DB_CONNECTIONS(true),
            MAX_USER_CONNECTIONS(true);

            /** It limits server connections, of which each client keeps one in session mode, even when idle. */
            private final boolean sessionMode;

            Kind(boolean sessionMode) {
                this.sessionMode = sessionMode;
            }
        }

        /** Such as "max_client_conn" or "pool_size in session mode". */
        public String setting() {
            return kind.name().toLowerCase(Locale.ROOT) + (kind.sessionMode ? " in session mode" : "");
        }

        /** Whose limit it is, such as "user app". */
        public String subject() {
            String owner =
                    database == null ? "user " + user : user == null ? "database " + database : database + "/" + user;
            if (kind == Kind.MAX_CLIENT_CONN) {
                return "PgBouncer";
            }
            return kind.sessionMode ? "PgBouncer's session pool for " + owner : owner;
        }

        public String explanation() {
            return kind.sessionMode
                    ? setting() + " for " + (database == null ? user : database) + "; further clients queue"
                    : setting() + " " + limit;
        }
    }

    /**
     * All its database entries that lead to one server.
     *
     * @param url a JDBC URL of that server, with the first entry's database
     * @param ceiling the sum over its entries of users × (pool size + reserve), or what max_db_connections and
     *     max_user_connections leave of that
     * @param open the sessions that it holds now
     * @param floor the sum of min_pool_size over the pools that exist
     * @param explanation such as "3 databases × 3 users × (295 + 5 reserve) = 2,700"
     * @param byUser the most that it may open as each role that it knows
     * @param byDatabase the most that it may open in each database, by the server's name for it
     * @param unbounded a sentence on why it may open more than all these figures; null if it cannot
     */
    public record Upstream(
            String url,
            int ceiling,
            int open,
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
