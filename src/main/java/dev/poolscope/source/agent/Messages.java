package dev.poolscope.source.agent;

import dev.poolscope.util.Fault;
import dev.poolscope.util.TargetException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.json.JsonWriteFeature;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.json.JsonMapper;

/** Writes the agent's requests and reads its replies: one JSON object each, whichever link carries them. */
final class Messages {
    static final int VERSION = 2;

    private static final int MAX_DEPTH = 16;
    private static final int MAX_REQUEST_LENGTH = 16_384;
    private static final JsonMapper JSON = JsonMapper.builder(JsonFactory.builder()
                    .streamReadConstraints(StreamReadConstraints.builder()
                            .maxNestingDepth(MAX_DEPTH)
                            .build())
                    .enable(JsonWriteFeature.ESCAPE_NON_ASCII)
                    .build())
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .disable(DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES)
            .build();

    record Reply<T>(
            int version, @Nullable T result, @Nullable String error) {}

    private Messages() {}

    static Map<String, Object> with(Map<String, Object> fields, String name, Object value) {
        var more = new HashMap<>(fields);
        more.put(name, value);
        return more;
    }

    /** Takes texts, whole numbers and booleans. */
    static String write(Map<String, Object> request) {
        String json = JSON.writeValueAsString(request);
        if (json.length() > MAX_REQUEST_LENGTH) {
            throw new TargetException(Fault.Kind.OTHER, "That name is too long to send to the agent.");
        }
        return json;
    }

    /** Empty for a reply without a result. Throws the agent's own error. */
    static <T> Optional<T> read(String json, Class<T> type, String label) {
        Reply<T> reply;
        try {
            reply = JSON.readValue(json, JSON.getTypeFactory().constructParametricType(Reply.class, type));
        } catch (JacksonException e) {
            throw garbled(label);
        }
        if (reply == null || reply.version() < 1) {
            throw garbled(label);
        } else if (reply.version() != VERSION) {
            throw otherVersion(label, reply.version());
        } else if (reply.error() != null) {
            throw new TargetException(Fault.Kind.OTHER, reply.error());
        }
        return Optional.ofNullable(reply.result());
    }

    static TargetException otherVersion(String label, int version) {
        return new TargetException(
                Fault.Kind.OTHER,
                version < VERSION
                        ? "There is an agent of an earlier Poolscope in " + label
                                + ", which Java cannot replace while it runs. Restart the application; if it uses"
                                + " -javaagent, first renew the jar with poolscope agent-jar."
                        : "There is an agent of a later Poolscope in " + label + "; upgrade Poolscope.");
    }

    static TargetException garbled(String label) {
        return new TargetException(Fault.Kind.OTHER, "The agent in " + label + " sent an unreadable reply.");
    }
}
