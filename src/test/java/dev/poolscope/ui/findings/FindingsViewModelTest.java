package dev.poolscope.ui.findings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.poolscope.findings.Diagnosis;
import dev.poolscope.findings.Finding;
import dev.poolscope.findings.FindingKind;
import dev.poolscope.findings.Remedy;
import dev.poolscope.pool.PoolId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class FindingsViewModelTest {

    private final FindingsViewModel model = new FindingsViewModel();

    private static Finding leak(String pool, Remedy remedy) {
        return new Finding(
                FindingKind.LEAK,
                PoolId.hosted(pool),
                null,
                "",
                Finding.Severity.SERIOUS,
                0,
                "",
                List.of(),
                Finding.BiggerPool.UNKNOWN,
                "",
                remedy);
    }

    private void find(String... pools) {
        model.update(Diagnosis.EMPTY.with(
                Stream.of(pools).map(pool -> leak(pool, null)).toList(), List.of()));
    }

    @Test
    void theSelectionStaysWithItsFindingUntilThatClears() {
        find("b");
        find("a", "b");
        assertThat(model.selected()).contains(model.rows().getLast());
        assertThat(model.tally()).isEqualTo("2 findings · 0 pools checked");

        find("a", "c");
        assertThat(model.selected()).contains(model.rows().getFirst());
    }

    @Test
    void aRemedyIsRefusedWhenReadOnlyOrWhenItsWorkHasGone() {
        Finding close = leak("a", new Remedy.CloseConnections(Remedy.Closing.HELD, List.of()));
        Finding resize = leak("a", new Remedy.Resize("Resize", PoolId.hosted("a"), 5));
        Finding budget = leak("a", new Remedy.OpenBudget("Open"));
        Optional<String> readOnly = Optional.of("Read-only");

        assertThat(new FindingsViewModel.Row(close, false).canRemedy(Optional.empty()))
                .isTrue();
        assertThat(new FindingsViewModel.Row(close, true).canRemedy(Optional.empty()))
                .isFalse();
        assertThat(new FindingsViewModel.Row(resize, true).canRemedy(Optional.empty()))
                .isTrue();
        assertThat(new FindingsViewModel.Row(resize, false).obstacle(readOnly)).isEqualTo(readOnly);
        assertThat(new FindingsViewModel.Row(budget, false).canRemedy(readOnly)).isTrue();
    }

    @Test
    void aMuteCountsWhatItHides() {
        model.update(new Diagnosis(
                List.of(),
                Set.of(),
                Map.of(),
                List.of(leak("a", null), leak("b", null)),
                List.of(),
                Diagnosis.EMPTY.basis(),
                2,
                0));
        assertThat(model.mutes(List.of("leak", "leak:a", "leak:c")))
                .extracting(FindingsViewModel.Mute::hidden)
                .containsExactly(2L, 1L, 0L);
    }
}
