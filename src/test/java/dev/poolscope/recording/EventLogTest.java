package dev.poolscope.recording;

import static org.assertj.core.api.Assertions.assertThat;

import dev.poolscope.app.Workbench;
import dev.poolscope.findings.Diagnosis;
import dev.poolscope.findings.Finding;
import dev.poolscope.findings.FindingKind;
import dev.poolscope.findings.FindingsService;
import dev.poolscope.pool.PoolId;
import dev.poolscope.recording.event.FindingSpan;
import dev.poolscope.recording.store.Recording;
import dev.poolscope.recording.store.RecordingFile;
import dev.poolscope.recording.store.Retention;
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
