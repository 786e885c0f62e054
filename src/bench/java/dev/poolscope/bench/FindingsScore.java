package dev.poolscope.bench;

import dev.poolscope.findings.Finding;
import dev.poolscope.findings.FindingKind;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What {@link FindingsBench} causes, what is right for it, and the table of hits. */
final class FindingsScore {
    /** With the finding and the method that are right for it. */
    enum Cause {
        HEALTHY(null, null),
        CALL_IN_TRANSACTION(FindingKind.HELD_OUTSIDE_SQL, "PaymentGateway.charge"),
        CALL_OUTSIDE_TRANSACTION(FindingKind.HELD_OUTSIDE_SQL, "PaymentGateway.charge"),
        N_PLUS_ONE(FindingKind.REPEATED_SQL, "CatalogService.listSuppliers"),
        SLOW_SQL(FindingKind.SLOW_SQL, "OrderService.salesReport"),
        LOCK(FindingKind.LOCK_WAIT, "CatalogService.stocktake"),
        LEAK(FindingKind.LEAK, "BackOfficeService."),
        FLOOD_OF_TASKS(FindingKind.TOO_MANY_CALLERS, "BackOfficeService.reindexOne"),
        TOO_SMALL(FindingKind.TOO_SMALL, null);

        final @Nullable FindingKind kind;
        final @Nullable String method;

        Cause(@Nullable FindingKind kind, @Nullable String method) {
            this.kind = kind;
            this.method = method;
        }
    }

    record Case(int size, boolean behindPooler, boolean late, List<Cause> causes) {
        Set<FindingKind> right() {
            return causes.stream()
                    .filter(cause -> cause.kind != null)
                    .map(cause -> cause.kind)
                    .collect(Collectors.toSet());
        }
    }

    /** {@code leads} says whether it stood at the head of its incident, or under one of the same kind. */
    record Seen(Finding finding, boolean leads, double seconds) {}

    record Result(Case trial, List<Seen> seen, boolean queued) {
        List<Seen> right() {
            return seen.stream()
                    .filter(one -> trial.right().contains(one.finding.kind()))
                    .toList();
        }

        boolean hit() {
            return right().stream()
                    .map(one -> one.finding.kind())
                    .collect(Collectors.toSet())
                    .equals(trial.right());
        }

        boolean named() {
            return hit()
                    && trial.causes.stream()
                            .allMatch(cause -> cause.method == null
                                    || right().stream()
                                            .anyMatch(
                                                    one -> one.finding.summary().contains(cause.method)));
        }

        boolean falseAlarm() {
            return seen.stream().anyMatch(one -> one.leads && !trial.right().contains(one.finding.kind()));
        }

        boolean peerIsRight() {
            return trial.right().equals(queued ? Set.of(FindingKind.TOO_SMALL) : Set.of());
        }

        double seconds() {
            return right().stream()
                    .collect(Collectors.toMap(one -> one.finding.kind(), Seen::seconds, Math::min))
                    .values()
                    .stream()
                    .reduce(Math::max)
                    .filter(_ -> hit())
                    .orElse(Double.NaN);
        }
    }

    private FindingsScore() {}

    static void report(List<Result> results) {
        for (Result result : results) {
            if (!result.named() || result.falseAlarm()) {
                System.out.println("Wrong: " + result.trial);
                result.seen.forEach(
                        one -> System.out.println("    " + one.finding.kind().key() + ": " + one.finding.summary()));
            }
        }
        System.out.printf(
                Locale.ROOT,
                "%-36s %5s %5s %6s %12s %10s  %s%n",
                "situation",
                "cases",
                "hits",
                "named",
                "false alarms",
                "peer right",
                "seconds to finding");
        printBy(
                results,
                trial -> trial.causes.stream()
                        .map(Cause::name)
                        .collect(Collectors.joining(" + "))
                        .toLowerCase(Locale.ROOT));
        printBy(results, trial -> trial.behindPooler ? "Behind PgBouncer" : "Direct");
        printBy(results, trial -> trial.late ? "Attached late" : "Attached early");
        print("All", results);
    }

    private static void printBy(List<Result> results, Function<Case, String> label) {
        results.stream()
                .collect(Collectors.groupingBy(result -> label.apply(result.trial), TreeMap::new, Collectors.toList()))
                .forEach(FindingsScore::print);
    }

    private static void print(String label, List<Result> results) {
        double[] seconds = results.stream()
                .mapToDouble(Result::seconds)
                .filter(Double::isFinite)
                .sorted()
                .toArray();
        System.out.printf(
                Locale.ROOT,
                "%-36s %5d %5d %6d %12d %10d  %s%n",
                label,
                results.size(),
                results.stream().filter(Result::hit).count(),
                results.stream().filter(Result::named).count(),
                results.stream().filter(Result::falseAlarm).count(),
                results.stream().filter(Result::peerIsRight).count(),
                seconds.length == 0
                        ? ""
                        : String.format(
                                Locale.ROOT,
                                "median %.1f, %.1f to %.1f",
                                seconds[seconds.length / 2],
                                seconds[0],
                                seconds[seconds.length - 1]));
    }
}
