package dev.poolscope.source.metrics;

import dev.poolscope.pool.PoolLibrary;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Recognises pool metrics that have no agreed names or meanings, so that their pools are not taken to be fine. */
final class OtherLibraries {
    private record Library(String name, List<String> prefixes) {}

    private static final List<Library> ALL = List.of(
            new Library(PoolLibrary.C3P0.label(), List.of("c3p0_")),
            new Library("Vibur", List.of("vibur_")),
            new Library(PoolLibrary.DBCP2.label(), List.of("dbcp", "commons_dbcp", "tomcat_dbcp")),
            // Apache Druid, which is no pool, has the same first word.
            new Library(PoolLibrary.DRUID.label(), List.of("druid_connections_")),
            new Library(PoolLibrary.UCP.label(), List.of("oracle_ucp_")),
            new Library("R2DBC", List.of("r2dbc_pool_")),
            new Library(PoolLibrary.TOMCAT.label(), List.of("tomcat_jdbc_")));

    private OtherLibraries() {}

    static Stream<String> prefixes() {
        return ALL.stream().flatMap(library -> library.prefixes.stream());
    }

    static Optional<String> ofName(String series) {
        return ALL.stream()
                .filter(library -> library.prefixes.stream().anyMatch(series::startsWith))
                .map(Library::name)
                .findFirst();
    }
}
