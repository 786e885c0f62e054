package dev.poolscope.workspace.importing;

import dev.poolscope.util.Redaction;
import dev.poolscope.workspace.TextFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Gathers the variables of one workload. Later ones win, and none that is named like a secret keeps its value. */
final class Environment {
    private static final int MAX_NAME_LENGTH = 200;
    private static final Pattern OPTION =
            Pattern.compile("(?<![^\\s\"'])(?:-D|--)([a-z][\\w-]*+\\.[\\w.-]++)=([^\\s\"']++)");

    private final Map<String, Document.Entry> variables = new LinkedHashMap<>();
    private final Map<String, Document.Entry> options = new LinkedHashMap<>();
    private final Reading reading;
    private final UnaryOperator<String> interpolation;
    private final Set<Key> hidden = new HashSet<>();
    private boolean complete = true;

    Environment(Reading reading, UnaryOperator<String> interpolation) {
        this.reading = reading;
        this.interpolation = interpolation;
    }

    /** A mapping, a list of {@code NAME=value}, or a list of entries with a name and a value. */
    void putAll(Key block) {
        block.tree().forEach(key -> putIfVariable(key, key.pathFrom(block), "[\\w.-]+"));
    }

    /** Takes the key if it is a variable in one of those forms, with a name that matches. */
    void putIfVariable(Key key, String name, String pattern) {
        if (key.isNamed("\\d+")) {
            String[] parts = key.own()
                    .or(() -> key.value("name"))
                    .map(Key.Value::raw)
                    .orElse("")
                    .split("=", 2);
            if (parts[0].matches(pattern)) {
                put(
                        parts[0],
                        parts.length == 2
                                ? parts[1]
                                : key.value("value").map(Key.Value::raw).orElse(""),
                        key.place);
            }
        } else if (name.matches(pattern) && !name.matches("\\d.*")) {
            key.own().ifPresent(value -> put(name, hidden.contains(key) ? "" : value.raw(), value.place()));
        }
    }

    /** Only the name of this variable will be taken. */
    void hide(Key key) {
        hidden.add(key);
    }

    /** An empty value is one that comes from elsewhere. */
    void put(String name, String written, Place place) {
        if (name.length() > MAX_NAME_LENGTH) {
            throw place.error("this variable's name passes the limit of " + MAX_NAME_LENGTH + " characters.");
        } else if (name.equals("SPRING_APPLICATION_JSON")) {
            miss(place, name);
        } else {
            put(variables, name, interpolation.apply(written), place);
            putOptions(written, place);
        }
    }

    /** System properties and arguments, which Spring puts above the environment. */
    void putOptions(String text, Place place) {
        Matcher option = OPTION.matcher(interpolation.apply(text));
        while (option.find()) {
            if (option.group(1).length() <= MAX_NAME_LENGTH) {
                put(options, option.group(1), option.group(2), place);
            }
        }
    }

    private static void put(Map<String, Document.Entry> into, String name, String value, Place place) {
        String variable = Placeholders.variable(name);
        boolean open = value.isEmpty() || value.contains("{{") || Redaction.isSecretKey(name);
        into.remove(variable);
        into.put(variable, new Document.Entry(open ? "${" + variable + "}" : value, place));
    }

    /** Its value so far, or a placeholder for it. */
    String valueOf(String name) {
        Document.Entry entry = variables.get(name);
        return entry == null ? "${" + name + "}" : entry.value();
    }

    void putFile(Path file, Place namedAt) {
        if (Files.isRegularFile(file)) {
            dotEnv(file).forEach((name, entry) -> put(name, entry.value(), entry.place()));
        } else {
            miss(namedAt, String.valueOf(file.getFileName()));
        }
    }

    static Map<String, Document.Entry> dotEnv(Path file) {
        var entries = new LinkedHashMap<String, Document.Entry>();
        List<String> lines =
                Files.isRegularFile(file) ? TextFiles.read(file).lines().toList() : List.of();
        for (int i = 0; i < lines.size(); i++) {
            String[] parts = lines.get(i).strip().replaceFirst("^export ", "").split("=", 2);
            if (parts.length == 2 && parts[0].strip().matches("[\\w.-]+")) {
                String value = parts[1].strip()
                        .replaceFirst("^([\"'])(.*)\\1.*|\\s#.*", "$2")
                        .strip();
                entries.put(parts[0].strip(), new Document.Entry(value, new Place(file.toString(), i + 1)));
            }
        }
        return entries;
    }

    void miss(Place place, String what) {
        complete = false;
        reading.warn(place, what + " was not read, and may override these values; no default stands in for it.");
    }

    Workload of(String name, String image, Place place, String replicas, String surge, List<Workload.Mounted> files) {
        options.keySet().forEach(variables::remove);
        variables.putAll(options);
        return new Workload(
                name,
                image.replaceFirst("(:[^/]*)?(@.*)?$", ""),
                place,
                variables,
                interpolation.apply(replicas),
                surge,
                files,
                complete);
    }
}
