package dev.poolscope.capture;

import dev.poolscope.source.Transcript;
import dev.poolscope.util.BadInputException;
import dev.poolscope.util.Words;
import dev.poolscope.workspace.TextFiles;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** Groups borrows that ran the same statements in the same order, and writes a script for each group. */
final class Shapes {
    static final int MAX_SCRIPTS = 100;
    private static final int FEW_BORROWS = 100;

    /** Of heap, for all replicas. An agent's own limit is on text, and two characters of it can become a value. */
    private static final long MAX_BYTES = 256 << 20;

    private static final int BYTES_PER_CALL = 200;
    private static final int BYTES_PER_VALUE = 100;
    private static final int BYTES_PER_HOLE = 200;

    private final Map<String, Outline> outlines = new HashMap<>();
    private final Map<List<List<Object>>, List<Pass>> groups = new LinkedHashMap<>();
    private final Omissions omissions = new Omissions();
    private long bytes;
    private int borrows;
    private int unwrapped;
    private double heldNanos;

    void add(Transcript borrow) {
        borrows++;
        heldNanos += (double) borrow.heldNanos();
        unwrapped += borrow.unwrapped() ? 1 : 0;
        try {
            Pass pass = Pass.of(borrow, sql -> outlines.computeIfAbsent(sql, this::outline));
            pass.runs().forEach(run -> run.calls().forEach(this::count));
            groups.computeIfAbsent(pass.shape(), _ -> new ArrayList<>()).add(pass);
        } catch (NotReplayable refusal) {
            omissions.add(refusal.obstacle, 1, (double) borrow.heldNanos());
        }
    }

    private Outline outline(String sql) {
        Outline outline = Outline.ofJdbc(sql);
        bytes += 2L * sql.length() + (long) BYTES_PER_HOLE * outline.holes().size();
        return outline;
    }

    private void count(Pass.Call call) {
        bytes += BYTES_PER_CALL + call.entry().sql().length();
        for (JsonNode value : call.values()) {
            bytes += BYTES_PER_VALUE
                    + (value.isNumber() ? 0 : KeyFlow.text(value).length());
        }
    }

    /** No further borrow should be added. */
    boolean isFull() {
        return bytes > MAX_BYTES;
    }

    int borrows() {
        return borrows;
    }

    CaptureReport write(Path folder, boolean returnsKeys, List<String> earlierNotes) {
        var drafts = new ArrayList<ScriptDraft>();
        for (List<Pass> group : groups.values().stream()
                .sorted(Comparator.comparingDouble(Shapes::heldNanos).reversed())
                .toList()) {
            try {
                if (drafts.size() == MAX_SCRIPTS) {
                    throw new NotReplayable(Transcript.Obstacle.RARE);
                }
                ScriptDraft draft = new ScriptWriter(group, returnsKeys).write();
                draft.named("check", TextFiles.LARGEST_FILE).parse();
                drafts.add(draft);
            } catch (NotReplayable refusal) {
                omissions.add(refusal.obstacle, group.size(), heldNanos(group));
            } catch (BadInputException _) {
                omissions.add(Transcript.Obstacle.UNWRITABLE, group.size(), heldNanos(group));
            }
        }
        var notes = new ArrayList<>(earlierNotes);
        if (borrows < FEW_BORROWS) {
            notes.add("The mix rests on only " + Words.count(borrows, "borrow")
                    + "; capture for longer, or at a busier time.");
        }
        if (unwrapped > 0) {
            notes.add(Words.percent((double) unwrapped / borrows)
                    + " of the borrows reached for the driver's own connection. What they did there, such as COPY,"
                    + " is replayed as a pause.");
        }
        return CaptureFolder.write(folder, borrows, drafts, omissions.sharesOf(borrows, heldNanos), notes);
    }

    private static double heldNanos(List<Pass> group) {
        return group.stream()
                .mapToDouble(pass -> (double) pass.borrow().heldNanos())
                .sum();
    }
}
