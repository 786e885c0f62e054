package dev.poolscope.budget;

import dev.poolscope.pool.Placement.SessionLogin;
import dev.poolscope.server.ServerLimits;
import dev.poolscope.server.ServerState;
import dev.poolscope.util.Fault;
import dev.poolscope.util.Verdict;
import dev.poolscope.util.Words;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the pools of one server, or in front of one PgBouncer, may open, against what it admits.
 *
 * @param name the workspace's name for it, or else its address
 * @param state null for a PgBouncer, and for a server that is not monitored
 * @param caps the limits that apply to these pools; empty if none is known
 * @param unclaimed sessions of no known pool, the monitor's left out; empty if sessions cannot be seen
 * @param unseen what is missing about the pools that use it, or may
 */
public record ServerBudget(
        String name,
        String product,
        @Nullable ServerState state,
        List<PoolLine> lines,
        List<Cap> caps,
        OptionalInt unclaimed,
        List<Verdict.Gap> unseen,
        WhatIf whatIf) {
    public static final int MAX_GAPS_IN_SUMMARY = 2;
    private static final int MAX_NAMED_POOLS = 3;
    /** The sum of the pools' maxima. */
    public long ceiling() {
        return lines.stream().mapToLong(PoolLine::ceiling).sum();
    }

    /** The sum of the pools' minimum idle. */
    public long floor() {
        return lines.stream().mapToLong(PoolLine::floor).sum();
    }

    /** The tightest of the limits that all the pools share. */
    public Optional<Cap> sharedCap() {
        return caps.stream()
                .filter(cap -> lines.stream().allMatch(cap::covers))
                .min(Comparator.comparingLong(Cap::headroom));
    }

    /** Those that the limit applies to, or may; the largest first. */
    public List<PoolLine> linesUnder(Cap cap) {
        return lines.stream().filter(line -> line.atMost(cap.owner()) > 0).toList();
    }

    /** The limit with the least room. */
    public Optional<Cap> tightestCap() {
        return caps.stream().min(Comparator.comparingLong(Cap::headroom));
    }

    public OptionalInt usable() {
        return sharedCap().stream().mapToInt(Cap::limit).findFirst();
    }

    /** The server's own limit, whatever a what-if puts in its place. */
    public OptionalInt realLimit() {
        return Optional.ofNullable(state).map(ServerState::limits).stream()
                .mapToInt(ServerLimits::usable)
                .findFirst();
    }

    /** Whether the limit is that of a what-if. */
    public boolean isTyped(Cap cap) {
        return cap.isOverall() && whatIf.limit() > 0;
    }

    /** Whether any pool is known or said to use it. */
    public boolean isUsed() {
        return !lines.isEmpty() || !unseen.isEmpty();
    }

    public Verdict verdict() {
        var parts = new ArrayList<Verdict>();
        parts.add(new Verdict(List.of(), List.of(), unseen));
        for (Cap cap : caps) {
            if (cap.headroom() < 0) {
                parts.add(Verdict.problem(over(cap)));
            } else if (cap.isUndecided() && (unseen.isEmpty() || lines.stream().allMatch(PoolLine::certain))) {
                parts.add(Verdict.missing(name, undecided(cap)));
            } else {
                parts.add(Verdict.saw(cap.explanation()));
            }
        }
        Fault fault = state == null ? null : state.fault();
        if (caps.stream().noneMatch(Cap::isOverall)) {
            parts.add(Verdict.missing(
                    name,
                    fault == null ? "Its limit is not known; name the server, or type a limit." : fault.message()));
        } else if (state != null && state.limits() != null) {
            parts.add(fault == null ? state.slotGaps() : Verdict.missing(name, fault.message()));
        }
        return Verdict.all(parts);
    }

    /** Whether a user's or a database's limit may apply to the line without being known to. */
    boolean mayHaveOtherLimits(PoolLine line) {
        ServerLimits limits = state == null ? null : state.limits();
        return limits != null
                && Stream.concat(
                                limits.perUser().keySet().stream().map(user -> new SessionLogin(user, null)),
                                limits.perDatabase().keySet().stream()
                                        .map(database -> new SessionLogin(null, database)))
                        .anyMatch(owner -> line.atMost(owner) > line.atLeast(owner));
    }

    public boolean isOver() {
        return verdict().answer() == Verdict.Answer.PROBLEM;
    }

    /** Null if it could not tell. */
    public @Nullable Boolean fits() {
        Verdict verdict = verdict();
        return verdict.answer() == Verdict.Answer.COULD_NOT_TELL ? null : verdict.isFine();
    }

    /** The answer in a word or three. */
    public String label() {
        String answer = switch (verdict().answer()) {
            case FINE -> "Fits";
            case PROBLEM -> "Over budget";
            case COULD_NOT_TELL -> "Could not tell";
        };
        return whatIf.equals(WhatIf.AS_SEEN) ? answer : "What if: " + answer;
    }

    /** The arithmetic in one sentence, and then what is missing if that leaves the answer open. */
    public String summary() {
        Verdict verdict = verdict();
        Optional<Cap> tightest = tightestCap();
        return switch (verdict.answer()) {
            case PROBLEM -> over(tightest.orElseThrow());
            case FINE -> {
                Cap cap = tightest.orElseThrow();
                yield sum(cap, cap.ceiling() + cap.unsure()) + format(": %,d to spare.", cap.headroom() - cap.unsure());
            }
            case COULD_NOT_TELL -> {
                String known = sharedCap()
                        .map(cap -> sum(cap, cap.ceiling() + cap.unsure()))
                        .orElse("The pools may open " + Words.count(ceiling(), "session"));
                int more = verdict.gaps().size() - MAX_GAPS_IN_SUMMARY;
                yield (ceiling() == 0 ? "" : known + ". ")
                        + verdict.gaps().stream()
                                .limit(MAX_GAPS_IN_SUMMARY)
                                .map(Verdict.Gap::toString)
                                .collect(Collectors.joining(" "))
                        + (more > 0 ? " And " + more + " more." : "");
            }
        };
    }

    String over(Cap cap) {
        return sum(cap, cap.ceiling()) + format(": %,d too many.", -cap.headroom());
    }

    private String undecided(Cap cap) {
        boolean twice = lines.stream().anyMatch(line -> !line.certain());
        return format("%s admits %,d, which holds only if ", Words.capitalized(cap.subject()), cap.limit())
                + (twice
                        ? "two sources show the same pools; the server's sessions would tell."
                        : "the pools log in otherwise, and their sources do not say; the agent does.");
    }

    private String sum(Cap cap, long ceiling) {
        boolean typed = isTyped(cap);
        List<String> under = linesUnder(cap).stream().map(PoolLine::name).toList();
        return format(
                "%s may open %s%s, and %s %s %,d%s",
                cap.isOverall() || under.size() == lines.size() ? "The pools" : Words.some(under, MAX_NAMED_POOLS),
                Words.count(ceiling, "session"),
                cap.others() == 0 ? "" : format(", Poolscope and others hold %,d", cap.others()),
                cap.subject(),
                typed ? "would admit" : "admits",
                cap.limit(),
                typed && realLimit().isPresent()
                        ? format(" (its real limit is %,d)", realLimit().getAsInt())
                        : "");
    }

    @SuppressWarnings("AnnotateFormatMethod")
    private static String format(String pattern, Object... values) {
        return String.format(Locale.ROOT, pattern, values);
    }
}
