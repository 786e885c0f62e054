package dev.poolscope.load;

import dev.poolscope.load.script.Script;
import dev.poolscope.load.script.ScriptException;
import dev.poolscope.load.script.Step;
import dev.poolscope.server.Vendor;
import dev.poolscope.server.jdbc.LoadRules;
import dev.poolscope.server.jdbc.SqlNames;
import dev.poolscope.server.jdbc.SqlNames.Name;
import dev.poolscope.util.BadInputException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a read-only load on one database from calling what a rollback would not undo. The server's catalogue decides,
 * once for each name. Thread-safe.
 */
final class CallGuard {
    private static final int MAX_REMEMBERED = 20_000;
    /** It calls nothing, and no query may come before SET TRANSACTION. */
    private static final Pattern LONE_SET = Pattern.compile("(?i)\\s*+set\\s[^;]*+");

    private final LoadRules rules;
    private final Set<Name> allowed = ConcurrentHashMap.newKeySet();
    private boolean scriptsChecked;
    private @Nullable ScriptException refusal;

    CallGuard(Vendor server) {
        rules = LoadRules.of(server);
    }

    /** Checks every statement before the first one runs. Later callers wait for that answer, and share it. */
    synchronized void checkScripts(Workload workload, Connection connection) throws SQLException {
        if (!scriptsChecked) {
            refusal = firstRefusal(workload, connection);
            scriptsChecked = true;
        }
        if (refusal != null) {
            throw refusal;
        }
    }

    private @Nullable ScriptException firstRefusal(Workload workload, Connection connection) throws SQLException {
        for (Weighted<Script> script : workload.scripts()) {
            for (Step step : script.item().allSteps().toList()) {
                try {
                    if (step instanceof Step.Query query) {
                        check(query.sql().text(), connection);
                    }
                } catch (BadInputException refused) {
                    return new ScriptException(script.item().name(), step.line(), String.valueOf(refused.getMessage()));
                }
            }
        }
        return null;
    }

    void check(String sql, Connection connection) throws SQLException {
        String code = rules.codeToCheck(sql);
        if (!code.equals(sql)) {
            ReadOnlyRule.check(code);
        }
        Set<Name> names = SqlNames.in(code);
        names.removeIf(allowed::contains);
        names.remove(new Name(SqlNames.Use.WORD, "", "select"));
        if (names.isEmpty() || LONE_SET.matcher(code).matches()) {
            return;
        }
        Optional<String> objection = rules.objection(connection, names);
        if (objection.isPresent()) {
            throw new BadInputException("this uses " + objection.get()
                    + ". A rollback may not undo its effect, and this load is read-only; allow writes to run it.");
        }
        if (allowed.size() > MAX_REMEMBERED) {
            allowed.clear();
        }
        allowed.addAll(names);
    }
}
