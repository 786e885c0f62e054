package dev.poolscope.sessions;

import dev.poolscope.util.CsvStyle;
import dev.poolscope.util.Keys;
import dev.poolscope.util.TableCsv;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Servers' sessions as CSV: a row for each sample, client, activity and statement. */
public final class SessionCsv {
    private static final List<String> HEADER = List.of(
            "time",
            "interval_ms",
            "server",
            "limit",
            "host",
            "user",
            "application",
            "pool",
            "certainty",
            "activity",
            "sessions",
            "sql");

    private SessionCsv() {}

    /** Writes the whole file or none of it, and returns the number of rows. */
    public static long write(Path file, CsvStyle style, boolean replace, SessionSource source, long from, long to) {
        return TableCsv.writeEach(
                file,
                style,
                replace,
                HEADER,
                row -> source.servers()
                        .forEach(server -> source.scan(
                                server,
                                from,
                                to,
                                sample -> sample.counts().forEach(count -> row.accept(row(sample, count))))));
    }

    private static List<@Nullable Object> row(ServerSample sample, SessionCount count) {
        Owner owner = count.owner();
        return Arrays.asList(
                Instant.ofEpochMilli(sample.time()),
                sample.weightMs(),
                sample.server(),
                sample.limit(),
                count.client().host(),
                count.client().user(),
                count.client().application(),
                owner == null ? null : owner.pool(),
                owner == null ? null : Keys.of(owner.certainty()),
                Keys.of(count.activity()),
                count.sessions(),
                count.sql());
    }
}
