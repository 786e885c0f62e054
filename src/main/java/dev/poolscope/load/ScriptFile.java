package dev.poolscope.load;

import dev.poolscope.load.script.Script;
import dev.poolscope.util.BadInputException;
import dev.poolscope.workspace.TextFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A script as read from disk, with the files of rows that it draws from.
 *
 * @param files their texts, by name
 */
public record ScriptFile(String name, String text, Map<String, String> files) {
    /** In a folder: a line {@code FILE@WEIGHT} for each script. */
    public static final String WEIGHTS = "weights.txt";

    public static final int MAX_SCRIPTS = 128;

    /** Of a script or a folder, with all its files of rows. */
    public static final int MAX_TOTAL_SIZE = 32 << 20;

    private static final Pattern WEIGHTED = Pattern.compile("([^/\\\\\\p{Cc}]{1,255}?)\\s*+@\\s*+(\\d{1,6})");
    private static final Pattern DRAW = Pattern.compile("(?im)^\\h*+\\\\draw\\h++([^/\\\\:\\p{Cc}]{1,255}?)\\h*+$");

    /** One script, or those of a folder with their weights. A folder that lists none gives each .sql file 1. */
    public static List<Weighted<ScriptFile>> read(Path path) {
        var total = new AtomicLong();
        Function<Path, String> reader = file -> {
            String text = TextFiles.read(file);
            if (total.addAndGet(text.length()) > MAX_TOTAL_SIZE) {
                throw new BadInputException(path + " has more than " + (MAX_TOTAL_SIZE >> 20)
                        + " MB of scripts and rows; keep fewer rows.");
            }
            return text;
        };
        if (!Files.isDirectory(path)) {
            return List.of(new Weighted<>(of(path, reader), 1));
        }
        List<Weighted<Path>> listed = Files.exists(path.resolve(WEIGHTS)) ? listed(path) : found(path);
        if (listed.stream().noneMatch(file -> file.weight() > 0)) {
            throw new BadInputException(path + " has no .sql script with a weight above zero.");
        } else if (listed.size() > MAX_SCRIPTS) {
            throw new BadInputException(path + " has more than " + MAX_SCRIPTS + " scripts.");
        }
        return listed.stream()
                .filter(file -> file.weight() > 0)
                .map(file -> new Weighted<>(of(file.item(), reader), file.weight()))
                .toList();
    }

    /** Parsed, with weights that add up to {@code weight}. */
    public static List<Weighted<Script>> scripts(Path path, double weight) {
        List<Weighted<ScriptFile>> files = read(path);
        double total = files.stream().mapToDouble(Weighted::weight).sum();
        return files.stream()
                .map(file -> new Weighted<>(file.item().parse(), weight * file.weight() / total))
                .toList();
    }

    public Script parse() {
        return Script.parse(
                name,
                text,
                file -> Optional.ofNullable(files.get(file))
                        .orElseThrow(() -> new BadInputException("there was no file " + file + " beside the script.")));
    }

    private static ScriptFile of(Path file, Function<Path, String> reader) {
        String text = reader.apply(file).replaceAll("\r\n?", "\n");
        Map<String, String> files = DRAW.matcher(text)
                .results()
                .map(draw -> draw.group(1))
                .distinct()
                .filter(name -> Files.exists(file.resolveSibling(name)))
                .collect(Collectors.toMap(name -> name, name -> reader.apply(file.resolveSibling(name))));
        return new ScriptFile(file.toString(), text, files);
    }

    private static List<Weighted<Path>> listed(Path folder) {
        var scripts = new ArrayList<Weighted<Path>>();
        List<String> lines = TextFiles.read(folder.resolve(WEIGHTS))
                .lines()
                .map(String::strip)
                .toList();
        for (int i = 0; i < lines.size(); i++) {
            Matcher line = WEIGHTED.matcher(lines.get(i));
            if (lines.get(i).isEmpty() || lines.get(i).startsWith("#")) {
                continue;
            } else if (!line.matches()) {
                throw new BadInputException(folder.resolve(WEIGHTS) + ", line " + (i + 1)
                        + ": write a file of this folder and a whole weight, such as order.sql@10.");
            }
            scripts.add(new Weighted<>(folder.resolve(line.group(1)), Integer.parseInt(line.group(2))));
        }
        return scripts;
    }

    private static List<Weighted<Path>> found(Path folder) {
        try (Stream<Path> files = Files.list(folder)) {
            return files.filter(file -> String.valueOf(file.getFileName()).matches("(?i)[^.].*\\.sql"))
                    .limit(MAX_SCRIPTS + 1)
                    .sorted()
                    .map(file -> new Weighted<>(file, 1))
                    .toList();
        } catch (IOException _) {
            throw new BadInputException("Cannot list the files of " + folder + ".");
        }
    }
}
