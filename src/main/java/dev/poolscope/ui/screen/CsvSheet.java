package dev.poolscope.ui.screen;

import dev.poolscope.ui.kit.CsvStyleBox;
import dev.poolscope.util.CsvStyle;
import java.nio.file.Path;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiConsumer;

/** Asks where, and in which style, to write a table of results. */
public final class CsvSheet {
    private CsvSheet() {}

    /** {@code write} runs off the FX thread, once the user has agreed to replace a file that exists. */
    public static void show(ScreenContext context, String title, String fileName, BiConsumer<Path, CsvStyle> write) {
        var box = new CsvStyleBox();
        var style = new AtomicReference<>(box.style());
        box.chosen().subscribe(chosen -> style.set(chosen));
        context.dialogs()
                .saveFile(
                        title,
                        "~/" + fileName,
                        "*.csv",
                        file -> write.accept(file, Objects.requireNonNull(style.get())),
                        file -> context.notices().done("Wrote " + file + "."),
                        box);
    }
}
