package dev.poolscope.change;

import dev.poolscope.pool.PoolId;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import tools.jackson.databind.json.JsonMapper;

/** Every change and its result: the latest in memory, and all of them appended to a file of JSON lines. */
public final class Journal {
    private static final int FORMAT_VERSION = 1;
    static final int KEPT_IN_MEMORY = 2_000;

    private final Path file;
    private final LinkedHashMap<String, JournalEntry> entries = new LinkedHashMap<>();
    private final List<Consumer<JournalEntry>> listeners = new CopyOnWriteArrayList<>();

    /** The file and its folder are created at the first change. */
    public Journal(Path file) {
        this.file = file;
    }

    public Path file() {
        return file;
    }

    /** This run's changes, oldest first, each in its latest status. */
    public synchronized List<JournalEntry> entries() {
        return List.copyOf(entries.values());
    }

    /** The listener runs on the change's thread. Run the result to stop listening. */
    public Runnable onEntry(Consumer<JournalEntry> listener) {
        listeners.add(listener);
        return () -> listeners.remove(listener);
    }

    /** A full disk must not stand in the way of a rescue, so a failed write only adds to the entry's result. */
    void write(JournalEntry entry) {
        JournalEntry shown = entry;
        try {
            Files.createDirectories(file.toAbsolutePath().getParent());
            // One appending write per line keeps the lines of two running programs apart.
            Files.writeString(file, line(entry), StandardOpenOption.CREATE, StandardOpenOption.APPEND);
        } catch (IOException e) {
            String result =
                    (entry.result() + " This could not be written to " + file + ": " + e.getMessage() + ".").strip();
            shown = new JournalEntry(
                    entry.id(),
                    entry.time(),
                    entry.user(),
                    entry.pools(),
                    entry.action(),
                    entry.status(),
                    result,
                    entry.workspaceEdit());
        }
        remember(shown);
        for (Consumer<JournalEntry> listener : listeners) {
            listener.accept(shown);
        }
    }

    synchronized boolean remembers(String id) {
        return entries.containsKey(id);
    }

    private synchronized void remember(JournalEntry entry) {
        entries.put(entry.id(), entry);
        if (entries.size() > KEPT_IN_MEMORY) {
            entries.pollFirstEntry();
        }
    }

    private static String line(JournalEntry entry) {
        var fields = new LinkedHashMap<String, Object>();
        fields.put("version", FORMAT_VERSION);
        fields.put("id", entry.id());
        fields.put("time", Instant.ofEpochMilli(entry.time()).toString());
        fields.put("user", entry.user());
        fields.put("pools", entry.pools().stream().map(PoolId::toString).toList());
        fields.put("action", entry.action());
        fields.put("status", entry.status().label());
        fields.put("result", entry.result());
        return JsonMapper.shared().writeValueAsString(fields) + "\n";
    }
}
