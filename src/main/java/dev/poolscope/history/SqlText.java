package dev.poolscope.history;

import dev.poolscope.model.Evidence;
import dev.poolscope.model.Finding;
import dev.poolscope.model.Redaction;
import java.util.List;
import java.util.regex.Pattern;

/** SQL on its way out of Poolscope. */
public final class SqlText {
    private static final Pattern PASSWORD_CLAUSE =
            Pattern.compile("(?is)\\b(password(?=\\s*+[eu]?&?['$])|identified\\s++by\\b).*");

    private SqlText() {}

    /** The finding with no remedy, and its SQL left out or else cleared of the passwords that can be recognised. */
    public static Finding cleared(Finding finding, boolean keepSql) {
        List<Evidence> evidence = finding.evidence().stream()
                .map(fact -> new Evidence(
                        fact.label(), fact.text(), keepSql && fact.sql() != null ? withoutPasswords(fact.sql()) : null))
                .toList();
        return new Finding(
                finding.kind(),
                finding.pool(),
                finding.server(),
                finding.topic(),
                finding.severity(),
                finding.since(),
                finding.summary(),
                evidence,
                finding.biggerPool(),
                finding.advice(),
                null);
    }

    /** Cuts a statement off where it sets a password, since the end of a quoted one cannot be told in cut text. */
    static String withoutPasswords(String sql) {
        return Redaction.scrub(PASSWORD_CLAUSE.matcher(sql).replaceFirst("$1 ****"));
    }
}
