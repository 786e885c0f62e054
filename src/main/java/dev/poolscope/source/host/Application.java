package dev.poolscope.source.host;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What runs somewhere, with all its replicas.
 *
 * @param targets together they select the replicas; there are several only where no one target does
 * @param detail its user, image or kind
 * @param main its main class or jar; empty where the listing does not show it
 * @param obstacle why attaching will not work, where that is known
 */
public record Application(
        String name,
        List<String> targets,
        List<String> instances,
        String detail,
        String main,
        @Nullable String obstacle) {}
