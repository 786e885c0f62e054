import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.ZipFile;

/**
 * Builds the self-contained program under target/dist. Maven's dist profile runs it from the project's folder, with
 * the program's libraries as the class path. Arguments: the program's jar, its version, and whether to make installers.
 */
final class Dist {
    static final Path OUTPUT = Path.of("target", "dist").toAbsolutePath();
    static final Path SOURCES = Path.of("packaging").toAbsolutePath();

    private Dist() {}

    public static void main(String[] arguments) throws IOException {
        Path program = Path.of(arguments[0]);
        String version = arguments[1];
        boolean installers = Boolean.parseBoolean(arguments[2]);
        List<Path> libraries = Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
                .map(Path::of)
                .filter(Files::isRegularFile)
                .toList();

        Tools.delete(OUTPUT);
        boolean linux = System.getProperty("os.name").equals("Linux");
        Path image = OUTPUT.resolve(linux ? "poolscope" : "parts");
        linkRuntime(libraries.stream().filter(Dist::isJavaFx).toList(), image.resolve("runtime"));
        List<Path> jars = Stream.concat(Stream.of(program), libraries.stream().filter(jar -> !isJavaFx(jar)))
                .toList();
        jars.forEach(jar -> Tools.copy(jar, image.resolve("lib").resolve(jar.getFileName())));
        Licences.write(libraries, image.resolve("licences"));

        if (linux) {
            Linux.finishImage(image, jars);
            if (installers) {
                Linux.archive(image, version);
                Debian.build(image, version);
            }
        } else {
            Jpackage.build(image, program, version, installers);
        }
        System.out.println("Built in " + OUTPUT);
    }

    static List<String> lines(String file) throws IOException {
        return Files.readAllLines(SOURCES.resolve(file)).stream()
                .filter(line -> !line.isBlank() && !line.startsWith("#"))
                .toList();
    }

    private static boolean isJavaFx(Path jar) {
        return jar.getFileName().toString().startsWith("javafx-");
    }

    /** The runtime keeps bin/java, since the demo starts a child JVM with it. */
    private static void linkRuntime(List<Path> javaFx, Path runtime) throws IOException {
        Tools.run(
                Tools.jdk("jlink"),
                "--module-path",
                javaFx.stream().map(Path::toString).collect(Collectors.joining(File.pathSeparator)),
                "--add-modules",
                String.join(",", lines("modules.txt")),
                "--no-header-files",
                "--no-man-pages",
                "--exclude-resources=glob:/javafx.*/*.so,glob:/javafx.*/*.dylib,glob:/javafx.*/*.dll",
                "--output",
                runtime);
        // Left inside their modules, JavaFX would unpack its native libraries into each user's home.
        for (Path jar : javaFx) {
            try (var zip = new ZipFile(jar.toFile())) {
                for (var entry : zip.stream().toList()) {
                    String name = entry.getName();
                    Path target = runtime.resolve(name.endsWith(".dll") ? "bin" : "lib")
                            .resolve(name);
                    if (name.matches("[^/]+\\.(so|dylib|dll)") && !Files.exists(target)) {
                        Files.copy(zip.getInputStream(entry), target);
                    }
                }
            }
        }
    }
}
