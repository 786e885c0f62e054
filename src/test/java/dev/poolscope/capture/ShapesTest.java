package dev.poolscope.capture;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.poolscope.load.ScriptFile;
import dev.poolscope.load.Weighted;
import dev.poolscope.load.script.RowFile;
import dev.poolscope.source.Transcript;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

class ShapesTest {
    @TempDir
    Path folder;

    private final Shapes shapes = new Shapes();

    private static Transcript.Entry sql(String sql, Transcript.Key key, Object... values) {
        List<JsonNode> nodes =
                Stream.of(values).<JsonNode>map(RowFile.JSON::valueToTree).toList();
        return new Transcript.Entry(Transcript.Kind.SQL, sql, nodes, 0, false, key);
    }

    private void borrow(Transcript.Entry... steps) {
        shapes.add(new Transcript(1_000_000, 0, false, null, List.of(steps)));
    }

    private String onlyScript() throws IOException {
        CaptureReport report = shapes.write(folder, true, List.of());
        assertThat(report.scripts()).hasSize(1);
        return Files.readString(folder.resolve(report.scripts().getFirst().file()));
    }

    @Test
    void aKeyIsNotCarriedToAValueThatEqualsItByChance() throws IOException {
        for (int id = 1; id <= 5; id++) {
            borrow(
                    sql("select price from product where id = ?", null, id),
                    sql("insert into orders (reference) values (?)", new Transcript.Key("id", "" + id, true), "r" + id),
                    sql("insert into line (order_id, product_id) values (?, ?)", null, id, id),
                    sql("update orders set reference = ? where id = ?", null, "r" + id, id));
        }
        assertThat(onlyScript())
                .contains("values (:new_id, :product_id)", "set reference = :reference where id = :new_id");
    }

    @Test
    void literalsThatVaryBecomeValuesAndTheOthersStay() throws IOException {
        borrow(sql("select 1 from t /* trace 1 */ where name = 'O''Neil' and kind = 'a' order by 1, 2;", null));
        borrow(sql("select 1 from t /* trace 2 */ where name = 'x' and kind = 'a' order by 1, 2", null));
        assertThat(onlyScript()).endsWith("select 1 from t where name = :name and kind = 'a' order by 1, 2;\n");
    }

    @Test
    void whatCannotBeReplayedIsListedWithItsShareAndNotWritten() throws IOException {
        borrow(sql("select 1", null));
        borrow(sql("select 1", null));
        borrow(sql("select 1; alter user app password 'secret'", null));
        borrow(sql("select 1\n\\leak", null));
        CaptureReport report = shapes.write(folder, true, List.of());
        assertThat(report.leftOut()).extracting(CaptureReport.LeftOut::share).containsExactly(0.25, 0.25);
        assertThat(folder.toFile().list()).containsExactlyInAnyOrder("01-select.sql", ScriptFile.WEIGHTS);
        assertThat(folder.resolve(ScriptFile.WEIGHTS)).content().contains("# Left out, 25% of", "01-select.sql@2");
        assertThatThrownBy(() -> shapes.write(folder, true, List.of())).hasMessageContaining("already exists");
    }

    @Test
    void mistakesInAFolderNameTheirPlaceButNoValue() throws IOException {
        Files.writeString(folder.resolve("a.sql"), "\\draw a.jsonl\r\nselect :id;\r\n");
        Files.writeString(folder.resolve("b.sql"), "select 2;");
        Files.writeString(folder.resolve("a.jsonl"), "\uFEFF{\"id\": 1}\r\n\r\n{\"id\": alice}\r\n");
        assertThatThrownBy(() -> ScriptFile.scripts(folder, 1))
                .hasMessageContaining("a.jsonl, line 3")
                .hasMessageNotContaining("alice");
        Files.writeString(folder.resolve("a.jsonl"), "{\"id\": 1}");
        Files.writeString(folder.resolve(ScriptFile.WEIGHTS), "# mine\r\na.sql@3\r\nb.sql @ 1\r\n");
        assertThat(ScriptFile.scripts(folder, 2)).extracting(Weighted::weight).containsExactly(1.5, 0.5);
        Files.writeString(folder.resolve(ScriptFile.WEIGHTS), "../a.sql@3");
        assertThatThrownBy(() -> ScriptFile.scripts(folder, 1)).hasMessageContaining("weights.txt, line 1");
    }
}
