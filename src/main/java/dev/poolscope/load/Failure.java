package dev.poolscope.load;

import dev.poolscope.model.BadInputException;
import dev.poolscope.model.Fault;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.util.Objects;

/**
 * Why a pass failed.
 *
 * @param key equal for failures of the same cause
 * @param line in the script; 0 if the failure has no place there
 */
public record Failure(Kind kind, String key, int line, String message) {
    static final Failure OTHER = new Failure(Kind.SERVER, "other", 0, "Other causes.");
    private static final Failure TIMED_OUT = new Failure(Kind.TIMEOUT, "timeout", 0, "Timed out waiting for the pool.");
    private static final int LONGEST_MESSAGE = 300;

    public enum Kind {
        TIMEOUT,
        REFUSAL,
        /** The script is wrong, so trying again will not help. */
        SCRIPT,
        SERVER
    }

    /** The pool had all its connections out, rather than being unable to open any. */
    public boolean isPoolFull() {
        return kind == Kind.REFUSAL || equals(TIMED_OUT);
    }

    static Failure of(Exception failure, String script, int line) {
        String text = firstLine(failure);
        if (failure instanceof SQLTransientConnectionException) {
            Throwable cause = failure.getCause();
            return text.contains("connection limit reached")
                    ? new Failure(Kind.REFUSAL, "refusal", 0, "Refused by the pool: connection limit reached.")
                    : cause == null
                            ? TIMED_OUT
                            : new Failure(
                                    Kind.TIMEOUT,
                                    "timeout with cause",
                                    0,
                                    "Timed out, as the pool cannot connect: " + firstLine(cause));
        }
        String state = failure instanceof SQLException sql ? Objects.requireNonNullElse(sql.getSQLState(), "") : "";
        String place = line == 0 ? "" : script + ", line " + line + ": ";
        boolean namedStatement = state.equals("42P05") || state.equals("26000");
        String advice = namedStatement
                ? "; behind PgBouncer in transaction mode, add prepareThreshold=0 to the URL"
                : state.equals("25006") ? "; this load is read-only unless writes are allowed" : "";
        boolean inScript = line > 0
                && (failure instanceof BadInputException
                        || state.equals("25006")
                        || state.equals("0A000")
                        || (state.startsWith("42") && !namedStatement));
        return new Failure(
                inScript ? Kind.SCRIPT : Kind.SERVER,
                place + state,
                line,
                place + text + (state.isEmpty() ? "" : " (" + state + ")") + advice);
    }

    static String firstLine(Throwable failure) {
        String line = Fault.of(failure).message().lines().findFirst().orElse("").replaceFirst("^ERROR: ", "");
        return line.length() > LONGEST_MESSAGE ? line.substring(0, LONGEST_MESSAGE) + "…" : line;
    }
}
