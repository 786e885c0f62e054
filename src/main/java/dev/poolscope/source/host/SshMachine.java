package dev.poolscope.source.host;

import dev.poolscope.server.Host;
import dev.poolscope.util.BadInputException;
import dev.poolscope.util.Fault;
import dev.poolscope.util.TargetException;
import dev.poolscope.workspace.Secrets;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** An ssh host. Its commands share connections, so that a login is asked for once and a command starts at once. */
final class SshMachine extends Machine {
    /** By default sshd allows ten on one connection, and it counts one that has just ended for a moment longer. */
    private static final int MAX_SESSIONS = 8;

    /** Long enough for the next step of an attach, or for a replica's next try. */
    private static final Duration IDLE_TIMEOUT = Duration.ofSeconds(3);

    private static final String NO_FORWARDINGS = "-oClearAllForwardings=yes";

    private record Link(HostProcess master, Path socket, AtomicInteger sessions) {}

    private record Failure(TargetException cause, long nanos) {}

    private final Ssh ssh;
    private final Secrets secrets;
    private final int maxSessions;
    private final ReentrantLock lock = new ReentrantLock();
    private final List<Link> links = new ArrayList<>();
    private @Nullable Failure failure;

    SshMachine(Ssh ssh, Secrets secrets) {
        this(ssh, secrets, MAX_SESSIONS);
    }

    /** @param maxSessions on one connection; sshd does not count forwardings */
    SshMachine(Ssh ssh, Secrets secrets, int maxSessions) {
        this.maxSessions = maxSessions;
        this.ssh = ssh;
        this.secrets = secrets;
    }

    @Override
    public String label() {
        return ssh.host();
    }

    @Override
    HostProcess launch(List<String> command) {
        String line = forLoginShell(command);
        return session(options -> ssh.run(secrets, options, line));
    }

    HostProcess forward(Host to) {
        return session(options -> ssh.forward(secrets, options, to));
    }

    /** Logs in, and stays logged in until the result is run. */
    Runnable holdLogin() {
        if (Tool.WINDOWS) {
            return () -> {};
        }
        Link link = acquire();
        return () -> release(link);
    }

    private HostProcess session(Function<List<String>, HostProcess> start) {
        if (Tool.WINDOWS) {
            return start.apply(List.of(NO_FORWARDINGS));
        }
        Link link = acquire();
        try {
            HostProcess process =
                    start.apply(List.of(NO_FORWARDINGS, "-oControlMaster=no", "-oControlPath=" + link.socket));
            var _ = process.onExit().thenRun(() -> release(link));
            return process.explainedBy(_ -> whyBroken(link, process));
        } catch (RuntimeException e) {
            release(link);
            throw e;
        }
    }

    /** A session says nothing when its connection breaks; the master does, a moment later. */
    private static Optional<Fault> whyBroken(Link link, HostProcess session) {
        if (!session.isAlive() && session.exitValue() == 255) {
            link.master
                    .onExit()
                    .completeOnTimeout(link.master, 500, TimeUnit.MILLISECONDS)
                    .join();
            return link.master.isAlive() ? Optional.empty() : Optional.of(link.master.fault());
        }
        return Optional.empty();
    }

    private Link acquire() {
        long asked = System.nanoTime();
        try {
            lock.lockInterruptibly();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new TargetException(Fault.Kind.OTHER, "The call to " + label() + " was cancelled.");
        }
        try {
            links.removeIf(link -> !link.master.isAlive());
            Link free = links.stream()
                    .filter(link -> link.sessions.get() < maxSessions)
                    .findFirst()
                    .orElseGet(() -> connect(asked));
            free.sessions.incrementAndGet();
            return free;
        } finally {
            lock.unlock();
        }
    }

    /** Those who waited behind a try that failed share its failure, instead of trying one after the other. */
    private Link connect(long asked) {
        if (failure != null && failure.nanos - asked > 0) {
            throw failure.cause;
        }
        try {
            Path socket = Askpass.shared().newSocket();
            HostProcess master =
                    ssh.connect(secrets, List.of(NO_FORWARDINGS, "-oControlMaster=yes", "-oControlPath=" + socket));
            master.await(() -> Files.exists(socket));
            var link = new Link(master, socket, new AtomicInteger());
            links.add(link);
            return link;
        } catch (TargetException e) {
            failure = new Failure(e, System.nanoTime());
            throw e;
        }
    }

    private void release(Link link) {
        if (link.sessions.decrementAndGet() == 0) {
            CompletableFuture.delayedExecutor(
                            IDLE_TIMEOUT.toMillis(),
                            TimeUnit.MILLISECONDS,
                            task -> HostProcess.THREADS.newThread(task).start())
                    .execute(() -> closeIfIdle(link));
        }
    }

    private void closeIfIdle(Link link) {
        lock.lock();
        try {
            if (link.sessions.get() == 0) {
                links.remove(link);
                link.master.destroy();
            }
        } finally {
            lock.unlock();
        }
    }

    /**
     * The login shell may be csh or fish, which quote differently from sh. All of them leave alone what stands in single
     * quotes and has no quote, exclamation mark, line break or pair of backslashes, so those bytes travel as octal
     * escapes, and sh reads the command.
     */
    static String forLoginShell(List<String> command) {
        String quoted = command.stream()
                .map(argument -> "'" + argument.replace("'", "'\\''") + "'")
                .collect(Collectors.joining(" ", "exec ", ""));
        var escaped = new StringBuilder();
        for (byte next : quoted.getBytes(StandardCharsets.UTF_8)) {
            if (next == 0) {
                throw new BadInputException("An argument cannot hold a NUL character.");
            } else if (next < ' ' || next > '~' || "'\\!".indexOf(next) >= 0) {
                escaped.append("\\0%03o".formatted(next & 0xff));
            } else {
                escaped.append((char) next);
            }
        }
        return "exec sh -c 'eval \"$(printf %b \"$1\")\"' sh '" + escaped + "'";
    }
}
