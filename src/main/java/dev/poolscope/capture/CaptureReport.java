package dev.poolscope.capture;

import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * What a capture or a draft holds, without any value.
 *
 * @param transactions the borrows that were seen, those left out included; for a draft, the statements' calls
 * @param notes what the user should know before trusting a replay
 * @param cutShort a pool was lost before the end, as a note says
 */
public record CaptureReport(
        Path folder,
        long transactions,
        List<Written> scripts,
        List<LeftOut> leftOut,
        List<String> notes,
        boolean cutShort) {
    /** One script; in a draft, {@code heldMs} is NaN. */
    public record Written(String file, long weight, double share, double heldMs, boolean writes) {}

    /** What cannot be replayed, with its share of the time that connections were held or statements ran. */
    public record LeftOut(String reason, long count, double share, double timeShare) {
        public String sentence() {
            return "Left out, " + percent(share) + " of the transactions and " + percent(timeShare) + " of the time: "
                    + reason + ".";
        }
    }

    public static String percent(double share) {
        return share > 0 && share < 0.001 ? "under 0.1%" : String.format(Locale.ROOT, "%.1f%%", 100 * share);
    }

    CaptureReport asCutShort() {
        return new CaptureReport(folder, transactions, scripts, leftOut, notes, true);
    }

    public boolean writes() {
        return scripts.stream().anyMatch(Written::writes);
    }

    /** What was left out, then the notes. */
    public List<String> caveats() {
        return Stream.concat(leftOut.stream().map(LeftOut::sentence), notes.stream())
                .toList();
    }
}
