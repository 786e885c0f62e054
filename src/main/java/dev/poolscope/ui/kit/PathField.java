package dev.poolscope.ui.kit;

import dev.poolscope.model.BadInputException;
import java.io.File;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import javafx.stage.FileChooser;
import javafx.stage.Window;
import org.jspecify.annotations.Nullable;

/** Fields for a file's path, which can be typed or picked in the system's file chooser. */
public final class PathField {
    private PathField() {}

    /** For a file to read. Patterns look like {@code *.yml}. */
    public static Field<Path> toOpen(String label, String initial, String... patterns) {
        return create(label, initial, patterns, FileChooser::showOpenDialog);
    }

    /** For a file to write. A typed path may name an existing file, so ask before replacing one. */
    public static Field<Path> toSave(String label, String initial, String... patterns) {
        return create(label, initial, patterns, FileChooser::showSaveDialog);
    }

    private static Field<Path> create(
            String label, String initial, String[] patterns, BiFunction<FileChooser, Window, @Nullable File> pick) {
        Field<Path> field = Field.of(label, initial, typed -> parse(Field.nonBlank(label, typed)));
        return field.beside(Ui.button("Browse…", () -> {
            var chooser = new FileChooser();
            chooser.setTitle(label);
            if (patterns.length > 0) {
                chooser.getExtensionFilters()
                        .add(new FileChooser.ExtensionFilter(String.join(", ", patterns), patterns));
            }
            chooser.getExtensionFilters().add(new FileChooser.ExtensionFilter("All files", "*"));
            if (field.valid().get()) {
                File typed = field.value().toFile();
                chooser.setInitialFileName(typed.getName());
                // JavaFX refuses a folder that is not there.
                chooser.setInitialDirectory(Stream.iterate(typed, Objects::nonNull, File::getParentFile)
                        .filter(File::isDirectory)
                        .findFirst()
                        .orElse(null));
            }
            File picked = pick.apply(chooser, field.getScene().getWindow());
            if (picked != null) {
                field.input().setText(picked.getPath());
            }
        }));
    }

    private static Path parse(String text) {
        try {
            return text.startsWith("~/")
                    ? Path.of(System.getProperty("user.home"), text.substring(2))
                    : Path.of(text).toAbsolutePath();
        } catch (InvalidPathException _) {
            throw new BadInputException("This is not a valid path.");
        }
    }
}
