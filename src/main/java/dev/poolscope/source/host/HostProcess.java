package dev.poolscope.source.host;

import dev.poolscope.util.Durations;
import dev.poolscope.util.Fault;
import dev.poolscope.util.TargetException;
import dev.poolscope.util.Threads;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;
import java.util.function.Function;

/** A program that reaches a {@link Machine}. Its standard error is kept, to say why it ended. */
public final class HostProcess extends Process implements AutoCloseable {
    static final Duration TIMEOUT = Duration.ofSeconds(30);

    private static final Duration CLOSE_TIMEOUT = Duration.ofSeconds(2);
    private static final int STEP_MILLIS = 10;
    private static final int MAX_OUTPUT = 32 << 20;

    /** The bytes of heap that even an empty line takes. */
    private static final int LINE_OVERHEAD = 48;

    /** Reading a pipe blocks in native code, which would take a carrier from all virtual threads. */
    static final ThreadFactory THREADS = Threads.daemon("host");

    private final Process process;
    private final String place;
    private final ErrorTail errors;
    private final List<Function<String, Optional<Fault>>> explanations = new CopyOnWriteArrayList<>();
    private volatile BooleanSupplier waitsForUser = () -> false;

    HostProcess(Process process, String place) {
        this.process = process;
        this.place = place;
        errors = new ErrorTail(process);
        THREADS.newThread(errors::drain).start();
        // Java would leave the input open for as long as a child of the program holds its output.
        var _ = process.onExit()
                .thenRunAsync(this::closeInput, task -> THREADS.newThread(task).start());
    }

    /** The explanation that was added last is asked first. */
    HostProcess explainedBy(Function<String, Optional<Fault>> explanation) {
        explanations.addFirst(explanation);
        return this;
    }

    /** While this holds, no timeout runs. */
    void pauseTimeoutWhile(BooleanSupplier asking) {
        waitsForUser = asking;
    }

    /** The end of what it has written to its standard error, without passwords. */
    public String errors() {
        return errors.text();
    }

    /** Why it ended, or why its output did. */
    public Fault fault() {
        awaitExit();
        String said = errors();
        return explanations.stream()
                .flatMap(explanation -> explanation.apply(said).stream())
                .findFirst()
                .orElseGet(() ->
                        new Fault(Fault.Kind.UNREACHABLE, "The command for " + place + " " + errors.ending(said)));
    }

    /**
     * Waits until the program has brought something about. If it does not, it is ended.
     *
     * @throws TargetException if it ends first, or takes too long
     */
    public void await(BooleanSupplier ready) {
        timed(() -> {
            while (!ready.getAsBoolean()) {
                if (process.waitFor(STEP_MILLIS, TimeUnit.MILLISECONDS)) {
                    throw new IOException("ended");
                }
            }
            return true;
        });
    }

    /** Skips its output up to the end of a line that ends so. */
    void awaitLine(String marker) {
        timed(() -> {
            String last = "";
            try {
                for (String line = readLine(); !line.endsWith(marker); line = readLine()) {
                    last = line;
                }
            } catch (IOException ended) {
                // Docker and nologin complain on standard output.
                errors.addLastOutput(last);
                throw ended;
            }
            return true;
        });
    }

    /** All its output, once it has ended well. */
    String output() {
        return timed(() -> {
            byte[] bytes = getInputStream().readNBytes(MAX_OUTPUT);
            if (bytes.length == MAX_OUTPUT) {
                throw tooMuch();
            } else if (waitFor() != 0) {
                throw new IOException("failed");
            }
            return new String(bytes, StandardCharsets.UTF_8);
        });
    }

    /** Reads no further than the line, so that the rest stays in the stream. */
    String readLine() throws IOException {
        var line = new ByteArrayOutputStream();
        InputStream in = getInputStream();
        for (int next = in.read(); next != '\n'; next = in.read()) {
            if (next < 0) {
                throw new IOException("ended");
            } else if (line.size() == MAX_OUTPUT) {
                throw tooMuch();
            }
            line.write(next);
        }
        return line.toString(StandardCharsets.UTF_8);
    }

