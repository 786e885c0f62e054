package dev.poolscope.monitor;

import dev.poolscope.workspace.SshAnswers;
import java.time.Duration;

/** Logs in to a workbench's servers and sources, and asks for the passwords that they refuse. It blocks. */
public record TargetLogins(Servers servers, Attachments attachments, Monitor monitor) {
    /** Attaching to a JVM or logging in across a network may take this long. */
    private static final Duration LOGIN_TIMEOUT = Duration.ofSeconds(20);

    public FleetSnapshot logInToAll() {
        servers.logInToAll();
        SshAnswers ssh = servers.secrets().ssh();
        FleetSnapshot snapshot;
        int asked;
        do {
            // The time that the user takes over a question of ssh is not the target's.
            asked = ssh.asked();
            snapshot = monitor.sampleNow(LOGIN_TIMEOUT).join();
        } while (ssh.asked() != asked || snapshot.sources().stream().anyMatch(attachments::askAgain));
        return snapshot;
    }

    public void retry() {
        servers.logInToAll();
        monitor.latest().sources().forEach(attachments::askAgain);
    }
}
