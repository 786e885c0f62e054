package dev.poolscope.alerts;

import dev.poolscope.findings.Diagnosis;
import dev.poolscope.findings.Finding;
import dev.poolscope.findings.Finding.Severity;
import dev.poolscope.findings.FindingKind;
import dev.poolscope.findings.Incidents;
import dev.poolscope.monitor.FleetSnapshot;
import dev.poolscope.pool.PoolId;
import dev.poolscope.pool.PoolReading;
import dev.poolscope.util.SqlForm;
import dev.poolscope.util.Words;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Decides when to tell of an incident: once as it starts and once when it is over, whichever of its findings leads in
 * between. Times named {@code now} are monotonic milliseconds. Not thread-safe.
 */
final class Pager {
    private static final int MAX_SQL_CHARS = 200;

    private static final class Incident {
        final String id;
        final long start;
        final long hold;

        /** As it was announced. */
        Finding told;

        boolean urgent;
        long lastSeen;

        /** Its findings, each on its own, when it was last seen. */
        List<Finding> parts;

        Incident(Finding first, long now, long hold) {
            id = first.id() + "@" + first.since();
            start = now;
            this.hold = hold;
            told = first;
            parts = first.parts();
        }

        boolean sharesAPartWith(Finding finding) {
            Set<String> ids = finding.parts().stream().map(Finding::id).collect(Collectors.toSet());
            return parts.stream().anyMatch(part -> ids.contains(part.id()));
        }
    }

    private final Severity least;
    private final Predicate<Finding> wanted;
    private final List<Incident> open = new ArrayList<>();
    private final Hold holds = new Hold();
    private final Outages outages = new Outages();

    /** A threshold counts as serious here, since its user asked to be told. */
    Pager(Severity least, Predicate<Finding> wanted) {
        this.least = least;
        this.wanted = wanted;
    }

    /** An incident is over, and a source lost or back, once that has held for {@code settleMs}. */
    List<Notice> update(Diagnosis diagnosis, FleetSnapshot snapshot, long now, long settleMs) {
        var notices = new ArrayList<>(outages.update(snapshot, now, settleMs));
        var seen = new HashMap<Incident, List<Finding>>();
        var standing = new HashSet<Incident>();
        var strangers = new ArrayList<Finding>();
        for (Finding finding : diagnosis.findings()) {
            List<Incident> known = open.stream()
                    .filter(incident -> incident.sharesAPartWith(finding))
                    .toList();
            known.forEach(incident ->
                    seen.computeIfAbsent(incident, _ -> new ArrayList<>()).add(finding));
            if (!diagnosis.isFading(finding)) {
                standing.addAll(known);
                if (known.isEmpty() && wanted.test(finding)) {
                    strangers.add(finding);
                }
            }
        }
        for (Finding finding : strangers) {
            Incident incident = open.stream()
                    .filter(earlier -> continues(earlier, standing.contains(earlier), finding, now))
                    .findFirst()
                    .orElse(null);
            if (incident == null && (isUrgent(finding) || finding.severity().compareTo(least) <= 0)) {
                incident = new Incident(finding, now, holds.forReturnOf(finding.subject(), now));
                open.add(incident);
                notices.add(raise(incident, finding, snapshot));
            }
            if (incident != null) {
                standing.add(incident);
                seen.computeIfAbsent(incident, _ -> new ArrayList<>()).add(finding);
            }
        }
        for (Incident incident : List.copyOf(open)) {
            List<Finding> findings = seen.get(incident);
            if (findings != null) {
                renew(incident, findings, snapshot, now).ifPresent(notices::add);
            } else if (diagnosis.muted().stream().anyMatch(incident::sharesAPartWith)) {
                open.remove(incident);
            } else if (incident.parts.stream().anyMatch(part -> isOutOfSight(part, snapshot))) {
                incident.lastSeen = now;
            } else if (now - incident.lastSeen >= Math.max(settleMs, incident.hold)) {
                open.remove(incident);
                holds.ended(incident.told.subject(), incident.lastSeen);
                Finding told = incident.told;
                notices.add(new Notice(
                        Notice.Event.CLEARED,
                        incident.id,
                        snapshot.time(),
                        told.title(),
                        "It was: " + told.summary(),
                        told));
            }
        }
        return notices;
    }

    /** A warning that has stood for long must not hide that callers have begun to fail. */
    private static Optional<Notice> renew(Incident incident, List<Finding> findings, FleetSnapshot snapshot, long now) {
        incident.lastSeen = now;
        incident.parts =
                findings.stream().flatMap(finding -> finding.parts().stream()).toList();
        Optional<Finding> worse = findings.stream()
                .filter(finding -> !incident.urgent && isUrgent(finding))
                .findFirst();
        incident.urgent |= worse.isPresent();
        return worse.filter(_ -> now - incident.start > Hold.MAX_MS).map(finding -> raise(incident, finding, snapshot));
    }

    private static Notice raise(Incident incident, Finding finding, FleetSnapshot snapshot) {
        incident.told = finding.withSql(SqlForm.NORMALIZED);
        long others = finding.parts().stream().map(Finding::subject).distinct().count() - 1;
        String title = finding.title() + (others > 0 ? " and " + others + " more" : "");
        return new Notice(
                Notice.Event.RAISED,
                incident.id,
                snapshot.time(),
                title,
                finding.summary() + " " + statementOf(incident.told) + finding.advice(),
                incident.told);
    }

    private static String statementOf(Finding normalized) {
        return normalized
                .statement()
                .map(fact -> fact.label() + ": "
                        + Words.shortened(String.valueOf(fact.sql()).replaceAll("\\s+", " "), MAX_SQL_CHARS) + ". ")
                .orElse("");
    }

    /** Whether a new finding is the same trouble in the same pool, under another name. */
    private static boolean continues(Incident earlier, boolean stands, Finding finding, long now) {
        List<Finding> live = earlier.parts.stream().filter(Pager::isLive).toList();
        return isLive(finding)
                && live.stream().anyMatch(part -> finding.concerns(part.subject()::equals))
                && (!stands
                        || namesNoCause(finding)
                        || (live.stream().allMatch(Pager::namesNoCause) && now - earlier.start <= Hold.MAX_MS));
    }

    /** As against a setting or a size, which is wrong whatever the load. */
    private static boolean isLive(Finding finding) {
        return finding.kind().compareTo(FindingKind.THRESHOLD) <= 0;
    }

    private static boolean namesNoCause(Finding finding) {
        return Incidents.isAQueue(finding.kind()) || finding.kind() == FindingKind.THRESHOLD;
    }

    private static boolean isUrgent(Finding finding) {
        return finding.severity() == Severity.SERIOUS || finding.kind() == FindingKind.THRESHOLD;
    }

    /** A finding also goes when its evidence does, and that is no recovery. */
    private static boolean isOutOfSight(Finding part, FleetSnapshot snapshot) {
        PoolId pool = part.pool();
        return snapshot.server(part.server())
                        .filter(server -> !server.admitsLogin() && restsOnServer(part))
                        .isPresent()
                || Stream.concat(Stream.ofNullable(pool), part.pools().stream())
                        .flatMap(id -> snapshot.pool(id).stream())
                        .anyMatch(reading -> reading.phase() == PoolReading.Phase.STALE)
                || (pool != null
                        && snapshot.sources().stream()
                                .anyMatch(source -> source.name().equals(pool.source()) && source.fault() != null));
    }

    private static boolean restsOnServer(Finding part) {
        return !namesNoCause(part) && part.kind() != FindingKind.LEAK;
    }
}