    /** The lines before the one that is the marker. */
    List<String> readLinesUntil(String marker) throws IOException {
        var lines = new ArrayList<String>();
        long size = 0;
        for (String line = readLine(); !line.equals(marker); line = readLine()) {
            size += LINE_OVERHEAD + line.length();
            if (size > MAX_OUTPUT) {
                throw tooMuch();
            }
            lines.add(line);
        }
        return lines;
    }

    private TargetException tooMuch() {
        return new TargetException(
                Fault.Kind.OTHER, "The answer from " + place + " is longer than " + (MAX_OUTPUT >> 20) + " MB.");
    }

    /** Does work that blocks on the program, with a timeout. An {@link IOException} means that the program failed. */
    <T> T timed(Callable<T> work) {
        var task = new FutureTask<>(work);
        THREADS.newThread(task).start();
        boolean done = false;
        try {
            T result = resultOf(task);
            done = true;
            return result;
        } catch (ExecutionException e) {
            throw e.getCause() instanceof RuntimeException own ? own : new TargetException(fault());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new TargetException(Fault.Kind.OTHER, "The call to " + place + " was cancelled.");
        } finally {
            if (!done) {
                destroy();
            }
        }
    }

    private <T> T resultOf(FutureTask<T> task) throws ExecutionException, InterruptedException {
        for (long waited = 0; waited < TIMEOUT.toSeconds(); ) {
            try {
                return task.get(1, TimeUnit.SECONDS);
            } catch (TimeoutException e) {
                waited = waitsForUser.getAsBoolean() ? 0 : waited + 1;
            }
        }
        throw new TargetException(
                Fault.Kind.NOT_ANSWERING, "No answer came from " + place + " in " + Durations.format(TIMEOUT) + ".");
    }

    /** It outlasts an interrupt, since a cancelled caller must still clean up. */
    private void awaitExit() {
        process.onExit()
                .completeOnTimeout(process, CLOSE_TIMEOUT.toMillis(), TimeUnit.MILLISECONDS)
                .join();
    }

    /** Ends its input, gives it a moment to clean up, and then ends it. */
    @Override
    public void close() {
        // Closing waits for a write that a dead link holds up.
        THREADS.newThread(this::closeInput).start();
        awaitExit();
        destroy();
    }

    private void closeInput() {
        try {
            process.getOutputStream().close();
        } catch (IOException unread) {
            process.toHandle().destroy();
        }
    }

    /**
     * Asks it to end, and kills it if it has not after a moment. Its own children are left to it: one may be a browser
     * that kubectl opened for a login.
     */
    @Override
    public void destroy() {
        ProcessHandle handle = process.toHandle();
        if (handle.destroy()) {
            CompletableFuture.delayedExecutor(CLOSE_TIMEOUT.toMillis(), TimeUnit.MILLISECONDS)
                    .execute(handle::destroyForcibly);
        }
    }

    @Override
    public Process destroyForcibly() {
        process.toHandle().destroyForcibly();
        return this;
    }

    @Override
    public OutputStream getOutputStream() {
        return process.getOutputStream();
    }

    @Override
    public InputStream getInputStream() {
        return process.getInputStream();
    }

    /** Empty; see {@link #errors}. */
    @Override
    public InputStream getErrorStream() {
        return InputStream.nullInputStream();
    }

    @Override
    public int waitFor() throws InterruptedException {
        return process.waitFor();
    }

    @Override
    public boolean waitFor(long timeout, TimeUnit unit) throws InterruptedException {
        return process.waitFor(timeout, unit);
    }

    @Override
    public int exitValue() {
        return process.exitValue();
    }

    @Override
    public boolean isAlive() {
        return process.isAlive();
    }

    @Override
    public CompletableFuture<Process> onExit() {
        return process.onExit().thenApply(_ -> this);
    }

    @Override
    public ProcessHandle toHandle() {
        return process.toHandle();
    }
}
