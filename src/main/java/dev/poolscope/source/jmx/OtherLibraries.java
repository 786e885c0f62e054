package dev.poolscope.source.jmx;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** Pool libraries that Poolscope can notice in an application, but not read. */
public final class OtherLibraries {
    private static final Map<String, String> BY_DOMAIN = Map.of(
            "com.alibaba.druid", "Druid",
            "com.mchange.v2.c3p0", "c3p0",
            "oracle.ucp.admin.UniversalConnectionPoolMBean", "Oracle UCP",
            "org.apache.commons.dbcp2", "DBCP2",
            "org.apache.tomcat.jdbc.pool.jmx", "Tomcat JDBC",
            "tomcat.jdbc", "Tomcat JDBC");

    private OtherLibraries() {}

    /** Those that publish MBeans under these domains. */
    static List<String> publishing(String[] domains) {
        return Stream.of(domains)
                .map(BY_DOMAIN::get)
                .filter(Objects::nonNull)
                .distinct()
                .sorted()
                .toList();
    }

    public static Stream<String> reasons(List<String> libraries) {
        return libraries.stream()
                .map(library ->
                        "It has a pool of " + library + ", which Poolscope cannot read; that pool is not shown.");
    }
}
