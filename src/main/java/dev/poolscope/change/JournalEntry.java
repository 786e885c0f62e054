package dev.poolscope.change;

import dev.poolscope.pool.PoolId;
import java.util.List;

/**
 * One change and how it stands. A change is written again, under the same id, each time its status moves. It holds
 * no SQL text and no secret.
 *
 * @param time when it was asked for, in epoch milliseconds
 * @param user the operating system's user
 * @param pools those it touches, for chart markers
 * @param action such as "Resize orders from 4 to 16"
 * @param result such as "16 of 16 connections after 0.4 s"
 * @param workspaceEdit whether it changed only Poolscope's own workspace; not stored
 */
public record JournalEntry(
        String id,
        long time,
        String user,
        List<PoolId> pools,
        String action,
        Status status,
        String result,
        boolean workspaceEdit) {
    public JournalEntry(
            String id, long time, String user, List<PoolId> pools, String action, Status status, String result) {
        this(id, time, user, pools, action, status, result, false);
    }

    public enum Status {
        RUNNING("running"),
        /** Seen to have taken effect. */
        DONE("done"),
        /** Carried out, but its effect could not be seen or has not come yet. */
        UNVERIFIED("unverified"),
        /** Not carried out, since its target had gone. */
        SKIPPED("skipped"),
        FAILED("failed");

        private final String label;

        Status(String label) {
            this.label = label;
        }

        public String label() {
            return label;
        }
    }
}
