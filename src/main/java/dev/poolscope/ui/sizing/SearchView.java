package dev.poolscope.ui.sizing;

import dev.poolscope.load.Pace;
import dev.poolscope.load.Work;
import dev.poolscope.pool.PoolId;
import dev.poolscope.pool.Setting;
import dev.poolscope.sizing.AdviceService;
import dev.poolscope.sizing.Conclusion;
import dev.poolscope.sizing.SizeGoal;
import dev.poolscope.sizing.SizePoint;
import dev.poolscope.sizing.SizeReport;
import dev.poolscope.sizing.SizeSearch;
import dev.poolscope.sizing.SizingService;
import dev.poolscope.ui.kit.Field;
import dev.poolscope.ui.kit.Inputs;
import dev.poolscope.ui.kit.Segmented;
import dev.poolscope.ui.kit.Tone;
import dev.poolscope.ui.kit.Ui;
import dev.poolscope.ui.screen.CsvSheet;
import dev.poolscope.ui.screen.ScreenContext;
import dev.poolscope.ui.workload.Pickers;
import dev.poolscope.ui.workload.RunFlow;
import dev.poolscope.util.Durations;
import dev.poolscope.util.Words;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.control.ProgressBar;
import javafx.scene.layout.HBox;
import javafx.scene.layout.VBox;
import org.jspecify.annotations.Nullable;
import org.kordamp.ikonli.feather.Feather;

/** The size search: one button, the curves as they are measured, and one sentence. */
final class SearchView {

    private final ScreenContext context;
    private final SizingService sizing;
    private final RunFlow flow;
    private final Subject subject;
    private final Segmented<Boolean> byLatency =
            new Segmented<>(List.of(false, true), false, latency -> latency ? "p99 at a rate" : "Throughput");
    private final Field<Double> rate = Pickers.rate("500");
    private final Field<Duration> p99 = Field.duration("p99 within", Duration.ofMillis(50));
    private final Field<Integer> callers = Field.of(
                    "Callers", "", typed -> typed.isBlank() ? 0 : Inputs.wholeNumber(typed, 1, Pace.MAX_CALLERS))
            .prompt("auto");
    private final Field<Integer> largest = Field.of(
                    "Largest size",
                    "",
                    typed -> typed.isBlank() ? 0 : Inputs.wholeNumber(typed, 1, Setting.LARGEST_POOL))
            .prompt("auto");
    private final Field<Optional<Duration>> time = Field.of(
                    "Time",
                    "",
                    typed -> typed.isBlank() ? Optional.<Duration>empty() : Optional.of(Durations.parse(typed)))
            .prompt("20s");
    private final Label answer = Ui.wrapped(Ui.heading(""));
    private final Label detail = Ui.wrapped(Ui.muted(""));
    private final ProgressBar progress = Ui.named(new ProgressBar(), "Progress of the search");
    private final SizeButtons sizeButtons;
    private final HBox runButtons;
    private final SizingViewModel model;
    private final Button adopt;
    private final SizeCharts charts = new SizeCharts();
    private final VBox view;
    private @Nullable SizeReport finished;
    private int runs;

