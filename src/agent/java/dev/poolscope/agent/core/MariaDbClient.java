package dev.poolscope.agent.core;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** MariaDB's driver, from version 3. It keeps no statement, so the running one is read from the packet that it sent. */
final class MariaDbClient extends MySqlDriver {
    private static final int HEADER = 4;
    private static final int QUERY = 3;

    private final Object connection;

    private MariaDbClient(Object connection, Reflection reflection) throws ReflectiveOperationException {
        super(reflection);
        this.connection = connection;
    }

    static MySqlDriver of(Object connection, Reflection reflection) throws ReflectiveOperationException {
        return new MariaDbClient(connection, reflection);
    }

    private @Nullable Object client() {
        Object ofSeveral = follow(connection, "client", "currentClient");
        return ofSeveral != null ? ofSeveral : follow(connection, "client");
    }

    @Override
    long sessionId() {
        // The id has no sign, and the driver reads it with one.
        long id = number(client(), "context", "threadId");
        return id < -1 ? id & 0xFFFF_FFFFL : id;
    }

    @Override
    @Nullable
    Object socket() {
        return follow(client(), "socket");
    }

    @Override
    int status() {
        return (int) number(client(), "context", "serverStatus");
    }

    @Override
    @Nullable
    Object lock() {
        return follow(connection, "lock");
    }

    /** The text with its values, which tell most executions apart. */
    @Override
    public @Nullable Object execution() {
        Object writer = user() == null ? null : follow(client(), "writer");
        byte[] sent = lastPacket(writer);
        // The next packet is written over it, so it counts only if it held still.
        return sent != null && Arrays.equals(sent, lastPacket(writer))
                ? new String(sent, StandardCharsets.UTF_8)
                : null;
    }

    private byte @Nullable [] lastPacket(@Nullable Object writer) {
        Object buffer = follow(writer, "buf");
        if (!(buffer instanceof byte[]) || number(writer, "pos") != HEADER) {
            return null;
        }
        byte[] packet = (byte[]) buffer;
        int length = (packet[0] & 0xFF) | (packet[1] & 0xFF) << 8 | (packet[2] & 0xFF) << 16;
        int end = Math.min(packet.length, HEADER + Math.min(length, MySqlLiterals.MAX_LENGTH));
        return length > 1 && packet[3] == 0 && packet[HEADER] == QUERY
                ? Arrays.copyOfRange(packet, HEADER + 1, end)
                : null;
    }

    @Override
    public Object queryOf(Object execution) {
        return execution;
    }
}
