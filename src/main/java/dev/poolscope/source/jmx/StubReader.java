package dev.poolscope.source.jmx;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.util.function.UnaryOperator;

/** An RMI stub cannot be changed, but its serialized form can be read back with other parts. */
final class StubReader extends ObjectInputStream {
    private final UnaryOperator<Object> replacement;

    private StubReader(byte[] stub, UnaryOperator<Object> replacement) throws IOException {
        super(new ByteArrayInputStream(stub));
        this.replacement = replacement;
        enableResolveObject(true);
    }

    static <T> T read(byte[] stub, Class<T> type, UnaryOperator<Object> replacement) throws IOException {
        try (var in = new StubReader(stub, replacement)) {
            return type.cast(in.readObject());
        } catch (ClassNotFoundException e) {
            throw new IOException(e);
        }
    }

    @Override
    protected Object resolveObject(Object read) {
        return replacement.apply(read);
    }
}
