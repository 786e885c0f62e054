package dev.poolscope.source.host;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What runs somewhere, with all its replicas.
 *
 * @param target selects them, now and later
 * @param detail its user, image or kind
 * @param obstacle why attaching will not work, where that is known
 */
public record Application(
        String name,
        String target,
        List<String> instances,
        String detail,
        @Nullable String obstacle) {}
