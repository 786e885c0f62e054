package dev.poolscope.testing;

import java.io.IOException;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** A process that takes requests line by line, and starts each answer with {@link #ANSWER}. */
public final class ChildJvm {
    public static final String ANSWER = "= ";

    public final Process process;

    /** An empty one says that its output has ended. */
    private final BlockingQueue<Optional<String>> answers = new LinkedBlockingQueue<>();

    private final List<String> printed = new CopyOnWriteArrayList<>();

    public ChildJvm(ProcessBuilder builder) {
        try {
            process = builder.redirectErrorStream(true).start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        Thread.ofPlatform().daemon().start(this::listen);
    }

    public String ask(String request) {
        new PrintStream(process.getOutputStream(), true, StandardCharsets.UTF_8).println(request);
        return nextAnswer();
    }

    /** Kills a process that gives none. */
    public String nextAnswer() {
        try {
            Optional<String> answer = answers.poll(90, TimeUnit.SECONDS);
            if (answer == null || answer.isEmpty()) {
                kill();
                answers.add(Optional.empty());
                throw new AssertionError("The process gave no answer:\n" + String.join("\n", printed));
            }
            return answer.get();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new AssertionError(e);
        }
    }

    /** Standard output and error, but for the answers. */
    public List<String> printed() {
        return List.copyOf(printed);
    }

    /** As {@code kill -9}. */
    public void kill() {
        process.destroyForcibly().onExit().join();
    }

    private void listen() {
        try (Stream<String> lines = process.inputReader(StandardCharsets.UTF_8).lines()) {
            lines.forEach(line -> {
                if (line.startsWith(ANSWER)) {
                    answers.add(Optional.of(line.substring(ANSWER.length())));
                } else {
                    printed.add(line);
                }
            });
        } catch (UncheckedIOException killed) {
            printed.add(killed.toString());
        }
        answers.add(Optional.empty());
    }
}
