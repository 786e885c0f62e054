package dev.poolscope.source.host;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What runs somewhere, with all its replicas.
 *
 * @param targets together they select the replicas; there are several only where no one target does
 * @param detail its user, image or kind
 * @param obstacle why attaching will not work, where that is known
 */
public record Application(
        String name,
        List<String> targets,
        List<String> instances,
        String detail,
        @Nullable String obstacle) {}
