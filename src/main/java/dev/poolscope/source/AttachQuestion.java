package dev.poolscope.source;

import dev.poolscope.workspace.SourceSpec;
import java.util.List;
import java.util.stream.Collectors;

/**
 * Attaching changes a process, so a read-only workspace asks before it attaches to those that its file names.
 *
 * @param agree attaches to them
 */
public record AttachQuestion(List<SourceSpec> sources, Runnable agree) {
    public static final String ACTION = "Attach to the workspace's processes";
    public static final String EFFECT =
            "Attaching loads an agent into a process, or for jmx://pid: starts its local JMX connector. Either stays until"
                    + " it restarts, and may leave warnings in its log.";

    public String consequence() {
        return sources.stream()
                        .map(source -> source.name() + " (" + String.join(", ", source.targets()) + ")")
                        .collect(Collectors.joining(", ", "The workspace is read-only, and names ", ". "))
                + EFFECT;
    }
}
