package dev.poolscope.bench;

import com.sun.javafx.tk.RenderJob;
import com.sun.javafx.tk.Toolkit;
import dev.poolscope.ui.kit.Fx;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;
import javafx.application.Platform;
import javafx.scene.Scene;

/** Times an action from its input event until the first frame with its result has been rendered. */
final class FrameTimer {
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    /** In milliseconds. The stall is the longest that a further event would have waited for the FX thread. */
    record Timing(double total, double stall, double fxCpu) {}

    private final Scene scene;
    private final BooleanSupplier result;
    private final CompletableFuture<Long> rendered = new CompletableFuture<>();
    private final Runnable onFrame = this::check;

    private FrameTimer(Scene scene, BooleanSupplier result) {
        this.scene = scene;
        this.result = result;
    }

    /** Both run on the FX thread. The result must not be there beforehand. */
    static Timing time(Scene scene, Runnable action, BooleanSupplier result) throws Exception {
        var timer = new FrameTimer(scene, result);
        long cpuBefore = CompletableFuture.supplyAsync(
                        () -> {
                            if (result.getAsBoolean()) {
                                throw new IllegalStateException("The result shows before the action");
                            }
                            return threadCpu();
                        },
                        Fx::later)
                .get();
        long start = System.nanoTime();
        CompletableFuture.runAsync(
                        () -> {
                            scene.addPostLayoutPulseListener(timer.onFrame);
                            action.run();
                            Platform.requestNextPulse();
                        },
                        Fx::later)
                .get();
        long stall = System.nanoTime() - start;
        long cpu;
        do {
            long asked = System.nanoTime();
            if (asked - start > PATIENCE.toNanos()) {
                throw new TimeoutException("The result never showed");
            }
            cpu = CompletableFuture.supplyAsync(FrameTimer::threadCpu, Fx::later)
                    .get();
            stall = Math.max(stall, System.nanoTime() - asked);
            TimeUnit.MILLISECONDS.sleep(2);
        } while (!timer.rendered.isDone());
        return new Timing((timer.rendered.get() - start) / 1e6, stall / 1e6, (cpu - cpuBefore) / 1e6);
    }

    static long threadCpu() {
        return ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
    }

    private void check() {
        if (result.getAsBoolean()) {
            scene.removePostLayoutPulseListener(onFrame);
            // No public API tells when a frame is done. After the pulse, this job queues behind the frame's own.
            Fx.later(() -> {
                var _ = Toolkit.getToolkit().addRenderJob(new RenderJob(() -> rendered.complete(System.nanoTime())));
            });
        } else {
            Platform.requestNextPulse();
        }
    }
}
