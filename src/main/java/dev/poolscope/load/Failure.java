package dev.poolscope.load;

import dev.poolscope.load.script.ScriptException;
import dev.poolscope.server.DriverError;
import dev.poolscope.server.ErrorCause;
import dev.poolscope.server.Vendor;
import dev.poolscope.source.RoutingException;
import dev.poolscope.util.BadInputException;
import dev.poolscope.util.Fault;
import dev.poolscope.util.Redaction;
import dev.poolscope.util.Words;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Why a pass failed.
 *
 * @param key equal for failures of the same cause
 * @param script its name; empty for a failure of the pool
 * @param line in the script; 0 if the failure has no place there
 */
public record Failure(Kind kind, String key, String script, int line, String message) {
    private Failure(Kind kind, String key, String message) {
        this(kind, key, "", 0, message);
    }

    static final Failure OTHER = new Failure(Kind.SERVER, "other", "Other causes.");
    private static final Failure TIMED_OUT = new Failure(Kind.TIMEOUT, "timeout", "Timed out waiting for the pool.");
    /** The SQLSTATE of a hosted pool's refusal. A HikariCP timeout without a cause has none. */
    private static final String REFUSED = "08004";

    private static final Set<ErrorCause> SCRIPT_CAUSES =
            Set.of(ErrorCause.BAD_STATEMENT, ErrorCause.NO_PRIVILEGE, ErrorCause.WRITE_WHILE_READ_ONLY);
    private static final int MAX_MESSAGE = 300;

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

    /** The message without the script's name and line. */
    String problem() {
        return message.substring(place(script, line).length());
    }

    private static String place(String script, int line) {
        return line == 0 ? "" : script + ", line " + line + ": ";
    }

    /** The values are left out, since a server quotes one that it cannot take. */
    static Failure of(Exception failure, Vendor server, String script, int line, Stream<String> values) {
        DriverError error = DriverError.of(server, failure);
        String text = firstLine(failure);
        if (failure instanceof ScriptException refusal) {
            String place = place(refusal.script(), refusal.line());
            String problem = Redaction.withoutValues(text.substring(place.length()), values);
            return new Failure(Kind.SCRIPT, text, refusal.script(), refusal.line(), place + problem);
        } else if (failure instanceof SQLTransientConnectionException) {
            Throwable cause = failure.getCause();
            return cause == null && REFUSED.equals(error.sqlState())
                    ? new Failure(Kind.REFUSAL, "refusal", "Refused by the pool: connection limit reached.")
                    : cause == null
                            ? TIMED_OUT
                            : new Failure(
                                    Kind.TIMEOUT,
                                    "timeout with cause",
                                    "Timed out, as the pool cannot connect: " + firstLine(cause));
        }
        String state = error.sqlState();
        String place = place(script, line);
        ErrorCause cause = error.cause();
        String advice = switch (cause) {
            case NAMED_STATEMENT -> "; behind PgBouncer in transaction mode, add prepareThreshold=0 to the URL";
            case WRITE_WHILE_READ_ONLY -> "; this load is read-only unless writes are allowed";
            default -> "";
        };
        boolean inScript = line > 0
                && (failure instanceof BadInputException
                        || failure instanceof RoutingException
                        || SCRIPT_CAUSES.contains(cause));
        return new Failure(
                inScript ? Kind.SCRIPT : Kind.SERVER,
                place + state + (inScript ? " in script" : ""),
                script,
                line,
                place + Redaction.withoutValues(text, values) + (state.isEmpty() ? "" : " (" + state + ")") + advice);
    }

    static String firstLine(Throwable failure) {
        String line = failure instanceof SQLException
                ? DriverError.of(Vendor.OTHER, failure).reason()
                : Fault.of(failure).message().lines().findFirst().orElse("");
        return Words.shortened(line, MAX_MESSAGE);
    }
}