    SearchView(
            ScreenContext context, SizingService sizing, AdviceService advice, SizingViewModel model, Subject subject) {
        this.model = model;
        this.context = context;
        this.sizing = sizing;
        this.subject = subject;
        flow = subject.flow;
        sizeButtons = new SizeButtons(context);
        byLatency.valueProperty().subscribe(chosen -> {
            Ui.show(rate, chosen);
            Ui.show(p99, chosen);
            Ui.show(callers, !chosen);
        });
        Stream.of(rate, p99, callers, largest, time).forEach(field -> field.setPrefWidth(84));
        var settings = new HBox(12, Ui.rigid(Field.labelled("Goal", byLatency)), rate, p99, callers, largest, time);
        settings.disableProperty().bind(flow.busy());
        Button start = flow.startStopButton("Find size", "Cancel", this::start);
        Stream.of(rate, p99, callers, largest, time)
                .forEach(field -> field.input().setOnAction(_ -> start.fire()));
        model.searching.bind(flow.busy());
        model.searchPool
                .chosen()
                .subscribe(() -> model.ownWork().ifPresent(work -> {
                    byLatency.valueProperty().set(true);
                    rate.input().setText(String.valueOf(Math.round(work.perSecond())));
                    p99.input().setText(Durations.format(work.p99()));
                }));
        adopt = Ui.button("", () -> {
            model.attachedPool()
                    .ifPresent(pool ->
                            Objects.requireNonNull(finished).knee().ifPresent(knee -> advice.setKnee(pool, knee)));
            model.part.set(SizingViewModel.Part.ADVICE);
        });
        adopt.setTooltip(Ui.tooltip("Only if this workload is that application's own, on a server like its own."));
        model.advicePool.chosen().subscribe(this::offerKnee);
        runButtons = Ui.rigid(Ui.row(
                adopt,
                Ui.button("Keep to compare", Feather.LAYERS, () -> flow.attempt(charts::keepLatest)),
                Ui.button("Export CSV", Feather.DOWNLOAD, this::export)));
        progress.setMaxWidth(Double.MAX_VALUE);
        view = new VBox(
                12,
                Ui.card(new HBox(
                        12,
                        subject.poolField,
                        subject.workloadField,
                        settings,
                        Ui.spacer(),
                        Ui.rigid(new VBox(4, Ui.caption(" "), start)))),
                subject.banner,
                Ui.card(Ui.row(Ui.grow(new VBox(4, answer, detail)), sizeButtons.view(), runButtons), progress),
                Ui.grow(charts.view()));
        flow.busy().subscribe(busy -> {
            Ui.show(progress, busy);
            if (!busy && finished == null) {
                say(
                        "How many connections does this pool need?",
                        "The search tries sizes on a copy of the pool, so the pool itself keeps its size until you"
                                + " apply the answer.",
                        null);
            }
        });
    }

    Node view() {
        return view;
    }

    boolean isBusy() {
        return flow.busy().get();
    }

    private void start() {
        String pool = subject.pool();
        Work work = subject.work();
        boolean insist = largest.value() > 0;
        var search = new SizeSearch(
                byLatency.value()
                        ? new SizeGoal.Latency(rate.value(), p99.value())
                        : new SizeGoal.Throughput(callers.value()),
                insist ? largest.value() : SizeSearch.DEFAULT_LARGEST,
                time.value().orElse(null));
        String name = (runs + 1) + ": " + work.name() + " (" + pool + ")";

        Consumer<SizeReport> reports = report -> flow.progress(() -> showProgress(name, report));
        flow.run(
                () -> sizing.propose(pool, work, search, insist, reports),
                () -> {
                    runs++;
                    finished = null;
                    progress.setProgress(0);
                    say("Preparing…", " ", null);
                },
                result -> result.ifPresentOrElse(
                        report -> showVerdict(pool, name, report),
                        () -> subject.banner.show(
                                Tone.NEUTRAL, "The search was cancelled; " + pool + " has kept its size.")));
    }

    private void showProgress(String name, SizeReport report) {
        progress.setProgress(report.progress());
        say(
                report.doing() + "…",
                Words.count(report.points().stream().mapToInt(SizePoint::trials).sum(), "trial") + " in "
                        + Math.round(report.seconds()) + " s. It ends as soon as it is sure.",
                null);
        charts.show(new SizeCharts.Run(name, report));
    }

    private void showVerdict(String pool, String name, SizeReport report) {
        Conclusion verdict = Objects.requireNonNull(report.verdict());
        finished = report;
        say(
                verdict.reason(),
                (verdict.certainty() + " It took " + Math.round(report.seconds()) + " s.").strip(),
                verdict.size() == null ? Tone.WARNING : null);
        charts.show(new SizeCharts.Run(name, report));
        Ui.show(runButtons, true);
        offerKnee();
        if (verdict.size() != null) {
            sizeButtons.offer(List.of(PoolId.hosted(pool)), verdict.size());
        }
        if (!report.notes().isEmpty()) {
            subject.banner.show(Tone.INFO, String.join(" ", report.notes()));
        }
    }

    private void offerKnee() {
        Optional<PoolId> pool = model.attachedPool()
                .filter(_ -> finished != null && finished.knee().isPresent());
        pool.ifPresent(id -> adopt.setText("Use as the knee of " + id));
        Ui.show(adopt, pool.isPresent());
    }

    private void export() {
        SizeReport report = Objects.requireNonNull(finished);
        CsvSheet.show(
                context, "Export the sizes as CSV", "sizes.csv", (file, style) -> report.writeCsv(file, style, true));
    }

    private void say(String headline, String explanation, @Nullable Tone tone) {
        answer.setText(headline);
        Tone.set(answer, tone);
        detail.setText(explanation);
        sizeButtons.hide();
        Ui.show(runButtons, false);
    }
}
