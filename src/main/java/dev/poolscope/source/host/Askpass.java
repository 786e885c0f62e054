package dev.poolscope.source.host;

import dev.poolscope.util.Fault;
import dev.poolscope.util.Secret;
import dev.poolscope.util.TargetException;
import dev.poolscope.workspace.Folders;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Carries ssh's questions to the user. The program that ssh runs for them talks to this process through named pipes in
 * a private folder, so no answer touches a disk, a command line or an environment.
 */
final class Askpass {
    private static final System.Logger LOG = System.getLogger(Askpass.class.getName());

    /** Passes on the announcements of questions, and removes the folder once Poolscope has ended, however it did. */
    private static final String KEEPER = """
        trap '' HUP INT TERM
        mkfifo "$1/questions" && exec 3<>"$1/questions" || exit
        echo ready
        cat <&3 &
        read -r line
        kill -9 $!
        rm -rf "$1"
        """;

    /** It holds its pipe open for writing only until Poolscope does, so that the wait ends if Poolscope dies. */
    private static final String PROGRAM = """
        #!/bin/sh
        # Written by Poolscope. It passes a question of ssh to the Poolscope that started ssh.
        [ "$SSH_ASKPASS_PROMPT" = none ] && exit 0
        own=$POOLSCOPE_SSH_FOLDER/$$
        printf %s "$1" >"$own.question" && mkfifo "$own.answer" || exit 1
        exec 3<>"$own.answer"
        echo "$POOLSCOPE_SSH_LOGIN $$ $PPID ${SSH_ASKPASS_PROMPT:-text}" 1<>"$POOLSCOPE_SSH_FOLDER/questions" || exit 1
        read -r opened <&3
        exec 4<"$own.answer" 3>&-
        rm -f "$own.question" "$own.answer"
        IFS= read -r answer <&4 || exit 1
        printf '%s\\n' "$answer"
        """;

    private static @Nullable Askpass shared;

    private final Path folder;
    private final HostProcess keeper;
    private final AtomicLong numbers = new AtomicLong();
    private final Map<String, SshLogin> logins = new ConcurrentHashMap<>();

    private Askpass() throws IOException {
        // Not the system's folder for temporary files, which on macOS is too long for a socket's name.
        folder = Files.createTempDirectory(Path.of("/tmp"), "poolscope-ssh-");
        keeper = Machine.local().start(KEEPER, List.of(folder.toString()));
        keeper.awaitLine("ready");
        HostProcess.THREADS.newThread(this::listen).start();
    }

    static synchronized Askpass shared() {
        try {
            // A cleaner of /tmp may remove the folder of a Poolscope that runs for weeks.
            if (shared == null || !shared.keeper.isAlive() || !Files.exists(shared.folder.resolve("questions"))) {
                shared = new Askpass();
            }
            return shared;
        } catch (IOException e) {
            throw cannotWrite(e);
        }
    }

    /** A new name in the private folder, for the socket of a shared connection. */
    Path newSocket() {
        return folder.resolve("link-" + numbers.incrementAndGet());
    }

    Map<String, String> environmentFor(SshLogin login) {
        String program = program().toString();
        String number = String.valueOf(numbers.incrementAndGet());
        logins.put(number, login);
        var _ = login.ended().thenRun(() -> logins.remove(number));
        return Map.of(
                "SSH_ASKPASS",
                program,
                "SSH_ASKPASS_REQUIRE",
                "force",
                "POOLSCOPE_SSH_FOLDER",
                folder.toString(),
                "POOLSCOPE_SSH_LOGIN",
                number);
    }

    /** It is kept with Poolscope's data, since /tmp may allow no programs. */
    private static Path program() {
        Path data = Folders.data();
        Path program = data.resolve("ssh-askpass");
        try {
            if (!Files.isExecutable(program) || !Files.readString(program).equals(PROGRAM)) {
                Path draft = Files.writeString(Files.createTempFile(data, "ssh-askpass", ".tmp"), PROGRAM);
                Files.setPosixFilePermissions(draft, PosixFilePermissions.fromString("rwx------"));
                Files.move(draft, program, StandardCopyOption.ATOMIC_MOVE);
            }
        } catch (IOException e) {
            // A login that asks nothing still works, and one that asks is refused.
            LOG.log(System.Logger.Level.WARNING, "Cannot write " + program, e);
        }
        return program;
    }

    private static TargetException cannotWrite(IOException e) {
        return new TargetException(Fault.Kind.OTHER, "Cannot make a private folder for ssh: " + e.getMessage());
    }

    private void listen() {
        try {
            while (true) {
                String[] fields = keeper.readLine().split(" ", -1);
                if (fields.length == 4) {
                    HostProcess.THREADS
                            .newThread(() -> answer(fields[0], fields[1], fields[2], fields[3].equals("confirm")))
                            .start();
                }
            }
        } catch (IOException ended) {
            keeper.close();
        }
    }

    private void answer(String number, String pid, String sshPid, boolean confirm) {
        try (var pipe = new RandomAccessFile(folder.resolve(pid + ".answer").toFile(), "rw")) {
            String text = new String(Files.readAllBytes(folder.resolve(pid + ".question")), StandardCharsets.UTF_8);
            pipe.write('\n');
            Optional<Secret> answer =
                    Optional.ofNullable(logins.get(number)).flatMap(login -> login.answer(sshPid, text, confirm));
            if (answer.isPresent()) {
                pipe.write((answer.get().reveal() + "\n").getBytes(StandardCharsets.UTF_8));
            }
        } catch (IOException e) {
            LOG.log(System.Logger.Level.WARNING, "A question of ssh was lost", e);
        }
    }
}
