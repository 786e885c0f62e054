package dev.poolscope.source.host;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.poolscope.testing.Prerequisites;
import dev.poolscope.testing.Soon;
import dev.poolscope.testing.TestSshd;
import dev.poolscope.util.Fault;
import dev.poolscope.util.Secret;
import dev.poolscope.util.TargetException;
import dev.poolscope.workspace.Prompt;
import dev.poolscope.workspace.Prompt.SshQuestion;
import dev.poolscope.workspace.Secrets;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("slow")
class SshMachineTest {
    private static final String PRINT = "printf '%s\\0' \"$@\"";

    private static TestSshd sshd;

    private final Queue<String> answers = new ConcurrentLinkedQueue<>();
    private final List<SshQuestion> asked = new CopyOnWriteArrayList<>();
    private final Prompt prompt = new Prompt() {
        @Override
        public Optional<Answer> ask(Question question) {
            throw new AssertionError("No database asks here");
        }

        @Override
        public Optional<Secret> askSsh(SshQuestion question) {
            asked.add(question);
            return Optional.ofNullable(answers.poll()).map(Secret::new);
        }
    };
    private final Secrets secrets = new Secrets(sshd.env(), prompt);

    @BeforeAll
    static void start() throws IOException {
        sshd = TestSshd.start();
    }

    @AfterAll
    static void stop() throws IOException {
        if (sshd != null) {
            sshd.close();
        }
    }

    private Machine machine(String host) {
        return new SshMachine(Ssh.parse("ssh://" + host), secrets);
    }

    private static String hello(Machine machine) {
        return machine.start("echo \"$1\"", List.of("hello")).output().strip();
    }

    private static List<String> awkwardArguments(long seed) {
        var random = new Random(seed);
        String[] pieces = {
            "'",
            "\"",
            "\\",
            "\\\\",
            "\\c",
            "\\0",
            "\\n",
            "$(echo x)",
            "`echo y`",
            "$HOME",
            "!",
            "!!",
            "\n",
            "\r",
            "\t",
            " ",
            ";",
            "&",
            "|",
            "*",
            "~",
            "-",
            "--",
            "%s",
            "%",
            "#",
            "7",
            "a",
            "é",
            "表",
            "😀",
            "\u007f",
            "{a,b}",
            ""
        };
        return IntStream.range(0, 150)
                .mapToObj(_ -> random.ints(random.nextInt(8), 0, pieces.length)
                        .mapToObj(index -> pieces[index])
                        .collect(Collectors.joining()))
                .toList();
    }

    private static String printed(List<String> arguments) {
        return String.join("\0", arguments) + "\0";
    }

    @Test
    void anyTextArrivesAsOneArgumentThroughAJumpHost() {
        Machine inner = machine("inner");
        for (long seed = 0; seed < 10; seed++) {
            List<String> arguments = awkwardArguments(seed);
            assertThat(inner.start(PRINT, arguments).output())
                    .as("seed " + seed)
                    .isEqualTo(printed(arguments));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"bash", "dash", "tcsh"})
    void anyLoginShellPassesTextOn(String shell) throws IOException {
        var command = new ArrayList<>(List.of("sh", "-c", PRINT, "sh"));
        command.addAll(awkwardArguments(42));
        Process login = new ProcessBuilder(
                        Prerequisites.program(shell).toString(), "-f", "-c", SshMachine.forLoginShell(command))
                .start();
        assertThat(new String(login.getInputStream().readAllBytes(), StandardCharsets.UTF_8))
                .isEqualTo(printed(awkwardArguments(42)));
    }

    @Test
    void aGreetingIsSkippedAndEveryByteGetsThrough() throws IOException {
        byte[] bytes = new byte[20_000];
        new Random(1).nextBytes(bytes);
        try (var chatty =
                        TestSshd.start("ForceCommand printf 'Welcome\\nno line end'; eval \"$SSH_ORIGINAL_COMMAND\"");
                HostProcess cat = new SshMachine(Ssh.parse("ssh://app"), new Secrets(chatty.env(), prompt))
                        .start("exec cat", List.of())) {
            cat.getOutputStream().write(bytes);
            cat.getOutputStream().close();
            assertThat(cat.getInputStream().readAllBytes()).isEqualTo(bytes);
        }
    }

