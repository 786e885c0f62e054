package dev.poolscope.demo;

import dev.poolscope.server.Login;
import dev.poolscope.util.Fault;
import dev.poolscope.util.TargetException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Runs one of the demo's applications in a child JVM. It also ends if this process is killed. */
public final class DemoApplication implements AutoCloseable {
    private final Process process;

    private DemoApplication(Process process) {
        this.process = process;
    }

    /** Returns at once. With an in-memory H2 URL, the child gets a database of its own. */
    public static DemoApplication start(Login login) {
        return start(login, CheckoutService.class, List.of());
    }

    static DemoApplication start(Login login, Class<?> main, List<String> arguments) {
        var child = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx64m",
                        "-XX:+UseSerialGC",
                        "-XX:TieredStopAtLevel=1",
                        "-Djava.rmi.server.hostname=127.0.0.1",
                        "-Dlogback.configurationFile=dev/poolscope/demo/no-log.xml",
                        main.getName())
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .redirectError(ProcessBuilder.Redirect.DISCARD);
        child.command().addAll(arguments);
        Map<String, String> environment = child.environment();
        environment.put("CLASSPATH", System.getProperty("java.class.path"));
        // Under the same name, its own in-memory database would be taken for the demo's.
        environment.put(PlainApplication.URL, login.url().replace("jdbc:h2:mem:", "jdbc:h2:mem:own-"));
        environment.put(PlainApplication.USER, Objects.requireNonNullElse(login.user(), ""));
        environment.put(
                PlainApplication.PASSWORD,
                login.password() == null ? "" : login.password().reveal());
        try {
            return new DemoApplication(child.start());
        } catch (IOException e) {
            throw new TargetException(Fault.Kind.OTHER, "The demo's application did not start: " + e.getMessage());
        }
    }

    public long pid() {
        return process.pid();
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
