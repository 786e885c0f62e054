package dev.poolscope.monitor.history;

import static dev.poolscope.monitor.history.Samples.ORDERS;
import static dev.poolscope.monitor.history.Samples.START;
import static dev.poolscope.monitor.history.Samples.second;
import static dev.poolscope.monitor.history.Samples.snapshot;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import de.siegmar.fastcsv.reader.CsvReader;
import dev.poolscope.pool.Metric;
import dev.poolscope.pool.PoolId;
import dev.poolscope.pool.Sample;
import dev.poolscope.util.BadInputException;
import dev.poolscope.util.CsvStyle;
import dev.poolscope.util.OutputFile;
import dev.poolscope.util.TableCsv;
import dev.poolscope.util.TargetException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.OffsetDateTime;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SnapshotCsvTest {
    @TempDir
    Path folder;

    private Path file() {
        return folder.resolve("out.csv");
    }

    @Test
    void eachSnapshotReachesTheFileAtOnce() throws IOException {
        Sample sample = second(0)
                .set(Metric.ACQUIRE_MEAN, 0.00011)
                .set(Metric.USAGE_MAX, 1234.0506)
                .build();
        try (SnapshotCsv csv = SnapshotCsv.open(file(), CsvStyle.STANDARD, false)) {
            csv.append(snapshot(sample, ORDERS).pools());
            List<String> lines = Files.readAllLines(file());

            assertThat(lines.getFirst())
                    .isEqualTo(
                            "time,source,pool,active,idle,waiting,total,max_size,min_idle,borrows,timeouts,"
                                    + "acquire_mean_ms,acquire_p50_ms,acquire_p99_ms,acquire_max_ms,"
                                    + "usage_mean_ms,usage_p50_ms,usage_p99_ms,usage_max_ms,"
                                    + "peak_active,peak_waiting,oldest_borrow_ms,oldest_waiter_ms,returns,refusals,interval_ms,service,instance,server,state");
            String[] row = lines.get(1).split(",", 2);
            assertThat(OffsetDateTime.parse(row[0]).toInstant().toEpochMilli()).isEqualTo(START);
            assertThat(row[1])
                    .isEqualTo("hosted,orders,2,,0,,,,10,0,0.00011,,,,,,,1234.051,,,,,,,1000,hosted,,,unsure");
        }
    }

    @Test
    void theSemicolonStyleHasDecimalCommas() throws IOException {
        Sample sample = second(0).set(Metric.ACQUIRE_MEAN, 1.5).build();
        SnapshotCsv.writeSnapshot(
                file(),
                CsvStyle.SEMICOLON,
                false,
                snapshot(sample, PoolId.hosted("é;1")).pools());
        assertThat(Files.readString(file()))
                .startsWith("\uFEFFtime;source;")
                .containsPattern("\n\\d{4}-\\d\\d-\\d\\d \\d\\d:\\d\\d:00;hosted;")
                .contains(";hosted;\"é;1\";2;;0;;;;10;0;1,5;")
                .endsWith("\r\n");
    }

    @Test
    void theSpreadsheetStyleHasPlainTimesAndDecimalPoints() throws IOException {
        Sample sample = second(0).set(Metric.ACQUIRE_MEAN, 1.5).build();
        SnapshotCsv.writeSnapshot(
                file(),
                CsvStyle.of(true, false),
                false,
                snapshot(sample, PoolId.hosted("orders")).pools());
        assertThat(Files.readString(file()))
                .startsWith("\uFEFFtime,source,")
                .containsPattern("\n\\d{4}-\\d\\d-\\d\\d \\d\\d:\\d\\d:00,hosted,orders,2,,0,,,,10,0,1\\.5,");
    }

    @Test
    void textStaysText() throws IOException {
        String huge = "x".repeat(200_000);
        TableCsv.write(
                file(),
                CsvStyle.STANDARD,
                false,
                Collections.nCopies(9, "a"),
                List.of(Arrays.asList("=1+1", " @sum", "-2", "a,\"b\"\nc", -2.5, null, Double.NaN, huge, "")));
        try (var reader = CsvReader.builder().ofCsvRecord(file())) {
            assertThat(reader.stream().toList().get(1).getFields())
                    .containsExactly("'=1+1", "' @sum", "'-2", "a,\"b\"\nc", "-2.5", "", "", huge, "");
        }
    }

    @Test
    void aRangeHoldsTheChosenPoolsInTimeOrder() throws IOException {
        var history = new History();
        List<PoolId> pools = Stream.of("a", "b", "c").map(PoolId::hosted).toList();
        for (int i = 0; i < 5; i++) {
            for (PoolId pool : pools) {
                history.append(pool, second(i).set(Metric.ACTIVE, i).build());
            }
        }
        long rows = SnapshotCsv.writeRange(
                file(), CsvStyle.STANDARD, false, history, pools.subList(1, 3), START + 1_000, START + 2_000);

        assertThat(rows).isEqualTo(4);
        assertThat(Files.readAllLines(file()).stream()
                        .skip(1)
                        .map(line -> line.split(",", -1))
                        .map(row -> row[2] + row[3]))
                .containsExactly("b1", "c1", "b2", "c2");
    }

    @Test
    void anExistingFileSurvivesARefusalAndAFailedReplacement() throws IOException {
        Files.writeString(file(), "mine");

        assertThatThrownBy(() -> SnapshotCsv.open(file(), CsvStyle.STANDARD, false))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("already exists");
        assertThatThrownBy(() -> OutputFile.write(file(), true, stream -> {
                    stream.write(1);
                    throw new IOException("No space left on device");
                }))
                .isInstanceOf(TargetException.class)
                .hasMessageEndingWith("out.csv: No space left on device.");

        assertThat(file()).hasContent("mine");
        assertThat(folder.toFile().list()).containsExactly("out.csv");
    }
}