    @Test
    void moreCommandsThanOneConnectionTakesAskForThePassphraseOnce() throws IOException {
        answers.add(TestSshd.PASSPHRASE);
        Machine locked = machine("locked");
        long before = sshd.logins();
        List<HostProcess> running = IntStream.range(0, 20)
                .parallel()
                .mapToObj(_ -> locked.start("read line", List.of()))
                .toList();
        assertThat(sshd.logins() - before).isEqualTo(3);
        assertThat(asked).singleElement().satisfies(question -> {
            assertThat(question.kind()).isEqualTo(SshQuestion.Kind.SECRET);
            assertThat(question.text()).startsWith("Enter passphrase for key");
        });
        running.forEach(HostProcess::close);
        Soon.until(() -> ProcessHandle.current()
                .children()
                .noneMatch(child -> child.info().commandLine().orElse("").endsWith("-- locked")));
    }

    @Test
    void aWrongPassphraseIsAskedAgainAndTheRightOneServesTheJumpHostToo() {
        answers.addAll(List.of("wrong", TestSshd.PASSPHRASE));
        assertThat(hello(machine("locked-inner"))).isEqualTo("hello");
        assertThat(asked).extracting(SshQuestion::refused).containsExactly(false, true);
    }

    @Test
    void aCancelledQuestionIsAskedAgainOnlyWhenTheUserRetries() {
        Machine locked = machine("locked-inner");
        for (int attempt = 0; attempt < 3; attempt++) {
            assertThatThrownBy(() -> hello(locked))
                    .hasMessageContaining("passphrase")
                    .hasMessageContaining("ssh-agent");
        }
        assertThat(asked).hasSize(1);
        answers.add(TestSshd.PASSPHRASE);
        secrets.ssh().forget();
        assertThat(hello(locked)).isEqualTo("hello");
    }

    @Test
    void anUnknownHostIsTrustedOnlyOnAYes() {
        assertThatThrownBy(() -> hello(machine("stranger"))).hasMessageContaining("is not known, and was not accepted");
        assertThat(asked).singleElement().satisfies(question -> {
            assertThat(question.kind()).isEqualTo(SshQuestion.Kind.CONFIRM);
            assertThat(question.text()).contains("SHA256:");
        });
        answers.add("yes");
        secrets.ssh().forget();
        assertThat(hello(machine("stranger"))).isEqualTo("hello");
        assertThat(hello(new SshMachine(Ssh.parse("ssh://stranger"), new Secrets(sshd.env(), Prompt.NONE))))
                .isEqualTo("hello");
    }

    @Test
    void aChangedHostKeyIsRefusedWithoutAQuestion() {
        assertThatThrownBy(() -> hello(machine("changed"))).hasMessageContaining("has changed");
        assertThat(asked).isEmpty();
    }

    @Test
    void aRefusedLoginIsNotTriedAgain() throws IOException {
        Machine denied = machine("denied");
        assertThatThrownBy(() -> hello(denied)).hasMessageContaining("login to denied was refused");
        sshd.freeze();
        try {
            assertThatThrownBy(() -> hello(denied)).hasMessageContaining("login to denied was refused");
        } finally {
            sshd.mend();
        }
    }

    @Test
    void aCutLinkIsNamedAndTheNextCommandConnectsAgainUnasked() {
        answers.add(TestSshd.PASSPHRASE);
        Machine locked = machine("locked-inner");
        HostProcess running = locked.start("read line", List.of());
        sshd.cut();
        Soon.until(() -> !running.isAlive());
        assertThat(running.fault())
                .isEqualTo(new Fault(Fault.Kind.UNREACHABLE, "The ssh link to locked-inner was cut."));
        assertThat(hello(locked)).isEqualTo("hello");
        assertThat(asked).hasSize(1);
    }

    @Test
    void aSilentLinkIsGivenUp() {
        HostProcess running = machine("app").start("read line", List.of());
        sshd.freeze();
        try {
            Soon.until(() -> !running.isAlive());
            assertThat(running.fault().kind()).isEqualTo(Fault.Kind.NOT_ANSWERING);
        } finally {
            sshd.mend();
        }
    }

    @Test
    void aServerThatHasGoneAndAMissingProgramAreNamed() throws IOException {
        try (var other = TestSshd.start("AllowTcpForwarding no")) {
            var there = new Secrets(other.env(), prompt);
            assertThatThrownBy(() -> hello(new SshMachine(Ssh.parse("ssh://inner"), there)))
                    .hasMessageContaining("AllowTcpForwarding");
        }
        var gone = TestSshd.start();
        gone.close();
        assertThatThrownBy(() -> hello(machine("app:" + gone.port()))).hasMessageStartingWith("No ssh server answers");
        assertThatThrownBy(() ->
                        hello(new SshMachine(Ssh.parse("ssh://app"), new Secrets(Map.of("PATH", "/none"), prompt))))
                .isInstanceOf(TargetException.class)
                .hasMessageStartingWith("There is no ssh on PATH");
    }
}
