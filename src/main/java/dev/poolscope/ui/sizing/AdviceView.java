package dev.poolscope.ui.sizing;

import dev.poolscope.budget.ObservedDemand;
import dev.poolscope.budget.Queueing;
import dev.poolscope.monitor.chart.Ink;
import dev.poolscope.pool.Metric;
import dev.poolscope.pool.PoolId;
import dev.poolscope.sizing.AdviceService;
import dev.poolscope.sizing.SizeAdvice;
import dev.poolscope.sizing.SizeAdvice.Nesting;
import dev.poolscope.sizing.SizePreview;
import dev.poolscope.ui.chart.Axis;
import dev.poolscope.ui.chart.XyChart;
import dev.poolscope.ui.chart.XyChart.Guide;
import dev.poolscope.ui.chart.XyChart.Point;
import dev.poolscope.ui.chart.XyChart.Series;
import dev.poolscope.ui.kit.Field;
import dev.poolscope.ui.kit.Fx;
import dev.poolscope.ui.kit.Segmented;
import dev.poolscope.ui.kit.StatTile;
import dev.poolscope.ui.kit.Ui;
import dev.poolscope.ui.screen.ScreenContext;
import dev.poolscope.ui.workload.Choice;
import dev.poolscope.ui.workload.Pickers;
import dev.poolscope.util.BadInputException;
import dev.poolscope.util.Durations;
import dev.poolscope.util.Fault;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javafx.beans.Observable;
import javafx.scene.Node;
import javafx.scene.control.Label;
import javafx.scene.layout.HBox;
import javafx.scene.layout.VBox;

/** The one answer for a pool, from its observed use, and what that rests on. */
final class AdviceView {
    private static final int TICKS_BETWEEN_UPDATES = 5;
    private static final int MAX_POINTS = 40;

    private final AdviceService sizing;
    private final Choice<PoolId> pools;
    private final Segmented<Duration> span = new Segmented<>(
            List.of(Duration.ofMinutes(1), Duration.ofMinutes(15), Duration.ofHours(1), Duration.ofHours(24)),
            Duration.ofMinutes(15),
            time -> Durations.format(time).replace("min", "m"));
    private final Field<Integer> perCaller = Field.count("Connections per caller", 1, 1, Nesting.MAX_CONNECTIONS);
    private final Field<Integer> callers = Field.count("Callers", 50, 1, Nesting.MAX_CALLERS);
    private final Label answer = Ui.wrapped(Ui.heading(""));
    private final SizeButtons buttons;
    private final StatTile rate = new StatTile("Borrows a second");
    private final StatTile usage = new StatTile("Mean usage");
    private final StatTile busy = new StatTile("Busy on average");
    private final StatTile peak = new StatTile("Peak in use");
    private final StatTile floor = new StatTile("Deadlock floor");
    private final VBox assumptions = Ui.column();
    private final XyChart chart =
            new XyChart("Callers that wait at the traffic seen, in %", Axis.count("pool size"), Axis.number(""));
    private final VBox details;
    private final VBox view;
    private Fx.Job job = Fx.Job.NONE;
    private int ticks;

    /** The advice with the share that waits at each size, at the traffic that was seen. */
    private record Answer(SizeAdvice advice, List<Point> curve) {
        static Answer of(SizeAdvice advice) {
            int last = advice.largestOfInterest();
            SizePreview preview = advice.preview();
            Stream<Point> points = preview != null
                    ? preview.curve(last).stream().map(at -> new Point(at.size(), 100 * at.waitingShare()))
                    : IntStream.iterate(1, size -> size <= last, size -> size + Math.max(1, last / MAX_POINTS))
                            .mapToObj(size -> new Point(
                                    size,
                                    100
                                            * Queueing.chanceOfWaiting(
                                                    size, advice.demand().busyAtMost())));
            return new Answer(advice, points.toList());
        }
    }

    AdviceView(ScreenContext context, AdviceService sizing, Choice<PoolId> pools) {
        this.sizing = sizing;
        this.pools = pools;
        buttons = new SizeButtons(context);
        VBox poolField = Field.labelled("Pool", Pickers.of(pools, PoolId::toString));
        poolField.setPrefWidth(260);
        perCaller.setPrefWidth(150);
        callers.setPrefWidth(100);
        Ui.show(callers, false);
        perCaller
                .input()
                .setTooltip(Ui.tooltip("How many connections one thread holds at once, such as 2 with REQUIRES_NEW."));
        usage.setDetail("from borrow to return");
        busy.setDetail("connections, at that rate");
        peak.setDetail("connections at once");
        floor.setDetail("fewer can deadlock");
        details = Ui.grow(new VBox(
                12,
                Ui.card(Ui.columns(rate, usage, busy, peak, floor)),
                Ui.grow(Ui.columns(
                        Ui.card(Ui.grow(chart)),
                        Ui.card(Ui.heading("What it rests on"), Ui.grow(Ui.scroll(assumptions)))))));
        view = new VBox(
                12,
                Ui.card(new HBox(12, poolField, Field.labelled("From the last", span), perCaller, callers)),
                Ui.card(Ui.row(Ui.grow(new VBox(answer)), buttons.view())),
                details);
        Stream.<Observable>of(
                        pools.chosen(),
                        span.valueProperty(),
                        perCaller.input().textProperty(),
                        callers.input().textProperty())
                .forEach(input -> input.addListener(_ -> compute()));
        compute();
    }

    Node view() {
        return view;
    }

    void tick() {
        if (++ticks % TICKS_BETWEEN_UPDATES == 0) {
            compute();
        }
    }

    void compute() {
        job.cancel();
        PoolId pool = pools.chosen().get();
        if (pool == null) {
            explain("Attach to an application or connect a database, and advice appears once its pool is in use.");
            return;
        }
        try {
            int each = perCaller.value();
            Ui.show(callers, each > 1);
            Nesting nesting = each == 1 ? Nesting.NONE : new Nesting(callers.value(), each);
            Duration time = span.value();
            job = Fx.async(
                    () -> Answer.of(sizing.advise(pool, time, nesting)),
                    found -> show(pool, found),
                    fault -> explain(fault.message()));
        } catch (BadInputException problem) {
            boolean shownAbove = !perCaller.valid().get() || !callers.valid().get();
            explain(
                    shownAbove
                            ? "Correct the field above to see the advice."
                            : Fault.of(problem).message());
        }
    }

    private void explain(String text) {
        answer.setText(text);
        buttons.hide();
        Ui.show(details, false);
    }

    private void show(PoolId pool, Answer found) {
        SizeAdvice advice = found.advice();
        ObservedDemand demand = advice.demand();
        answer.setText(advice.reason());
        buttons.offer(sizing.replicasOf(List.of(pool)), advice.size());
        rate.setDetail(advice.replicas() > 1 ? "in the busiest replica" : "at its busiest");
        rate.set(Axis.number("").format().apply(demand.perSecond()));
        usage.set(Durations.describe(demand.usageMillis()));
        busy.set(Axis.number("").format().apply(demand.busy()));
        peak.set(Metric.TOTAL.format(demand.peak()));
        floor.set(String.valueOf(advice.deadlockFloor()));
        assumptions
                .getChildren()
                .setAll(advice.assumptions().stream().map(Ui::paragraph).toList());
        chart.show(
                List.of(new Series("", Ink.AMBER, found.curve())),
                List.of(Guide.atX(advice.size(), "use " + advice.size(), Ink.TEAL)));
        Ui.show(details, true);
    }
}
