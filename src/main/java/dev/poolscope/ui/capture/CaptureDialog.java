package dev.poolscope.ui.capture;

import dev.poolscope.capture.CaptureReport;
import dev.poolscope.capture.CaptureService;
import dev.poolscope.capture.Draft;
import dev.poolscope.load.ScriptFile;
import dev.poolscope.load.Weighted;
import dev.poolscope.pool.PoolId;
import dev.poolscope.pool.PoolInfo;
import dev.poolscope.pool.PoolReading;
import dev.poolscope.ui.action.Action;
import dev.poolscope.ui.action.ActionId;
import dev.poolscope.ui.kit.Field;
import dev.poolscope.ui.kit.Fx;
import dev.poolscope.ui.kit.PathField;
import dev.poolscope.ui.kit.Sheet;
import dev.poolscope.ui.kit.Ui;
import dev.poolscope.ui.screen.ScreenContext;
import dev.poolscope.ui.screen.ScreenId;
import dev.poolscope.ui.workload.Choice;
import dev.poolscope.ui.workload.Pickers;
import dev.poolscope.ui.workload.WorkloadViewModel;
import dev.poolscope.util.BadInputException;
import dev.poolscope.util.Durations;
import dev.poolscope.util.Words;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javafx.scene.Node;
import javafx.scene.control.Label;
import javafx.scene.control.ScrollPane;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.feather.Feather;

/** Captures an application's pool, or drafts scripts from the server of any other, and opens the result as the workload. */
public final class CaptureDialog {
    private static final double WIDTH = 620;

    private record Result(CaptureReport report, List<Weighted<ScriptFile>> files) {
        static Result of(CaptureReport report) {
            return new Result(report, ScriptFile.read(report.folder()));
        }
    }

    private final ScreenContext context;
    private final CaptureService captures;
    private final WorkloadViewModel workload;

    private CaptureDialog(ScreenContext context, CaptureService captures, WorkloadViewModel workload) {
        this.context = context;
        this.captures = captures;
        this.workload = workload;
    }

    public static void install(ScreenContext context, CaptureService captures, WorkloadViewModel workload) {
        var dialog = new CaptureDialog(context, captures, workload);
        context.actions()
                .add(Action.of("Pool", "Capture the workload…", Feather.DISC, dialog::show)
                        .as(ActionId.CAPTURE)
                        .unless(() -> dialog.candidates().isEmpty()
                                ? Optional.of("Attach to an application, or connect a database, to capture its work.")
                                : Optional.empty()));
    }

    /** The selected pools come first, then the applications' own. */
    private List<PoolId> candidates() {
        List<PoolId> selected = context.selectedPools();
        return Stream.concat(context.snapshot().merged().stream().map(PoolReading::id), selected.stream())
                .distinct()
                .filter(pool -> isApplication(pool) || serverOf(pool).isPresent())
                .sorted(Comparator.comparing((PoolId pool) -> !selected.contains(pool))
                        .thenComparing(pool -> !isApplication(pool)))
                .toList();
    }

    private boolean isApplication(PoolId pool) {
        return captures.whyNot(pool).isEmpty();
    }

    private Optional<String> serverOf(PoolId pool) {
        return context.registry().info(pool).map(PoolInfo::server);
    }

    private void show() {
        var choice = new Choice<PoolId>();
        choice.offer(candidates(), List.of());
        Field<Duration> duration = Field.duration("For", CaptureService.DEFAULT_DURATION);
        String name = "workload-"
                + LocalDateTime.now(ZoneId.systemDefault()).format(DateTimeFormatter.ofPattern("yyyyMMdd-HHmmss"));
        Field<Path> folder = PathField.toSave(
                "New folder", Path.of(System.getProperty("user.home"), name).toString());
        Label explanation = Ui.paragraph("");
        Label progress = Ui.caption("");
        choice.chosen().subscribe(pool -> {
            Ui.show(duration, isApplication(pool));
            explanation.setText(
                    isApplication(pool)
                            ? String.join("\n\n", CaptureService.CONSEQUENCES)
                            : "This pool has no agent to record it, so scripts are drafted from its server's"
                                    + " pg_stat_statements. " + Draft.LACKS);
        });
        Node picker = Field.labelled("Pool", Ui.named(Pickers.of(choice, PoolId::toString), "Pool"));
        context.dialogs()
                .show(new Sheet("Capture the workload", Ui.column(picker, duration, folder, explanation, progress))
                        .width(WIDTH)
                        .confirm("Capture", Field.allValid(duration, folder), sheet -> {
                            PoolId pool = choice.value().orElseThrow();
                            if (isApplication(pool)) {
                                capture(sheet, pool, duration.value(), folder.value(), progress);
                            } else {
                                draft(sheet, pool, folder.value());
                            }
                        })
                        .deliberate());
    }

