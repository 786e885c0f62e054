package dev.poolscope.cli;

import dev.poolscope.app.Workbench;
import dev.poolscope.monitor.history.SnapshotCsv;
import dev.poolscope.pool.PoolId;
import dev.poolscope.util.CsvStyle;
import dev.poolscope.util.OutputFile;
import dev.poolscope.util.TargetException;
import java.io.File;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The options for writing samples to a CSV file while a command runs. */
final class CsvOptions {
    @Option(
            names = "--csv",
            paramLabel = "FILE",
            description = "Write the results as CSV; for watch and load, a row per pool and sample.")
    @Nullable
    Path file;

    @Option(names = "--spreadsheet", description = "Write the CSV so that a spreadsheet reads its times as times.")
    boolean spreadsheet;

    @Option(names = "--semicolons", description = "As --spreadsheet, with semicolons and decimal commas.")
    boolean semicolons;

    @Option(names = "--force", description = "Replace an output file that exists.")
    boolean force;

    @Spec(Spec.Target.MIXEE)
    CommandSpec command;

    CsvStyle style() {
        return CsvStyle.of(spreadsheet, semicolons);
    }

    /** Refuses an existing file before any work is done. */
    void check() {
        if (file != null) {
            requireNoInput(file);
            OutputFile.check(file, force);
        }
    }

    /** Refuses an output that is the command's own workspace or script, whatever that is called. */
    void requireNoInput(Path output) {
        Stream.concat(command.positionalParameters().stream(), Stream.ofNullable(command.findOption("--file")))
                .flatMap(argument -> argument.originalStringValues().stream())
                .flatMap(value -> Stream.of(value, value.replaceFirst("@\\d+$", "")))
                .map(File::new)
                .filter(File::isFile)
                .forEach(input -> OutputFile.requireDifferent(output, input.toPath()));
    }

    /**
     * Writes every snapshot from now until the workbench has closed, its last partial interval included.
     *
     * @return fails if the file cannot be written, and otherwise never completes
     */
    CompletableFuture<Void> follow(Workbench workbench, Predicate<PoolId> wanted) {
        return follow(workbench, wanted, Duration.ZERO);
    }

    CompletableFuture<Void> follow(Workbench workbench, Predicate<PoolId> wanted, Duration step) {
        var failure = new CompletableFuture<Void>();
        if (file != null) {
            SnapshotCsv csv = SnapshotCsv.open(file, style(), force, step);
            workbench.closeLast(csv);
            workbench.monitor().onSnapshot(snapshot -> {
                try {
                    csv.append(snapshot.pools().stream()
                            .filter(pool -> wanted.test(pool.id()))
                            .toList());
                } catch (TargetException e) {
                    failure.completeExceptionally(e);
                }
            });
        }
        return failure;
    }
}
