package dev.poolscope.recording;

import static org.assertj.core.api.Assertions.assertThat;

import dev.poolscope.app.Workbench;
import dev.poolscope.change.Change;
import dev.poolscope.findings.Diagnosis;
import dev.poolscope.findings.Finding;
import dev.poolscope.findings.FindingKind;
import dev.poolscope.findings.FindingsService;
import dev.poolscope.monitor.FleetSnapshot;
import dev.poolscope.pool.Metric;
import dev.poolscope.pool.PoolId;
import dev.poolscope.pool.PoolReading;
import dev.poolscope.pool.Sample;
import dev.poolscope.pool.SourceKind;
import dev.poolscope.recording.event.FindingSpan;
import dev.poolscope.recording.store.Recording;
import dev.poolscope.recording.store.RecordingFile;
import dev.poolscope.recording.store.Retention;
import dev.poolscope.testing.PoolInfos;
import dev.poolscope.testing.Workbenches;
import dev.poolscope.util.SqlForm;
import dev.poolscope.workspace.Workspace;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EventLogTest {
    private final long since = System.currentTimeMillis();

    @TempDir
    Path folder;

    private Finding finding(FindingKind kind, String summary, @Nullable String method, Finding... symptoms) {
        return new Finding(
                kind,
                PoolId.hosted("orders"),
                null,
                "",
                Finding.Severity.SERIOUS,
                since,
                summary,
                List.of(),
                Finding.BiggerPool.UNKNOWN,
                "",
                null,
                method,
                Set.of(),
                List.of(symptoms),
                List.of());
    }

    /** What a recording holds of a finding that is raised, changes from round to round, and clears. */
    private Finding recorded(Finding raised, Finding... rounds) {
        Path file = folder.resolve("late.poolscope");
        try (Workbench workbench = Workbench.open(Workspace.EMPTY, Workbenches.options())) {
            workbench
                    .recordings()
                    .record(file, RecordingFile.IfExists.REFUSE, Retention.DEFAULT, SqlForm.NORMALIZED, _ -> true);
            FindingsService.Listener log = workbench.eventLog().findingsListener();
            log.raised(raised);
            for (Finding round : rounds) {
                log.diagnosed(Diagnosis.EMPTY.with(List.of(round), List.of()));
            }
            log.cleared(raised, since + 1);
        }
        try (Recording recording = Recording.open(file)) {
            List<FindingSpan> spans = recording.events().findings();
            assertThat(spans).extracting(FindingSpan::until).containsExactly(since + 1);
            return spans.getFirst().finding();
        }
    }

    @Test
    void aFindingWhoseStartMovesIsStillOneThatEnds() {
        Finding first = finding(FindingKind.LEAK, "It leaks.", null);
        Finding moved = first.as(first.severity(), since + 20);
        try (Workbench workbench = Workbench.open(Workspace.EMPTY, Workbenches.options())) {
            FindingsService.Listener log = workbench.eventLog().findingsListener();

            log.raised(first.as(Finding.Severity.WARNING, since));
            log.raised(moved);
            log.cleared(moved, since + 30);

            assertThat(workbench.eventLog().events().findings()).containsExactly(new FindingSpan(first, since + 30));
        }
    }

    @Test
    void aFindingIsKeptAsItWasWhenMostCallersWaited() {
        try (Workbench workbench = Workbench.open(Workspace.EMPTY, Workbenches.options())) {
            EventLog log = workbench.eventLog();
            Finding first = finding(FindingKind.LOCK_WAIT, "7 wait.", null);
            log.findingsListener().raised(first);
            for (int waiting : List.of(7, 29, 2)) {
                var pool = new PoolReading(
                        PoolInfos.bare(PoolId.hosted("orders"), SourceKind.HOSTED),
                        PoolReading.Phase.RUNNING,
                        Sample.at(since).set(Metric.WAITING, waiting).build(),
                        null);
                log.refine(
                        finding(FindingKind.LOCK_WAIT, waiting + " wait.", null),
                        new FleetSnapshot(since, List.of(pool), List.of(), List.of()));
            }
            log.findingsListener().cleared(first, since + 1);

            assertThat(log.events().findings())
                    .extracting(span -> span.finding().summary())
                    .containsExactly("29 wait.");
        }
    }

    @Test
    void anEditOfTheWorkspaceIsJournalledButIsNoEvent() {
        try (Workbench workbench = Workbench.open(Workspace.EMPTY, Workbenches.options())) {
            workbench.changes().applyEdit(new Change.Mute("oversized", true));

            assertThat(workbench.journal().entries()).hasSize(1);
            assertThat(workbench.eventLog().events().changes()).isEmpty();
        }
    }

    @Test
    void aMethodThatComesLateIsRecordedWithItsSentence() {
        Finding leak = recorded(
                finding(FindingKind.LEAK, "Something leaks.", null),
                finding(FindingKind.LEAK, "Orders.place leaks.", "Orders.place"),
                finding(FindingKind.LEAK, "Web.post leaks.", "Web.post"));

        assertThat(leak.method()).isEqualTo("Orders.place");
        assertThat(leak.summary()).isEqualTo("Orders.place leaks.");
    }

    @Test
    void symptomsThatComeLateAddUpUnderTheFirstSentence() {
        Finding lock = recorded(
                finding(FindingKind.LOCK_WAIT, "9 wait.", null),
                finding(FindingKind.LOCK_WAIT, "5 wait.", null, finding(FindingKind.EXHAUSTED, "A queue.", null)),
                finding(FindingKind.LOCK_WAIT, "1 waits.", null, finding(FindingKind.SLOW_SQL, "Slow.", null)));

        assertThat(lock.summary()).isEqualTo("9 wait.");
        assertThat(lock.symptoms())
                .extracting(Finding::kind)
                .containsExactly(FindingKind.EXHAUSTED, FindingKind.SLOW_SQL);
    }
}
