package dev.poolscope.capture;

import dev.poolscope.load.ScriptFile;
import dev.poolscope.load.script.RowFile;
import dev.poolscope.workspace.TextFiles;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import tools.jackson.databind.node.ObjectNode;

/**
 * A script that has no file yet.
 *
 * @param count how often it was seen
 * @param heldMs the mean time that it held a connection; NaN if that is not known
 */
record ScriptDraft(String title, long count, double heldMs, List<String> lines, List<ObjectNode> rows) {
    /** The script and its values, under that name. Of rows that take more than {@code share} bytes, a sample is kept. */
    ScriptFile named(String name, int share) {
        var shuffled = new ArrayList<>(rows);
        Collections.shuffle(shuffled, new Random(0));
        var values = new StringBuilder();
        long bytes = 0;
        for (ObjectNode row : shuffled) {
            String line = RowFile.JSON.writeValueAsString(row) + "\n";
            bytes += line.getBytes(StandardCharsets.UTF_8).length;
            if (bytes > TextFiles.LARGEST_FILE || (bytes > share && !values.isEmpty())) {
                break;
            }
            values.append(line);
        }
        String body = String.join("\n", lines) + "\n";
        return rows.getFirst().isEmpty()
                ? new ScriptFile(name + ".sql", body, Map.of())
                : new ScriptFile(
                        name + ".sql",
                        "\\draw " + name + ".jsonl\n" + body,
                        Map.of(name + ".jsonl", values.toString()));
    }

    @Override
    public String toString() {
        return title;
    }
}
