package dev.poolscope.budget;

import dev.poolscope.pool.PoolId;
import dev.poolscope.pool.Setting;
import dev.poolscope.util.BadInputException;
import dev.poolscope.util.Words;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Sizes for the pools of one server that keep within all its limits. Every pool starts at its floor, and each further
 * connection goes to the pool that would keep it busiest, by Erlang's loss formula. A pool grows beyond its present
 * size only if it was starved.
 *
 * @param sizes one for each line of the budget, in its order
 * @param problem why no sizes fit, in which case all stay as they are
 */
public record Fit(List<Size> sizes, @Nullable String problem) {
    /** A connection that would be busy less than this share of the time is not worth growing for. */
    private static final double WORTHWHILE = 0.001;
    /** What a connection is worth at least, if the pool was seen to use it. */
    private static final double SEEN_IN_USE = 0.01;

    /**
     * What the user asks of a fit.
     *
     * @param pinned pools that keep their size
     * @param smallest no pool is shrunk below this
     * @param sparePercent the share of each limit to leave free, for administrators and for connections being replaced
     */
    public record Rules(Set<PoolId> pinned, int smallest, int sparePercent) {
        public static final Rules DEFAULT = new Rules(Set.of(), 1, 5);
        public static final int MAX_SPARE_PERCENT = 90;

        public Rules {
            if (smallest < 1 || smallest > Setting.LARGEST_POOL) {
                throw new BadInputException("The smallest size must be between 1 and " + Setting.LARGEST_POOL + ".");
            } else if (sparePercent < 0 || sparePercent > MAX_SPARE_PERCENT) {
                throw new BadInputException("The spare share must be between 0 and " + MAX_SPARE_PERCENT + " percent.");
            }
        }
    }

    /**
     * One line's size for each instance.
     *
     * @param demand null if the pool was not seen running; it is then taken to be average
     */
    public record Size(PoolLine line, int after, @Nullable Demand demand, boolean pinned) {
        public int before() {
            return line.maximum();
        }

        public long ceiling() {
            return pinned ? line.ceiling() : (long) after * line.instances();
        }

        public boolean changes() {
            // Replicas of different sizes may add up to the same.
            return ceiling() != line.ceiling() || after != before();
        }

        /** It shrinks below its demand, or to one connection with no demand known. */
        public boolean isShort() {
            return after < before() && (demand == null ? after == 1 : after < demand.load());
        }
    }

    public static Fit of(ServerBudget server, Usage usage, Rules rules) {
        double average = server.lines().stream()
                .flatMap(line -> line.pools().stream())
                .map(usage.demands()::get)
                .filter(Objects::nonNull)
                .mapToDouble(Demand::load)
                .average()
                .orElse(0);
        List<Share> shares = server.lines().stream()
                .map(line -> new Share(line, server, usage.demandOf(line).orElse(null), average, rules))
                .toList();
        if (server.caps().isEmpty()) {
            return unchanged(shares, "The server's limit is not known; type one to fit against.");
        }
        if (server.lines().stream().anyMatch(line -> !line.certain())
                || server.caps().stream().anyMatch(Cap::isUndecided)) {
            return unchanged(shares, "No sizes are proposed while it is open which pools count against these limits.");
        }
        // What looks free may belong to what was not seen, or exist only in a what-if.
        boolean mayGrow = server.verdict().gaps().isEmpty()
                && server.whatIf().limit() <= server.realLimit().orElse(Integer.MAX_VALUE);
        var room = new HashMap<Cap, Long>();
        for (Cap cap : server.caps()) {
            long needed = shares.stream()
                    .mapToLong(share -> share.pinned
                            ? share.line.atLeast(cap.owner())
                            : cap.covers(share.line) ? share.result().ceiling() : 0)
                    .sum();
            long available = Math.max(0, cap.limit() - cap.others() - cap.unsure());
            long instances = server.lines().stream()
                    .filter(cap::covers)
                    .mapToLong(PoolLine::instances)
                    .sum();
            if (instances > available) {
                return unchanged(
                        shares,
                        String.format(
                                Locale.ROOT,
                                "One connection for each pool already makes %,d, and %s has room for %,d; use PgBouncer in transaction mode, share pools, or raise the limit.",
                                instances,
                                cap.subject(),
                                available));
            } else if (needed > available) {
                return unchanged(
                        shares,
                        String.format(
                                Locale.ROOT,
                                "Pinned pools, floors and connections in use need %s, and %s has room for %,d; unpin pools, lower their minimum idle, or wait for borrows to end.",
                                Words.count(needed, "session"),
                                cap.subject(),
                                available));
            }
            long usable = available - Math.ceilDiv((long) cap.limit() * rules.sparePercent(), 100);
            room.put(cap, (mayGrow ? usable : Math.min(usable, cap.ceiling())) - needed);
        }
        shareOut(shares, room);
        return new Fit(shares.stream().map(Share::result).toList(), null);
    }

