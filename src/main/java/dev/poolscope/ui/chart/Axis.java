package dev.poolscope.ui.chart;

import dev.poolscope.monitor.chart.Scale;
import dev.poolscope.pool.Metric;
import dev.poolscope.util.Durations;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Arrays;
import java.util.function.DoubleFunction;

/**
 * How one axis of a chart reads.
 *
 * @param title may be empty where the chart's title or the tick labels say it all
 */
public record Axis(String title, DoubleFunction<String> format, boolean wholeNumbers, Origin origin) {
    /** Where the axis begins. */
    public enum Origin {
        ZERO,
        DATA
    }

    public static Axis count(String title) {
        return new Axis(title, Metric.TOTAL::format, true, Origin.ZERO);
    }

    public static Axis number(String title) {
        return new Axis(title, Axis::threeDigits, false, Origin.ZERO);
    }

    public static Axis millis(String title) {
        return new Axis(title, Durations::describe, false, Origin.ZERO);
    }

    /** Spans just the data, as for a chart that scrolls. */
    public Axis fromData() {
        return new Axis(title, format, wholeNumbers, Origin.DATA);
    }

    Scale scale(double[] values, int maxSteps) {
        if (origin == Origin.DATA) {
            var all = Arrays.stream(values).filter(Double::isFinite).summaryStatistics();
            return all.getMax() > all.getMin()
                    ? Scale.between(all.getMin(), all.getMax(), maxSteps, wholeNumbers)
                    : Scale.linear(all.getMax(), maxSteps, wholeNumbers);
        }
        var known = Arrays.stream(values)
                .filter(value -> value > 0 && Double.isFinite(value))
                .summaryStatistics();
        return Scale.linear(known.getMax(), maxSteps, wholeNumbers);
    }

    private static String threeDigits(double value) {
        return value >= 100 || !Double.isFinite(value)
                ? Metric.TOTAL.format(value)
                : BigDecimal.valueOf(value)
                        .round(new MathContext(3))
                        .stripTrailingZeros()
                        .toPlainString();
    }
}
