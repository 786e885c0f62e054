package dev.poolscope.source.host;

/**
 * One JVM on a machine.
 *
 * @param machine runs commands as the JVM's own user
 * @param pid as that machine sees it
 * @param startTicks field 22 of {@code /proc/PID/stat}, which tells it from a later process with its pid
 * @param instance what tells it from the other replicas of its service
 */
public record FoundJvm(Machine machine, long pid, long startTicks, String user, String instance) {
    /** For messages, as in "process 1 on pod shop/checkout-0". */
    public String label() {
        return "process " + pid + (machine.isLocal() ? "" : " on " + machine.label());
    }
}
