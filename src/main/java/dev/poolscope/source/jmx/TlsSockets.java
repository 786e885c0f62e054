package dev.poolscope.source.jmx;

import dev.poolscope.util.Fault;
import dev.poolscope.util.TargetException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.net.Socket;
import java.rmi.RemoteException;
import java.rmi.server.RMIClientSocketFactory;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import javax.management.remote.rmi.RMIConnection;
import javax.management.remote.rmi.RMIServer;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.SSLSocketFactory;
import javax.rmi.ssl.SslRMIClientSocketFactory;
import org.jspecify.annotations.Nullable;

/**
 * TLS to one JMX port. An RMI stub brings its own socket factory, which trusts only the JVM's default store, checks
 * no host name and has no time limit, so each stub is copied with this factory in its place.
 */
final class TlsSockets implements RMIClientSocketFactory {

    private final JmxAddress address;
    private final @Nullable TunnelSockets tunnel;
    private final @Nullable SSLSocketFactory fromFiles;

    TlsSockets(JmxAddress address, @Nullable TunnelSockets tunnel) {
        this.tunnel = tunnel;
        this.address = address;
        fromFiles = address.tls().hasFiles() ? address.tls().sockets() : null;
    }

    /** Goes to the host that the user named, whatever name the server gives itself. */
    @Override
    public Socket createSocket(String advertisedHost, int port) throws IOException {
        SSLSocketFactory sockets = Objects.requireNonNullElseGet(fromFiles, address.tls()::sockets);
        Socket plain =
                tunnel == null ? BoundedSockets.open(address.host(), port) : tunnel.createSocket(address.host(), port);
        var socket = (SSLSocket) sockets.createSocket(plain, address.host(), port, true);
        SSLParameters parameters = socket.getSSLParameters();
        parameters.setEndpointIdentificationAlgorithm("HTTPS");
        socket.setSSLParameters(parameters);
        return socket;
    }

    RMIServer secure(RMIServer stub) throws IOException {
        RMIServer server = rerouted(stub, RMIServer.class);
        return new RMIServer() {
            @Override
            public String getVersion() throws RemoteException {
                return server.getVersion();
            }

            @Override
            public RMIConnection newClient(Object credentials) throws IOException {
                return rerouted(
                        tunnel == null
                                ? server.newClient(credentials)
                                : BoundedSockets.detouring(tunnel, () -> server.newClient(credentials)),
                        RMIConnection.class);
            }
        };
    }

    private <T> T rerouted(T stub, Class<T> type) throws IOException {
        var bytes = new ByteArrayOutputStream();
        try (var out = new ObjectOutputStream(bytes)) {
            out.writeObject(stub);
        }
        var encrypted = new AtomicBoolean();
        T copy = StubReader.read(bytes.toByteArray(), type, part -> {
            if (part instanceof SslRMIClientSocketFactory) {
                encrypted.set(true);
                return this;
            }
            return part;
        });
        if (address.requiresTls() && !encrypted.get()) {
            throw new TargetException(
                    Fault.Kind.DENIED,
                    address + " does not use TLS, so nothing was sent; start the application with"
                            + " -Dcom.sun.management.jmxremote.ssl=true.");
        }
        return tunnel == null || encrypted.get() ? copy : tunnel.rerouted(copy, type);
    }
}
