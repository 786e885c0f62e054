package dev.poolscope.workspace;

import static dev.poolscope.pool.PoolLibrary.AGROAL;
import static dev.poolscope.pool.PoolLibrary.C3P0;
import static dev.poolscope.pool.PoolLibrary.DBCP2;
import static dev.poolscope.pool.PoolLibrary.DRUID;
import static dev.poolscope.pool.PoolLibrary.HIKARI;
import static dev.poolscope.pool.PoolLibrary.PGBOUNCER;
import static dev.poolscope.pool.PoolLibrary.TOMCAT;
import static dev.poolscope.pool.PoolLibrary.UCP;
import static dev.poolscope.pool.PoolLibrary.WILDFLY;

import dev.poolscope.pool.PoolConfig;
import dev.poolscope.pool.PoolLibrary;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.text.StringEscapeUtils;
import tools.jackson.databind.json.JsonMapper;

/** The ways to hand sizes back to an application, each with the libraries that are configured so. */
@SuppressWarnings("ImmutableEnumChecker") // The sets are unmodifiable.
public enum ConfigFormat {
    SPRING_YAML("Spring Boot YAML", HIKARI, UCP, TOMCAT, DBCP2, DRUID),
    SPRING_PROPERTIES("Spring Boot properties", HIKARI, UCP, TOMCAT, DBCP2, DRUID),
    ENVIRONMENT("environment variables", HIKARI, UCP, TOMCAT, DBCP2, DRUID),
    HIKARI_PROPERTIES("hikari.properties", HIKARI),
    CONTEXT_XML("the Resource in context.xml", UCP, TOMCAT, DBCP2),
    QUARKUS_PROPERTIES("Quarkus properties", AGROAL),
    QUARKUS_ENVIRONMENT("Quarkus environment variables", AGROAL),
    C3P0_PROPERTIES("c3p0.properties", C3P0),
    C3P0_BEAN("a Spring XML bean", C3P0),
    HIBERNATE_PROPERTIES("Hibernate properties", C3P0),
    DRUID_PROPERTIES("druid.properties", DRUID),
    WILDFLY_XML("the pool in standalone.xml", WILDFLY),
    PGBOUNCER_INI("the database's line in pgbouncer.ini", PGBOUNCER),
    PLAIN("a pool of an unknown library");

    private static final String DYNAMIC = "spring.datasource.dynamic.datasource";

    /** Those for which dynamic-datasource has a block. */
    private static final Set<PoolLibrary> IN_DYNAMIC = Set.of(HIKARI, DBCP2, DRUID);

    private final String label;
    private final Set<PoolLibrary> libraries;

    ConfigFormat(String label, PoolLibrary... libraries) {
        this.label = label;
        this.libraries = Set.of(libraries);
    }

    /** The lines for these pools, by name, in each format that any of them has. */
    public static Map<ConfigFormat, String> linesFor(Map<String, PoolConfig> pools) {
        var lines = new LinkedHashMap<ConfigFormat, String>();
        Stream.of(values())
                .filter(format -> pools.values().stream().anyMatch(format::suits))
                .forEach(format -> lines.put(format, format.lines(pools)));
        return lines;
    }

    public String label() {
        return label;
    }

    /** Several pools go into dynamic-datasource's layout if they can, and else each into a block under its name. */
    private String lines(Map<String, PoolConfig> all) {
        var pools = new LinkedHashMap<>(all);
        pools.values().removeIf(pool -> !suits(pool));
        boolean spring = this == SPRING_YAML || this == SPRING_PROPERTIES || this == ENVIRONMENT;
        if (all.size() == 1) {
            return lines(all.values().iterator().next());
        } else if (spring
                && pools.size() > 1
                && pools.values().stream().allMatch(pool -> IN_DYNAMIC.contains(pool.library()))) {
            return dynamic(pools);
        }
        boolean xml = this == CONTEXT_XML || this == C3P0_BEAN || this == WILDFLY_XML;
        var text = new StringBuilder();
        pools.forEach((name, pool) -> text.append(
                        xml ? "<!-- " + escape(name).replaceAll("-(?=-)", "- ") + " -->" : "# " + escape(name))
                .append('\n')
                .append(lines(pool))
                .append('\n'));
        return text.toString();
    }

    private boolean suits(PoolConfig pool) {
        return pool.library() == null ? this == PLAIN : libraries.contains(pool.library());
    }

