package dev.poolscope.monitor;

import java.time.Duration;

/** Logs in to a workbench's servers and sources, and asks for the passwords that they refuse. It blocks. */
public record TargetLogins(Servers servers, Attachments attachments, Monitor monitor) {
    /** Attaching to a JVM or logging in across a network may take this long. */
    private static final Duration LOGIN_TIMEOUT = Duration.ofSeconds(20);

    public FleetSnapshot logInToAll() {
        servers.logInToAll();
        FleetSnapshot snapshot;
        do {
            snapshot = monitor.sampleNow(LOGIN_TIMEOUT).join();
        } while (snapshot.sources().stream().anyMatch(attachments::askAgain));
        return snapshot;
    }

    public void retry() {
        servers.logInToAll();
        monitor.latest().sources().forEach(attachments::askAgain);
    }
}
