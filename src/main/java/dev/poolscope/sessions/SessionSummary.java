package dev.poolscope.sessions;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A server's samples, added up by client and by statement.
 *
 * @param samples how many readings it rests on
 * @param clients those with the most sessions first
 * @param statements the busiest first
 */
public record SessionSummary(int samples, List<ClientUse> clients, List<StatementUse> statements) {

    /** A mean number of sessions, for a table. */
    public static String format(double sessions) {
        return Double.isNaN(sessions) ? "–" : String.format(Locale.ROOT, "%,.2f", sessions);
    }

    /** Adds samples up as they come, oldest first, so that a long recording need not fit in memory. */
    public static final class Builder implements Consumer<ServerSample> {
        private static final class ClientSums {
            final Map<SessionActivity, Double> last = new EnumMap<>(SessionActivity.class);

            @Nullable
            Owner owner;

            int lastSeen;
            double open;
            double peak;
            double activeMs;
            boolean hidden;
        }

        private static final class StatementSums {
            double activeMs;
            double lockMs;
            double idleMs;
        }

        private final Predicate<SessionCount> forStatements;
        private final Map<Client, ClientSums> clients = new HashMap<>();
        private final Map<@Nullable String, StatementSums> statements = new HashMap<>();
        private int samples;
        private long weightMs;

        /** Only the counts that {@code forStatements} accepts are ranked by statement. */
        public Builder(Predicate<SessionCount> forStatements) {
            this.forStatements = forStatements;
        }

        @Override
        public void accept(ServerSample sample) {
            samples += sample.samples();
            weightMs += sample.weightMs();
            for (SessionCount count : sample.counts()) {
                double millis = count.sessions() * sample.weightMs();
                addClient(count, millis);
                if (forStatements.test(count)) {
                    addStatement(count, millis);
                }
            }
        }

        private void addClient(SessionCount count, double millis) {
            ClientSums sums = clients.computeIfAbsent(count.client(), _ -> new ClientSums());
            if (sums.lastSeen != samples) {
                sums.lastSeen = samples;
                sums.last.clear();
                sums.open = 0;
            }
            sums.owner = count.owner();
            sums.last.merge(count.activity(), count.sessions(), Double::sum);
            sums.open += count.sessions();
            sums.peak = Math.max(sums.peak, sums.open);
            sums.activeMs += count.activity().isActive() ? millis : 0;
            sums.hidden |= count.activity() == SessionActivity.HIDDEN;
        }

        private void addStatement(SessionCount count, double millis) {
            if (count.activity().isActive()) {
                StatementSums sums = statements.computeIfAbsent(count.sql(), _ -> new StatementSums());
                sums.activeMs += millis;
                sums.lockMs += count.activity() == SessionActivity.LOCK ? millis : 0;
            } else if (count.activity() == SessionActivity.IDLE_IN_TRANSACTION) {
                statements.computeIfAbsent(count.sql(), _ -> new StatementSums()).idleMs += millis;
            }
        }

        public SessionSummary build() {
            var byClient = new ArrayList<ClientUse>();
            clients.forEach((client, sums) -> byClient.add(new ClientUse(
                    client,
                    sums.owner,
                    sums.lastSeen == samples ? Map.copyOf(sums.last) : Map.of(),
                    sums.peak,
                    sums.hidden ? Double.NaN : sums.activeMs / weightMs)));
            // The peak changes seldom, so rows hold still.
            byClient.sort(Comparator.comparing((ClientUse use) -> use.last().isEmpty())
                    .thenComparingDouble(use -> -use.peak())
                    .thenComparing(use -> use.client().label()));

            double activeMs = statements.values().stream()
                    .mapToDouble(sums -> sums.activeMs)
                    .sum();
            var byStatement = new ArrayList<StatementUse>();
            statements.forEach((sql, sums) -> byStatement.add(new StatementUse(
                    sql,
                    activeMs == 0 ? 0 : sums.activeMs / activeMs,
                    sums.activeMs / weightMs,
                    sums.lockMs / weightMs,
                    sums.idleMs / weightMs)));
            byStatement.sort(Comparator.comparingDouble((StatementUse use) -> -use.active())
                    .thenComparingDouble(use -> -use.idleInTransaction())
                    .thenComparing(use -> Objects.toString(use.sql(), "")));
            return new SessionSummary(samples, List.copyOf(byClient), List.copyOf(byStatement));
        }
    }
}
