package dev.poolscope.recording.store;

import dev.poolscope.util.BadInputException;
import dev.poolscope.util.OutputFile;
import dev.poolscope.util.Overwrites;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.function.Consumer;

/** Making, claiming and removing a recording's file. */
public final class RecordingFile {
    public static final String EXTENSION = ".poolscope";
    private static final List<String> SIDE_FILES = List.of("-wal", "-shm", "-journal");

    /** What to do about a file that is already there. */
    public enum IfExists {
        REFUSE,
        REPLACE,
        CONTINUE
    }

    private RecordingFile() {}

    /** Refuses a file that may not be recorded to, and changes nothing. */
    public static void check(Path file, IfExists ifExists) {
        if (ifExists == IfExists.REFUSE && Files.isRegularFile(file)) {
            throw new OutputFile.ExistsException(file);
        }
        OutputFile.check(file, true, Overwrites.Kind.RECORDING);
        if (!Files.exists(file)) {
            return;
        } else if (!Files.isRegularFile(file)) {
            throw new BadInputException(file + " is not a regular file, which a recording needs.");
        } else if (ifExists == IfExists.CONTINUE) {
            try (Database database = Database.openChecked(file)) {
                if (!About.SAVED.in(database).isEmpty()) {
                    throw new BadInputException(
                            file + " is a saved recording, which is never changed; record to another file.");
                }
            }
        }
        requireUnused(file);
    }

    static Database claim(Path file, IfExists ifExists) {
        check(file, ifExists);
        try {
            if (!Files.exists(file) || ifExists == IfExists.REFUSE) {
                return create(file);
            } else if (ifExists == IfExists.CONTINUE) {
                return resume(file);
            }
            Path target = file.toRealPath();
            delete(target);
            return create(target);
        } catch (IOException e) {
            throw OutputFile.failure(file, e);
        }
    }

    private static Database create(Path file) throws IOException {
        // SQLite gives its side files the permissions of this one.
        boolean posix = file.getFileSystem().supportedFileAttributeViews().contains("posix");
        Files.createFile(
                file,
                posix
                        ? new FileAttribute<?>[] {
                            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------"))
                        }
                        : new FileAttribute<?>[0]);
        try {
            return open(file, database -> {
                database.run("BEGIN IMMEDIATE");
                Schema.create(database);
                database.run("COMMIT");
            });
        } catch (RuntimeException e) {
            delete(file);
            throw e;
        }
    }

    private static Database resume(Path file) {
        try (Database database = Database.openChecked(file)) {
            database.requireIntact("PRAGMA quick_check(1)");
        }
        return open(file, database -> {
            if (database.isOpenElsewhere()) {
                throw inUse(file);
            }
            database.run("BEGIN IMMEDIATE");
            if (Migration.isNeeded(database)) {
                Migration.apply(database);
            }
            database.run("COMMIT");
        });
    }

    private static Database open(Path file, Consumer<Database> preparation) {
        var database = new Database(file, true);
        try {
            database.run("PRAGMA journal_mode = WAL");
            database.run("PRAGMA synchronous = NORMAL");
            database.run("PRAGMA journal_size_limit = 4194304");
            preparation.accept(database);
            return database;
        } catch (RuntimeException e) {
            database.close();
            throw e;
        }
    }

    /** Refuses a file that another Poolscope is recording to. */
    static void requireUnused(Path file) {
        if (isInUse(file)) {
            throw inUse(file);
        }
    }

    static boolean isInUse(Path file) {
        try {
            if (!Files.exists(Path.of(file.toRealPath() + "-wal"))) {
                return false;
            }
            try (var database = new Database(file, true)) {
                return database.isOpenElsewhere();
            }
        } catch (BadInputException | IOException _) {
            return false;
        }
    }

    private static BadInputException inUse(Path file) {
        return new BadInputException(file + " is open in another program; close that, or choose another file.");
    }

    static void delete(Path file) throws IOException {
        Files.deleteIfExists(file);
        deleteSideFiles(file);
    }

    static void deleteSideFiles(Path file) throws IOException {
        for (String suffix : SIDE_FILES) {
            Files.deleteIfExists(Path.of(file + suffix));
        }
    }
}
