package dev.poolscope.source.host;

import dev.poolscope.util.Redaction;
import dev.poolscope.util.Words;
import java.io.IOException;
import java.io.Reader;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** The end of what a program has written to its standard error. */
final class ErrorTail {
    private static final int MAX_ERRORS = 8_192;
    private static final int MAX_QUOTE = 300;

    private final Process process;
    private final StringBuilder errors = new StringBuilder();
    private final CompletableFuture<Boolean> drained = new CompletableFuture<>();
    private volatile String lastOutput = "";

    ErrorTail(Process process) {
        this.process = process;
    }

    /** Reads until the stream ends. */
    void drain() {
        char[] chunk = new char[1_024];
        try (Reader reader = process.errorReader(StandardCharsets.UTF_8)) {
            for (int length = reader.read(chunk); length >= 0; length = reader.read(chunk)) {
                keep(new String(chunk, 0, length));
            }
            drained.complete(true);
        } catch (IOException closed) {
            drained.complete(false);
        }
    }

    /** Kept apart, since it could land in the middle of an error that is written in pieces, as sudo's are. */
    void addLastOutput(String line) {
        lastOutput = "\n" + line.substring(Math.max(0, line.length() - MAX_ERRORS));
    }

    private void keep(String text) {
        synchronized (errors) {
            errors.append(text);
            errors.delete(0, Math.max(0, errors.length() - MAX_ERRORS));
        }
    }

    /** Without passwords. */
    String text() {
        if (!process.isAlive()) {
            // A child of the program may keep the pipe open.
            drained.completeOnTimeout(false, 500, TimeUnit.MILLISECONDS).join();
        }
        synchronized (errors) {
            return Redaction.scrub(errors + lastOutput);
        }
    }

    /** How the program ended, by the last line of that text, as the end of a sentence. */
    String ending(String said) {
        String last = said.lines()
                .filter(line -> !line.isBlank() && !line.startsWith("command terminated with exit code"))
                .reduce("", (_, later) -> later)
                .replaceAll("\\p{Cc}+", " ")
                .strip();
        if (last.isEmpty()) {
            return process.isAlive() ? "stopped answering." : "ended with status " + process.exitValue() + ".";
        }
        return "failed: " + Words.shortened(last, MAX_QUOTE);
    }
}
