package dev.poolscope.ui.history;

import dev.poolscope.pool.PoolId;
import dev.poolscope.recording.event.Events;
import dev.poolscope.recording.event.Excerpt;
import dev.poolscope.recording.event.FindingSpan;
import dev.poolscope.recording.event.Histories;
import dev.poolscope.recording.report.PoolSummary;
import dev.poolscope.recording.store.Recording;
import dev.poolscope.ui.chart.TimeView;
import dev.poolscope.ui.kit.Tone;
import dev.poolscope.util.BadInputException;
import dev.poolscope.util.SqlForm;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleObjectProperty;

/** An open recording, and what is being looked at in it. After {@link #read} it belongs to the FX thread. */
final class ReplayViewModel {
    /** What a jump shows around its event, unless the charts are already closer. */
    private static final long JUMP_SPAN = Duration.ofMinutes(5).toMillis();

    /** Trouble that begins after this much calm is another incident. */
    private static final long INCIDENT_PAUSE = Duration.ofMinutes(3).toMillis();

    final Recording recording;
    final Events events;
    final Histories histories;
    final List<String> servers;
    private final SqlForm sql;
    final List<Landmark> landmarks;
    final List<PoolSummary> pools;
    final TimeView.Range whole;
    final TimeView time;
    final ObjectProperty<List<PoolId>> selected;
    final ObjectProperty<Optional<Landmark>> current = new SimpleObjectProperty<>(Optional.empty());

    private ReplayViewModel(Recording recording) {
        this.recording = recording;
        events = recording.events();
        histories = recording.histories();
        servers = histories.sessions().servers();
        sql = recording.sqlForm();
        landmarks = Landmark.in(events);
        whole = new TimeView.Range(events.earliest(recording.start()), events.latest(recording.end()));
        pools = PoolSummary.worstFirst(recording, recording.poolsAndServices(), whole.from(), whole.to());
        selected = new SimpleObjectProperty<>(
                pools.stream().limit(1).map(PoolSummary::pool).toList());
        // The span is the whole recording, which is what the charts' space bar goes back to.
        time = new TimeView(Duration.ofMillis(Math.max(2_000, whole.span())), whole.to());
    }

    /** Shows the whole of the latest incident, from its first timeout or serious finding, in the worst pool if that had one. */
    private void showLatestIncident() {
        var incident = new ArrayList<Landmark>();
        long end = Long.MIN_VALUE;
        for (Landmark landmark : landmarks) {
            if (landmark.tone() == Tone.DANGER) {
                if (landmark.time() > end + INCIDENT_PAUSE) {
                    incident.clear();
                }
                incident.add(landmark);
                end = Math.max(
                        end,
                        landmark.event() instanceof FindingSpan span
                                ? Objects.requireNonNullElse(span.until(), whole.to())
                                : landmark.time());
            }
        }
        if (!incident.isEmpty()) {
            long start = incident.getFirst().time();
            jumpTo(incident.stream()
                    .filter(one -> isOfSelected(one.pools()))
                    .findFirst()
                    .orElse(incident.getFirst()));
            if (start < time.range().from() || end > time.range().to()) {
                centre((start + end) / 2, end - start + INCIDENT_PAUSE);
            }
        }
    }

    /** What happened in a replica happened in its service too. */
    private boolean isOfSelected(List<PoolId> concerned) {
        return !Collections.disjoint(concerned, selected.get())
                || !Collections.disjoint(concerned, recording.members(selected.get()));
    }

    /** It blocks. */
    static ReplayViewModel read(Path file) {
        Recording recording = Recording.open(file);
        try {
            if (recording.isEmpty()) {
                throw new BadInputException(file + " holds no samples yet.");
            }
            var replay = new ReplayViewModel(recording);
            replay.showLatestIncident();
            return replay;
        } catch (RuntimeException e) {
            recording.close();
            throw e;
        }
    }

    /** Shows this much around a time, staying inside the recording. */
    void centre(long middle, long span) {
        long shown = Math.min(span, whole.span());
        long from = Math.clamp(middle - shown / 2, whole.from(), whole.to() - shown);
        time.show(from, from + shown);
    }

    /** Zooms around the current event while that is in view. */
    void zoomTo(long span) {
        centre(currentInView().map(Landmark::time).orElseGet(this::middle), span);
    }

    long middle() {
        return time.range().from() + time.range().span() / 2;
    }

    private Optional<Landmark> currentInView() {
        return current.get()
                .filter(landmark -> landmark.time() >= time.range().from()
                        && landmark.time() <= time.range().to());
    }

    /** The next or previous event: counted from the current one while it is in view, else from the edge of the view. */
    Optional<Landmark> neighbour(boolean later) {
        List<Landmark> ahead = later ? landmarks : landmarks.reversed();
        return currentInView()
                .map(from -> ahead.stream().skip(ahead.indexOf(from) + 1L))
                .orElseGet(() -> ahead.stream()
                        .filter(landmark -> later
                                ? landmark.time() >= time.range().from()
                                : landmark.time() <= time.range().to()))
                .findFirst();
    }

    void jumpTo(Landmark landmark) {
        List<PoolId> known = landmark.pools().stream()
                .filter(recording.poolsAndServices()::contains)
                .toList();
        if (!known.isEmpty() && !isOfSelected(known)) {
            selected.set(List.of(known.getFirst()));
        }
        current.set(Optional.of(landmark));
        centre(landmark.time(), Math.min(JUMP_SPAN, time.range().span()));
    }

    /** All pools over the range in view, with statements as they may go to the clipboard. */
    Excerpt shown() {
        return Excerpt.of(
                histories,
                events,
                recording.pools(),
                time.range().from(),
                time.range().to(),
                SqlForm.NORMALIZED);
    }

    ExportSubject subject() {
        return new ExportSubject(histories, events, selected.get(), time.range(), whole, sql, recording.file());
    }
}
