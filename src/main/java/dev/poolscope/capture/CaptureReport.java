package dev.poolscope.capture;

import dev.poolscope.util.Words;
import java.nio.file.Path;
import java.util.List;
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
            return "Left out, " + Words.percent(share) + " of the transactions and " + Words.percent(timeShare)
                    + " of the time: " + reason + ".";
        }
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
