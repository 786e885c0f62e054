package dev.poolscope.source.agent;

import dev.poolscope.util.Fault;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.function.Supplier;

/** A pair of streams that carries lines. One thread reads at a time, and one writes. */
final class Pipe implements AutoCloseable {
    static final int MAX_LINE_BYTES = 8 << 20;

    static final class LineTooLong extends IOException {}

    private final InputStream in;
    private final OutputStream out;
    private final Runnable close;
    private final Supplier<Fault> whyEnded;
    private final byte[] buffer = new byte[16_384];
    private int start;
    private int end;

    /** @param close also ends a read or write that is blocked */
    Pipe(InputStream in, OutputStream out, Runnable close, Supplier<Fault> whyEnded) {
        this.in = in;
        this.out = out;
        this.close = close;
        this.whyEnded = whyEnded;
    }

    static Fault lost(String label) {
        return new Fault(Fault.Kind.UNREACHABLE, "The link to the agent in " + label + " has ended.");
    }

    String readLine() throws IOException {
        var line = new ByteArrayOutputStream();
        while (true) {
            int at = start;
            while (at < end && buffer[at] != '\n') {
                at++;
            }
            line.write(buffer, start, at - start);
            if (line.size() > MAX_LINE_BYTES) {
                throw new LineTooLong();
            } else if (at < end) {
                start = at + 1;
                return line.toString(StandardCharsets.UTF_8);
            }
            start = 0;
            end = Math.max(0, in.read(buffer));
            if (end == 0) {
                throw new EOFException();
            }
        }
    }

    void write(String line) throws IOException {
        out.write((line + "\n").getBytes(StandardCharsets.UTF_8));
        out.flush();
    }

    Fault whyEnded() {
        return whyEnded.get();
    }

    @Override
    public void close() {
        close.run();
    }
}
