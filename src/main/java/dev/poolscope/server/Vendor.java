package dev.poolscope.server;

import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** The kind of database that a JDBC URL names, with all that is known of it without a connection. */
@SuppressWarnings("ImmutableEnumChecker") // The collections and the rules are immutable.
public enum Vendor {
    POSTGRESQL(
            "PostgreSQL",
            5432,
            List.of("postgresql"),
            List.of("org.postgresql."),
            new PostgresRules(),
            Trait.SIGNALS_OWN_SESSIONS,
            Trait.LISTS_HIDDEN_SESSIONS,
            Trait.BIRTH_IS_TIME,
            Trait.RETURNS_KEYS,
            Trait.PING_RESETS_IDLE_TIME),
    ORACLE(
            "Oracle",
            1521,
            List.of("oracle:thin"),
            List.of("oracle.jdbc.", "oracle.net."),
            new OracleRules(),
            Trait.SEES_ALL_HOSTS),
    MYSQL(
            "MySQL",
            3306,
            List.of("mysql", "mariadb"),
            List.of("com.mysql.", "org.mariadb."),
            new MySqlRules(),
            Trait.SIGNALS_OWN_SESSIONS,
            Trait.HIDES_WHOLE_USERS,
            Trait.PING_RESETS_IDLE_TIME),
    H2(
            "H2",
            9092,
            List.of("h2"),
            List.of("org.h2."),
            new H2Rules(),
            Trait.NO_SESSION_LIMIT,
            Trait.RUNS_SETTINGS_AS_SQL),
    SQL_SERVER("SQL Server", 1433, List.of("sqlserver"), List.of("com.microsoft.sqlserver."), new VendorRules()),
    OTHER("Other", 0, List.of(), List.of(), new VendorRules());

    /** What holds for some vendors only. */
    public enum Trait {
        /** A login may cancel and end its own user's sessions without a grant. */
        SIGNALS_OWN_SESSIONS,
        /** Sessions whose state a login may not see are listed all the same. */
        LISTS_HIDDEN_SESSIONS,
        /** A login sees all of a user's sessions or none, so one that it saw and no longer sees has ended. */
        HIDES_WHOLE_USERS,
        /** {@link SessionKey#birth} is when the session began, in epoch microseconds. */
        BIRTH_IS_TIME,
        /** One connection shows the sessions on all the hosts of a URL. */
        SEES_ALL_HOSTS,
        /** An INSERT can end in RETURNING and a column. */
        RETURNS_KEYS,
        /** A driver's check of a connection is known to restart its session's idle time. */
        PING_RESETS_IDLE_TIME,
        NO_SESSION_LIMIT,
        RUNS_SETTINGS_AS_SQL
    }

    private static final List<String> DRIVER_PACKAGES = Stream.of(values())
            .flatMap(vendor -> vendor.driverPackages.stream())
            .toList();

    private final String label;
    private final int defaultPort;
    private final List<String> subprotocols;
    private final List<String> driverPackages;
    private final VendorRules rules;
    private final Set<Trait> traits;

    Vendor(
            String label,
            int defaultPort,
            List<String> subprotocols,
            List<String> driverPackages,
            VendorRules rules,
            Trait... traits) {
        this.label = label;
        this.defaultPort = defaultPort;
        this.subprotocols = subprotocols;
        this.driverPackages = driverPackages;
        this.rules = rules;
        this.traits = Set.of(traits);
    }

    /** By a URL's subprotocol or a driver's product name, which differ only in case. */
    public static Vendor named(String name) {
        for (Vendor vendor : values()) {
            for (String subprotocol : vendor.subprotocols) {
                if (subprotocol.split(":", 2)[0].equalsIgnoreCase(name)) {
                    return vendor;
                }
            }
        }
        return OTHER;
    }

    /** By a product with its version, such as "PostgreSQL 15.18". */
    public static Vendor ofProduct(String product) {
        return named(product.split(" ", 2)[0]);
    }

    /** How the URLs of the shipped drivers start, as a list in words. */
    public static String urlStarts(String conjunction) {
        List<String> starts = Stream.of(values())
                .flatMap(vendor -> vendor.shippedSubprotocols().stream())
                .map(subprotocol -> "jdbc:" + subprotocol + ":")
                .toList();
        return String.join(", ", starts.subList(0, starts.size() - 1)) + " " + conjunction + " " + starts.getLast();
    }

    /** Whether a class's name, or a stack frame, is a JDBC driver's. */
    public static boolean isDriverCode(String frame) {
        return DRIVER_PACKAGES.stream().anyMatch(frame::contains);
    }

    /** How its URLs start that go on with a host, a port and {@link #pathOf}; the usual one first. */
    public List<String> plainUrlStarts() {
        return subprotocols.stream()
                .map(subprotocol -> "jdbc:" + subprotocol + rules.beforeHost())
                .toList();
    }

    public String pathOf(String databaseOrService) {
        return "/" + rules.pathOf(databaseOrService);
    }

    List<String> shippedSubprotocols() {
        return this == SQL_SERVER ? List.of() : subprotocols;
    }

    VendorRules rules() {
        return rules;
    }

    public boolean has(Trait trait) {
        return traits.contains(trait);
    }

    /** The name under which the server shows a login that was typed so. */
    public String userName(String typed) {
        return rules.userName(typed);
    }

    /** The same statement, with its texts and comments written so that Poolscope's lexers find them. */
    public String standardQuoting(String sql) {
        return rules.standardQuoting(sql);
    }

    /** What to do about a lock whose holder is not among the sessions. */
    public String aboutUnknownBlockers() {
        return rules.aboutUnknownBlockers();
    }

    public String label() {
        return label;
    }

    public int defaultPort() {
        return defaultPort;
    }
}
