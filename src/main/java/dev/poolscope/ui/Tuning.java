package dev.poolscope.ui;

import java.io.IOException;
import java.io.InputStream;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import javax.management.JMException;
import javax.management.ObjectName;
import org.slf4j.LoggerFactory;

/** Settings of JavaFX and the JVM that keep an open window cheap. */
public final class Tuning {
    /** Start-up has better uses for the processor. */
    private static final long COMPILER_DELAY_SECONDS = 3;

    private Tuning() {}

    /** Before JavaFX starts. */
    public static void apply() {
        // Cached backgrounds are stretched pixel by pixel, which is slower in software than filling them again.
        System.setProperty("prism.disableRegionCaching", "true");
        // With the usual six, a tick's changes merge into areas that take in the background between them.
        System.setProperty("prism.dirtyregioncount", "15");
        if (isLinuxWithoutGpu()) {
            // JavaFX would load 50 MB of Mesa only to turn it down.
            System.getProperties().putIfAbsent("prism.order", "sw");
        }
        CompletableFuture.delayedExecutor(COMPILER_DELAY_SECONDS, TimeUnit.SECONDS, Thread::startVirtualThread)
                .execute(Tuning::limitCompiler);
    }

    private static boolean isLinuxWithoutGpu() {
        return Window.LINUX && !Files.exists(Path.of("/dev/dri")) && !Files.exists(Path.of("/dev/nvidiactl"));
    }

    static void limitCompiler() {
        try (InputStream directives = Objects.requireNonNull(Tuning.class.getResourceAsStream("compiler.json"))) {
            Path file = Files.createTempFile("poolscope-", ".json");
            try {
                Files.write(file, directives.readAllBytes());
                ManagementFactory.getPlatformMBeanServer()
                        .invoke(
                                new ObjectName("com.sun.management:type=DiagnosticCommand"),
                                "compilerDirectivesAdd",
                                new Object[] {new String[] {'"' + file.toString() + '"'}},
                                new String[] {String[].class.getName()});
            } finally {
                Files.delete(file);
            }
        } catch (IOException | JMException failure) {
            LoggerFactory.getLogger(Tuning.class).warn("The compiler could not be limited", failure);
        }
    }
}
