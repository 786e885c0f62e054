package dev.poolscope.drill;

import static org.assertj.core.api.Assertions.assertThat;

import dev.poolscope.testing.ChildJvm;
import dev.poolscope.testing.Signals;
import dev.poolscope.testing.Soon;
import dev.poolscope.testing.TestShop;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import tools.jackson.databind.json.JsonMapper;

/** A Poolscope process of the drill's own, with its own folders. It resolves no host name, so it stays on loopback. */
final class Child implements AutoCloseable {
    /** The variable that caps its heap. */
    static final String OPTIONS = "JDK_JAVA_OPTIONS";

    private final ChildJvm jvm;

    Child(Path home, Map<String, String> env, Class<?> main, String... arguments) throws IOException {
        var command = new ArrayList<>(List.of(
                TestShop.ownJava().toString(),
                "-XX:+ExitOnOutOfMemoryError",
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "--enable-native-access=ALL-UNNAMED",
                "-Djdk.net.hosts.file=/dev/null",
                "-Djava.rmi.server.hostname=127.0.0.1",
                "-Dglass.platform=headless",
                "-Dprism.order=sw",
                main.getName()));
        command.addAll(List.of(arguments));
        var builder = new ProcessBuilder(command);
        builder.environment().put("CLASSPATH", System.getProperty("java.class.path"));
        builder.environment().put("POOLSCOPE_HOME", home.toString());
        builder.environment().put(OPTIONS, "-Xmx128m");
        builder.environment().putAll(env);
        jvm = new ChildJvm(builder);
    }

    /** In the child: answers each request of {@link #ask} until the parent goes. */
    static void serve(Function<List<String>, Object> answer) {
        var out = new PrintStream(System.out, true, StandardCharsets.UTF_8);
        for (String line = IO.readln(); line != null; line = IO.readln()) {
            List<String> request = List.of(JsonMapper.shared().readValue(line, String[].class));
            out.println(ChildJvm.ANSWER + JsonMapper.shared().writeValueAsString(answer.apply(request)));
        }
        System.exit(0);
    }

    <T> T ask(Class<T> type, List<String> request) {
        return JsonMapper.shared().readValue(jvm.ask(JsonMapper.shared().writeValueAsString(request)), type);
    }

    /** Standard output and error, but for the answers. */
    String printed() {
        return String.join("\n", jvm.printed());
    }

    void awaitPrinted(String text) {
        Soon.asserted(() -> assertThat(printed()).contains(text));
    }

    ProcessHandle handle() {
        return jvm.process.toHandle();
    }

    void signal(String name) {
        Signals.send(name, List.of(jvm.process.pid()));
    }

    /** As {@code kill -9}. */
    void kill() {
        jvm.kill();
    }

    @Override
    public void close() {
        kill();
    }
}
