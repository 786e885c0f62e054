package dev.poolscope.analysis.budget;

import dev.poolscope.model.ServerState;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/**
 * What the pools of one server, or in front of one PgBouncer, may open, against what it admits.
 *
 * @param name the workspace's name for it, or else its address
 * @param state null for a PgBouncer, and for a server that is not monitored
 * @param caps the limits that apply to these pools; empty if none is known
 * @param unclaimed sessions of no known pool, the monitor's left out; empty if sessions cannot be seen
 */
public record ServerBudget(
        String name,
        String product,
        @Nullable ServerState state,
        List<PoolLine> lines,
        List<Cap> caps,
        OptionalInt unclaimed) {

    public enum Verdict {
        FITS("Fits"),
        OVER("Over budget"),
        UNKNOWN("Not known");

        private final String label;

        Verdict(String label) {
            this.label = label;
        }

        public String label() {
            return label;
        }
    }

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

    /** The limit that the pools come closest to, or pass furthest. */
    public Optional<Cap> tightestCap() {
        return caps.stream().min(Comparator.comparingLong(Cap::headroom));
    }

    public OptionalInt usable() {
        return sharedCap().stream().mapToInt(Cap::limit).findFirst();
    }

    public Verdict verdict() {
        if (caps.stream().anyMatch(cap -> cap.headroom() < 0)) {
            return Verdict.OVER;
        }
        return !caps.isEmpty() && firstUnbounded().isEmpty() ? Verdict.FITS : Verdict.UNKNOWN;
    }

    /** A line that may open more than its ceiling says. */
    public Optional<PoolLine> firstUnbounded() {
        return lines.stream().filter(line -> !line.bounded()).findFirst();
    }

    /** The verdict with its arithmetic, in one sentence. */
    public String summary() {
        Cap cap = tightestCap().orElse(null);
        if (cap == null) {
            return String.format(
                    Locale.ROOT, "The pools may open %,d sessions; the server's limit is not known.", ceiling());
        }
        String sum = String.format(
                Locale.ROOT,
                "The pools may open %,d sessions%s, and %s admits %,d",
                cap.ceiling(),
                cap.others() == 0 ? "" : String.format(Locale.ROOT, ", Poolscope and others hold %,d", cap.others()),
                cap.subject(),
                cap.limit());
        return sum
                + switch (verdict()) {
                    case OVER -> String.format(Locale.ROOT, ": %,d too many.", -cap.headroom());
                    case FITS -> String.format(Locale.ROOT, ": %,d to spare.", cap.headroom());
                    case UNKNOWN -> ", but " + firstUnbounded().orElseThrow().name() + " may open more.";
                };
    }

    /** The hosted pools of this server by the application name that their sessions show. */
    public Map<String, String> poolsByTag() {
        return SessionOwners.tags(lines);
    }
}
