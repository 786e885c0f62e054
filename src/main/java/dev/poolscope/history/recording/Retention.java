package dev.poolscope.history.recording;

import dev.poolscope.model.BadInputException;
import dev.poolscope.model.Durations;
import java.time.Duration;
import java.util.List;

/** How much a recording keeps. Past either limit its oldest minutes go. */
public record Retention(Duration age, long bytes) {
    public static final Retention DEFAULT = new Retention(Duration.ofDays(7), 1L << 30);

    private static final long LEAST_BYTES = 1 << 20;

    public Retention {
        if (age.toMillis() < Schema.MINUTE) {
            throw new BadInputException("A recording must keep at least 1min, not " + Durations.format(age) + ".");
        } else if (bytes < LEAST_BYTES) {
            throw new BadInputException("A recording needs at least 1 MB.");
        }
    }

    /** The pages that this frees are used again, so the file stops growing. The current minute always stays. */
    void trim(Database database, long now) {
        deleteBefore(database, Schema.minuteOf(now - age.toMillis()));
        while (usedBytes(database) > bytes) {
            long cut = Schema.minuteOf(database.number("SELECT min(time) FROM tick")) + Schema.MINUTE;
            if (cut > now) {
                return;
            }
            deleteBefore(database, cut);
        }
    }

    private static long usedBytes(Database database) {
        return database.number(
                "SELECT (page_count - freelist_count) * page_size FROM pragma_page_count, pragma_freelist_count,"
                        + " pragma_page_size");
    }

    private static void deleteBefore(Database database, long cut) {
        for (String table : List.of("tick", "sample", "minute_tick", "journal", "capture")) {
            database.run("DELETE FROM " + table + " WHERE time < ?", cut);
        }
        database.run("DELETE FROM minute WHERE pool IN (SELECT id FROM pool) AND start < ?", cut);
        database.run("DELETE FROM finding WHERE until < ?", cut);
        database.run(
                "DELETE FROM budget WHERE time < ?1 AND rowid NOT IN (SELECT max(rowid) FROM budget WHERE time < ?1"
                        + " GROUP BY server)",
                cut);
    }

    @Override
    public String toString() {
        long hours = age.toHours();
        String time =
                hours >= 48 && age.equals(Duration.ofDays(hours / 24)) ? hours / 24 + " days" : Durations.format(age);
        return time + " or " + (bytes % (1 << 30) == 0 ? (bytes >> 30) + " GB" : (bytes >> 20) + " MB");
    }
}
