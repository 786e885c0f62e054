package dev.poolscope.findings;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Keeps findings from flickering: one is raised only once it has lasted, and cleared only once it has stayed away. */
final class Debouncer {
    /** A finding stays serious for this many times {@code clearAfter}, so that the ranking holds still near a limit. */
    private static final int SERIOUS_FACTOR = 10;

    /** A finding that returns within this many times {@code clearAfter} stays raised between its bursts. */
    private static final int RECURRENCE_FACTOR = 20;

    private static final class Track {
        final long firstSeen;
        final long pause;
        Finding finding;
        long lastSeen;

        /** The same moment as {@code lastSeen}, in epoch milliseconds. */
        long lastSeenAt;

        long lastSerious = Long.MIN_VALUE / 2;
        int looks;
        int sightings;
        boolean raised;

        Track(Finding finding, long now, long pause) {
            this.pause = pause;
            this.finding = finding;
            this.firstSeen = now;
        }
    }

    private final Map<String, Track> tracks = new HashMap<>();
    private final Map<String, Long> lastStood = new HashMap<>();
    private long lastLook;

    /** Takes all that one look at the subject found; {@code now} is monotonic milliseconds. */
    void update(List<Finding> seen, long now, FindingPolicy policy) {
        long confirm = policy.millis(Threshold.CONFIRM_AFTER);
        long clear = policy.millis(Threshold.CLEAR_AFTER);
        lastLook = now;
        lastStood.values().removeIf(seenAt -> now - seenAt > RECURRENCE_FACTOR * clear);
        for (Finding finding : seen) {
            Track track = tracks.computeIfAbsent(
                    finding.id(), id -> new Track(finding, now, now - lastStood.getOrDefault(id, now)));
            if (finding.severity() == Finding.Severity.SERIOUS) {
                track.lastSerious = now;
            }
            Finding.Severity severity = track.raised && now - track.lastSerious < SERIOUS_FACTOR * clear
                    ? Finding.Severity.SERIOUS
                    : finding.severity();
            track.finding = finding.as(severity, track.finding.since());
            track.lastSeen = now;
            track.lastSeenAt = finding.since();
            track.sightings++;
        }
        for (Track track : tracks.values()) {
            track.looks++;
            // Looks come at the sampler's ticks, which may be a little early.
            boolean lasted = track.lastSeen == now && now - track.firstSeen >= 0.9 * confirm;
            track.raised |= lasted && 3 * track.sightings >= 2 * track.looks;
            // Each lock is an incident of its own, with its own blocker.
            if (track.raised && track.finding.kind() != FindingKind.LOCK_WAIT) {
                lastStood.put(track.finding.id(), track.lastSeen);
            }
        }
        tracks.values()
                .removeIf(track -> track.raised
                        ? now - track.lastSeen >= Math.max(clear, 2 * track.pause)
                        : now - track.lastSeen >= 0.9 * confirm || 2 * track.sightings < track.looks);
    }

    /** A finding that has been raised; {@code fading} if the last look did not find it. */
    record Standing(Finding finding, boolean fading, long lastSeen) {
        Standing with(Finding other) {
            return new Standing(other, fading, lastSeen);
        }
    }

    List<Standing> standing() {
        return tracks.isEmpty()
                ? List.of()
                : tracks.values().stream()
                        .filter(track -> track.raised)
                        .map(track -> new Standing(track.finding, track.lastSeen != lastLook, track.lastSeenAt))
                        .toList();
    }

    void forget(FindingKind kind) {
        tracks.values().removeIf(track -> track.finding.kind() == kind);
    }

    void clear() {
        tracks.clear();
    }

    Stream<FindingKind> kinds() {
        return tracks.values().stream().map(track -> track.finding.kind());
    }

    boolean isFading() {
        return tracks.values().stream().anyMatch(track -> track.lastSeen != lastLook);
    }

    boolean isEmpty() {
        return tracks.isEmpty();
    }

    boolean awaitsConfirmation() {
        return !isEmpty() && tracks.values().stream().anyMatch(track -> !track.raised);
    }
}
