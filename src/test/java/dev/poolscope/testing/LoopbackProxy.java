package dev.poolscope.testing;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/** Forwards a loopback port to another, and can drop or stall the links as a bad network does. */
public final class LoopbackProxy implements AutoCloseable {
    private final ServerSocket listener = new ServerSocket(0, 200, InetAddress.getLoopbackAddress());
    private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
    private volatile CompletableFuture<Void> flowing = CompletableFuture.completedFuture(null);

    private final Duration idleLimit;
    private volatile int target;

    public LoopbackProxy(int target) throws IOException {
        this(target, Duration.ZERO);
    }

    /** Ends each link once it has been silent for that long; zero is never. */
    public LoopbackProxy(int target, Duration idleLimit) throws IOException {
        this.idleLimit = idleLimit;
        this.target = target;
        Thread.ofVirtual().start(() -> {
            while (!listener.isClosed()) {
                accept();
            }
        });
    }

    public int port() {
        return listener.getLocalPort();
    }

    /** New links go there, as at a load balancer. */
    public void leadTo(int port) {
        target = port;
    }

    /** Links stay open, and nothing gets through. */
    public void stall() {
        flowing = new CompletableFuture<>();
    }

    public void resume() {
        flowing.complete(null);
    }

    /** Closes every link; new ones can be made. */
    public void drop() {
        sockets.forEach(this::close);
    }

    private void accept() {
        Socket client = null;
        try {
            client = listener.accept();
            link(client, new Socket(InetAddress.getLoopbackAddress(), target));
        } catch (IOException e) {
            if (client != null) {
                close(client);
            }
        }
    }

    private void link(Socket client, Socket server) {
        sockets.addAll(List.of(client, server));
        Thread.ofVirtual().start(() -> pump(client, server));
        Thread.ofVirtual().start(() -> pump(server, client));
    }

    private void pump(Socket from, Socket to) {
        byte[] buffer = new byte[8_192];
        try (InputStream in = from.getInputStream();
                OutputStream out = to.getOutputStream()) {
            to.setTcpNoDelay(true);
            from.setSoTimeout((int) idleLimit.toMillis());
            for (int read = in.read(buffer); read > 0; read = in.read(buffer)) {
                flowing.join();
                out.write(buffer, 0, read);
            }
        } catch (IOException linkEnded) {
            // Both ends are closed by now.
        }
        sockets.removeAll(List.of(from, to));
    }

    private void close(Socket socket) {
        try {
            socket.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() throws IOException {
        listener.close();
        resume();
        drop();
    }
}
