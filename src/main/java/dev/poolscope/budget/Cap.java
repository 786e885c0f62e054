package dev.poolscope.budget;

import dev.poolscope.pool.Placement.SessionLogin;
import java.util.List;

/**
 * One limit and what counts against it.
 *
 * @param subject whose limit it is, such as "the server" or "user app"
 * @param owner the user and database that it is set on; null stands for all
 * @param ceiling of the pools that it is known to apply to
 * @param unsure the further ceiling of pools that it may apply to
 * @param others sessions under it that belong to no known pool, the monitor's included
 */
public record Cap(
        String subject, SessionLogin owner, int limit, String explanation, long ceiling, long unsure, int others) {

    static final SessionLogin EVERYONE = new SessionLogin(null, null);

    static Cap of(
            String subject, SessionLogin owner, int limit, String explanation, List<PoolLine> lines, long others) {
        long atLeast = lines.stream().mapToLong(line -> line.atLeast(owner)).sum();
        long atMost = lines.stream().mapToLong(line -> line.atMost(owner)).sum();
        return new Cap(subject, owner, limit, explanation, atLeast, atMost - atLeast, (int) Math.max(0, others));
    }

    /** Whether it is the limit of the whole server or PgBouncer. */
    public boolean isOverall() {
        return owner.equals(EVERYONE);
    }

    /** Whether it applies to the line, if the line is on this server. */
    public boolean covers(PoolLine line) {
        return line.isUnder(owner);
    }

    /** Slots left with every pool full; negative when over. */
    public long headroom() {
        return limit - others - ceiling;
    }

    /** It holds or not, depending on pools that may be under it. */
    boolean isUndecided() {
        return headroom() >= 0 && headroom() < unsure;
    }
}
