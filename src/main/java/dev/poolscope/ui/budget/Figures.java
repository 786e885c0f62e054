package dev.poolscope.ui.budget;

import dev.poolscope.budget.BudgetService;
import dev.poolscope.budget.Cap;
import dev.poolscope.budget.ServerBudget;
import dev.poolscope.budget.Usage;
import dev.poolscope.pool.Metric;
import dev.poolscope.ui.kit.Banner;
import dev.poolscope.ui.kit.StatTile;
import dev.poolscope.ui.kit.Tone;
import dev.poolscope.ui.kit.Ui;
import java.util.OptionalInt;
import javafx.scene.layout.VBox;
import org.jspecify.annotations.Nullable;

/** A server's verdict in a sentence, over the five numbers behind it. */
final class Figures extends VBox {
    private final Banner verdict = new Banner();
    private final StatTile usable = new StatTile("Usable");
    private final StatTile ceiling = new StatTile("Ceiling");
    private final StatTile floor = new StatTile("Floor");
    private final StatTile peak = new StatTile("Observed peak");
    private final StatTile unclaimed = new StatTile("Unclaimed");

    Figures() {
        super(10);
        setMinHeight(USE_PREF_SIZE);
        ceiling.setDetail("sum of the maxima");
        floor.setDetail("sum of the minimum idle");
        getChildren().addAll(verdict, Ui.card(Ui.columns(usable, ceiling, floor, peak, unclaimed)));
    }

    void show(ServerBudget server, @Nullable Usage usage) {
        Tone tone = switch (server.verdict().answer()) {
            case FINE -> Tone.GOOD;
            case PROBLEM -> Tone.DANGER;
            case COULD_NOT_TELL -> Tone.WARNING;
        };
        verdict.show(tone, server.label() + ". " + server.summary());
        usable.set(text(server.usable()));
        usable.setDetail(server.sharedCap().map(cap -> detailOf(cap, server)).orElse("no limit is known"));
        ceiling.set(text(server.ceiling()), tone == Tone.DANGER ? tone : null);
        floor.set(text(server.floor()));
        peak.set(text(usage == null ? OptionalInt.empty() : usage.peak()));
        peak.setDetail(
                usage == null
                        ? "reading the history…"
                        : usage.peak().isEmpty()
                                ? "no pool was seen at work"
                                : "pools' peak use, summed; " + BudgetService.LOOK_BACK.toMinutes() + " min");
        unclaimed.set(text(server.unclaimed()));
        unclaimed.setDetail(server.unclaimed().isEmpty() ? "sessions cannot be seen" : "sessions of no known pool");
    }

    private static String detailOf(Cap cap, ServerBudget server) {
        return server.isTyped(cap)
                ? "what-if; "
                        + (server.realLimit().isEmpty()
                                ? "real limit unknown"
                                : "the real limit is " + text(server.realLimit()))
                : "sessions, for " + cap.subject();
    }

    private static String text(OptionalInt number) {
        return number.isEmpty() ? Metric.TOTAL.format(Double.NaN) : text(number.getAsInt());
    }

    private static String text(long number) {
        return Metric.TOTAL.format((double) number);
    }
}
