package dev.poolscope.findings;

import dev.poolscope.pool.BorrowRef;
import dev.poolscope.pool.PoolId;
import dev.poolscope.pool.Setting;
import dev.poolscope.server.SessionKey;
import dev.poolscope.util.Words;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a finding offers to do. It only describes the change, which goes through the usual confirmation. */
public sealed interface Remedy {
    /** The label of its button. */
    String verb();

    /** Which connections are closed. */
    enum Closing {
        HELD,
        BLOCKING,
        /** Dead, or on the wrong server. */
        USELESS
    }

    record CloseConnections(Closing which, List<BorrowRef> borrows) implements Remedy {
        @Override
        public String verb() {
            return switch (which) {
                case HELD -> "Force-close " + Words.count(borrows.size(), "connection");
                case BLOCKING -> borrows.size() == 1 ? "Force-close the blocker" : "Force-close the blockers";
                case USELESS -> "Replace " + Words.count(borrows.size(), "connection");
            };
        }
    }

    record CancelQueries(List<BorrowRef> borrows) implements Remedy {
        @Override
        public String verb() {
            return "Cancel " + Words.count(borrows.size(), "statement");
        }
    }

    record ResizeReplicas(PoolId service, List<PoolId> replicas, int maximum) implements Remedy {
        @Override
        public String verb() {
            return "Resize " + Words.count(replicas.size(), "replica") + " to " + maximum;
        }
    }

    record EndSession(String verb, String server, SessionKey session) implements Remedy {}

    record Resize(String verb, PoolId pool, int maximum) implements Remedy {}

    record ChangeSettings(String verb, PoolId pool, Map<Setting, String> values) implements Remedy {}

    record OpenBudget(String verb) implements Remedy {}

    /** The first of the replicas' remedies, widened to those that offer the same. */
    static @Nullable Remedy together(PoolId service, List<Remedy> remedies) {
        return switch (remedies.isEmpty() ? null : remedies.getFirst()) {
            case CloseConnections first ->
                new CloseConnections(
                        first.which,
                        only(CloseConnections.class, remedies)
                                .filter(close -> close.which == first.which)
                                .flatMap(close -> close.borrows.stream())
                                .distinct()
                                .toList());
            case CancelQueries _ ->
                new CancelQueries(only(CancelQueries.class, remedies)
                        .flatMap(cancel -> cancel.borrows.stream())
                        .toList());
            case Resize first ->
                new ResizeReplicas(
                        service, only(Resize.class, remedies).map(Resize::pool).toList(), first.maximum);
            case null -> null;
            default -> remedies.getFirst();
        };
    }

    private static <T> Stream<T> only(Class<T> type, List<Remedy> remedies) {
        return remedies.stream().filter(type::isInstance).map(type::cast);
    }
}
