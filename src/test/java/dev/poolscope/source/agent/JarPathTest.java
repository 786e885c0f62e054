package dev.poolscope.source.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.poolscope.source.PoolSource;
import dev.poolscope.testing.ChildJvm;
import dev.poolscope.testing.Footprint;
import dev.poolscope.testing.Soon;
import dev.poolscope.testing.TestShop;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.jar.JarOutputStream;
import java.util.regex.Pattern;
import java.util.zip.ZipEntry;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The application never opens a path of the agent's jar once another user could put a file there. */
@Tag("slow")
@EnabledOnOs(OS.LINUX)
class JarPathTest {
    private static final Pattern JAR = Pattern.compile("/tmp/poolscope-[-\\w/]+\\.jar");

    private ChildJvm jvm;

    /** Says whether it has each resource that is typed, until "stall" has it hold up the next loading of the agent. */
    static final class App {
        private App() {}

        static void main() throws IOException, ClassNotFoundException {
            System.out.println(ChildJvm.ANSWER + "ready");
            var typed = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
            for (String name = typed.readLine(); !name.equals("stall"); name = typed.readLine()) {
                System.out.println(ChildJvm.ANSWER + (ClassLoader.getSystemResource(name) != null));
            }
            synchronized (Class.forName("dev.poolscope.agent.AgentMain")) {
                System.out.println(ChildJvm.ANSWER + "stalled");
                typed.transferTo(Writer.nullWriter());
            }
        }
    }

    @BeforeEach
    void start() {
        String classes =
                App.class.getProtectionDomain().getCodeSource().getLocation().getPath();
        jvm = new ChildJvm(new ProcessBuilder(TestShop.ownJava().toString(), "-cp", classes, App.class.getName()));
        jvm.nextAnswer();
    }

    @AfterEach
    void stop() {
        jvm.kill();
    }

    @ParameterizedTest
    @EnumSource
    void aFileThatTakesTheNameAfterAnAttachIsNeverRead(ChannelTest.Route route) throws IOException {
        for (int attach = 0; attach < 2; attach++) {
            try (PoolSource source = route.source(jvm.process.pid())) {
                assertThat(source.poll()).isEmpty();
            }
        }
        Path jar = jarsNamed(2).getLast();
        assertThat(new Footprint(jvm.process.pid()).openFiles()).noneMatch(file -> file.contains(jar.toString()));
        Files.createDirectory(jar.getParent());
        try {
            try (var out = new JarOutputStream(Files.newOutputStream(jar))) {
                out.putNextEntry(new ZipEntry("newcomer.txt"));
            }
            assertThat(jvm.ask("newcomer.txt")).isEqualTo("false");
        } finally {
            Files.delete(jar);
            Files.delete(jar.getParent());
        }
    }

    @ParameterizedTest
    @EnumSource
    void theNameStaysTakenWhileTheJvmHasNotAnswered(ChannelTest.Route route) throws IOException {
        try (PoolSource source = route.source(jvm.process.pid())) {
            assertThat(source.poll()).isEmpty();
        }
        jvm.ask("stall");
        try (PoolSource source = route.source(jvm.process.pid())) {
            assertThatThrownBy(source::poll).hasMessageContaining("answer");
        }
        List<Path> jars = jarsNamed(2);
        assertThat(jars.getFirst().getParent()).doesNotExist();
        assertThat(jars.getLast().getParent()).isEmptyDirectory();
        Files.delete(jars.getLast().getParent());
    }

    /** Java names each agent that it loads. */
    private List<Path> jarsNamed(int count) {
        Soon.asserted(() -> assertThat(jarsNamed()).hasSize(count));
        return jarsNamed();
    }

    private List<Path> jarsNamed() {
        return JAR.matcher(String.join("\n", jvm.printed()))
                .results()
                .map(found -> Path.of(found.group()))
                .distinct()
                .toList();
    }
}