    private static void shareOut(List<Share> shares, Map<Cap, Long> room) {
        var queue = new PriorityQueue<>(Comparator.comparingDouble(Share::worthOfNext)
                .reversed()
                .thenComparingInt(share -> share.size)
                .thenComparingInt(share -> -share.line.maximum())
                .thenComparing(share -> share.line.name()));
        shares.stream().filter(Share::wantsMore).forEach(queue::add);
        while (!queue.isEmpty()) {
            Share next = queue.remove();
            long cost = next.line.instances();
            if (next.caps.stream().allMatch(cap -> room.getOrDefault(cap, 0L) >= cost)) {
                next.caps.forEach(cap -> room.merge(cap, -cost, Long::sum));
                next.grow();
                if (next.wantsMore()) {
                    queue.add(next);
                }
            }
        }
    }

    private static Fit unchanged(List<Share> shares, String problem) {
        return new Fit(
                shares.stream()
                        .map(share -> new Size(share.line, share.line.maximum(), share.demand, true))
                        .toList(),
                problem);
    }

    public long ceiling() {
        return sizes.stream().mapToLong(Size::ceiling).sum();
    }

    /** What it comes to, or why it cannot be done. */
    public String summary() {
        if (problem != null) {
            return problem;
        } else if (changes().isEmpty()) {
            return "Every pool already has the size that it would get.";
        }
        long unseen = sizes.stream()
                .filter(size -> !size.pinned && size.demand == null)
                .count();
        return String.format(
                Locale.ROOT,
                "The ceiling goes from %,d to %,d: %,d to shrink and %,d to grow.%s%s",
                sizes.stream().mapToLong(size -> size.line.ceiling()).sum(),
                ceiling(),
                changes().stream().filter(size -> size.after < size.before()).count(),
                changes().stream().filter(size -> size.after >= size.before()).count(),
                unseen == 0 ? "" : " No demand is known for " + Words.count(unseen, "pool") + ", taken to be average.",
                !isTight()
                        ? ""
                        : " Callers may queue at "
                                + Words.count(
                                        sizes.stream().filter(Size::isShort).count(), "pool")
                                + " cut below demand or to one connection; consider a higher limit, or PgBouncer in transaction mode.");
    }

    public boolean isTight() {
        return sizes.stream().anyMatch(Size::isShort);
    }

    public List<Size> changes() {
        return sizes.stream().filter(Size::changes).toList();
    }

    private static final class Share {
        private final PoolLine line;
        private final List<Cap> caps;
        private final @Nullable Demand demand;
        private final boolean pinned;
        private final boolean mayGrow;
        private final double load;
        private int size;
        /** The share of callers that would find all {@code size} connections in use. */
        private double blocking = 1;

        Share(PoolLine line, ServerBudget server, @Nullable Demand demand, double averageLoad, Rules rules) {
            this.line = line;
            caps = server.caps().stream().filter(cap -> cap.covers(line)).toList();
            mayGrow = !server.mayHaveOtherLimits(line);
            this.demand = demand;
            pinned = line.pools().isEmpty()
                    || !line.bounded()
                    || line.pools().stream().anyMatch(rules.pinned()::contains);
            load = demand == null ? averageLoad : demand.load();
            int start = pinned
                    ? line.maximum()
                    : Math.min(line.maximum(), Math.max(Math.max(line.lowest(), line.inUse()), rules.smallest()));
            while (size < start) {
                grow();
            }
        }

        private double nextBlocking() {
            return Queueing.nextBlocking(size + 1, load, blocking);
        }

        void grow() {
            blocking = nextBlocking();
            size++;
        }

        /** The share of the time that one more connection would be busy. */
        double worthOfNext() {
            double worth = load * (blocking - nextBlocking());
            return demand != null && size < demand.peak() ? Math.max(worth, SEEN_IN_USE) : worth;
        }

        boolean wantsMore() {
            boolean needsMore = mayGrow && demand != null && demand.starved() && worthOfNext() >= WORTHWHILE;
            return !pinned && size < Setting.LARGEST_POOL && (size < line.maximum() || needsMore);
        }

        Size result() {
            return new Size(line, size, demand, pinned);
        }
    }
}
