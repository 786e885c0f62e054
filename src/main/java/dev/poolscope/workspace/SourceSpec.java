package dev.poolscope.workspace;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An application, metrics page or PgBouncer to watch.
 *
 * @param targets several form one service
 * @param server the workspace's name for the server that its pools use
 * @param options what its kind of target needs besides the address, such as a user; never a password
 */
public record SourceSpec(
        String name, List<String> targets, @Nullable String server, Map<String, String> options) {
    public static final String VIA = "via";

    public SourceSpec {
        options = Collections.unmodifiableMap(new LinkedHashMap<>(options));
        targets = List.copyOf(targets);
    }

    public SourceSpec(String name, String target, @Nullable String server, Map<String, String> options) {
        this(name, List.of(target), server, options);
    }

    /** The first of its targets. */
    public String target() {
        return targets.getFirst();
    }

    /** The ssh bastion through which its address is reached. */
    public @Nullable String via() {
        return options.get(VIA);
    }

    public SourceSpec withVia(@Nullable String bastion) {
        var changed = new LinkedHashMap<>(options);
        changed.compute(VIA, (_, _) -> bastion);
        return new SourceSpec(name, targets, server, changed);
    }

    public SourceSpec withServer(@Nullable String newServer) {
        return new SourceSpec(name, targets, newServer, options);
    }
}
