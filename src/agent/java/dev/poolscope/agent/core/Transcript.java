package dev.poolscope.agent.core;

import java.sql.Connection;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What one borrow did. Only the connection's holder writes to it, and it is read once the borrow has ended. */
final class Transcript {
    /** In characters, roughly. */
    static final int MAX_SIZE = 500_000;

    private static final int STEP_SIZE = 100;
    private static final Object[] NO_VALUES = {};

    private final Transcriber owner;
    private final long borrowedAt;
    private final List<TranscriptStep> steps = new ArrayList<>();
    private volatile boolean open = true;
    private volatile @Nullable String obstacle;
    private boolean autoCommit;
    private boolean inTransaction;
    private boolean unwrapped;
    private String isolation = "";
    private int size;
    private long callStart;
    private long lastCallEnd;
    private long returnedAt;

    Transcript(Transcriber owner, boolean autoCommit, long now) {
        this.owner = owner;
        this.autoCommit = autoCommit;
        borrowedAt = now;
        lastCallEnd = now;
    }

    boolean needsDriverInterfaces() {
        return owner.needsDriverInterfaces();
    }

    boolean isOpen() {
        return open;
    }

    int size() {
        return STEP_SIZE + (obstacle == null ? size : 0);
    }

    boolean mayReturnKey(String sql) {
        return owner.mayReturnKey(sql);
    }

    /** Stops listening, since the borrow cannot be replayed. Any thread may call it. */
    void giveUp(String reason) {
        if (open) {
            obstacle = reason;
            open = false;
        }
    }

    void callStarts() {
        callStart = System.nanoTime();
    }

    void noteUnwrap() {
        unwrapped = true;
    }

    void setIsolation(int level) {
        isolation = level == Connection.TRANSACTION_SERIALIZABLE
                ? "ISOLATION LEVEL SERIALIZABLE"
                : level == Connection.TRANSACTION_REPEATABLE_READ ? "ISOLATION LEVEL REPEATABLE READ" : "";
    }

    void setAutoCommit(boolean on) {
        if (on) {
            end("COMMIT");
        }
        autoCommit = on;
    }

    /** Counts towards the limit at once, since a batch may grow for long before it runs. */
    TranscriptStep statement(String sql, @Nullable Object[] values) {
        size += STEP_SIZE + sql.length();
        for (Object value : values) {
            size += ParameterValues.size(value);
        }
        if (size > MAX_SIZE) {
            giveUp("TOO_LARGE");
        }
        return new TranscriptStep("SQL", sql, values);
    }

    /** One call to the server has ended. */
    void ran(List<TranscriptStep> sent) {
        if (!autoCommit && !inTransaction) {
            inTransaction = true;
            steps.add(new TranscriptStep("BEGIN", isolation, NO_VALUES));
        }
        sent.get(0).pauseNanos = callStart - lastCallEnd;
        for (int i = 0; i < sent.size(); i++) {
            sent.get(i).batched = i > 0;
            steps.add(sent.get(i));
        }
        lastCallEnd = System.nanoTime();
    }

    void end(String kind) {
        if (inTransaction) {
            ran(Collections.singletonList(new TranscriptStep(kind, "", NO_VALUES)));
            inTransaction = false;
        }
    }

    void close(long now) {
        if (open && inTransaction) {
            steps.add(new TranscriptStep("ROLLBACK", "", NO_VALUES));
        }
        open = false;
        returnedAt = now;
        if (obstacle != null) {
            steps.clear();
        }
    }

    /** For a borrow that has not ended, whose steps still belong to its holder. */
    Transcript abandon(String reason, long now) {
        giveUp(reason);
        Transcript stub = new Transcript(owner, true, borrowedAt);
        stub.giveUp(reason);
        stub.close(now);
        return stub;
    }

    Json toJson() {
        List<Json> written = new ArrayList<>();
        steps.forEach(step -> written.add(step.toJson()));
        return new Json()
                .put("heldNanos", returnedAt - borrowedAt)
                .put("lastPauseNanos", returnedAt - lastCallEnd)
                .put("unwrapped", unwrapped)
                .put("obstacle", obstacle)
                .put("steps", written);
    }
}
