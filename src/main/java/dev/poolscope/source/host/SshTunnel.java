package dev.poolscope.source.host;

import dev.poolscope.server.Host;
import dev.poolscope.server.Tunnel;
import dev.poolscope.util.BadInputException;
import dev.poolscope.util.Fault;
import dev.poolscope.util.TargetException;
import dev.poolscope.workspace.Secrets;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Carries each connection in an {@code ssh -W} of its own, over one shared login. A broken link therefore needs no repair:
 * the next connection logs in again. {@code ssh -D} would open the bastion's whole network to this machine's other users.
 */
public final class SshTunnel implements Tunnel {
    /** With no connection for so long, the proxy and the login end. */
    private static final Duration IDLE_TIMEOUT = Duration.ofSeconds(20);

    private static final int BACKLOG = 256;

    private final Ssh ssh;
    private final SshMachine bastion;
    private final Set<Host> allowed = ConcurrentHashMap.newKeySet();
    private final Map<Host, Fault> faults = new ConcurrentHashMap<>();
    private final AtomicInteger connections = new AtomicInteger();
    private @Nullable ServerSocket listener;
    private Runnable endLogin = () -> {};
    private long lastUse;

    /** Connects to nothing. Throws {@link BadInputException} unless {@code via} is an ssh address. */
    public SshTunnel(String via, Secrets secrets) {
        ssh = Ssh.parse(via);
        bastion = new SshMachine(ssh, secrets, Integer.MAX_VALUE);
    }

    @Override
    public InetSocketAddress proxyTo(List<Host> hosts) {
        for (Host host : hosts) {
            // The name becomes an argument of ssh.
            if (!host.name().matches(Ssh.HOST)) {
                throw new BadInputException("'" + host + "' is no host name that ssh can forward to.");
            }
        }
        allowed.addAll(hosts);
        hosts.forEach(faults::remove);
        return listen(bastion.holdLogin());
    }

    @Override
    public Optional<Fault> faultOnTheWayTo(List<Host> hosts) {
        return hosts.stream()
                .flatMap(host -> Optional.ofNullable(faults.get(host)).stream())
                .findFirst();
    }

    private synchronized InetSocketAddress listen(Runnable endNewLogin) {
        endLogin.run();
        endLogin = endNewLogin;
        lastUse = System.nanoTime();
        ServerSocket open = listener == null ? startListening() : listener;
        listener = open;
        return (InetSocketAddress) open.getLocalSocketAddress();
    }

    private ServerSocket startListening() {
        try {
            var socket = new ServerSocket(0, BACKLOG, InetAddress.getLoopbackAddress());
            socket.setSoTimeout((int) IDLE_TIMEOUT.toMillis());
            Socks.protect(socket);
            HostProcess.THREADS.newThread(() -> acceptAll(socket)).start();
            return socket;
        } catch (IOException e) {
            throw new TargetException(
                    Fault.Kind.OTHER, "No local port could be opened for " + ssh + ": " + e.getMessage());
        }
    }

    private void acceptAll(ServerSocket socket) {
        try (socket) {
            do {
                acceptOne(socket);
            } while (!stopIfIdle());
        } catch (IOException e) {
            stop();
        }
    }

    private void acceptOne(ServerSocket socket) throws IOException {
        try {
            Socket client = socket.accept();
            connections.incrementAndGet();
            HostProcess.THREADS.newThread(() -> serve(client)).start();
        } catch (SocketTimeoutException quiet) {
            // Time to see whether it is still needed.
        }
    }

    private synchronized boolean stopIfIdle() {
        boolean idle = connections.get() == 0 && System.nanoTime() - lastUse >= IDLE_TIMEOUT.toNanos();
        if (idle) {
            stop();
        }
        return idle;
    }

    private synchronized void stop() {
        if (listener != null) {
            Socks.forget(listener);
        }
        listener = null;
        endLogin.run();
        endLogin = () -> {};
    }

    private void serve(Socket client) {
        try (client) {
            client.setTcpNoDelay(true);
            Host asked = Socks.readRequest(client);
            Optional<Host> host = allowedAs(asked);
            Socks.reply(client.getOutputStream(), host.isPresent());
            if (host.isPresent()) {
                carry(client, host.get());
            }
        } catch (IOException gone) {
            // The client has hung up, which is how most connections end.
        } finally {
            connections.decrementAndGet();
        }
    }

    /** Java's HTTP client asks for this machine's address of a name, if it has one. */
    private Optional<Host> allowedAs(Host asked) {
        List<Host> samePort =
                allowed.stream().filter(host -> host.port() == asked.port()).toList();
        boolean isAddress = asked.name().matches("[\\d.]+|.*:.*");
        return allowed.contains(asked)
                ? Optional.of(asked)
                : samePort.stream()
                        .filter(_ -> isAddress && samePort.size() == 1)
                        .findFirst();
    }

    /** The fault is noted before the client's socket closes, so that the client finds it. */
    private void carry(Socket client, Host host) throws IOException {
        try (HostProcess forward = bastion.forward(host)) {
            HostProcess.THREADS.newThread(() -> send(client, forward)).start();
            boolean answered = copy(forward.getInputStream(), client.getOutputStream()) > 0;
            if (forward.waitFor(1, TimeUnit.SECONDS) && forward.exitValue() == 255 && !client.isClosed()) {
                faults.put(host, answered ? forward.fault() : notReached(forward, host));
            }
        } catch (TargetException e) {
            faults.put(host, e.fault());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private Fault notReached(HostProcess forward, Host host) {
        return forward.errors().matches("(?is).*(stdio forwarding|open refused|open failed).*")
                ? new Fault(
                        Fault.Kind.UNREACHABLE,
                        "The bastion " + ssh.host() + " cannot reach " + host + ": nothing listens there, it does not"
                                + " know that name, or its sshd does not allow the forwarding.")
                : forward.fault();
    }

    private static void send(Socket client, HostProcess forward) {
        try (forward) {
            copy(client.getInputStream(), forward.getOutputStream());
        } catch (IOException ended) {
            // The other direction ends too, and tells why.
        }
    }

    /** A process's input is buffered, so {@link InputStream#transferTo} would hold a request back. */
    private static long copy(InputStream from, OutputStream to) throws IOException {
        byte[] chunk = new byte[16_384];
        long total = 0;
        for (int length = from.read(chunk); length >= 0; length = from.read(chunk)) {
            to.write(chunk, 0, length);
            to.flush();
            total += length;
        }
        return total;
    }
}
