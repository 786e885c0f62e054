package dev.poolscope.agent.attach;

import java.io.IOException;
import java.net.SocketAddress;
import java.nio.channels.ByteChannel;
import java.nio.channels.SocketChannel;
import org.jspecify.annotations.Nullable;

/** Unix sockets are in Java since 16. Older ones need native code, which a noexec /tmp does not allow. */
final class UnixSockets {
    private UnixSockets() {}

    /** Null while nothing listens there. */
    static @Nullable ByteChannel tryConnect(String path) throws ReflectiveOperationException {
        try {
            if (Double.parseDouble(System.getProperty("java.specification.version")) < 16) {
                return new NativeSocket(path);
            }
            Class<?> address = Class.forName("java.net.UnixDomainSocketAddress");
            return SocketChannel.open(
                    (SocketAddress) address.getMethod("of", String.class).invoke(null, path));
        } catch (IOException notListening) {
            return null;
        }
    }
}
