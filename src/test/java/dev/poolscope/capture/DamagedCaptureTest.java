package dev.poolscope.capture;

import static org.assertj.core.api.Assertions.assertThat;

import dev.poolscope.load.ScriptFile;
import dev.poolscope.source.Transcript;
import dev.poolscope.testing.Damage;
import dev.poolscope.util.BadInputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Seeded damage to captured statements and to a capture's folder. No value is ever shown. */
class DamagedCaptureTest {
    private static final int TRIES = Integer.getInteger("poolscope.tries", 100);

    private final Random random = new Random(1);

    @TempDir
    Path folder;

    private static Transcript borrow(String sql) {
        var entry = new Transcript.Entry(Transcript.Kind.SQL, sql, List.of(), 0, false, null);
        return new Transcript(1_000_000, 0, false, null, List.of(entry));
    }

    @Test
    void anyStatementIsWrittenSoThatItLoadsOrIsLeftOut() {
        for (String good : List.of(
                "insert into \"t\" (a, b) values (1, 'it''s'), (2.5, e'\\'') /*+ hint */ returning id",
                "select $$x$$, a[1:2], b::int from t where c in (1, -2) and d ?? 'k' -- note\n limit 10;")) {
            var shapes = new Shapes();
            for (int attempt = 0; attempt < TRIES; attempt++) {
                shapes.add(borrow(Damage.of(good, random)));
            }
            CaptureReport report = shapes.write(folder.resolve("" + good.length()), true, List.of());

            assertThat(ScriptFile.scripts(report.folder(), 1)).hasSameSizeAs(report.scripts());
            assertThat(report.scripts().stream()
                                    .mapToLong(CaptureReport.Written::weight)
                                    .sum()
                            + report.leftOut().stream()
                                    .mapToLong(CaptureReport.LeftOut::count)
                                    .sum())
                    .isEqualTo(TRIES);
        }
    }

    @Test
    void noLiteralNamesAScript() {
        var shapes = new Shapes();
        shapes.add(borrow("select 'a note from hunter2' from notes"));
        shapes.add(borrow("select /*+ from hunter2 */ $$from hunter2$$"));

        assertThat(shapes.write(folder, true, List.of()).scripts())
                .extracting(CaptureReport.Written::file)
                .containsExactly("01-select-notes.sql", "02-select.sql");
    }

    @Test
    void aCaptureOfLongListsFillsUp() {
        var shapes = new Shapes();
        Transcript borrow = borrow("select 1 from t where a in (1" + ",1".repeat(100_000) + ")");
        while (!shapes.isFull()) {
            shapes.add(borrow);
            assertThat(shapes.borrows()).isLessThan(30);
        }
    }

    @Test
    void whatAKilledCaptureWasWritingGoesWithTheNext() throws IOException {
        Path left = Files.createDirectory(folder.resolve(".poolscope-9999999999-" + UUID.randomUUID() + ".tmp"));
        Files.writeString(left.resolve("01-select.jsonl"), "{\"name\": \"hunter2\"}");
        var shapes = new Shapes();
        shapes.add(borrow("select 1"));
        shapes.write(folder.resolve("next"), true, List.of());

        assertThat(folder.toFile().list()).containsExactly("next");
    }

    @Test
    void aDamagedFolderLoadsOrNamesThePlace() throws IOException {
        Map<String, String> good = Map.of(
                ScriptFile.WEIGHTS,
                "# Left out\na.sql@3\n",
                "a.sql",
                "\\draw a.jsonl\n\\unique t a=:a\n\\each :rows batch\ninsert into t (a) values (:b);\n\\endeach\n",
                "a.jsonl",
                "{\"a\":\"hunter2\",\"c\":{\"date\":\"2027-01-31\"},\"d\":{\"bytes\":\"01fe\"},\"e\":{\"null\":12},"
                        + "\"rows\":[{\"b\":{\"untyped\":\"hunter2\"}},{\"b\":1.5}]}\n");
        for (String damaged : List.of(ScriptFile.WEIGHTS, "a.sql", "a.jsonl")) {
            for (String name : good.keySet()) {
                Files.writeString(folder.resolve(name), good.get(name));
            }
            assertThat(ScriptFile.scripts(folder, 1)).hasSize(1);
            for (int attempt = 0; attempt < 2 * TRIES; attempt++) {
                String text = Damage.of(good.get(damaged), random);
                Files.writeString(folder.resolve(damaged), text);
                try {
                    ScriptFile.scripts(folder, 1);
                } catch (BadInputException refused) {
                    assertThat(refused.getMessage())
                            .as(text)
                            .contains(folder.toString())
                            .endsWith(".")
                            .doesNotContain("Exception", "hunter2");
                }
            }
        }
    }
}