    private String lines(PoolConfig pool) {
        return switch (this) {
            case SPRING_YAML -> "spring:\n  datasource:\n    " + block(pool) + ":\n" + yaml(pool, "      ");
            case SPRING_PROPERTIES -> spring(pool, "spring.datasource.");
            case ENVIRONMENT ->
                each(pool, (key, value) -> variable("spring.datasource." + block(pool) + "." + key, value));
            case HIKARI_PROPERTIES, DRUID_PROPERTIES -> each(pool, (key, value) -> key + "=" + escape(value));
            case CONTEXT_XML -> each(pool, (key, value) -> key + "=\"" + value + "\"");
            case QUARKUS_PROPERTIES -> each(pool, (key, value) -> propertyKey(quarkus(pool) + key) + "=" + value);
            case QUARKUS_ENVIRONMENT -> each(pool, (key, value) -> variable(quarkus(pool) + key, value));
            case C3P0_PROPERTIES -> each(pool, (key, value) -> "c3p0." + key + "=" + value);
            case C3P0_BEAN -> each(pool, (key, value) -> "<property name=\"" + key + "\" value=\"" + value + "\"/>");
            case HIBERNATE_PROPERTIES ->
                each(pool, (key, value) -> "hibernate.c3p0." + key.replace("PoolSize", "_size") + "=" + value);
            case WILDFLY_XML -> each(pool, (key, value) -> "<" + key + ">" + value + "</" + key + ">");
            case PGBOUNCER_INI ->
                each(pool, (key, value) -> key + "=" + value).strip().replace('\n', ' ') + "\n";
            case PLAIN -> each(pool, (key, value) -> key + " " + value);
        };
    }

    private String dynamic(Map<String, PoolConfig> pools) {
        if (this == ENVIRONMENT) {
            // A variable's name cannot hold every pool's name.
            var all = new LinkedHashMap<String, String>();
            pools.forEach((name, pool) -> pool.values()
                    .forEach((key, value) -> all.put(DYNAMIC + "[" + name + "]." + block(pool) + "." + key, value)));
            return "SPRING_APPLICATION_JSON=" + quoted(JsonMapper.shared().writeValueAsString(all)) + "\n";
        }
        var text = new StringBuilder(
                this == SPRING_YAML ? "spring:\n  datasource:\n    dynamic:\n      datasource:\n" : "");
        pools.forEach((name, pool) -> {
            // Spring drops other characters from a map key unless it is in brackets.
            String key = name.matches("[A-Za-z0-9_-]+") ? name : "[" + name + "]";
            text.append(
                    this == SPRING_YAML
                            ? "        " + YamlLines.string(key) + ":\n          " + block(pool) + ":\n"
                                    + yaml(pool, "            ")
                            : spring(pool, DYNAMIC + (key.equals(name) ? "." : "") + propertyKey(key) + "."));
        });
        return text.toString();
    }

    private static String block(PoolConfig pool) {
        return Objects.requireNonNull(pool.library())
                .description()
                .springBlock()
                .orElseThrow();
    }

    private static String quarkus(PoolConfig pool) {
        String name = pool.dataSource();
        String part = name == null ? "" : name.matches("[A-Za-z0-9_-]+") ? name + "." : "\"" + name + "\".";
        return "quarkus.datasource." + part + "jdbc.";
    }

    private static String spring(PoolConfig pool, String prefix) {
        return each(pool, (key, value) -> prefix + block(pool) + "." + dashed(key) + "=" + escape(value));
    }

    private static String yaml(PoolConfig pool, String indent) {
        return each(
                pool,
                (key, value) ->
                        indent + dashed(key) + ": " + (value.matches("-?\\d+") ? value : YamlLines.string(value)));
    }

    private static String each(PoolConfig pool, BinaryOperator<String> line) {
        return pool.values().entrySet().stream()
                .map(value -> line.apply(value.getKey(), value.getValue()) + "\n")
                .collect(Collectors.joining());
    }

    private static String dashed(String key) {
        return key.replaceAll("[A-Z]", "-$0").toLowerCase(Locale.ROOT);
    }

    private static String variable(String key, String value) {
        return key.replaceAll("[^A-Za-z0-9]", "_").toUpperCase(Locale.ROOT) + "=" + quoted(value);
    }

    /** For a POSIX shell. */
    private static String quoted(String value) {
        return value.matches("\\w+") ? value : "'" + value.replace("'", "'\\''") + "'";
    }

    private static String propertyKey(String key) {
        return escape(key).replaceAll("[ :=]", "\\\\$0");
    }

    private static String escape(String text) {
        return StringEscapeUtils.escapeJava(text).replace("\\\"", "\"");
    }
}
