package dev.poolscope.change;

import dev.poolscope.pool.PoolId;
import dev.poolscope.pool.PoolInfo;
import dev.poolscope.pool.PoolSize;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A pool that is shrunk to its minimum idle looks like one of fixed size. This remembers that it is not, in a file for
 * each such pool, since the regrow may come from another run of the program.
 */
final class LoweredMinimums {
    private static final Logger LOG = LoggerFactory.getLogger(LoweredMinimums.class);
    private static final Pattern NOTE = Pattern.compile("(\\d{1,9}) (\\d{1,9})");

    /** It holds only while the pool is still at {@code shrunkTo}. */
    private record Note(int shrunkTo, int minimumIdle) {}

    private final Path folder;
    private final Map<Path, Note> notes = new ConcurrentHashMap<>();

    LoweredMinimums(Path folder) {
        this.folder = folder;
    }

    /** Reads what another run may have noted. It blocks. */
    void load(PoolId pool, @Nullable String url) {
        Path file = fileOf(pool, url);
        try {
            Matcher note = NOTE.matcher(Files.readString(file).strip());
            if (note.matches()) {
                notes.put(file, new Note(Integer.parseInt(note.group(1)), Integer.parseInt(note.group(2))));
            }
        } catch (NoSuchFileException none) {
            notes.remove(file);
        } catch (IOException e) {
            LOG.warn("Could not read {}: {}", file, e.toString());
        }
    }

    /** The size that a pool gets when only its maximum is given. It does no I/O. */
    PoolSize sizeAt(PoolId pool, @Nullable PoolInfo info, PoolSize now, int maximum) {
        return unlowered(pool, info, now).withMaximum(maximum);
    }

    /** Call with the size from before, once only the maximum has been changed. */
    void maximumChanged(PoolId pool, @Nullable PoolInfo info, PoolSize before, int maximum) {
        PoolSize own = unlowered(pool, info, before);
        boolean lowered = !own.isFixed() && own.withMaximum(maximum).isFixed();
        write(fileOf(pool, info == null ? null : info.url()), lowered ? new Note(maximum, own.minimumIdle()) : null);
    }

    void forget(PoolId pool, @Nullable String url) {
        write(fileOf(pool, url), null);
    }

    private PoolSize unlowered(PoolId pool, @Nullable PoolInfo info, PoolSize now) {
        Note note = notes.get(fileOf(pool, info == null ? null : info.url()));
        return note != null && now.equals(new PoolSize(note.shrunkTo, note.shrunkTo))
                ? new PoolSize(Integer.MAX_VALUE, note.minimumIdle)
                : info == null || info.hasFixedSize() ? now : now.unfixed();
    }

    /** A full disk must not stand in the way of a resize. */
    private void write(Path file, @Nullable Note note) {
        try {
            if (note == null) {
                notes.remove(file);
                Files.deleteIfExists(file);
            } else {
                notes.put(file, note);
                Files.createDirectories(folder);
                Files.writeString(file, note.shrunkTo + " " + note.minimumIdle + "\n");
            }
        } catch (IOException e) {
            LOG.warn("Could not write {}: {}", file, e.toString());
        }
    }

    private Path fileOf(PoolId pool, @Nullable String url) {
        byte[] key = (pool.source() + "\n" + pool.name() + "\n" + url).getBytes(StandardCharsets.UTF_8);
        return folder.resolve(UUID.nameUUIDFromBytes(key).toString());
    }
}
