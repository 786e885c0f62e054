package dev.poolscope.source.host;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** A JVM's command line. It may hold passwords, so nothing but the application's name is ever shown of it. */
final class CommandLine {
    /** The launcher's options whose value is the next argument. */
    private static final Set<String> WITH_VALUE = Set.of(
            "-cp",
            "-classpath",
            "--class-path",
            "-p",
            "--module-path",
            "--upgrade-module-path",
            "--add-modules",
            "--limit-modules",
            "--add-opens",
            "--add-exports",
            "--add-reads",
            "--patch-module",
            "--enable-native-access",
            "--source");

    /** The one option that names the main class within itself. What follows it is the application's. */
    private static final String MODULE = "--module=";

    private static final Set<String> JDK_TOOLS =
            Set.of("jcmd", "jconsole", "jdb", "jfr", "jinfo", "jmap", "jps", "jshell", "jstack", "jstat", "keytool");
    private static final Pattern QUALIFIED_CLASS = Pattern.compile("([a-z]\\w*+\\.)++[A-Z][\\w$]*+");
    private static final Pattern OURS =
            Pattern.compile("dev\\.poolscope\\.(Main|agent\\..*)|poolscope(-[\\w.-]+)?(\\.jar)?");

    private final List<String> arguments;
    private final String text;
    private final String main;

    /** @param raw as in {@code /proc/PID/cmdline}, with a NUL after each argument */
    CommandLine(String raw) {
        arguments = List.of(raw.split("\0", -1));
        text = String.join(" ", arguments).strip();
        main = findMain();
    }

    boolean contains(String wanted) {
        return text.contains(wanted);
    }

    /** Poolscope, which has the text that it looks for among its own arguments, its helpers, and the JDK's tools. */
    boolean isTool() {
        return OURS.matcher(main).matches() || JDK_TOOLS.contains(main);
    }

    /** The jar's file name, the main class, or the name of a launcher other than java. */
    String main() {
        return main;
    }

    /** The name that stays the same from one version to the next. */
    String application() {
        return property("spring.application.name")
                .or(() -> property("catalina.base").map(CommandLine::fileName))
                .filter(name -> name.matches("[\\p{L}\\p{N}_. -]{1,100}"))
                .orElseGet(() -> main.matches(".*\\.[jw]ar")
                        ? main.replaceFirst("(?<=.)([-_]v?\\d.*)?\\.[jw]ar$", "")
                        : main.replaceFirst("^([a-z]\\w*+\\.)++(?=[A-Z])", ""));
    }

    private Optional<String> property(String name) {
        return arguments.stream()
                .filter(argument -> argument.startsWith("-D" + name + "=") || argument.startsWith("--" + name + "="))
                .map(argument -> argument.substring(name.length() + 3))
                .reduce((_, later) -> later);
    }

    private String findMain() {
        String launcher = fileName(arguments.getFirst().split(" -", 2)[0]);
        if (!launcher.equals("java")) {
            return launcher;
        }
        boolean afterFile = false;
        for (int i = 1; i < arguments.size(); i++) {
            String argument = arguments.get(i);
            if (WITH_VALUE.contains(argument)) {
                i++;
            } else if (argument.startsWith(MODULE)) {
                return fileName(argument.substring(MODULE.length()));
            } else if (argument.startsWith("@")) {
                afterFile = true;
            } else if (!argument.startsWith("-")) {
                // A file of options may have named the main class, and this would then be one of its arguments.
                boolean sure = !afterFile
                        || arguments.get(i - 1).equals("-jar")
                        || QUALIFIED_CLASS.matcher(argument).matches();
                return sure && !argument.isEmpty() ? fileName(argument) : launcher;
            }
        }
        return launcher;
    }

    private static String fileName(String path) {
        String name = path.endsWith("/") ? path.substring(0, path.length() - 1) : path;
        name = name.substring(name.lastIndexOf('/') + 1);
        return name.substring(0, Math.min(name.length(), 200)).replaceAll("\\p{Cc}", " ");
    }

    @Override
    public String toString() {
        return main;
    }
}
