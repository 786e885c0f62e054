package dev.poolscope.source.jmx;

import com.sun.tools.attach.VirtualMachine;
import com.sun.tools.attach.VirtualMachineDescriptor;
import dev.poolscope.util.Fault;
import dev.poolscope.util.TargetException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A JVM on this machine, as the operating system and the JVMs' public counter files describe it. Looking touches none.
 *
 * @param name its main class or jar, without the arguments, which may hold passwords
 */
public record JavaProcess(long pid, Instant started, String name, String user) {
    private static final Pattern LAUNCHER = Pattern.compile("(.*[/\\\\])?javaw?(\\.exe)?");

    private static final Pattern MAIN = Pattern.compile(" -jar (\\S+)| ((?:[a-z]\\w*+\\.)++[A-Z][\\w$]*+)(?: |$)");

    /** Newest first, without this process. */
    public static List<JavaProcess> list() {
        Map<String, String> names = announced();
        return ProcessHandle.allProcesses()
                .filter(process -> !process.equals(ProcessHandle.current()))
                .filter(process -> names.containsKey(String.valueOf(process.pid())) || isLauncher(process))
                .filter(process -> isJvm(process, names))
                .flatMap(process -> describe(process, names).stream())
                .sorted(Comparator.comparing(JavaProcess::started).reversed())
                .toList();
    }

    /** Attaching sends a signal that ends most other programs, so nothing but a JVM gets past this. */
    public static JavaProcess of(long pid) {
        ProcessHandle process = ProcessHandle.of(pid).orElseThrow(() -> gone(pid));
        AttachCheck.of(pid).processOfThread(pid).ifPresent(owner -> {
            throw new TargetException(
                    Fault.Kind.BAD_ADDRESS, pid + " is a thread of process " + owner + "; use pid:" + owner + ".");
        });
        Map<String, String> names = announced();
        if (process.equals(ProcessHandle.current())) {
            throw new TargetException(Fault.Kind.BAD_ADDRESS, "Process " + pid + " is Poolscope itself.");
        } else if (!isJvm(process, names)) {
            throw isEnding(pid)
                    ? gone(pid)
                    : new TargetException(Fault.Kind.BAD_ADDRESS, "Process " + pid + " is not a Java process.");
        }
        return describe(process, names).orElseThrow(() -> gone(pid));
    }

    /** Why this user cannot attach, if so. */
    public Optional<String> obstacle() {
        return obstacleFor(ProcessHandle.current().info().user().orElse(user));
    }

    Optional<String> obstacleFor(String me) {
        return me.equals(user) || me.equals("root")
                ? AttachCheck.of(pid).obstacle(user, me).map(reason -> "Process " + pid + " " + reason)
                : Optional.of("Process " + pid + " belongs to " + user + "; run Poolscope as that user, or use the"
                        + " application's JMX port with jmx://host:port.");
    }

    private static TargetException gone(long pid) {
        return new TargetException(Fault.Kind.UNREACHABLE, "Process " + pid + " is not running.");
    }

    private static Map<String, String> announced() {
        return VirtualMachine.list().stream()
                .collect(Collectors.toMap(
                        VirtualMachineDescriptor::id, VirtualMachineDescriptor::displayName, (first, same) -> first));
    }

    private static boolean isLauncher(ProcessHandle process) {
        ProcessHandle.Info info = process.info();
        return info.command()
                .or(() -> info.commandLine().map(JavaProcess::firstWord))
                .filter(LAUNCHER.asMatchPredicate())
                .isPresent();
    }

    /** A killed JVM leaves its counter file behind, so where the loaded libraries can be read, they decide. */
    private static boolean isJvm(ProcessHandle process, Map<String, String> names) {
        String pid = String.valueOf(process.pid());
        try (Stream<String> mapped = Files.lines(Path.of("/proc", pid, "maps"), StandardCharsets.ISO_8859_1)) {
            return mapped.anyMatch(line -> line.contains("/libjvm.so"));
        } catch (IOException | UncheckedIOException e) {
            return names.containsKey(pid) || isLauncher(process);
        }
    }

    /** Linux lists a process until its parent has taken note of its end, but without any memory. */
    private static boolean isEnding(long pid) {
        try (InputStream mapped = Files.newInputStream(Path.of("/proc", String.valueOf(pid), "maps"))) {
            return mapped.read() < 0;
        } catch (IOException e) {
            return ProcessHandle.of(pid).isEmpty();
        }
    }

    private static Optional<JavaProcess> describe(ProcessHandle process, Map<String, String> names) {
        ProcessHandle.Info info = process.info();
        String main = firstWord(names.getOrDefault(String.valueOf(process.pid()), ""));
        String name = (main.isEmpty() ? mainIn(info.commandLine().orElse("")) : main).replaceFirst(".*[/\\\\]", "");
        return info.startInstant()
                .map(started -> new JavaProcess(
                        process.pid(), started, name, info.user().orElse("another user")));
    }

    /** For a JVM whose counter file is out of reach, such as another user's. */
    static String mainIn(String commandLine) {
        Matcher main = MAIN.matcher(commandLine);
        return main.find() ? Objects.requireNonNullElse(main.group(1), main.group(2)) : "java";
    }

    private static String firstWord(String command) {
        return command.strip().split("\\s", 2)[0];
    }
}
