package dev.poolscope.server.jdbc.mysql;

import dev.poolscope.server.jdbc.ProxySockets;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.Properties;
import org.mariadb.jdbc.Configuration;
import org.mariadb.jdbc.util.ConfigurableSocketFactory;

/** {@link ProxySockets} as MariaDB's driver takes them. It asks only for sockets that are not yet connected. */
public final class MySqlProxySockets extends ConfigurableSocketFactory {
    private Properties options = new Properties();

    @Override
    public void setConfiguration(Configuration configuration, String host) {
        options = configuration.nonMappedOptions();
    }

    @Override
    public Socket createSocket() {
        return new ProxySockets(options).createSocket();
    }

    @Override
    public Socket createSocket(String host, int port) throws IOException {
        return new ProxySockets(options).createSocket(host, port);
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
