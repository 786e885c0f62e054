package dev.poolscope.ui.history;

import dev.poolscope.recording.Export;
import dev.poolscope.ui.chart.ChartStrips;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the export dialog can write, and for which stretches of time. */
enum ExportChoice {
    SAMPLES(Export.SAMPLES, "A CSV row for each pool and sample."),
    SERVICES(Export.SERVICES, "As Samples, with one row for a service's pool in place of its replicas'."),
    TIME(Export.TIME, "Connection time as CSV, by activity, code and statement."),
    SESSIONS(Export.SESSIONS, "The servers' sessions over time as CSV, by client, activity and statement."),
    FINDINGS(Export.FINDINGS, "A CSV row for each finding, with its evidence."),
    CONNECTIONS(Export.CONNECTIONS, "Holders, waiters and server sessions as CSV: now, or as captured at timeouts."),
    JOURNAL(Export.JOURNAL, "A CSV row for each change, with its result."),
    REPORT(Export.REPORT, "One HTML file for a ticket: what happened and why, with the evidence below."),
    SUMMARY(Export.SUMMARY, "The report's first screen as Markdown, to save or to copy into a ticket."),
    CHART(null, "The four charts as a PNG picture, of up to " + ChartStrips.MAX_POOLS + " pools.");

    enum When {
        NOW("Now"),
        SHOWN("As in the charts"),
        WHOLE("Everything"),
        RANGE("From and to"),
        CONTINUOUS("From now on");

        final String label;

        When(String label) {
            this.label = label;
        }
    }

    /** Null for the picture, which only the window can draw. */
    final @Nullable Export export;

    final String description;

    ExportChoice(@Nullable Export export, String description) {
        this.export = export;
        this.description = description;
    }

    String label() {
        return export == null ? "Chart" : export.label();
    }

    String extension() {
        return export == null ? "png" : export.extension();
    }

    boolean mayHoldSql() {
        return this != SAMPLES && this != SERVICES && this != JOURNAL && this != CHART;
    }

    List<When> times(boolean live) {
        return Arrays.stream(When.values())
                .filter(when -> switch (when) {
                    case NOW -> live && (this == SAMPLES || this == CONNECTIONS);
                    case CONTINUOUS -> live && this == SAMPLES;
                    case SHOWN, WHOLE, RANGE -> true;
                })
                .toList();
    }
}
