package dev.poolscope.server.jdbc;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.net.SocketAddress;
import java.util.Properties;
import javax.net.SocketFactory;

/** Sockets through a tunnel's proxy, for a driver that takes the name of a factory and makes it from its properties. */
public final class ProxySockets extends SocketFactory {
    public static final String PORT = "poolscopeProxyPort";

    private final InetSocketAddress proxy;

    public ProxySockets(Properties properties) {
        proxy = new InetSocketAddress(InetAddress.getLoopbackAddress(), Integer.parseInt(properties.getProperty(PORT)));
    }

    /** Sends pgjdbc through that proxy. */
    public static void useIn(Properties properties, InetSocketAddress proxy) {
        properties.setProperty("socketFactory", ProxySockets.class.getName());
        properties.setProperty(PORT, String.valueOf(proxy.getPort()));
    }

    /** It has no local port to show, since a pooler sees the bastion's, and ours could match another client. */
    private static final class ProxiedSocket extends Socket {
        ProxiedSocket(InetSocketAddress proxy) {
            super(new Proxy(Proxy.Type.SOCKS, proxy));
        }

        @Override
        public int getLocalPort() {
            return 0;
        }

        /** By name, since this machine's address for it need not be the bastion's. */
        @Override
        public void connect(SocketAddress endpoint, int timeout) throws IOException {
            var named = (InetSocketAddress) endpoint;
            super.connect(InetSocketAddress.createUnresolved(named.getHostString(), named.getPort()), timeout);
        }
    }

    @Override
    public Socket createSocket() {
        return new ProxiedSocket(proxy);
    }

    @Override
    public Socket createSocket(String host, int port) throws IOException {
        Socket socket = createSocket();
        socket.connect(InetSocketAddress.createUnresolved(host, port));
        return socket;
    }

    @Override
    public Socket createSocket(InetAddress host, int port) throws IOException {
        return createSocket(host.getHostAddress(), port);
    }

    @Override
    public Socket createSocket(String host, int port, InetAddress localHost, int localPort) throws IOException {
        return createSocket(host, port);
    }

    @Override
    public Socket createSocket(InetAddress host, int port, InetAddress localHost, int localPort) throws IOException {
        return createSocket(host, port);
    }
}
