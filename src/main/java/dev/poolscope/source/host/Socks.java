package dev.poolscope.source.host;

import dev.poolscope.server.Host;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.Authenticator;
import java.net.InetAddress;
import java.net.PasswordAuthentication;
import java.net.ProtocolException;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The server's side of a SOCKS 5 request to connect (RFC 1928). Any user of this machine can reach a loopback port, so
 * each has a password (RFC 1929). Java's sockets and Oracle's driver get it from the default {@link Authenticator}.
 */
final class Socks {
    private static final int VERSION = 5;
    private static final int BY_PASSWORD = 2;
    private static final int LOGIN_VERSION = 1;
    private static final int CONNECT = 1;
    private static final int IPV4 = 1;
    private static final int NAME = 3;
    private static final int IPV6 = 4;
    private static final byte NOT_ALLOWED = 2;
    private static final int TIMEOUT_MILLIS = 5_000;

    /** By port. */
    private static final Map<Integer, String> PASSWORDS = new ConcurrentHashMap<>();

    private Socks() {}

    /** Lets this process, and no other, use that port until {@link #forget}. */
    static void protect(ServerSocket listener) {
        PASSWORDS.put(listener.getLocalPort(), UUID.randomUUID().toString());
        Authenticator.setDefault(new OwnProxies());
    }

    static void forget(ServerSocket listener) {
        PASSWORDS.remove(listener.getLocalPort());
    }

    /** Where the client wants to go. */
    static Host readRequest(Socket client) throws IOException {
        client.setSoTimeout(TIMEOUT_MILLIS);
        var in = new DataInputStream(client.getInputStream());
        require(in.readUnsignedByte() == VERSION);
        in.skipNBytes(in.readUnsignedByte());
        logIn(client, in);
        require(in.readUnsignedByte() == VERSION && in.readUnsignedByte() == CONNECT);
        in.skipNBytes(1);
        String name = switch (in.readUnsignedByte()) {
            case IPV4 -> InetAddress.getByAddress(in.readNBytes(4)).getHostAddress();
            case IPV6 -> InetAddress.getByAddress(in.readNBytes(16)).getHostAddress();
            case NAME -> new String(in.readNBytes(in.readUnsignedByte()), StandardCharsets.US_ASCII);
            default -> throw new ProtocolException();
        };
        var host = new Host(name, in.readUnsignedShort());
        client.setSoTimeout(0);
        return host;
    }

    static void reply(OutputStream client, boolean allowed) throws IOException {
        client.write(new byte[] {VERSION, allowed ? 0 : NOT_ALLOWED, 0, IPV4, 0, 0, 0, 0, 0, 0});
    }

    private static void logIn(Socket client, DataInputStream in) throws IOException {
        client.getOutputStream().write(new byte[] {VERSION, BY_PASSWORD});
        require(in.readUnsignedByte() == LOGIN_VERSION);
        in.skipNBytes(in.readUnsignedByte());
        byte[] given = in.readNBytes(in.readUnsignedByte());
        String password = PASSWORDS.get(client.getLocalPort());
        boolean right = password != null && MessageDigest.isEqual(password.getBytes(StandardCharsets.US_ASCII), given);
        client.getOutputStream().write(new byte[] {LOGIN_VERSION, right ? 0 : NOT_ALLOWED});
        require(right);
    }

    private static final class OwnProxies extends Authenticator {
        @Override
        protected @Nullable PasswordAuthentication getPasswordAuthentication() {
            String password = PASSWORDS.get(getRequestingPort());
            InetAddress site = getRequestingSite();
            return password != null
                            && "SOCKS5".equals(getRequestingProtocol())
                            && site != null
                            && site.isLoopbackAddress()
                    ? new PasswordAuthentication("poolscope", password.toCharArray())
                    : null;
        }
    }

    private static void require(boolean holds) throws ProtocolException {
        if (!holds) {
            throw new ProtocolException();
        }
    }
}
