package dev.poolscope.agent.attach;

import com.sun.jna.Function;
import com.sun.jna.NativeLong;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.ByteChannel;
import java.nio.charset.StandardCharsets;

/** A connected Unix socket, through the C library. */
final class NativeSocket implements ByteChannel {
    private static final int AF_UNIX = 1;
    private static final int SOCK_STREAM = 1;
    private static final int ADDRESS_LENGTH = 110;

    private final int descriptor = call("socket", AF_UNIX, SOCK_STREAM, 0);
    private boolean open = true;

    NativeSocket(String path) throws IOException {
        byte[] address = new byte[ADDRESS_LENGTH];
        ByteBuffer.wrap(address)
                .order(ByteOrder.nativeOrder())
                .putShort((short) AF_UNIX)
                .put(path.getBytes(StandardCharsets.UTF_8));
        if (call("connect", descriptor, address, address.length) != 0) {
            close();
            throw new IOException("Nothing listens at " + path);
        }
    }

    @Override
    public int read(ByteBuffer into) {
        byte[] bytes = new byte[into.remaining()];
        int count = call("read", descriptor, bytes, new NativeLong(bytes.length));
        if (count <= 0) {
            return -1;
        }
        into.put(bytes, 0, count);
        return count;
    }

    @Override
    public int write(ByteBuffer from) throws IOException {
        byte[] bytes = new byte[from.remaining()];
        from.get(bytes);
        if (call("write", descriptor, bytes, new NativeLong(bytes.length)) != bytes.length) {
            throw new IOException("The JVM has closed its attach socket");
        }
        return bytes.length;
    }

    @Override
    public boolean isOpen() {
        return open;
    }

    @Override
    public void close() {
        open = false;
        call("close", descriptor);
    }

    private static int call(String function, Object... arguments) {
        return Function.getFunction("c", function).invokeInt(arguments);
    }
}
