package dev.poolscope.source.agent;

import dev.poolscope.source.jmx.LocalJvm;
import dev.poolscope.util.Fault;
import dev.poolscope.util.TargetException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.util.Map;
import java.util.UUID;
import org.slf4j.LoggerFactory;

/**
 * Reaches a JVM on this machine, on any operating system. Our own runtime loads the agent, which dials a loopback port
 * of ours and says a one-time token. The port is open only for that moment.
 */
record LocalDialer(LocalJvm jvm) implements Dialer {
    /** The agent has called and spoken by the time that loading returns. */
    private static final int WAIT_MILLIS = 1_000;

    private static final int MAX_CALLERS = 16;

    @Override
    public String label() {
        return jvm.label();
    }

    @Override
    public Pipe dial(Map<String, Object> open) {
        String token = UUID.randomUUID().toString();
        try (var listener = new ServerSocket(0, MAX_CALLERS, InetAddress.ofLiteral("127.0.0.1"))) {
            listener.setSoTimeout(WAIT_MILLIS);
            AgentJar.loadInto(jvm, Messages.with(Messages.with(open, "token", token), "port", listener.getLocalPort()));
            for (int caller = 0; caller < MAX_CALLERS; caller++) {
                Socket socket = listener.accept();
                if (says(socket, token)) {
                    return new Pipe(
                            socket.getInputStream(),
                            socket.getOutputStream(),
                            () -> close(socket),
                            () -> Pipe.lost(label()));
                }
                close(socket);
            }
            throw noCall();
        } catch (SocketTimeoutException e) {
            throw noCall();
        } catch (IOException e) {
            throw new TargetException(
                    Fault.Kind.OTHER, "No loopback port could be opened for the agent: " + e.getMessage() + ".");
        }
    }

    static boolean says(Socket socket, String token) {
        byte[] expected = (token + "\n").getBytes(StandardCharsets.US_ASCII);
        try {
            socket.setTcpNoDelay(true);
            socket.setSoTimeout(WAIT_MILLIS);
            byte[] said = socket.getInputStream().readNBytes(expected.length);
            socket.setSoTimeout(0);
            return MessageDigest.isEqual(expected, said);
        } catch (IOException silent) {
            return false;
        }
    }

    private FinalRefusal noCall() {
        return new FinalRefusal(new Fault(
                Fault.Kind.DENIED,
                "The agent in " + label() + " did not call back on loopback; allow that in the firewall"
                        + Survey.OR_PORT));
    }

    private static void close(Socket socket) {
        try {
            socket.close();
        } catch (IOException e) {
            LoggerFactory.getLogger(LocalDialer.class).debug("Socket not closed: {}", e.getMessage());
        }
    }
}
