package dev.poolscope.agent.core;

import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.File;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.nio.channels.Channels;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/**
 * Carries one session over a pair of streams, a message to a line. The agent opens them itself, so nothing listens. Its
 * thread holds no lock while it reads or writes, and is freed by {@link #close} if the link hangs.
 */
final class StreamChannel implements Runnable, Closeable {
    private static final int CONNECT_TIMEOUT_MILLIS = 2_000;

    /** A write borrows a direct buffer of its size, which counts against the application's limit. */
    private static final int MAX_WRITE = 16_384;

    private final Agent agent;
    private final Protocol protocol;
    private final Request first;
    private final InputStream in;
    private final OutputStream out;

    private StreamChannel(Agent agent, Protocol protocol, Request first, InputStream in, OutputStream out) {
        this.agent = agent;
        this.protocol = protocol;
        this.first = first;
        this.in = new BufferedInputStream(in);
        this.out = out;
    }

    /** Opens the FIFOs in the request's {@code folder}, or dials its {@code port} on loopback and says the token. */
    static StreamChannel open(Agent agent, Protocol protocol, Request first) throws IOException {
        if (first.has("folder")) {
            return overFifos(agent, protocol, first);
        }
        Socket socket = new Socket(Proxy.NO_PROXY);
        try {
            socket.setTcpNoDelay(true);
            InetAddress loopback = InetAddress.getByAddress(new byte[] {127, 0, 0, 1});
            socket.connect(new InetSocketAddress(loopback, first.count("port")), CONNECT_TIMEOUT_MILLIS);
            StreamChannel channel =
                    new StreamChannel(agent, protocol, first, socket.getInputStream(), socket.getOutputStream());
            channel.write(first.text("token"));
            return channel;
        } catch (IOException | RuntimeException failure) {
            socket.close();
            throw failure;
        }
    }

    private static StreamChannel overFifos(Agent agent, Protocol protocol, Request first) throws IOException {
        File requests = new File(first.text("folder"), "requests");
        File replies = new File(first.text("folder"), "replies");
        // Opening one end of a FIFO waits for the other, for ever if the relay has died. Holding both never waits.
        try (RandomAccessFile unusedRequests = new RandomAccessFile(requests, "rw");
                RandomAccessFile unusedReplies = new RandomAccessFile(replies, "rw")) {
            // Unlike a file's stream, its channel wakes a blocked thread when it is closed.
            return new StreamChannel(
                    agent,
                    protocol,
                    first,
                    Channels.newInputStream(new FileInputStream(requests).getChannel()),
                    Channels.newOutputStream(new FileOutputStream(replies).getChannel()));
        }
    }

    /** Answers with nothing but a version, as an agent of that version would. */
    void refuseAs(int version) throws IOException {
        try {
            write(new Json().put("version", version).toString());
        } finally {
            close();
        }
    }

    @Override
    public void run() {
        long session = 0;
        try {
            try {
                session = protocol.open(first, this);
            } catch (RuntimeException | LinkageError refused) {
                write(Protocol.failure(refused));
                return;
            }
            write(Protocol.success(Protocol.opened(session)));
            String request;
            while (agent.isOpen(session) && (request = read()) != null) {
                write(protocol.answer(request));
            }
        } catch (Throwable ended) {
            // The link is gone. Anything else stays here too, since some applications exit on an uncaught exception.
        } finally {
            close();
            agent.close(session);
        }
    }

    @Override
    public void close() {
        closeQuietly(in);
        closeQuietly(out);
    }

    static void closeQuietly(Closeable closeable) {
        try {
            closeable.close();
        } catch (IOException alreadyBroken) {
            // Its descriptor is released all the same.
        }
    }

    /** Null at the end of the stream, and for a line that is too long. */
    private @Nullable String read() throws IOException {
        StringBuilder line = new StringBuilder();
        for (int next = in.read(); next != '\n'; next = in.read()) {
            if (next < 0 || line.length() == Request.MAX_LENGTH) {
                return null;
            }
            line.append((char) next);
        }
        return line.toString();
    }

    private void write(String message) throws IOException {
        byte[] line = (message + "\n").getBytes(StandardCharsets.US_ASCII);
        for (int from = 0; from < line.length; from += MAX_WRITE) {
            out.write(line, from, Math.min(MAX_WRITE, line.length - from));
        }
    }
}
