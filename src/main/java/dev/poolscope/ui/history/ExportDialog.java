package dev.poolscope.ui.history;

import dev.poolscope.pool.PoolId;
import dev.poolscope.recording.event.Excerpt;
import dev.poolscope.recording.report.Summary;
import dev.poolscope.ui.chart.Png;
import dev.poolscope.ui.chart.TimeView;
import dev.poolscope.ui.history.ExportChoice.When;
import dev.poolscope.ui.kit.CsvStyleBox;
import dev.poolscope.ui.kit.Field;
import dev.poolscope.ui.kit.Fx;
import dev.poolscope.ui.kit.PathField;
import dev.poolscope.ui.kit.Segmented;
import dev.poolscope.ui.kit.Sheet;
import dev.poolscope.ui.kit.Ui;
import dev.poolscope.ui.screen.ScreenContext;
import dev.poolscope.util.OutputFile;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.feather.Feather;

/** Asks what to export, of which time and pools, and where to. */
final class ExportDialog {
    private final ScreenContext context;
    private final ExportViewModel model;
    private final ExportSubject subject;
    private final Segmented<ExportChoice> what =
            new Segmented<>(List.of(ExportChoice.values()), ExportChoice.SAMPLES, ExportChoice::label);
    private final Label description = Ui.caption("");
    private final VBox whenHolder = new VBox();
    private final Label whenHelp = Ui.wrapped(Ui.caption(""));
    private final RangeFields range;
    private final PoolChooser pools;
    private final CsvStyleBox csvStyle = new CsvStyleBox();
    private final SqlChooser sql;
    private final Field<Path> file = PathField.toSave("File", "");
    private final Button copy = Ui.button("Copy", Feather.COPY, () -> {});
    private final VBox content;

    private ExportDialog(ScreenContext context, ExportViewModel model) {
        this.context = context;
        this.model = model;
        subject = model.subject;
        file.input().textProperty().bindBidirectional(model.file);
        range = new RangeFields("From", "To", subject.shown(), subject.whole());
        pools = new PoolChooser(subject.timeline().poolsAndServices(), subject.selected());
        sql = new SqlChooser(subject.sql());
        content = Ui.column(
                Field.labelled("What", new VBox(4, what, description)),
                Field.labelled("When", new VBox(4, whenHolder, whenHelp)),
                range.view(),
                pools.view(),
                csvStyle,
                sql.view(),
                file);
        what.valueProperty().subscribe(this::choose);
    }

    static void show(ScreenContext context, ExportViewModel model, ExportChoice choice) {
        var dialog = new ExportDialog(context, model);
        dialog.what.valueProperty().set(choice);
        Sheet sheet = new Sheet(model.subject.isLive() ? "Export" : "Export from the recording", dialog.content)
                .width(760)
                .extra(dialog.copy);
        dialog.copy.setOnAction(_ -> sheet.attempt(() -> dialog.copy(sheet)));
        context.dialogs().show(sheet.confirm("Export", dialog.file.valid(), dialog::confirm));
        dialog.file.input().requestFocus();
    }

    private void choose(ExportChoice choice) {
        description.setText(choice.description);
        csvStyle.setDisable(!choice.extension().equals("csv"));
        sql.view().setDisable(!choice.mayHoldSql());
        Ui.show(copy, choice == ExportChoice.SUMMARY);
        model.choose(choice);
        var chooser = new Segmented<>(model.times(), model.when.get(), time -> time.label);
        whenHolder.getChildren().setAll(chooser);
        chooser.valueProperty().subscribe(this::choose);
        if (choice == ExportChoice.CHART && !subject.selected().isEmpty()) {
            pools.preferChosen();
        }
    }

    private void choose(When time) {
        model.when.set(time);
        Ui.show(range.view(), time == When.RANGE);
        whenHelp.setText(model.whenHelp());
    }

    private Excerpt excerpt() {
        When when = model.when.get();
        TimeView.Range chosen =
                when == When.RANGE ? range.value() : when == When.SHOWN ? subject.shown() : subject.whole();
        return Excerpt.of(
                subject.histories(), subject.events(), pools.value(), chosen.from(), chosen.to(), sql.value());
    }

    private void copy(Sheet sheet) {
        Excerpt excerpt = excerpt();
        sheet.work(() -> Summary.of(excerpt).markdown(), markdown -> {
            sheet.close();
            copy(context, markdown);
        });
    }

    static void copy(ScreenContext context, String markdown) {
        Ui.copy(markdown);
        context.notices().done("Copied the summary as Markdown.");
    }

    private void confirm(Sheet sheet) {
        Path path = file.value();
        Function<Boolean, String> writer = writer(path, excerpt());
        Consumer<Boolean> write = replace -> sheet.work(() -> writer.apply(replace), done -> {
            sheet.close();
            context.notices().done(done);
        });
        context.dialogs().askIfExists(sheet, path, () -> model.exists(path), write);
    }

    /** Reads the form now; the result runs off the FX thread. */
    private Function<Boolean, String> writer(Path path, Excerpt excerpt) {
        if (what.value() == ExportChoice.CHART) {
            CompletableFuture<Png> picture = ChartPicture.take(content, excerpt);
            return replace -> {
                OutputFile.write(path, replace, picture.join()::writeTo);
                return "Wrote the charts to " + path + ".";
            };
        }
        Predicate<PoolId> wanted = pools.isAll() ? _ -> true : Set.copyOf(excerpt.pools())::contains;
        return model.writer(
                path,
                excerpt,
                csvStyle.style(),
                sql.value(),
                wanted,
                context.snapshot(),
                Fx.mailbox(context.notices()::fail));
    }
}
