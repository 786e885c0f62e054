package dev.poolscope.change;

/**
 * What the replica that was resized first showed.
 *
 * @param sentence what was seen, with its figures
 */
public record CanaryResult(String instance, Kind kind, String sentence) {
    public enum Kind {
        NO_WORSE,
        /** It had too little work, never used its new connections, or does not report every sign of harm. */
        UNTESTED,
        WORSE,
        /** It left, stopped answering or was changed by something else, or Poolscope is closing. */
        LOST
    }

    public boolean stopsTheRollout() {
        return kind == Kind.WORSE || kind == Kind.LOST;
    }
}
