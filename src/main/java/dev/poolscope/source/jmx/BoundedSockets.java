package dev.poolscope.source.jmx;

import dev.poolscope.server.Host;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.rmi.server.RMIClientSocketFactory;
import java.rmi.server.RMISocketFactory;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;

/**
 * RMI would wait for ever on a frozen JVM and read a reply of any size. It reads on the calling thread, so its sockets
 * can hold each call to a time and a size. It has one socket factory for the whole process.
 */
final class BoundedSockets extends RMISocketFactory {
    static final int MAX_REPLY_BYTES = 8 << 20;

    private static final Duration ONE_STEP = Duration.ofSeconds(10);
    private static final ScopedValue<Allowance> ALLOWANCE = ScopedValue.newInstance();
    private static final ScopedValue<RMIClientSocketFactory> DETOUR = ScopedValue.newInstance();
    private static final Map<Host, RMIClientSocketFactory> DETOURS = new ConcurrentHashMap<>();

    static final class ReplyTooLarge extends IOException {}

    private static final class Allowance {
        final long deadline;
        long bytes = MAX_REPLY_BYTES;

        Allowance(Duration time) {
            deadline = System.nanoTime() + time.toNanos();
        }

        int millisLeft() throws SocketTimeoutException {
            long millis = TimeUnit.NANOSECONDS.toMillis(deadline - System.nanoTime());
            if (millis <= 0) {
                throw new SocketTimeoutException();
            }
            return (int) millis;
        }
    }

    static synchronized void install() throws IOException {
        if (getSocketFactory() == null) {
            setSocketFactory(new BoundedSockets());
        }
    }

    /** Past the time, reading fails with a {@link SocketTimeoutException}; past the size, with {@link ReplyTooLarge}. */
    static <T> T within(Duration time, Callable<T> call) throws Exception {
        return ScopedValue.where(ALLOWANCE, new Allowance(time)).call(call::call);
    }

    static Socket open(String host, int port) throws IOException {
        return open(new InetSocketAddress(host, port), Proxy.NO_PROXY);
    }

    static Socket open(InetSocketAddress address, Proxy proxy) throws IOException {
        var socket = proxy.equals(Proxy.NO_PROXY) ? new BoundedSocket() : new BoundedSocket(proxy);
        try {
            socket.connect(address, allowance().millisLeft());
            return socket;
        } catch (IOException e) {
            socket.close();
            throw e;
        }
    }

    @Override
    public Socket createSocket(String host, int port) throws IOException {
        var advertised = new Host(host, port);
        if (DETOUR.isBound()) {
            DETOURS.put(advertised, DETOUR.get());
        } else if (ALLOWANCE.isBound()) {
            DETOURS.remove(advertised);
        }
        RMIClientSocketFactory detour = DETOURS.get(advertised);
        return detour == null ? open(host, port) : detour.createSocket(host, port);
    }

    /** RMI takes a lease on each stub as it arrives, and renews it later. For this call's stubs, both take the detour. */
    static <T> T detouring(RMIClientSocketFactory detour, ScopedValue.CallableOp<T, IOException> call)
            throws IOException {
        return ScopedValue.where(DETOUR, detour).call(call);
    }

    @Override
    public ServerSocket createServerSocket(int port) throws IOException {
        return getDefaultSocketFactory().createServerSocket(port);
    }

    /** RMI's lease threads run outside any call, so each of their reads gets fresh limits. */
    private static Allowance allowance() {
        return ALLOWANCE.isBound() ? ALLOWANCE.get() : new Allowance(ONE_STEP);
    }

    private static final class BoundedSocket extends Socket {
        BoundedSocket() {}

        BoundedSocket(Proxy proxy) {
            super(proxy);
        }

        @Override
        public InputStream getInputStream() throws IOException {
            return new FilterInputStream(super.getInputStream()) {
                @Override
                public int read() throws IOException {
                    var one = new byte[1];
                    return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
                }

                @Override
                public int read(byte[] buffer, int offset, int length) throws IOException {
                    Allowance allowance = allowance();
                    setSoTimeout(allowance.millisLeft());
                    int read = in.read(buffer, offset, length);
                    allowance.bytes -= read;
                    if (allowance.bytes < 0) {
                        throw new ReplyTooLarge();
                    }
                    return read;
                }
            };
        }
    }
}
