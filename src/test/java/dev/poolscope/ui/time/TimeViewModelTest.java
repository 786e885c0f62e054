package dev.poolscope.ui.time;

import static org.assertj.core.api.Assertions.assertThat;

import dev.poolscope.pool.ApplicationCode;
import dev.poolscope.pool.PoolId;
import dev.poolscope.profile.Activity;
import dev.poolscope.profile.Profile;
import dev.poolscope.profile.Slice;
import dev.poolscope.profile.Use;
import dev.poolscope.profile.Wait;
import dev.poolscope.profile.Weight;
import dev.poolscope.ui.chart.TimeView;
import dev.poolscope.ui.time.TimeViewModel.Choice;
import dev.poolscope.ui.time.TimeViewModel.Row;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TimeViewModelTest {
    private static final Use READING =
            new Use(Activity.SQL, Wait.DATABASE, List.of("a.Stock.read(S:1)", "a.Web.get(W:1)"), false, "select ?");
    private static final Use PAYING = new Use(
            Activity.APPLICATION, Wait.HTTP, List.of("a.Pay.charge(P:1)", "a.Web.post(W:2)"), false, "update t");
    private static final List<Slice> SLICES = List.of(
            slice("one", 1_000, READING, 2_000),
            slice("one", 2_000, PAYING, 1_000),
            slice("two", 1_000, READING, 1_000));

    private static Slice slice(String pool, long from, Use use, double millis) {
        return new Slice(PoolId.hosted(pool), from, from + 1_000, 4, Map.of(use, new Weight(millis, 10, 0, 0)));
    }

    private static TimeViewModel model(Choice choice) {
        return new TimeViewModel(SLICES, new TimeView.Range(0, 3_000), choice, ApplicationCode.DEFAULT);
    }

    @Test
    void poolsAddUpAndUnwatchedTimeIsAGap() {
        TimeViewModel model = model(Choice.NONE);

        assertThat(model.layers.get(Activity.SQL)).containsExactly(Double.NaN, 3.0, 0.0);
        assertThat(model.maximum).containsExactly(Double.NaN, 8.0, 4.0);
        assertThat(model.byCode).extracting(Row::share).containsExactly(0.75, 0.25);
        assertThat(model.callTree)
                .extracting(Row::text)
                .containsExactly("Web.get", "↳ Stock.read", "Web.post", "↳ Pay.charge");
    }

    @Test
    void timeWithoutApplicationCodeHasARowThatNarrows() {
        var unknown = new Use(Activity.APPLICATION, Wait.UNKNOWN, List.of(), false, null);
        var model = new TimeViewModel(
                List.of(slice("one", 0, READING, 1_000), slice("two", 0, unknown, 3_000)),
                new TimeView.Range(0, 1_000),
                Choice.NONE.withMethod(Profile.NO_CODE),
                ApplicationCode.DEFAULT);

        assertThat(model.byCode).extracting(Row::text).containsExactly("(no application code)", "Stock.read");
        assertThat(model.byCode).extracting(Row::share).containsExactly(0.75, 0.25);
        assertThat(model.layers.get(Activity.APPLICATION)).containsExactly(3.0);
        assertThat(model.bySql).isEmpty();
    }

    @Test
    void theCallTreeListsRootsThatAreAllSmall() {
        List<Slice> slices = IntStream.range(0, 200)
                .mapToObj(
                        job -> new Use(Activity.SQL, Wait.DATABASE, List.of("a.Job" + job + ".run(J:1)"), false, null))
                .map(use -> slice("one", 0, use, 10))
                .toList();
        var model = new TimeViewModel(slices, new TimeView.Range(0, 1_000), Choice.NONE, ApplicationCode.DEFAULT);
        assertThat(model.callTree).hasSize(100);
    }

    @Test
    void theChartNeverPassesThePoolsMaximum() {
        var model = new TimeViewModel(
                List.of(slice("one", 0, READING, 5_000)),
                new TimeView.Range(0, 1_000),
                Choice.NONE,
                ApplicationCode.DEFAULT);

        assertThat(model.layers.get(Activity.SQL)).containsExactly(4.0);
    }

    @Test
    void aChoiceNarrowsAllButItsOwnTable() {
        TimeViewModel paying = model(Choice.NONE.withMethod("a.Pay.charge"));
        assertThat(paying.byCode).hasSize(2);
        assertThat(paying.bySql).isEmpty();
        assertThat(paying.layers.get(Activity.SQL)).containsExactly(Double.NaN, 0.0, 0.0);

        assertThat(model(Choice.NONE.withSql("select ?")).byCode)
                .extracting(Row::text)
                .containsExactly("Stock.read");
        assertThat(model(Choice.NONE.withPath(List.of("a.Web.post"))).byCode)
                .extracting(Row::text)
                .containsExactly("Pay.charge");
        assertThat(model(Choice.NONE.withStretch(new TimeView.Range(2_100, 2_900))).sentence)
                .startsWith("100% of connection time is in Pay.charge");
    }
}
