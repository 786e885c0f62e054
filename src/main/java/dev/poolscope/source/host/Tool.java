package dev.poolscope.source.host;

import dev.poolscope.util.Fault;
import dev.poolscope.util.TargetException;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** One of the user's own programs, from PATH. */
final class Tool {
    static final boolean WINDOWS = File.separatorChar == '\\';

    /** In a session of its own, a program gets no Ctrl+C, so that Poolscope can still revert and detach through it. */
    private static final String SETSID = "/usr/bin/setsid";

    /** Ends a program that reads no input once Poolscope's end of that pipe closes, as it does after kill -9 too. */
    private static final String GUARD = """
        exec 3<&0
        (read -r line <&3; kill $$) >/dev/null 2>&1 &
        exec "$@" </dev/null 3<&-
        """;

    private final String name;
    private final Map<String, String> env;

    /** @param env set over this process's own environment */
    Tool(String name, Map<String, String> env) {
        this.name = name;
        this.env = new HashMap<>(System.getenv());
        this.env.putAll(env);
        this.env.keySet().removeIf(variable -> variable.matches("POOLSCOPE_.*PASSWORD|PGPASSWORD"));
    }

    /** For a program that ends when its input does. */
    HostProcess start(String place, List<String> arguments) {
        return start(place, List.of(), arguments);
    }

    /** For a program that reads no input. */
    HostProcess startGuarded(String place, List<String> arguments) {
        return start(place, WINDOWS ? List.of() : List.of("/bin/sh", "-c", GUARD, "sh"), arguments);
    }

    private HostProcess start(String place, List<String> wrapper, List<String> arguments) {
        var command = new ArrayList<String>();
        if (Files.isExecutable(Path.of(SETSID))) {
            command.add(SETSID);
        }
        command.addAll(wrapper);
        command.add(find().getPath());
        command.addAll(arguments);
        var builder = new ProcessBuilder(command);
        builder.environment().keySet().retainAll(env.keySet());
        // Putting back an inherited value would lose those of its bytes that the locale cannot decode.
        env.forEach((variable, value) -> {
            if (!value.equals(System.getenv(variable))) {
                builder.environment().put(variable, value);
            }
        });
        try {
            return new HostProcess(builder.start(), place);
        } catch (IOException e) {
            throw new TargetException(Fault.Kind.OTHER, "Cannot start " + name + ": " + e.getMessage());
        }
    }

    private File find() {
        return Stream.of(env.getOrDefault("PATH", env.getOrDefault("Path", "")).split(File.pathSeparator))
                .map(folder -> new File(folder, WINDOWS ? name + ".exe" : name))
                .filter(file -> file.isAbsolute() && file.isFile() && file.canExecute())
                .findFirst()
                .orElseThrow(() -> new TargetException(
                        Fault.Kind.BAD_ADDRESS,
                        "There is no " + name + " on PATH; install it, or start Poolscope from a shell in which " + name
                                + " works."));
    }
}
