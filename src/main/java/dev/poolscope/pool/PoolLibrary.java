package dev.poolscope.pool;

import static dev.poolscope.pool.OwnSetting.maximum;
import static dev.poolscope.pool.OwnSetting.minimum;

import java.util.Locale;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Stream;

/** What implements a pool. */
@SuppressWarnings("ImmutableEnumChecker") // A description holds only an unmodifiable list.
public enum PoolLibrary {
    HIKARI("HikariCP", "hikari", new HikariDescription()),
    UCP("Oracle UCP", "ucp", new UcpDescription()),
    TOMCAT("Tomcat JDBC", "tomcat.jdbc", new TomcatDescription()),
    DBCP2("Commons DBCP 2", "dbcp", new Dbcp2Description()),
    AGROAL("Agroal", "agroal", new AgroalDescription()),
    C3P0("c3p0", "c3p0", new C3p0Description()),
    DRUID("Druid", "druid", new DruidDescription()),
    /** IronJacamar. */
    WILDFLY(
            "WildFly",
            "jboss.jca",
            new LibraryDescription(null, maximum("max-pool-size", 20), minimum("min-pool-size", 0))),
    /** The sizes are for each user of a database. */
    PGBOUNCER(
            "PgBouncer",
            "pgbouncer",
            new LibraryDescription(null, maximum("pool_size", 20), minimum("min_pool_size", 0)));

    private final String label;
    private final String inClassName;
    private final LibraryDescription description;

    PoolLibrary(String label, String inClassName, LibraryDescription description) {
        this.label = label;
        this.inClassName = inClassName;
        this.description = description;
    }

    /** The library of a data source or of its factory. */
    public static Optional<PoolLibrary> ofClass(String className) {
        return Stream.of(values())
                .filter(library -> className.toLowerCase(Locale.ROOT).contains(library.inClassName))
                .findFirst();
    }

    /** By its {@link #label}, which is how the agent names it. */
    public static Optional<PoolLibrary> ofLabel(String label) {
        return Stream.of(values())
                .filter(library -> library.label.equals(label))
                .findFirst();
    }

    /** As workspaces and JSON spell it. */
    public String key() {
        return name().toLowerCase(Locale.ROOT);
    }

    public String label() {
        return label;
    }

    public LibraryDescription description() {
        return description;
    }

    public String maximumKey() {
        return description.keyOf(Setting.MAXIMUM_POOL_SIZE).orElseThrow();
    }

    public String minimumKey() {
        return description.keyOf(Setting.MINIMUM_IDLE).orElseThrow();
    }

    /** Empty where no one number is right. */
    public OptionalInt defaultMaximum() {
        return description.defaultOf(Setting.MAXIMUM_POOL_SIZE);
    }

    /** Empty where it follows the maximum. */
    public OptionalInt defaultMinimum() {
        return description.defaultOf(Setting.MINIMUM_IDLE);
    }
}
