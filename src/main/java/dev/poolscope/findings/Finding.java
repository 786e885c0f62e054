package dev.poolscope.findings;

import dev.poolscope.pool.PoolId;
import dev.poolscope.util.SqlForm;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Something that is wrong with a pool or a server.
 *
 * @param pool a service's pool for a fault of its replicas; null where it concerns a whole server
 * @param topic tells findings of one kind and subject apart, such as two settings; else empty
 * @param since when it was first seen, in epoch milliseconds
 * @param summary one plain sentence, and for a service another that names the replicas
 * @param remedy null where nothing can be done from here
 * @param method the application's method to blame, such as {@code PaymentGateway.charge}; null if unknown
 * @param links findings that share one are the same incident
 * @param symptoms the incident's other findings, which have no symptoms of their own
 * @param replicas those that have it; empty for a pool that stands alone, and in a recording
 */
public record Finding(
        FindingKind kind,
        @Nullable PoolId pool,
        @Nullable String server,
        String topic,
        Severity severity,
        long since,
        String summary,
        List<Evidence> evidence,
        BiggerPool biggerPool,
        String advice,
        @Nullable Remedy remedy,
        @Nullable String method,
        Set<Link> links,
        List<Finding> symptoms,
        List<Replica> replicas) {
    /** One replica that has the fault. */
    public record Replica(PoolId pool, String service, String instance) {}

    /** Names no method, and is an incident by itself. */
    public Finding(
            FindingKind kind,
            @Nullable PoolId pool,
            @Nullable String server,
            String topic,
            Severity severity,
            long since,
            String summary,
            List<Evidence> evidence,
            BiggerPool biggerPool,
            String advice,
            @Nullable Remedy remedy) {
        this(
                kind,
                pool,
                server,
                topic,
                severity,
                since,
                summary,
                evidence,
                biggerPool,
                advice,
                remedy,
                null,
                Set.of(),
                List.of(),
                List.of());
    }

    /** Worst first, and a cause above its symptoms. */
    public static final Comparator<Finding> RANK =
            Comparator.comparing(Finding::severity).thenComparing(Finding::kind).thenComparing(Finding::id);

    public enum Severity {
        /** Callers are waiting or failing because of it. */
        SERIOUS("Serious"),
        WARNING("Warning"),
        /** Worth changing, but nothing is at risk. */
        NOTE("Note");

        private final String label;

        Severity(String label) {
            this.label = label;
        }

        public String label() {
            return label;
        }
    }

    public enum BiggerPool {
        HELPS("A bigger pool would help."),
        DOES_NOT_HELP("A bigger pool will not help."),
        MAKES_IT_WORSE("A bigger pool would make it worse."),
        ONLY_HIDES_IT("A bigger pool would only hide it."),
        UNKNOWN("Whether a bigger pool would help cannot be told from here.");

        private final String sentence;

        BiggerPool(String sentence) {
            this.sentence = sentence;
        }

        public String sentence() {
            return sentence;
        }
    }

    /** The same for as long as the same thing is wrong, while its numbers change. */
    public String id() {
        return kind.key() + ":" + subject() + (topic.isEmpty() ? "" : ":" + topic);
    }

    /** The pool's name, or else the server's. */
    public String subject() {
        return pool != null ? pool.toString() : Objects.requireNonNullElse(server, "");
    }

    public Finding as(Severity level, long firstSeen) {
        return with(copy -> {
            copy.severity = level;
            copy.since = firstSeen;
        });
    }

    public Finding withoutRemedy() {
        return with(copy -> copy.remedy = null);
    }

    public Finding withSymptoms(List<Finding> others) {
        return with(copy -> copy.symptoms = others);
    }

    /** As a queue with no verdict of its own, for when another finding explains it. */
    Finding asQueue() {
        return with(copy -> {
            copy.kind = FindingKind.EXHAUSTED;
            copy.biggerPool = BiggerPool.UNKNOWN;
            copy.advice = "";
            copy.remedy = null;
        });
    }

    /** The same fault, as one of a service's pool. */
    Finding ofService(PoolId service, List<Replica> concerned) {
        return with(copy -> {
            copy.pool = service;
            copy.replicas = concerned;
        });
    }

    Finding saying(String sentences, List<Evidence> facts, @Nullable Remedy offered) {
        return with(copy -> {
            copy.summary = sentences;
            copy.evidence = facts;
            copy.remedy = offered;
        });
    }

    Finding withLinks(Set<Link> others) {
        return with(copy -> copy.links = others);
    }

    /** The real pools that have it. */
    public List<PoolId> pools() {
        return replicas.isEmpty() && pool != null
                ? List.of(pool)
                : replicas.stream().map(Replica::pool).toList();
    }

    /** Itself and its symptoms, each on its own. */
    public List<Finding> parts() {
        return Stream.concat(Stream.of(withSymptoms(List.of())), symptoms.stream())
                .toList();
    }

    /** Whether it, one of its replicas or one of its symptoms has such a subject. */
    public boolean concerns(Predicate<String> subjects) {
        return subjects.test(subject())
                || replicas.stream().anyMatch(replica -> subjects.test(replica.pool.toString()))
                || symptoms.stream().anyMatch(one -> one.concerns(subjects));
    }

    /** The first fact that has a statement, which is the one most to blame. */
    public Optional<Evidence> statement() {
        return evidence.stream().filter(fact -> fact.sql() != null).findFirst();
    }

    /** As in "Lock wait in shop/orders". */
    public String title() {
        return kind.label() + (pool == null ? " on " : " in ") + subject();
    }

    /** All of it as lines of plain text. */
    public List<String> lines() {
        var lines = new ArrayList<String>();
        lines.add(severity.label().toUpperCase(Locale.ROOT) + "  " + kind.key() + "  " + subject());
        lines.add("  " + summary);
        symptoms.forEach(symptom -> lines.add("  - " + symptom.title() + ": " + symptom.summary()));
        int width =
                evidence.stream().mapToInt(fact -> fact.label().length()).max().orElse(0);
        for (Evidence fact : evidence) {
            String label = fact.label();
            for (String text : (fact.text() + (fact.sql() == null ? "" : "\n" + fact.sql())).split("\n", -1)) {
                lines.add("    " + label + " ".repeat(width - label.length() + 2) + text);
                label = "";
            }
        }
        lines.add("  " + biggerPool.sentence() + " " + advice);
        return lines;
    }

    /** With its statements as they may leave the live screen. */
    public Finding withSql(SqlForm form) {
        List<Evidence> facts = evidence.stream()
                .map(fact -> new Evidence(fact.label(), fact.text(), form.apply(fact.sql())))
                .toList();
        return with(copy -> {
            copy.evidence = facts;
            copy.symptoms = symptoms.stream().map(one -> one.withSql(form)).toList();
        });
    }

    private Finding with(Consumer<Copy> change) {
        var copy = new Copy(this);
        change.accept(copy);
        return new Finding(
                copy.kind,
                copy.pool,
                server,
                topic,
                copy.severity,
                copy.since,
                copy.summary,
                copy.evidence,
                copy.biggerPool,
                copy.advice,
                copy.remedy,
                method,
                copy.links,
                copy.symptoms,
                copy.replicas);
    }

    /** The fields in which a copy may differ. */
    private static final class Copy {
        FindingKind kind;

        @Nullable
        PoolId pool;

        Severity severity;
        long since;
        String summary;
        List<Evidence> evidence;
        BiggerPool biggerPool;
        String advice;

        @Nullable
        Remedy remedy;

        Set<Link> links;
        List<Finding> symptoms;
        List<Replica> replicas;

        Copy(Finding original) {
            kind = original.kind;
            pool = original.pool;
            severity = original.severity;
            since = original.since;
            summary = original.summary;
            evidence = original.evidence;
            biggerPool = original.biggerPool;
            advice = original.advice;
            remedy = original.remedy;
            links = original.links;
            symptoms = original.symptoms;
            replicas = original.replicas;
        }
    }
}
