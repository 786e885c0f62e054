package dev.poolscope.source.host;

import dev.poolscope.server.Host;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ProtocolException;
import java.net.Socket;
import java.nio.charset.StandardCharsets;

/** The server's side of a SOCKS 5 request to connect (RFC 1928). */
final class Socks {
    private static final int VERSION = 5;
    private static final int CONNECT = 1;
    private static final int IPV4 = 1;
    private static final int NAME = 3;
    private static final int IPV6 = 4;
    private static final byte NOT_ALLOWED = 2;
    private static final int TIMEOUT_MILLIS = 5_000;

    private Socks() {}

    /** Where the client wants to go. */
    static Host readRequest(Socket client) throws IOException {
        client.setSoTimeout(TIMEOUT_MILLIS);
        var in = new DataInputStream(client.getInputStream());
        require(in.readUnsignedByte() == VERSION);
        in.skipNBytes(in.readUnsignedByte());
        client.getOutputStream().write(new byte[] {VERSION, 0});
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

    private static void require(boolean holds) throws ProtocolException {
        if (!holds) {
            throw new ProtocolException();
        }
    }
}
