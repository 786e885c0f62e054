package dev.poolscope.ui;

import static dev.poolscope.testing.Workbenches.pool;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.HotSpotDiagnosticMXBean;
import dev.poolscope.app.Workbench;
import dev.poolscope.change.Change;
import dev.poolscope.pool.PoolId;
import dev.poolscope.testing.Soon;
import dev.poolscope.testing.TestPostgres;
import dev.poolscope.testing.WindowTest;
import dev.poolscope.testing.Workbenches;
import dev.poolscope.ui.chart.TimeView;
import dev.poolscope.ui.kit.Tone;
import dev.poolscope.ui.screen.ScreenContext;
import dev.poolscope.ui.screen.ScreenId;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicInteger;
import javafx.application.Platform;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class MinimisedWindowTest extends WindowTest {
    private final AtomicInteger samples = new AtomicInteger();
    private final AtomicInteger pulses = new AtomicInteger();

    @Test
    void noScreenChangesOrDrawsUntilTheWindowIsRestored() {
        Workbench workbench = Workbenches.started(TestPostgres.shared().newDatabase(), pool("orders", 2));
        ScreenContext context = open(workbench);
        workbench.monitor().onSnapshot(_ -> samples.incrementAndGet());
        // JavaFX draws only in a pulse, and has one only when a node has changed or an animation runs.
        onFx(() -> stage.getScene().addPostLayoutPulseListener(pulses::incrementAndGet));
        int size = 2;
        for (ScreenId screen : ScreenId.values()) {
            onFx(() -> context.showScreen(screen));
            awaitSamples();
            onFx(() -> stage.setIconified(true));
            Soon.until(this::hasSettled);
            String text = visibleText();
            TimeView.Range range = fromFx(context.timeView()::range);
            var resize = new Change.Resize(PoolId.hosted("orders"), ++size);

            int drawn = pulsesDuring(() -> {
                Workbenches.apply(workbench, resize);
                onFx(() -> context.notices().show(Tone.WARNING, "Notice on " + screen));
                awaitSamples();
            });
            assertThat(drawn).as(screen.label()).isZero();
            assertThat(visibleText()).isEqualTo(text);
            assertThat(fromFx(context.timeView()::range)).isEqualTo(range);

            int before = pulses.get();
            onFx(() -> stage.setIconified(false));
            see("Resize orders from " + (size - 1) + " to " + size);
            see("Notice on " + screen);
            until(() -> context.timeView().range().to() > range.to() && pulses.get() > before);
            if (screen == ScreenId.POOLS) {
                see("max 3");
            }
        }
    }

    /** What began before the window was minimised still lands, and on a busy machine that takes many samples. */
    private boolean hasSettled() throws IOException {
        if (readsInBackground()) {
            return false;
        }
        int before = fromFx(() -> {
            Platform.requestNextPulse();
            return pulses.get();
        });
        until(() -> pulses.get() > before);
        return pulsesDuring(this::awaitSamples) == 0 && !readsInBackground();
    }

    /** Only a thread dump lists virtual threads. */
    private boolean readsInBackground() throws IOException {
        Path dump = folder.resolve("threads.txt");
        Files.deleteIfExists(dump);
        ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class)
                .dumpThreads(dump.toString(), HotSpotDiagnosticMXBean.ThreadDumpFormat.TEXT_PLAIN);
        return Files.readString(dump).contains("\"window-work");
    }

    private int pulsesDuring(Runnable step) {
        int before = pulses.get();
        step.run();
        return pulses.get() - before;
    }

    private void awaitSamples() {
        int goal = samples.get() + 4;
        Soon.until(() -> samples.get() >= goal);
        onFx(() -> {});
    }
}
