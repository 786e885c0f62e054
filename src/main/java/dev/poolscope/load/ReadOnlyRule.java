package dev.poolscope.load;

import dev.poolscope.load.script.Script;
import dev.poolscope.load.script.ScriptException;
import dev.poolscope.load.script.Step;
import dev.poolscope.util.BadInputException;
import dev.poolscope.util.SqlMask;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Lets only queries through. The read-only transaction around them is the real guard; this refuses early, by line, and
 * covers what such a transaction does not stop: DDL on Oracle, and switching it off. {@link CallGuard} checks the calls.
 */
final class ReadOnlyRule {
    private static final Pattern FIRST_WORD = Pattern.compile("[\\s(]*+(\\w*+)");
    private static final Set<String> QUERIES = Set.of("SELECT", "WITH", "VALUES", "TABLE", "SHOW", "EXPLAIN");
    private static final Pattern WITHIN_TRANSACTION = Pattern.compile(
            "(?i)\\s*+(set\\s++(local|transaction)|savepoint|release|rollback\\s++((work|transaction)\\s++)?to"
                    + "|declare\\s++\\S++\\s++(no\\s++)?(scroll\\s++)?cursor\\s++for|fetch|move|close)\\b");
    private static final Pattern WRITES = Pattern.compile(
            "(?i)(?<![\\w$.])(?!(?<=`)\\w++`)(insert(?=\\s++into)|delete(?=\\s++from)|merge(?=\\s++into)|update|into|read\\s++write"
                    + "|pragma|next\\s++value)(?![\\w$])");
    /** Oracle's and H2's syntax for a sequence, which is no function in their catalogues. */
    private static final Pattern NEXTVAL = Pattern.compile("(?i)\\bnextval\\b");

    private static final Pattern SWITCHES_OFF =
            Pattern.compile("(?i)\\bset(_config)?\\b[^;]{0,200}transaction_read_only");

    private ReadOnlyRule() {}

    static void check(Script script) {
        script.allSteps().forEach(step -> {
            if (step instanceof Step.Query query) {
                try {
                    check(query.sql().text());
                } catch (BadInputException refusal) {
                    throw new ScriptException(script.name(), step.line(), String.valueOf(refusal.getMessage()));
                }
            }
        });
    }

    static void check(String sql) {
        String code = SqlMask.mask(sql);
        for (String statement : code.split(";", -1)) {
            String verb = firstWord(statement);
            if (verb.equals("SET") && !WITHIN_TRANSACTION.matcher(statement).lookingAt()) {
                throw new BadInputException("SET would stay on the pooled connection, and this load is read-only;"
                        + " use SET LOCAL inside a transaction, or allow writes.");
            } else if (!QUERIES.contains(verb)
                    && !WITHIN_TRANSACTION.matcher(statement).lookingAt()) {
                throw refusal((verb.isEmpty() ? "this" : verb) + " is not a query");
            }
        }
        Matcher writes = WRITES.matcher(code);
        if (writes.find()) {
            throw refusal(writes.group().toUpperCase(Locale.ROOT) + " writes or locks rows");
        } else if (NEXTVAL.matcher(code).find()) {
            throw refusal("nextval has an effect that a rollback does not undo");
        } else if (SWITCHES_OFF.matcher(sql).find()) {
            throw refusal("this changes the read-only setting");
        } else if (sql.indexOf(';') >= 0 && (sql.contains("\\'") || code.contains("//"))) {
            // Servers disagree on where such a text or comment ends, so a second statement could hide in it.
            throw refusal("a semicolon beside \\' or // may hide a second statement");
        }
    }

    private static String firstWord(String statement) {
        Matcher word = FIRST_WORD.matcher(statement);
        return word.lookingAt() ? word.group(1).toUpperCase(Locale.ROOT) : "";
    }

    private static BadInputException refusal(String reason) {
        return new BadInputException(reason + ", and this load is read-only; allow writes to run it.");
    }
}
