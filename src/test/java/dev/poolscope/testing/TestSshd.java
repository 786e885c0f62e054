package dev.poolscope.testing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.poolscope.demo.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/**
 * A real sshd on loopback, with keys and a client configuration of its own. The far user is this one. Its hosts are:
 *
 * <ul>
 *   <li>{@code app} and {@code jump}: direct
 *   <li>{@code inner}: through {@code jump}
 *   <li>{@code locked}: with a key that has {@link #PASSPHRASE}; {@code locked-inner} goes through it with that key
 *   <li>{@code stranger}: not in known_hosts
 *   <li>{@code changed}: known with another key
 *   <li>{@code denied}: with a key that is not authorized
 *   <li>{@code 127.0.0.1} at {@link #port}, as {@code app}
 * </ul>
 */
public final class TestSshd implements AutoCloseable {
    public static final String PASSPHRASE = " a 'long' pass\\phrase ";

    private final Path folder = Files.createTempDirectory("test-sshd");
    private final int port = Programs.freePort();
    private final Process sshd;
    private final LoopbackProxy link;

    private TestSshd(String... settings) throws IOException {
        Path server = Prerequisites.program("sshd");
        Path client = Prerequisites.program("ssh");
        if (Programs.isRoot()) {
            // The service's start script makes it, and sshd as root does not run without it.
            Files.createDirectories(Path.of("/run/sshd"));
        }
        String hostKey = key("host", "");
        String otherKey = key("other", "");
        Files.writeString(folder.resolve("authorized"), key("plain", "") + key("locked", PASSPHRASE));
        Files.writeString(folder.resolve("known_hosts"), "known " + hostKey + "changed " + otherKey);
        Files.writeString(folder.resolve("sshd_config"), String.join("\n", settings) + """

                ListenAddress 127.0.0.1:%2$d
                HostKey %1$s/host
                AuthorizedKeysFile %1$s/authorized
                PidFile none
                StrictModes no
                UsePAM no
                PasswordAuthentication no
                KbdInteractiveAuthentication no
                PermitUserRC no
                SetEnv HOME=%1$s
                """.formatted(folder, port));
        // It ends with this JVM, whose end closes the pipe.
        sshd = new ProcessBuilder(
                        "sh",
                        "-c",
                        "\"$0\" -D -e -f \"$1\" & read -r line; kill $!",
                        server.toString(),
                        folder.resolve("sshd_config").toString())
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("log").toFile())
                .start();
        link = new LoopbackProxy(port);
        Files.writeString(folder.resolve("config"), """
                Host inner
                  ProxyJump jump
                  Port %3$d
                Host locked-inner
                  ProxyJump locked
                  Port %3$d
                Host stranger
                  HostKeyAlias stranger
                Host changed
                  HostKeyAlias changed
                Host locked locked-inner
                  IdentityFile %1$s/locked
                Host denied
                  IdentityFile %1$s/other
                Host * !locked !locked-inner !denied
                  IdentityFile %1$s/plain
                Host *
                  HostName 127.0.0.1
                  Port %2$d
                  HostKeyAlias known
                  IdentitiesOnly yes
                  IdentityAgent none
                  UserKnownHostsFile %1$s/known_hosts
                  GlobalKnownHostsFile /dev/null
                  UpdateHostKeys no
                  KexAlgorithms curve25519-sha256
                """.formatted(folder, link.port(), port));
        Scripts.write(bin().resolve("ssh"), "exec '%s' -F '%s/config' \"$@\"".formatted(client, folder));
        Soon.asserted(() -> assertThat(log()).contains("Server listening"));
    }

    /** Takes lines of sshd_config, which override the defaults. */
    public static TestSshd start(String... settings) throws IOException {
        Prerequisites.program("sshd");
        return new TestSshd(settings);
    }

    private String key(String name, String passphrase) throws IOException {
        String file = folder.resolve(name).toString();
        Process keygen = new ProcessBuilder(
                        "ssh-keygen", "-q", "-t", "ed25519", "-a", "1", "-N", passphrase, "-f", file)
                .start();
        assertThat(keygen.onExit().join().exitValue()).isZero();
        return Files.readString(Path.of(file + ".pub"));
    }

    /** Holds an {@code ssh} that reads this server's configuration, and none of the user's. */
    public Path bin() {
        return folder.resolve("bin");
    }

    /** For {@code Secrets} or a command line. */
    public Map<String, String> env() {
        return Map.of("PATH", bin() + ":" + System.getenv("PATH"));
    }

    public int port() {
        return link.port();
    }

    /** The server's own port, at which no link can be cut. */
    public int directPort() {
        return port;
    }

    public String log() throws IOException {
        return Files.readString(folder.resolve("log"));
    }

    public long logins() throws IOException {
        return log().lines().filter(line -> line.startsWith("Accepted ")).count();
    }

    /** Closes every connection; new ones can be made. */
    public void cut() {
        link.drop();
    }

    /** Connections stay open, and nothing gets through until {@link #mend}. */
    public void freeze() {
        link.stall();
    }

    public void mend() {
        link.resume();
    }

    @Override
    public void close() throws IOException {
        link.close();
        sshd.getOutputStream().close();
        sshd.onExit().join();
        Scripts.delete(folder);
    }
}
