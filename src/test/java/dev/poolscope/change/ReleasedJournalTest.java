package dev.poolscope.change;

import static org.assertj.core.api.Assertions.assertThat;

import dev.poolscope.pool.PoolId;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

class ReleasedJournalTest {
    @Test
    void theReleasedJournalStaysWholeAndGoesOnInItsFormat(@TempDir Path folder) throws IOException {
        Path released = Path.of("src/test/resources/released/journal-1.jsonl");
        List<String> lines = Files.readAllLines(released);
        var journal = new Journal(Files.copy(released, folder.resolve("journal.jsonl")));
        journal.write(new JournalEntry(
                "fd9243d4-d06a-45d3-8b49-77442a4c8ec7",
                Instant.parse("2027-01-04T14:23:26.339Z").toEpochMilli(),
                "dba",
                List.of(new PoolId("pid:28452", "shop")),
                "Resize pid:28452/shop from 4 to 6",
                JournalEntry.Status.DONE,
                "6 connections open (maximum 6) after 90.6 ms."));
        assertThat(Files.readAllLines(journal.file()))
                .hasSize(lines.size() + 1)
                .startsWith(lines.toArray(String[]::new))
                .endsWith(lines.getLast(), lines.getLast());
    }

    @Test
    void eachKindOfChangeIsStillWrittenAsItWas(@TempDir Path folder) throws IOException {
        Path released = Path.of("src/test/resources/released/changes-1.jsonl");
        var journal = new Journal(folder.resolve("journal.jsonl"));

        for (String line : Files.readAllLines(released)) {
            JsonNode entry = JsonMapper.shared().readTree(line);
            journal.write(new JournalEntry(
                    entry.get("id").asString(),
                    Instant.parse(entry.get("time").asString()).toEpochMilli(),
                    entry.get("user").asString(),
                    entry.get("pools")
                            .valueStream()
                            .map(pool -> idOf(pool.asString()))
                            .toList(),
                    entry.get("action").asString(),
                    JournalEntry.Status.valueOf(entry.get("status").asString().toUpperCase(Locale.ROOT)),
                    entry.get("result").asString()));
        }

        assertThat(journal.entries()).hasSize(20);
        assertThat(journal.file()).hasSameBinaryContentAs(released);
    }

    private static PoolId idOf(String text) {
        String[] parts = text.split("/", 2);
        return parts.length == 1 ? PoolId.hosted(text) : new PoolId(parts[0], parts[1]);
    }
}
