package dev.poolscope.testing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.poolscope.pool.PoolLibrary;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Stream;
import javax.tools.ToolProvider;

/** A version of a pool library, with its application in {@code src/test/apps/pools} and the Java that runs it. */
public enum PoolBuild {
    HIKARI(PoolLibrary.HIKARI, "HikariShop", 25, "HikariCP-7|slf4j-api"),
    UCP_OLD(PoolLibrary.UCP, "UcpShop", 8, "ucp-|ojdbc8"),
    UCP(PoolLibrary.UCP, "UcpShop", 25, "ucp11|ojdbc11"),
    TOMCAT_OLD(PoolLibrary.TOMCAT, "TomcatShop", 8, "tomcat-j"),
    TOMCAT(PoolLibrary.TOMCAT, "TomcatShop", 25, "tomcat-j"),
    DBCP_OLD(PoolLibrary.DBCP2, "DbcpShop", 8, "commons-(dbcp2|pool2)"),
    DBCP(PoolLibrary.DBCP2, "DbcpShop", 25, "commons-(dbcp2|pool2)"),
    DBCP_IN_TOMCAT(PoolLibrary.DBCP2, "TomcatDbcpShop", 17, "tomcat-(dbcp|juli)"),
    AGROAL_OLD(PoolLibrary.AGROAL, "AgroalShop", 17, "agroal-"),
    AGROAL(PoolLibrary.AGROAL, "AgroalShop", 25, "agroal-"),
    C3P0_OLD(PoolLibrary.C3P0, "C3p0Shop", 8, "c3p0-|mchange-"),
    C3P0(PoolLibrary.C3P0, "C3p0Shop", 25, "c3p0-|mchange-"),
    DRUID_OLD(PoolLibrary.DRUID, "DruidShop", 8, "druid-"),
    DRUID(PoolLibrary.DRUID, "DruidShop", 25, "druid-");

    public final PoolLibrary library;
    final int java;

    private final String shop;
    private final String jars;

    /** {@code jars} matches the start of their names; for a name that ends in OLD, in the folder of old ones. */
    PoolBuild(PoolLibrary library, String shop, int java, String jars) {
        this.library = library;
        this.shop = shop;
        this.java = java;
        this.jars = jars;
    }

    /** Compiles the application, and returns the arguments that start it. */
    String[] launch() {
        Path classes = ShopBuilds.FOLDER.resolve(name());
        var libraries = new ArrayList<>(ShopBuilds.jars("postgresql-|commons-logging"));
        libraries.addAll(name().endsWith("OLD") ? ShopBuilds.oldJars(jars) : ShopBuilds.jars(jars));
        String path = ShopBuilds.joined(libraries.stream());
        var arguments = new ArrayList<>(List.of(
                "--release", "8", "-nowarn", "-Xlint:none", "-proc:none", "-d", classes.toString(), "-cp", path));
        Stream.of("Isolated", "PatchSpy", "OnlyTheTestServer", "PoolShop", shop)
                .forEach(name -> arguments.add("src/test/apps/pools/" + name + ".java"));
        assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, arguments.toArray(String[]::new)))
                .isZero();
        return new String[] {
            "-javaagent:" + agentJar(classes),
            "-cp",
            classes.toString(),
            "pools.Isolated",
            classes + File.pathSeparator + path,
            "pools." + shop
        };
    }

    /** Lets the application list its own classes. */
    private static Path agentJar(Path classes) {
        var manifest = new Manifest();
        manifest.getMainAttributes().putValue("Manifest-Version", "1.0");
        manifest.getMainAttributes().putValue("Premain-Class", "pools.Isolated");
        Path jar = classes.resolve("premain.jar");
        try (var _ = new JarOutputStream(Files.newOutputStream(jar), manifest)) {
            return jar;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
