package dev.poolscope.ui.attach;

import dev.poolscope.source.SourceType;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Where applications can be listed. */
enum Place {
    LOCAL("This machine", SourceType.JVM),
    SSH("ssh host", SourceType.SSH, "sudo"),
    DOCKER("Docker", SourceType.DOCKER, "context"),
    KUBERNETES("Kubernetes", SourceType.KUBERNETES, "context", "container");

    final String label;
    private final SourceType type;

    @SuppressWarnings("ImmutableEnumChecker") // The list is immutable.
    private final List<String> options;

    Place(String label, SourceType type, String... options) {
        this.label = label;
        this.type = type;
        this.options = List.of(options);
    }

    static Optional<Place> of(SourceType type) {
        return Stream.of(values()).filter(place -> place.type == type).findFirst();
    }

    boolean takes(String option) {
        return options.contains(option);
    }
}
