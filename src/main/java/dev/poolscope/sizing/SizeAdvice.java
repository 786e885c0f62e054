package dev.poolscope.sizing;

import dev.poolscope.budget.NoAdviceException;
import dev.poolscope.budget.ObservedDemand;
import dev.poolscope.budget.Queueing;
import dev.poolscope.pool.Setting;
import dev.poolscope.util.BadInputException;
import dev.poolscope.util.Durations;
import dev.poolscope.util.Words;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A pool size worked out from what was observed, without any load.
 *
 * @param erlangSize the size at which one caller in a hundred waits, if callers arrive at random
 * @param replicas how many pools get the size
 * @param demand that of the replica that needs the most
 * @param preview null if the size comes from the formula
 * @param assumptions sentences on what the size rests on
 */
public record SizeAdvice(
        int size,
        int erlangSize,
        int deadlockFloor,
        int replicas,
        ObservedDemand demand,
        @Nullable SizePreview preview,
        String reason,
        List<String> assumptions) {

    /** Threads that each hold several connections at once. */
    public record Nesting(int callers, int connectionsEach) {
        public static final Nesting NONE = new Nesting(1, 1);
        public static final int MAX_CALLERS = 100_000;
        public static final int MAX_CONNECTIONS = 100;

        public Nesting {
            if (callers < 1 || callers > MAX_CALLERS || connectionsEach < 1 || connectionsEach > MAX_CONNECTIONS) {
                throw new BadInputException("Give from 1 to 100,000 callers, each with 1 to 100 connections.");
            } else if (Queueing.deadlockFloor(callers, connectionsEach) > Setting.LARGEST_POOL) {
                throw new BadInputException(
                        "So many callers with " + connectionsEach + " connections each can deadlock even "
                                + Words.count(Setting.LARGEST_POOL, "connection") + "; have them hold one at a time.");
            }
        }
    }

    /**
     * One size for all replicas.
     *
     * @param knee how many connections in all saturate the server
     * @throws NoAdviceException if the limit leaves no size that is safe
     */
    static SizeAdvice of(List<Need> needs, Nesting nesting, Headroom headroom, SizeLimit limit, OptionalInt knee) {
        Need most = needs.stream()
                .max(Comparator.comparingInt(need -> need.size() + need.demand().unreturned()))
                .orElseThrow();
        ObservedDemand demand = most.demand();
        int inUse = needs.stream().mapToInt(need -> need.demand().inUse()).max().orElseThrow();
        int floor = Queueing.deadlockFloor(nesting.callers, nesting.connectionsEach);
        int size = most.size();
        String why = most.why();
        boolean lowerBound = demand.queued();
        int held = needs.stream()
                .mapToInt(need -> need.demand().unreturned())
                .max()
                .orElseThrow();
        int peak = needs.stream()
                .mapToInt(need -> (int) need.demand().peak())
                .max()
                .orElseThrow();
        int abovePeak = demand.size() > 0 ? Math.min(demand.size(), peak + 1) : peak + 1;
        if (held == 0 && size < abovePeak) {
            size = abovePeak;
            why = "fewer would serve 99 callers in 100, but " + Words.count(peak, "connection")
                    + (peak == 1 ? " was" : " were") + " in use at once, and a pool is not shrunk to its peak";
            lowerBound = false;
        }
        int underKnee = Math.max(1, knee.orElse(Integer.MAX_VALUE) / headroom.replicas());
        if (size > underKnee) {
            size = underKnee;
            why = "its callers could use more, but the server does no more of this work beyond "
                    + Words.count(knee.orElseThrow(), "connection") + " in all";
            lowerBound = false;
        }
        if (floor > size) {
            size = floor;
            why = "with fewer, " + Words.count(nesting.callers, "caller") + " that each hold " + nesting.connectionsEach
                    + " connections can deadlock";
        }
        lowerBound &= size != floor;
        if (held > 0) {
            why = size + " for its callers, and " + held + " that " + (held == 1 ? "is" : "are")
                    + " held and not returned";
            size += held;
            if (size < demand.size()) {
                size = demand.size();
                why = "that is its size now, and a pool with " + Words.count(held, "connection")
                        + " held and not returned must not shrink";
                lowerBound = false;
            }
        }
        if (size <= inUse) {
            size = inUse + 1;
            why = "that is one more than are in use now";
        }
        int smallest = Math.max(floor + held, inUse + 1);
        if (limit.subject() == null && size >= limit.size()) {
            throw new NoAdviceException("what was seen would need more connections than a pool can have.");
        } else if (smallest > limit.size()) {
            throw new NoAdviceException("it takes " + Words.count(smallest, "connection") + " to "
                    + (smallest == floor + held ? "rule out a deadlock" : "exceed what is in use now") + ", and "
                    + limit.subject() + " has room for " + limit.size() + ". See the budget.");
        } else if (size > limit.size()) {
            why = limit.subject() + " has room for no more, although its callers could use more";
            size = limit.size();
            lowerBound = false;
        }
        var within = new ArrayList<String>();
        if (limit.subject() != null && size < limit.size()) {
            within.add("fits the budget of " + limit.subject());
        }
        if (knee.isPresent() && size < underKnee) {
            within.add("stays under the knee at " + knee.getAsInt());
        }
        int replicas = headroom.replicas();
        String reason = (lowerBound ? "Use at least " : "Use ") + Words.count(size, "connection")
                + (replicas > 1 ? " in each of " + replicas + " replicas, " + size * replicas + " in all" : "")
                + (within.isEmpty() ? "" : ", which " + String.join(" and ", within)) + ": " + why + ".";
        List<TracedPool> traces =
                needs.stream().map(Need::trace).filter(Objects::nonNull).toList();
        SizePreview preview = most.trace() == null ? null : new SizePreview(traces);
        return new SizeAdvice(
                size,
                Need.erlangSize(demand, headroom),
                floor,
                replicas,
                demand,
                preview,
                reason,
                assumptions(demand, preview, nesting, replicas, limit, knee));
    }

    /** Where a curve that explains this advice ends. */
    public int largestOfInterest() {
        return Math.max(size, preview == null ? erlangSize : demand.size()) * 5 / 4 + 2;
    }

    /** The same advice, for as long as the problem in that sentence lasts. */
    SizeAdvice after(String problem) {
        String both =
                problem + " Until that is shorter, " + Character.toLowerCase(reason.charAt(0)) + reason.substring(1);
        return new SizeAdvice(size, erlangSize, deadlockFloor, replicas, demand, preview, both, assumptions);
    }

    SizeAdvice assuming(String sentence) {
        List<String> all =
                Stream.concat(assumptions.stream(), Stream.of(sentence)).toList();
        return new SizeAdvice(size, erlangSize, deadlockFloor, replicas, demand, preview, reason, all);
    }

    private static List<String> assumptions(
            ObservedDemand demand,
            @Nullable SizePreview preview,
            Nesting nesting,
            int replicas,
            SizeLimit limit,
            OptionalInt knee) {
        List<String> sentences = new ArrayList<>();
        if (preview == null) {
            sentences.add("The size comes from a formula, as there is no trace of " + SizePreview.MIN_CALLERS
                    + " borrows or more to replay.");
        } else {
            sentences.add("The size comes from replaying " + preview.subject() + ".");
            sentences.addAll(preview.limits());
        }
        sentences.add(String.format(
                Locale.ROOT,
                "%s was asked for %,.1f borrows a second of %s each, which kept %.2f connections"
                        + " busy (Little's law, up to the peak in use).",
                replicas > 1 ? "The busiest replica" : "At its busiest the pool",
                demand.perSecond(),
                Durations.describe(demand.usageMillis()),
                demand.busy()));
        if (preview == null && demand.incidentSeconds() > 0) {
            sentences.add("Left out: " + Durations.describe(demand.incidentSeconds() * 1_000)
                    + " in which the pool was stalled, cut off from its server or recovering.");
        }
        sentences.add(
                limit.subject() == null
                        ? "The server's limit is not known, so the size was not checked against it."
                        : "Each instance of this pool may have up to " + limit.size() + " under the limit of "
                                + limit.subject() + ".");
        sentences.add(
                knee.isPresent()
                        ? "A size search on its own work found the server's knee at "
                                + Words.count(knee.getAsInt(), "connection") + " in all."
                        : "No size search has found the server's knee for this work, so the size was not checked against it.");
        if (replicas == 1) {
            sentences.add("Only one replica is seen, so there is no headroom for a lost one.");
        }
        sentences.add("The " + Durations.describe(demand.seconds() * 1_000) + " that were watched, with "
                + Words.count(demand.borrows(), "borrow") + (replicas > 1 ? " in the busiest replica" : "")
                + ", are taken to include the busiest time.");
        sentences.add("Usage time is taken to stay the same at the new size; on a saturated server it grows.");
        if (preview == null && demand.queued()) {
            sentences.add("A full pool holds its callers back, so they may want more than was seen.");
        }
        if (!demand.exactPeak()) {
            sentences.add("This source keeps no peaks between samples, so short bursts may have been missed.");
        }
        if (demand.wholeMillis()) {
            sentences.add("HikariCP's metrics round each usage time down to a millisecond, so half of one is added.");
        }
        if (demand.unreturned() > 0) {
            sentences.add("No size makes up for a leak: find what holds "
                    + Words.count(demand.unreturned(), "connection") + ".");
        }
        if (nesting.connectionsEach == 1) {
            sentences.add("Each caller is taken to hold one connection at a time.");
        }
        return List.copyOf(sentences);
    }
}
