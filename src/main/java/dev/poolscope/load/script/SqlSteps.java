package dev.poolscope.load.script;

import dev.poolscope.util.SqlMask;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Turns SQL commands into steps. Transaction control becomes JDBC calls, since Oracle has no BEGIN. */
final class SqlSteps {
    private static final Pattern BEGIN = Pattern.compile(
            "(?is)(?:begin(?:\\s++(?:work|transaction))?|start\\s++transaction)(\\s++(?:isolation|read|not|deferrable)\\s?.*)?");
    private static final Pattern END = Pattern.compile(
            "(?i)(?:(commit|end)|rollback|abort)(?:\\s++(?:work|transaction))?(?:\\s++and\\s++(?:no\\s++chain|(chain)))?");
    private static final Pattern PROCEDURAL_BLOCK = Pattern.compile("(?i)(begin|declare)\\b");

    private SqlSteps() {}

    static List<Step> of(int line, List<String> parts) {
        String first = code(parts.getFirst());
        if (PROCEDURAL_BLOCK.matcher(first).lookingAt()
                && transactionSteps(line, first).isEmpty()) {
            return List.of(query(line, parts));
        }
        List<Step> steps = new ArrayList<>();
        List<String> joined = new ArrayList<>();
        for (String part : parts) {
            String code = code(part);
            List<Step> transaction = transactionSteps(line, code);
            if (!transaction.isEmpty()) {
                flush(line, joined, steps);
                steps.addAll(transaction);
            } else if (!code.isEmpty()) {
                joined.add(part);
            }
        }
        flush(line, joined, steps);
        return steps;
    }

    private static void flush(int line, List<String> joined, List<Step> steps) {
        if (!joined.isEmpty()) {
            steps.add(query(line, joined));
            joined.clear();
        }
    }

    private static List<Step> transactionSteps(int line, String code) {
        Matcher begin = BEGIN.matcher(code);
        if (begin.matches()) {
            return begin.group(1) == null
                    ? List.of(new Step.Begin(line))
                    : List.of(new Step.Begin(line), query(line, List.of("SET TRANSACTION" + begin.group(1))));
        }
        Matcher end = END.matcher(code);
        if (!end.matches()) {
            return List.of();
        }
        var ending = new Step.End(line, end.group(1) != null);
        return end.group(2) == null ? List.of(ending) : List.of(ending, new Step.Begin(line));
    }

    private static Step query(int line, List<String> parts) {
        return new Step.Query(line, new SqlTemplate(String.join(";", parts).strip()), null);
    }

    private static String code(String sql) {
        return SqlMask.mask(sql).strip();
    }
}
