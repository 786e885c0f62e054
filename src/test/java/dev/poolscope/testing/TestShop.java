package dev.poolscope.testing;

import dev.poolscope.server.Login;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** A real application in a child JVM, with a HikariCP pool. Its commands are those of {@code src/test/apps}. */
public final class TestShop implements AutoCloseable {
    private final ChildJvm jvm;

    private TestShop(Login login, Path java, List<String> flags, String... launch) {
        var command = new ArrayList<>(List.of(
                java.toString(),
                "-Xmx128m",
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-Djava.rmi.server.hostname=127.0.0.1"));
        command.addAll(flags);
        command.addAll(List.of(launch));
        var builder = new ProcessBuilder(command);
        builder.environment().put("SPRING_DATASOURCE_URL", login.url());
        builder.environment().put("SPRING_DATASOURCE_USERNAME", login.user());
        builder.environment().put("SPRING_DATASOURCE_PASSWORD", login.password().reveal());
        jvm = new ChildJvm(builder);
        jvm.nextAnswer();
    }

    /** A pool named {@code shop} of four connections, on HikariCP 7 and this Java. */
    public static TestShop plain(Login login, String... flags) {
        return plain(login, ownJava(), ShopBuilds.hikari(7), flags);
    }

    public static TestShop plain(Login login, Path java, Path hikari, String... flags) {
        return new TestShop(login, java, List.of(flags), "-cp", ShopBuilds.plainClassPath(hikari), "shop.PlainShop");
    }

    /** Has no pool until it is told to open one, of that library. Its commands are those of {@code PoolShop}. */
    public static TestShop of(PoolBuild build, Login login) {
        return new TestShop(login, TestJdks.java(build.java), List.of(), build.launch());
    }

    /** Has no pool until it is told to open one, of HikariCP or another library. */
    public static TestShop mixed(Login login, String... flags) {
        return new TestShop(login, ownJava(), List.of(flags), "-cp", ShopBuilds.mixedClassPath(), "shop.MixedShop");
    }

    /** The same, with the classes of that jar in place of a library's own. */
    public static TestShop mixed(Login login, Path first) {
        String path = first + File.pathSeparator + ShopBuilds.mixedClassPath();
        return new TestShop(login, ownJava(), List.of(), "-cp", path, "shop.MixedShop");
    }

    /**
     * A Spring Boot fat jar. Its pool, {@code HikariPool-1} of ten connections, starts at the first borrow. The
     * command {@code page} gives the loopback port of {@code /actuator}.
     */
    public static TestShop springBoot(Login login) throws IOException {
        List<String> web = List.of(
                "-Dserver.address=127.0.0.1",
                "-Dserver.port=0",
                "-Dmanagement.endpoints.web.exposure.include=prometheus,metrics");
        return new TestShop(login, ownJava(), web, "-jar", ShopBuilds.fatJar().toString());
    }

    public long pid() {
        return jvm.process.pid();
    }

    public String target() {
        return "pid:" + pid();
    }

    public String ask(String command) {
        return jvm.ask(command);
    }

    public long count(String command) {
        return Long.parseLong(ask(command));
    }

    /** What it printed besides its answers. */
    public List<String> log() {
        return jvm.printed();
    }

    @Override
    public void close() {
        jvm.process.destroy();
        jvm.process.onExit().completeOnTimeout(jvm.process, 5, TimeUnit.SECONDS).join();
        jvm.kill();
    }

    public static Path ownJava() {
        return Path.of(System.getProperty("java.home"), "bin", "java");
    }
}
