package dev.poolscope.capture;

import dev.poolscope.load.ScriptFile;
import dev.poolscope.load.Workload;
import dev.poolscope.load.script.Script;
import dev.poolscope.util.BadInputException;
import dev.poolscope.util.Fault;
import dev.poolscope.util.OutputFile;
import dev.poolscope.util.TargetException;
import dev.poolscope.workspace.Drafts;
import dev.poolscope.workspace.Folders;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Writes a folder of scripts for its owner alone. It appears whole or not at all, and replaces nothing. */
final class CaptureFolder {
    private static final int MAX_WEIGHT = 999_999;

    private CaptureFolder() {}

    static void check(Path folder) {
        Path parent = folder.toAbsolutePath().getParent();
        if (Files.exists(folder) && !isEmptyFolder(folder)) {
            throw new BadInputException(folder + " already exists; choose a new or empty folder.");
        } else if (parent == null || !Files.isDirectory(parent)) {
            throw new BadInputException("Cannot write " + folder + ": the folder " + parent + " does not exist.");
        } else if (!Files.isWritable(parent)) {
            throw new BadInputException("Cannot write " + folder + ": permission denied.");
        }
    }

    private static boolean isEmptyFolder(Path folder) {
        String[] names = folder.toFile().list();
        return names != null && names.length == 0;
    }

    static CaptureReport write(
            Path folder,
            long transactions,
            List<ScriptDraft> drafts,
            List<CaptureReport.LeftOut> leftOut,
            List<String> notes) {
        if (drafts.isEmpty()) {
            throw new TargetException(
                    Fault.Kind.OTHER,
                    "Nothing that was seen can be replayed, so nothing was written. "
                            + leftOut.stream()
                                    .map(CaptureReport.LeftOut::sentence)
                                    .collect(Collectors.joining(" ")));
        }
        var files = new LinkedHashMap<String, String>();
        var written = new ArrayList<CaptureReport.Written>();
        long divisor =
                Math.ceilDiv(drafts.stream().mapToLong(ScriptDraft::count).max().orElseThrow(), MAX_WEIGHT);
        // Half of what a folder may hold is for rows.
        int share = ScriptFile.MAX_TOTAL_SIZE / 2 / drafts.size();
        for (ScriptDraft draft : drafts) {
            ScriptFile file =
                    draft.named(String.format(Locale.ROOT, "%02d-%s", written.size() + 1, draft.title()), share);
            files.put(file.name(), file.text());
            files.putAll(file.files());
            written.add(new CaptureReport.Written(
                    file.name(),
                    Math.ceilDiv(draft.count(), divisor),
                    (double) draft.count() / transactions,
                    draft.heldMs(),
                    writes(draft)));
        }
        var report = new CaptureReport(folder, transactions, written, leftOut, notes, false);
        files.put(
                ScriptFile.WEIGHTS,
                Stream.concat(
                                report.caveats().stream().map(sentence -> "# " + sentence),
                                written.stream().map(script -> script.file() + "@" + script.weight()))
                        .collect(Collectors.joining("\n", "", "\n")));
        save(folder, files);
        return report;
    }

    private static boolean writes(ScriptDraft draft) {
        try {
            Workload _ = Workload.readOnly(Script.parse(draft.title(), String.join("\n", draft.lines())));
            return false;
        } catch (BadInputException _) {
            return true;
        }
    }

    private static void save(Path folder, Map<String, String> files) {
        check(folder);
        try {
            Path target = Files.exists(folder)
                    ? folder.toRealPath()
                    : folder.toAbsolutePath().normalize();
            Drafts.removeAbandoned(target);
            Path draft = Files.createDirectory(Drafts.beside(target), Folders.ownerOnly("rwx------"));
            try {
                for (Map.Entry<String, String> file : files.entrySet()) {
                    Files.write(
                            Files.createFile(draft.resolve(file.getKey()), Folders.ownerOnly("rw-------")),
                            file.getValue().getBytes(StandardCharsets.UTF_8));
                }
                OutputFile.stopIfCancelled();
                Files.move(draft, target, StandardCopyOption.REPLACE_EXISTING);
            } finally {
                Drafts.remove(draft);
            }
        } catch (IOException failure) {
            throw OutputFile.failure(folder, failure);
        }
    }
}
