package dev.poolscope.findings;

import dev.poolscope.findings.Finding.BiggerPool;
import dev.poolscope.findings.Finding.Severity;
import dev.poolscope.pool.Setting;
import dev.poolscope.server.JdbcUrl;
import dev.poolscope.server.Vendor;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A test query is set although the driver checks connections by itself. */
final class TestQueryRule extends Rule {

    TestQueryRule() {
        super(FindingKind.SETTINGS, Scope.ANY_POOL);
    }

    @Override
    Optional<Finding> check(PoolCase pool, List<Finding> earlier) {
        String query = pool.info().settings().text(Setting.CONNECTION_TEST_QUERY);
        if (query.isBlank()
                || JdbcUrl.observed(pool.info().url())
                        .filter(url -> url.vendor() != Vendor.OTHER)
                        .isEmpty()) {
            return Optional.empty();
        }
        String key = pool.info().keyOf(Setting.CONNECTION_TEST_QUERY, "test query");
        return draft(pool, "The pool has a " + key + ", although its driver has a cheaper check of its own.")
                .topic("test-query")
                .severity(Severity.NOTE)
                .fact(
                        key,
                        pool.info().checksBeforeLending()
                                ? "Runs before a connection that has been idle is lent"
                                : "Runs whenever the pool checks a connection",
                        query)
                .remedy(
                        pool.isEditable(),
                        new Remedy.ChangeSettings(
                                "Remove the query", pool.id(), Map.of(Setting.CONNECTION_TEST_QUERY, "")))
                .advise(
                        BiggerPool.DOES_NOT_HELP,
                        "Remove " + key + ", unless it checks more than that the connection is alive.");
    }
}
