package dev.poolscope.recording.store;

import dev.poolscope.pool.PoolId;
import dev.poolscope.util.BadInputException;
import dev.poolscope.util.Fault;
import dev.poolscope.util.SqlForm;
import dev.poolscope.util.TargetException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Where the window records: a file per run, so that two instances never share one. */
public final class RecordingFolder {
    private static final String NOT_REPLICAS = " WHERE id NOT IN (SELECT pool FROM replica WHERE pool <> service)";

    private static final DateTimeFormatter NAME = DateTimeFormatter.ofPattern("uuuu-MM-dd-HHmmss", Locale.ROOT);
    /** More than one file's worth, so that a restart does not cost the full recording of the night before. */
    private static final int EARLIER_RECORDINGS_FACTOR = 2;

    private final Path folder;

    /**
     * What a list shows of a recording.
     *
     * @param named the first few of its pools
     * @param automatic whether retention may delete it
     * @param problem why it cannot be opened; null if it can
     */
    public record Entry(
            Path file,
            long bytes,
            long modified,
            long start,
            long end,
            long pools,
            List<PoolId> named,
            long incidents,
            boolean automatic,
            @Nullable String problem) {}

    public RecordingFolder(Path folder) {
        this.folder = folder;
    }

    public Path path() {
        return folder;
    }

    public RecordingWriter startNew(Retention retention, SqlForm sql) {
        try {
            Files.createDirectories(folder);
        } catch (IOException e) {
            throw new TargetException(Fault.Kind.OTHER, "Cannot make the folder " + folder + " for recordings.");
        }
        String name = NAME.format(LocalDateTime.now(ZoneId.systemDefault())) + "-"
                + UUID.randomUUID().toString().substring(0, 4);
        var writer = new RecordingWriter(
                folder.resolve(name + RecordingFile.EXTENSION), RecordingFile.IfExists.REFUSE, retention, sql);
        try {
            writer.markAutomatic();
        } catch (RuntimeException e) {
            writer.close();
            throw e;
        }
        return writer;
    }

    /** Newest first. */
    public List<Entry> list() {
        if (!Files.isDirectory(folder)) {
            return List.of();
        }
        try (Stream<Path> files = Files.list(folder)) {
            return files.filter(file -> file.toString().endsWith(RecordingFile.EXTENSION))
                    .map(RecordingFolder::describe)
                    .sorted(Comparator.comparingLong(Entry::modified).reversed())
                    .toList();
        } catch (IOException e) {
            throw new TargetException(Fault.Kind.OTHER, "Cannot read the folder " + folder + ".");
        }
    }

    private static Entry describe(Path file) {
        long bytes = file.toFile().length();
        long modified = file.toFile().lastModified();
        try (Database database = Database.openChecked(file)) {
            Roster ticks = new SampleReader(database).ticks;
            return database.atOnce(() -> new Entry(
                    file,
                    bytes,
                    modified,
                    ticks.first(),
                    ticks.last(),
                    database.number("SELECT count(*) FROM pool" + NOT_REPLICAS),
                    database.list(
                            "SELECT ifnull(source, ''), ifnull(name, '') FROM pool" + NOT_REPLICAS
                                    + " ORDER BY id LIMIT 2",
                            row -> new PoolId(row.getString(1), row.getString(2))),
                    database.number("SELECT count(*) FROM capture"),
                    About.AUTOMATIC.in(database).equals(String.valueOf(file.getFileName())),
                    null));
        } catch (BadInputException | TargetException e) {
            return new Entry(file, bytes, modified, 0, 0, 0, List.of(), 0, false, e.getMessage());
        }
    }

    /** Deletes automatic recordings that are empty, too old or too many. Saved, open and unreadable ones stay. */
    public void prune(Retention retention, long now) {
        long total = 0;
        for (Entry entry : list()) {
            try {
                if (!entry.automatic() || RecordingFile.isInUse(entry.file())) {
                    continue;
                }
                total += entry.bytes();
                if (entry.end() == 0
                        || entry.modified() < now - retention.age().toMillis()
                        || total > EARLIER_RECORDINGS_FACTOR * retention.bytes()) {
                    RecordingFile.delete(entry.file());
                }
            } catch (IOException | TargetException _) {
                // Another instance got there first, or the file is not ours to delete; the next round looks again.
            }
        }
    }
}
