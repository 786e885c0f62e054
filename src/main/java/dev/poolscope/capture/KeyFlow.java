package dev.poolscope.capture;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/**
 * Finds the parameters that repeat a key made earlier in the same borrow. Only values are seen, so it takes equality in
 * every pass, and where that could be chance, a name that fits too.
 */
final class KeyFlow {
    private static final int MIN_DISTINCT_VALUES = 3;
    private static final int MIN_TELLING_LENGTH = 8;

    /** @param seenBefore a parameter had the same values before the key was made */
    private record Source(String variable, String name, String table, List<String> values, boolean seenBefore) {}

    private final Map<List<String>, List<Source>> sourcesByValues = new HashMap<>();
    private final Map<List<String>, Integer> uses = new HashMap<>();

    /** A key that the server made. {@code values} has one for each pass. */
    void offerKey(String variable, String table, List<String> values) {
        add(new Source(variable, "", table, values, uses.containsKey(values)));
    }

    /** A value that the application inserted, and that a replay may replace with a fresh one. */
    void offerInserted(String variable, String name, String table, List<String> values) {
        add(new Source(variable, name, table, values, uses.getOrDefault(values, 0) > 1));
    }

    private void add(Source source) {
        sourcesByValues.computeIfAbsent(source.values, _ -> new ArrayList<>()).add(source);
    }

    /** The variable that the hole repeats. {@code values} has those of each pass, several if it is in a loop. */
    Optional<String> sourceOf(String name, String table, List<List<JsonNode>> values) {
        List<String> texts = values.stream()
                .flatMap(ofPass -> ofPass.stream().map(KeyFlow::text).distinct())
                .toList();
        if (texts.size() != values.size()) {
            return Optional.empty();
        }
        boolean telling = new HashSet<>(texts).size() >= MIN_DISTINCT_VALUES
                || texts.getFirst().length() >= MIN_TELLING_LENGTH;
        Optional<String> found = sourcesByValues.getOrDefault(texts, List.of()).stream()
                .filter(source -> fits(source, name, table) || (telling && !source.seenBefore))
                .max(Comparator.comparing(source -> fits(source, name, table)))
                .map(Source::variable);
        uses.merge(texts, 1, Integer::sum);
        return found;
    }

    /** As {@code order_id} fits the key of {@code orders}, and {@code id} does in a statement on that table. */
    private static boolean fits(Source source, String name, String table) {
        if (!source.name.isEmpty() && source.name.equals(name) && source.table.equals(table)) {
            return true;
        }
        String stem = source.table.toLowerCase(Locale.ROOT).replaceAll(".*\\.|\"|(ie|e)?s\"?$", "");
        return name.endsWith("id")
                && (source.table.isEmpty() || name.contains(stem) || (source.table.equals(table) && name.equals("id")));
    }

    static String text(JsonNode value) {
        JsonNode plain = value.isObject() ? value.iterator().next() : value;
        return plain.isString() ? plain.stringValue() : plain.toString();
    }
}