    private void capture(Sheet sheet, PoolId pool, Duration duration, Path folder, Label progress) {
        // Selected pools of the same name are its replicas.
        List<PoolId> pools = Stream.concat(Stream.of(pool), context.selectedPools().stream())
                .filter(other -> other.name().equals(pool.name()) && isApplication(other))
                .distinct()
                .toList();
        Consumer<String> say = Fx.mailbox(progress::setText);
        sheet.work(
                () -> {
                    try {
                        return Result.of(captures.capture(
                                pools,
                                duration,
                                folder,
                                count -> say.accept("Capturing: " + Words.count(count, "transaction") + " so far.")));
                    } finally {
                        say.accept("");
                    }
                },
                result -> showResult(sheet, result));
    }

    private void draft(Sheet sheet, PoolId pool, Path folder) {
        String server = serverOf(pool).orElseThrow(() -> new BadInputException("The pool " + pool + " is gone."));
        sheet.work(
                () -> {
                    CaptureService.checkFolder(folder);
                    return captures.draft(server);
                },
                draft -> {
                    sheet.close();
                    askForParameters(draft, folder);
                });
    }

    private void askForParameters(Draft draft, Path folder) {
        var fields = new LinkedHashMap<String, Field<String>>();
        VBox form = Ui.column(Ui.paragraph("The server keeps no values. Give each parameter one, or a range such as"
                + " 1..1000. One left empty needs a value in its .jsonl file before the draft can run."));
        for (Draft.Question question : draft.questions()) {
            form.getChildren().add(Ui.styled(Ui.wrapped(Ui.caption(question.sql())), "mono"));
            for (String name : question.parameters()) {
                Field<String> field = Field.text(name, "");
                fields.put(name, field);
                form.getChildren().add(field);
            }
        }
        context.dialogs()
                .show(new Sheet("Values for the draft", scrolling(form, 420))
                        .width(WIDTH)
                        .confirm("Write the draft", sheet -> {
                            Map<String, String> answers = fields.entrySet().stream()
                                    .filter(field -> !field.getValue().value().isBlank())
                                    .collect(Collectors.toMap(
                                            Map.Entry::getKey,
                                            field -> field.getValue().value().strip()));
                            sheet.work(
                                    () -> Result.of(draft.write(folder, answers)), result -> showResult(sheet, result));
                        }));
    }

    /** A scroll pane's own height ignores the wrapping of its text. */
    private static ScrollPane scrolling(Node content, double height) {
        ScrollPane pane = Ui.scroll(content);
        pane.setPrefViewportHeight(height);
        return pane;
    }

    private void showResult(Sheet asking, Result result) {
        asking.close();
        CaptureReport report = result.report;
        VBox body = Ui.column(Ui.paragraph(Words.count(report.scripts().size(), "script") + " from "
                + Words.count(report.transactions(), "transaction") + ", in " + report.folder() + "."));
        var scripts = new VBox(4);
        report.scripts()
                .forEach(script -> scripts.getChildren()
                        .add(Ui.row(
                                Ui.styled(new Label(script.file()), "mono"),
                                Ui.spacer(),
                                Ui.rigid(Ui.muted(Words.percent(script.share())
                                        + (Double.isNaN(script.heldMs())
                                                ? ""
                                                : ", held " + Durations.describe(script.heldMs())))))));
        body.getChildren().add(scripts);
        report.caveats().forEach(sentence -> body.getChildren().add(Ui.paragraph(sentence)));
        if (report.writes()) {
            body.getChildren()
                    .add(Ui.paragraph("Some scripts write, so they need Allow writes. Run them on a test database."));
        }
        context.dialogs()
                .show(new Sheet("Captured workload", scrolling(body, 300))
                        .width(WIDTH)
                        .confirm("Use for sizing", sheet -> {
                            workload.open(result.files, false);
                            sheet.close();
                            workload.requestSearch();
                            context.showScreen(ScreenId.SIZING);
                        }));
    }
}
