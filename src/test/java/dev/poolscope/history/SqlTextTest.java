package dev.poolscope.history;

import static org.assertj.core.api.Assertions.assertThat;

import dev.poolscope.model.Evidence;
import dev.poolscope.model.Finding;
import dev.poolscope.model.FindingKind;
import java.util.List;
import org.junit.jupiter.api.Test;

class SqlTextTest {
    @Test
    void aFindingLeavesWithoutItsPasswordsEvenWhenSqlIsWanted() {
        var finding = new Finding(
                FindingKind.LOCK_WAIT,
                Samples.ORDERS,
                null,
                "",
                Finding.Severity.SERIOUS,
                0,
                "",
                List.of(
                        new Evidence("Blocker", "Session 9", "alter role app password 'tiger'"),
                        new Evidence("Blocker", "Session 8", "ALTER USER app IDENTIFIED BY tiger")),
                Finding.BiggerPool.UNKNOWN,
                "",
                null);

        assertThat(SqlText.cleared(finding, true).evidence())
                .extracting(Evidence::sql)
                .containsExactly("alter role app password ****", "ALTER USER app IDENTIFIED BY ****");
        assertThat(SqlText.cleared(finding, false).evidence())
                .extracting(Evidence::sql)
                .containsOnlyNulls();
    }
}
