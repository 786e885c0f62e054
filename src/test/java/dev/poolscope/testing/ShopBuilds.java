package dev.poolscope.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.jar.Attributes;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import javax.tools.ToolProvider;

/** Builds the applications in {@code src/test/apps} for Java 17, once per run. */
public final class ShopBuilds {
    /** Each JVM that runs tests has its own, so that none rewrites a jar that another's child is reading. */
    public static final Path FOLDER = Path.of("target", "test-applications", System.getProperty("poolscope.fork", ""))
            .toAbsolutePath();

    private static final Path CLASSES = FOLDER.resolve("classes");
    private static final String LIBRARIES = "postgresql-|slf4j-api|micrometer-|prometheus-metrics|HdrHistogram";
    private static final String OTHER_POOLS =
            "tomcat-|jakarta.annotation|agroal-|c3p0-|mchange-|commons-(dbcp2|pool2|logging)|druid-|ucp11|ojdbc11";
    private static final String SPRING =
            "spring-(?!boot-loader)|commons-logging|logback-|jul-to-slf4j|snakeyaml|jackson-|tomcat-|jakarta|jspecify";
    private static boolean compiled;
    private static Path fatJar;

    private ShopBuilds() {}

    public static Path hikari(int major) {
        return jars("HikariCP-" + major).getFirst();
    }

    static String plainClassPath(Path hikari) {
        return joined(Stream.concat(Stream.of(classes(), hikari), jars(LIBRARIES).stream()));
    }

    static String mixedClassPath() {
        return plainClassPath(hikari(7)) + File.pathSeparator + joined(jars(OTHER_POOLS).stream());
    }

    /** A HikariCP whose metrics field has another name, as a future version's might. */
    public static Path unknownHikari() throws IOException {
        Path jar = Files.createDirectories(FOLDER).resolve("HikariCP-unknown.jar");
        try (var out = new JarOutputStream(Files.newOutputStream(jar))) {
            copyClasses(hikari(7), out, text -> text.replace("metricsTracker", "metricsCounter"));
        }
        return jar;
    }

    /** A library in which that member has another name, as a future version's might. */
    public static Path unknown(String library, String member) throws IOException {
        Path jar = Files.createDirectories(FOLDER).resolve(library + "-without-" + member + ".jar");
        String renamed = member.substring(0, member.length() - 1) + "_";
        try (var out = new JarOutputStream(Files.newOutputStream(jar))) {
            copyClasses(jars(library).getFirst(), out, text -> text.replace(member, renamed));
        }
        return jar;
    }

    /** Laid out as Spring Boot's build plugin does it. */
    static synchronized Path fatJar() throws IOException {
        if (fatJar == null) {
            var manifest = new Manifest();
            Attributes main = manifest.getMainAttributes();
            main.put(Attributes.Name.MANIFEST_VERSION, "1.0");
            main.put(Attributes.Name.MAIN_CLASS, "org.springframework.boot.loader.launch.JarLauncher");
            main.putValue("Start-Class", "shop.BootShop");
            List<Path> classes = list(classes().resolve("shop"));
            Path jar = FOLDER.resolve("shop.jar");
            try (var out = new JarOutputStream(new BufferedOutputStream(Files.newOutputStream(jar)), manifest)) {
                copyClasses(jars("spring-boot-loader").getFirst(), out, UnaryOperator.identity());
                store(out, "BOOT-INF/classes/", new byte[0]);
                for (Path file : classes) {
                    store(out, "BOOT-INF/classes/shop/" + file.getFileName(), Files.readAllBytes(file));
                }
                for (Path library : jars("HikariCP-7|" + LIBRARIES + "|" + SPRING)) {
                    store(out, "BOOT-INF/lib/" + library.getFileName(), Files.readAllBytes(library));
                }
            }
            fatJar = jar;
        }
        return fatJar;
    }

    private static synchronized Path classes() {
        if (!compiled) {
            String libraries = joined(jars("HikariCP-7|" + OTHER_POOLS + "|" + LIBRARIES + "|" + SPRING).stream());
            String[] arguments = Stream.concat(
                            Stream.of("--release", "17", "-proc:none", "-d", CLASSES.toString(), "-cp", libraries),
                            list(Path.of("src/test/apps/shop")).stream().map(Path::toString))
                    .toArray(String[]::new);
            assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, arguments))
                    .isZero();
            compiled = true;
        }
        return CLASSES;
    }

    static List<Path> oldJars(String namesStartingWith) {
        return named(namesStartingWith, list(Path.of("target", "test-application-jars", "old")).stream());
    }

    static List<Path> jars(String namesStartingWith) {
        Stream<Path> ours = Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
                .map(Path::of);
        return named(namesStartingWith, Stream.concat(ours, list(Path.of("target", "test-application-jars")).stream()));
    }

    private static List<Path> named(String namesStartingWith, Stream<Path> jars) {
        return jars.filter(jar -> jar.getFileName().toString().matches("(" + namesStartingWith + ").*\\.jar"))
                .map(Path::toAbsolutePath)
                .toList();
    }

    private static void copyClasses(Path jar, JarOutputStream out, UnaryOperator<String> edit) throws IOException {
        try (var zip = new ZipFile(jar.toFile())) {
            for (ZipEntry entry : Collections.list(zip.entries())) {
                if (entry.getName().endsWith(".class") || entry.getName().matches("META-INF/services/.+")) {
                    String text = new String(zip.getInputStream(entry).readAllBytes(), StandardCharsets.ISO_8859_1);
                    store(out, entry.getName(), edit.apply(text).getBytes(StandardCharsets.ISO_8859_1));
                }
            }
        }
    }

    private static void store(JarOutputStream out, String name, byte[] content) throws IOException {
        var checksum = new CRC32();
        checksum.update(content);
        var entry = new ZipEntry(name);
        entry.setMethod(ZipEntry.STORED);
        entry.setSize(content.length);
        entry.setCrc(checksum.getValue());
        out.putNextEntry(entry);
        out.write(content);
    }

    private static List<Path> list(Path folder) {
        try (Stream<Path> files = Files.list(folder)) {
            return files.toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static String joined(Stream<Path> paths) {
        return paths.map(Path::toString).collect(Collectors.joining(File.pathSeparator));
    }
}
