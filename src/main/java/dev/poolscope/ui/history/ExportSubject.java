package dev.poolscope.ui.history;

import dev.poolscope.monitor.history.Timeline;
import dev.poolscope.pool.PoolId;
import dev.poolscope.recording.event.Events;
import dev.poolscope.recording.event.Histories;
import dev.poolscope.sessions.SessionSource;
import dev.poolscope.ui.chart.TimeView;
import dev.poolscope.ui.screen.ScreenContext;
import dev.poolscope.util.SqlForm;
import java.nio.file.Path;
import java.util.List;
import java.util.LongSummaryStatistics;
import org.jspecify.annotations.Nullable;

/**
 * What the export dialog works on: the live history or a replay.
 *
 * @param sql the fullest form in which it has statements
 * @param recording null when live
 */
record ExportSubject(
        Histories histories,
        Events events,
        List<PoolId> selected,
        TimeView.Range shown,
        TimeView.Range whole,
        SqlForm sql,
        @Nullable Path recording) {

    static ExportSubject live(ScreenContext context, Histories histories, Events events) {

        long end = context.monitor().latest().time();
        // A server may have been watched for longer than any pool.
        var starts = new LongSummaryStatistics();
        context.monitor().history().start().ifPresent(starts);
        SessionSource sessions = histories.sessions();
        sessions.servers().forEach(server -> sessions.scan(server, 0, end, sample -> starts.accept(sample.time())));
        long start = starts.getCount() > 0
                ? starts.getMin()
                : end - context.timeView().range().span();
        return new ExportSubject(
                histories,
                events,
                context.selectedPools(),
                context.timeView().range(),
                new TimeView.Range(events.earliest(start), events.latest(end)),
                SqlForm.WHOLE,
                null);
    }

    Timeline timeline() {
        return histories.samples();
    }

    boolean isLive() {
        return recording == null;
    }
}
