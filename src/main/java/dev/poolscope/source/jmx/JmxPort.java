package dev.poolscope.source.jmx;

import dev.poolscope.server.Tunnel;
import dev.poolscope.source.Tls;
import dev.poolscope.util.Fault;
import dev.poolscope.util.Secret;
import dev.poolscope.util.TargetException;
import java.io.IOException;
import java.net.NoRouteToHostException;
import java.net.SocketTimeoutException;
import java.rmi.ConnectException;
import java.rmi.ConnectIOException;
import java.rmi.NotBoundException;
import java.rmi.Remote;
import java.rmi.RemoteException;
import java.rmi.UnknownHostException;
import java.rmi.registry.LocateRegistry;
import java.util.HashMap;
import java.util.function.Supplier;
import javax.management.remote.JMXConnector;
import javax.management.remote.rmi.RMIConnector;
import javax.management.remote.rmi.RMIServer;
import org.jspecify.annotations.Nullable;

/** A JVM's JMX port. The registry is asked directly, since JNDI would follow references that the server chooses. */
public final class JmxPort implements JmxEndpoint {
    private static final String ENTRY = "jmxrmi";

    private final JmxAddress address;
    private final Supplier<@Nullable Secret> password;
    private final @Nullable TunnelSockets tunnel;
    private volatile @Nullable Secret refused;

    public JmxPort(JmxAddress address, Supplier<@Nullable Secret> password, @Nullable Tunnel tunnel) {
        this.tunnel = tunnel == null ? null : new TunnelSockets(tunnel, address.host());
        this.address = address;
        this.password = password;
    }

    @Override
    public String label() {
        return address.toString();
    }

    @Override
    public void prepare() {
        if (tunnel != null) {
            tunnel.logIn();
        }
    }

    @Override
    public JMXConnector connect() throws IOException {
        if (tunnel == null) {
            return logIn();
        }
        try {
            return BoundedSockets.detouring(tunnel, this::logIn);
        } catch (IOException | TargetException e) {
            Fault onTheWay = tunnel.faultOnTheWay().orElse(null);
            throw onTheWay == null ? JmxFaults.of(e, label()) : new TargetException(onTheWay);
        }
    }

    @SuppressWarnings("BanJNDI") // It connects to a stub, with no JNDI look-up.
    private JMXConnector logIn() throws IOException {
        var environment = new HashMap<>(JmxLink.NO_PINGS);
        Secret secret = address.user() == null ? null : password.get();
        if (secret != null) {
            if (secret.equals(refused)) {
                // A directory behind the port may lock the account.
                throw badLogin(secret);
            }
            environment.put(JMXConnector.CREDENTIALS, new String[] {address.user(), secret.reveal()});
        }
        var sockets = new TlsSockets(address, tunnel);
        RMIServer server = address.requiresTls() ? lookUpEitherWay(sockets) : lookUp(null);
        var connector = new RMIConnector(sockets.secure(server), environment);
        try {
            connector.connect();
            return connector;
        } catch (SecurityException e) {
            refused = secret;
            throw badLogin(secret);
        } catch (ConnectIOException e) {
            throw !address.requiresTls() || e.getCause() instanceof SocketTimeoutException
                    ? JmxFaults.of(e, label())
                    : new TargetException(Tls.explain(e, label()).orElse(Tls.brokeOff(label())));
        } catch (ConnectException | UnknownHostException e) {
            throw new TargetException(
                    Fault.Kind.UNREACHABLE,
                    label() + " sent Poolscope on to an address that does not answer; start the application with"
                            + " -Djava.rmi.server.hostname=" + address.host()
                            + " and -Dcom.sun.management.jmxremote.rmi.port=" + address.port() + ".");
        }
    }

    private RMIServer lookUpEitherWay(TlsSockets sockets) throws RemoteException {
        try {
            return lookUp(sockets);
        } catch (ConnectIOException e) {
            // The registry is usually plain. It only names the server, which must still prove itself over TLS.
            try {
                return lookUp(null);
            } catch (TargetException notPlainEither) {
                throw JmxFaults.of(e, label());
            }
        }
    }

    private RMIServer lookUp(@Nullable TlsSockets sockets) throws RemoteException {
        try {
            Remote found = LocateRegistry.getRegistry(
                            address.host(), address.port(), sockets == null ? tunnel : sockets)
                    .lookup(ENTRY);
            if (found instanceof RMIServer server) {
                return server;
            }
            throw notJmx();
        } catch (NotBoundException e) {
            throw notJmx();
        } catch (ConnectIOException e) {
            if (sockets == null && !(e.getCause() instanceof NoRouteToHostException)) {
                throw notJmx();
            }
            throw e;
        }
    }

    private TargetException notJmx() {
        return new TargetException(
                Fault.Kind.BAD_ADDRESS, label() + " is not a JMX port, or is one that needs the option tls=true.");
    }

    private TargetException badLogin(@Nullable Secret secret) {
        return new TargetException(
                Fault.Kind.BAD_LOGIN,
                secret == null
                        ? label() + " needs a JMX login: write jmx://USER@" + label()
                                + " and set POOLSCOPE_TARGET_PASSWORD."
                        : label() + " refused the JMX login of " + address.user() + ".");
    }
}
