package dev.poolscope.ui.time;

import dev.poolscope.pool.ApplicationCode;
import dev.poolscope.profile.Activity;
import dev.poolscope.profile.Profile;
import dev.poolscope.profile.Slice;
import dev.poolscope.profile.SliceSeries;
import dev.poolscope.profile.Use;
import dev.poolscope.profile.Wait;
import dev.poolscope.ui.chart.TimeView;
import dev.poolscope.util.SqlLine;
import dev.poolscope.util.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The chart and the tables of some slices. A choice in one table narrows the other tables and the chart. */
final class TimeViewModel {
    private static final int MAX_STEPS = 120;
    private static final int MAX_ROWS = 100;

    /** What the user picked: a stretch of the chart, a method, a branch of the call tree and a statement. */
    record Choice(
            TimeView.@Nullable Range stretch,
            @Nullable String method,
            List<String> path,
            @Nullable String sql) {
        static final Choice NONE = new Choice(null, null, List.of(), null);

        Choice withStretch(TimeView.@Nullable Range other) {
            return new Choice(other, method, path, sql);
        }

        Choice withMethod(@Nullable String other) {
            return new Choice(stretch, other, path, sql);
        }

        Choice withPath(List<String> other) {
            return new Choice(stretch, method, other, sql);
        }

        Choice withSql(@Nullable String other) {
            return new Choice(stretch, method, path, other);
        }

        Predicate<Use> filter(ApplicationCode code) {
            return use -> (method == null
                            || method.equals(Objects.requireNonNullElse(use.method(code), Profile.NO_CODE)))
                    && (sql == null || sql.equals(use.runningSql()))
                    && (path.isEmpty()
                            || path.equals(
                                    use.path(code).stream().limit(path.size()).toList()));
        }
    }

    /** {@code key} is a method, a statement, or the methods from the call tree's root down. */
    record Row(List<String> key, String text, String doing, double share, long samples) {}

    final TimeView.Range range;
    final String sentence;
    final String basis;
    final List<Row> byCode;
    final List<Row> bySql;
    final List<Row> callTree = new ArrayList<>();
    /** Connections in use, on average, in each equal step of the range; NaN where nothing was watched. */
    final Map<Activity, List<Double>> layers;

    final List<Double> maximum;

    TimeViewModel(List<Slice> slices, TimeView.Range range, Choice choice, ApplicationCode code) {
        this.range = range;
        TimeView.Range counted = choice.stretch == null ? range : choice.stretch;
        Profile all = Profile.of(
                slices.stream()
                        .filter(slice -> slice.overlaps(counted.from(), counted.to()))
                        .toList(),
                code);
        sentence = all.sentence();
        basis = basis(all, choice, code);
        byCode = all.where(choice.withMethod(null).filter(code)).allByCode().stream()
                .limit(MAX_ROWS)
                .map(part -> row(List.of(part.key()), Profile.nameOf(part), part.time()))
                .toList();
        bySql = all.where(choice.withSql(null).filter(code)).bySql().stream()
                .limit(MAX_ROWS)
                .map(part -> row(List.of(part.key()), SqlLine.of(part.key()), part.time()))
                .toList();
        addCallees(all.where(choice.withPath(List.of()).filter(code)), List.of());
        var series = new SliceSeries(
                slices, range.from(), range.to(), Math.clamp(range.span() / 1_000, 1, MAX_STEPS), choice.filter(code));
        layers = series.layers();
        maximum = series.maximum();
    }

    private static String basis(Profile all, Choice choice, ApplicationCode code) {
        var text = new StringJoiner(" ");
        text.add(Words.count(all.weight().samples(), "sample")
                + (choice.stretch == null ? "." : " in the selected stretch."));
        if (!choice.withStretch(null).equals(Choice.NONE)) {
            text.add("Narrowed to "
                    + Words.percent(all.where(choice.filter(code)).share()) + " of the time.");
        }
        if (all.where(use -> use.waitingOn() == Wait.DRIVER).share() >= 0.01) {
            text.add("Lock waits count as SQL where the server's session was not seen.");
        }
        return text.toString();
    }

    private static Row row(List<String> key, String text, Profile time) {
        return new Row(key, text, time.doing(), time.share(), time.weight().samples());
    }

    private void addCallees(Profile time, List<String> callers) {
        for (Profile.Part<String> callee : time.callees(callers)) {
            // Small branches would use up the rows before the next large one, but small roots come last.
            if (callTree.size() < MAX_ROWS
                    && (callers.isEmpty() || callee.time().share() >= time.share() / MAX_ROWS)) {
                var path = new ArrayList<>(callers);
                path.add(callee.key());
                String indent = callers.isEmpty() ? "" : "  ".repeat(callers.size() - 1) + "↳ ";
                callTree.add(row(path, indent + Profile.nameOf(callee), callee.time()));
                addCallees(callee.time(), path);
            }
        }
    }
}
