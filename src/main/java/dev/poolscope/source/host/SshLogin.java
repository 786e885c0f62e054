package dev.poolscope.source.host;

import dev.poolscope.util.Fault;
import dev.poolscope.util.Secret;
import dev.poolscope.workspace.Prompt.SshQuestion;
import dev.poolscope.workspace.SshAnswers;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** Answers the questions of one run of ssh, and remembers it if the login is cancelled or refused. */
final class SshLogin {
    /** A jump host has an ssh of its own, which may well ask for the same key's passphrase. */
    private record Asked(String sshPid, String text) {}

    private final Ssh ssh;
    private final SshAnswers answers;
    private final Map<Asked, Secret> given = new ConcurrentHashMap<>();
    private final CompletableFuture<HostProcess> process = new CompletableFuture<>();
    private final CompletableFuture<Boolean> ended = new CompletableFuture<>();

    /** Only once, so that a late look at the fault does not undo the user's retry. */
    private final AtomicBoolean remembered = new AtomicBoolean();

    private volatile boolean asking;
    private volatile @Nullable Fault cancelled;

    SshLogin(Ssh ssh, SshAnswers answers) {
        this.ssh = ssh;
        this.answers = answers;
    }

    HostProcess follow(HostProcess started) {
        started.explainedBy(this::explain).pauseTimeoutWhile(() -> asking);
        process.complete(started);
        var _ = started.onExit().thenRunAsync(() -> {
            explain(started.errors());
            ended.complete(true);
        });
        return started;
    }

    CompletableFuture<Boolean> ended() {
        return ended;
    }

    private Optional<Fault> explain(String errors) {
        // Any other status is the far command's own, and so is what it wrote.
        HostProcess run = process.join();
        boolean sshFailed = !run.isAlive() && run.exitValue() == 255;
        Optional<Fault> fault = Optional.ofNullable(cancelled)
                .or(() -> ssh.refusals().apply(errors).filter(found -> sshFailed || found.kind() != Fault.Kind.DENIED));
        if (fault.filter(found -> found.kind() == Fault.Kind.DENIED).isPresent() && !remembered.getAndSet(true)) {
            given.keySet().forEach(asked -> answers.drop(asked.text));
            answers.refuse(ssh.toString(), fault.get());
        }
        return fault;
    }

    /** Blocks until the user has answered. Without an answer ssh is ended, since it would try an empty password. */
    Optional<Secret> answer(String sshPid, String text, boolean confirm) {
        if (cancelled != null) {
            return Optional.empty();
        }
        var asked = new Asked(sshPid, text);
        var kind = confirm || text.contains("(yes/no") ? SshQuestion.Kind.CONFIRM : SshQuestion.Kind.SECRET;
        Secret refused = given.get(asked);
        asking = true;
        try {
            Optional<Secret> answer =
                    answers.ask(new SshQuestion(ssh.toString(), text, kind, refused != null), refused);
            answer.ifPresentOrElse(secret -> given.put(asked, secret), () -> cancel(kind, text));
            return answer;
        } finally {
            asking = false;
        }
    }

    private void cancel(SshQuestion.Kind kind, String text) {
        String message = kind == SshQuestion.Kind.CONFIRM
                ? "The host key of " + ssh.host() + ", or of its jump host, is not known, and was not accepted; check"
                        + " and accept it in Poolscope's window, on a terminal, or once with ssh itself."
                : "The ssh login to " + ssh.host() + " got no answer to '" + text.replaceFirst("[:\\s]+$", "")
                        + "'; answer it in Poolscope's window or on a terminal, or load a key into ssh-agent.";
        var fault = new Fault(Fault.Kind.DENIED, message);
        remembered.set(true);
        cancelled = fault;
        answers.refuse(ssh.toString(), fault);
        HostProcess run = process.join();
        List<ProcessHandle> children = run.children().toList();
        run.destroy();
        // The ssh of a jump host.
        children.forEach(ProcessHandle::destroy);
    }
}
