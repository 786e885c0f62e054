package dev.poolscope.source.jmx;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.Callable;

/** Lets one Poolscope at a time attach to a process. A JVM takes a second attach signal as a call for a thread dump. */
final class AttachLock {
    /** A file lock belongs to the whole process, so its threads take turns first. */
    private static final Set<Path> IN_USE = new HashSet<>();

    private AttachLock() {}

    static <T> T holding(long pid, Callable<T> work) throws Exception {
        Path file = fileFor(pid);
        synchronized (IN_USE) {
            while (!IN_USE.add(file)) {
                IN_USE.wait();
            }
        }
        try (FileChannel channel = open(file);
                var _ = channel.lock()) {
            return work.call();
        } finally {
            synchronized (IN_USE) {
                IN_USE.remove(file);
                IN_USE.notifyAll();
            }
        }
    }

    /** On Linux, a file of the process itself: root and its owner share it, and nothing is written or left behind. */
    private static Path fileFor(long pid) {
        Path own = Path.of("/proc", String.valueOf(pid), "comm");
        return Files.isWritable(own)
                ? own
                : Path.of(System.getProperty("java.io.tmpdir"), "poolscope-attach-" + System.getProperty("user.name"));
    }

    private static FileChannel open(Path file) throws IOException {
        return FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE, LinkOption.NOFOLLOW_LINKS);
    }
}
