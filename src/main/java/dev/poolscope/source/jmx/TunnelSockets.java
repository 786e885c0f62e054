package dev.poolscope.source.jmx;

import dev.poolscope.server.Host;
import dev.poolscope.server.Tunnel;
import dev.poolscope.util.Fault;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.rmi.server.RMIClientSocketFactory;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Connections to one JVM behind a bastion. RMI's second connection would go round the tunnel, to the address that the JVM
 * gives itself, so each stub is copied with this factory in it.
 */
final class TunnelSockets implements RMIClientSocketFactory {
    private static final String PLACEHOLDER = "the tunnel's socket factory";

    private final Tunnel tunnel;
    private final String host;
    private final Set<Host> dialled = ConcurrentHashMap.newKeySet();

    TunnelSockets(Tunnel tunnel, String host) {
        this.tunnel = tunnel;
        this.host = host;
    }

    /** It may ask the user. */
    void logIn() {
        dialled.clear();
        InetSocketAddress _ = tunnel.proxyTo(List.of());
    }

    Optional<Fault> faultOnTheWay() {
        return tunnel.faultOnTheWayTo(List.copyOf(dialled));
    }

    @Override
    public Socket createSocket(String advertisedHost, int port) throws IOException {
        var to = new Host(host, port);
        dialled.add(to);
        var proxy = new Proxy(Proxy.Type.SOCKS, tunnel.proxyTo(List.of(to)));
        return BoundedSockets.open(InetSocketAddress.createUnresolved(to.name(), port), proxy);
    }

    /** A stub that has a factory of its own, as for TLS, keeps it. */
    <T> T rerouted(T stub, Class<T> type) throws IOException {
        var bytes = new ByteArrayOutputStream();
        try (var out = new WithFactory(bytes)) {
            out.writeObject(stub);
        }
        return StubReader.read(bytes.toByteArray(), type, part -> PLACEHOLDER.equals(part) ? this : part);
    }

    /** Writes a reference in the form that has a socket factory; see the serialized form of {@code RemoteObject}. */
    private static final class WithFactory extends ObjectOutputStream {
        private static final byte HAS_FACTORY = 1;

        private boolean beforePort;

        WithFactory(ByteArrayOutputStream bytes) throws IOException {
            super(bytes);
        }

        @Override
        public void writeUTF(String text) throws IOException {
            if (!beforePort && text.equals("UnicastRef")) {
                super.writeUTF("UnicastRef2");
                writeByte(HAS_FACTORY);
                beforePort = true;
            } else {
                super.writeUTF(text);
            }
        }

        @Override
        public void writeInt(int number) throws IOException {
            super.writeInt(number);
            if (beforePort) {
                beforePort = false;
                writeObject(PLACEHOLDER);
            }
        }
    }
}
