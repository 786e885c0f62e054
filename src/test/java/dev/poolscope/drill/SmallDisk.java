package dev.poolscope.drill;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Assumptions;

/** A tmpfs of 32 MB in a new folder. */
final class SmallDisk implements AutoCloseable {
    static final String BALLAST = "ballast";

    private final Path folder;

    SmallDisk(Path folder) throws IOException {
        this.folder = Files.createDirectory(folder);
        Assumptions.assumeTrue(
                exitOf("mount", "-t", "tmpfs", "-o", "size=32m", "poolscope-drill", folder.toString()) == 0,
                "this user may not mount a tmpfs");
    }

    Path folder() {
        return folder;
    }

    void fill() {
        assertThatThrownBy(() -> Files.write(folder.resolve(BALLAST), new byte[33 << 20]))
                .isInstanceOf(IOException.class);
    }

    void clear() throws IOException {
        Files.delete(folder.resolve(BALLAST));
    }

    @Override
    public void close() throws IOException {
        assertThat(exitOf("umount", folder.toString())).isZero();
    }

    private static int exitOf(String... command) throws IOException {
        return new ProcessBuilder(command).start().onExit().join().exitValue();
    }
}
