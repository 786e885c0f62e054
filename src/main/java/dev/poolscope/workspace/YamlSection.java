package dev.poolscope.workspace;

import dev.poolscope.util.BadInputException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;

/** One YAML mapping, whose every complaint names a line. Scalars stay text, so {@code 010} and {@code no} read as typed. */
final class YamlSection {
    private static final int MAX_KEYS = 100;
    private static final int MAX_MERGES = 8;
    private static final int MAX_ENTRIES = 10_000;
    private static final int MAX_VALUE_LENGTH = 8_192;

    private final String label;
    private final Node node;
    private final Map<String, NodeTuple> tuples = new LinkedHashMap<>();
    private int merges;

    YamlSection(String label, Node node) {
        this.label = label;
        this.node = node;
        collect(node);
    }

    private void collect(Node from) {
        if (!(from instanceof MappingNode mapping)) {
            throw error(from, "expected keys with values, such as 'name: orders'.");
        } else if (mapping.getValue().size() > MAX_KEYS) {
            throw error(from, "more keys than the limit of " + MAX_KEYS + ".");
        }
        var own = new HashSet<String>();
        var merged = new ArrayList<Node>();
        for (NodeTuple tuple : mapping.getValue()) {
            if (!(tuple.getKeyNode() instanceof ScalarNode key)) {
                throw error(tuple.getKeyNode(), "a key must be plain text.");
            } else if (key.getTag().equals(Tag.MERGE)) {
                merged.addAll(
                        tuple.getValueNode() instanceof SequenceNode many
                                ? many.getValue()
                                : List.of(tuple.getValueNode()));
            } else if (own.add(key.getValue())) {
                tuples.putIfAbsent(key.getValue(), tuple);
            } else {
                throw error(key, "'" + key.getValue() + "' is given twice.");
            }
        }
        merges += merged.size();
        if (merges > MAX_MERGES) {
            throw error(node, "more merges (<<) than the limit of " + MAX_MERGES + ".");
        }
        merged.forEach(this::collect);
    }

    void allowOnly(List<String> known) {
        tuples.forEach((key, tuple) -> {
            if (!known.contains(key)) {
                // "password:hunter2", without its space, is one key.
                String shown = key.replaceFirst("(?s)[:= ].*", "…");
                throw error(
                        tuple.getKeyNode(),
                        "unknown key '" + shown + "'; the nearest known key is '"
                                + Spelling.nearest(shown, known).orElseThrow() + "'.");
            }
        });
    }

    @Nullable
    String text(String key) {
        Node value = value(key);
        if (value == null) {
            return null;
        } else if (!(value instanceof ScalarNode scalar)) {
            throw error(key, key + " takes a single value.");
        } else if (scalar.getValue().length() > MAX_VALUE_LENGTH) {
            throw error(key, key + " is longer than the limit of " + MAX_VALUE_LENGTH + " characters.");
        } else {
            return scalar.getValue();
        }
    }

    boolean has(String key) {
        return tuples.containsKey(key);
    }

    String required(String key) {
        String text = text(key);
        if (text == null || text.isBlank()) {
            throw error(key, "'" + key + "' is missing.");
        }
        return text;
    }

    /** Text that is not, and does not hold, a secret written out. */
    @Nullable
    String withoutSecret(String key) {
        String text = text(key);
        refuseSecret(key, text);
        return text;
    }

    List<String> textsWithoutSecret(String key) {
        List<String> texts = texts(key);
        for (String text : texts) {
            if (text.length() > MAX_VALUE_LENGTH) {
                throw error(
                        key,
                        "an entry of " + key + " is longer than the limit of " + MAX_VALUE_LENGTH + " characters.");
            }
            refuseSecret(key, text);
        }
        return texts;
    }

    private void refuseSecret(String key, @Nullable String text) {
        if (text != null && References.revealsSecret(key, text)) {
            throw error(
                    key,
                    key
                            + " holds a secret, which a workspace never does; write ${A_VARIABLE} in its place, or"
                            + " leave it out to use the keychain, .pgpass or a prompt.");
        }
    }

    Map<String, String> properties(String key) {
        Node value = value(key);
        var properties = new LinkedHashMap<String, String>();
        if (value != null) {
            var section = new YamlSection(label, value);
            section.tuples
                    .keySet()
                    .forEach(name -> properties.put(name, Objects.requireNonNullElse(section.withoutSecret(name), "")));
        }
        return properties;
    }

    List<YamlSection> entries(String key) {
        return list(key).stream().map(entry -> new YamlSection(label, entry)).toList();
    }

    List<String> texts(String key) {
        var texts = new ArrayList<String>();
        for (Node item : list(key)) {
            if (!(item instanceof ScalarNode scalar)) {
                throw error(item, "each entry of " + key + " is a single value.");
            }
            texts.add(scalar.getValue());
        }
        return texts;
    }

    Optional<YamlSection> section(String key) {
        return Optional.ofNullable(value(key)).map(value -> new YamlSection(label, value));
    }

    private List<Node> list(String key) {
        Node value = value(key);
        if (value == null) {
            return List.of();
        } else if (!(value instanceof SequenceNode list)) {
            throw error(key, key + " must be a list, with '- ' starting each entry.");
        } else if (list.getValue().size() > MAX_ENTRIES) {
            throw error(key, "more " + key + " than the limit of " + MAX_ENTRIES + ".");
        } else {
            return list.getValue();
        }
    }

    /** Gives a conversion's complaint the key's line. */
    <T> T at(String key, Supplier<T> conversion) {
        try {
            return conversion.get();
        } catch (BadInputException wrong) {
            throw error(key, String.valueOf(wrong.getMessage()));
        }
    }

    /** At the key's line, or at this section's when the key is absent. */
    BadInputException error(String key, String sentence) {
        NodeTuple tuple = tuples.get(key);
        return error(tuple == null ? node : tuple.getKeyNode(), sentence);
    }

    private BadInputException error(Node at, String sentence) {
        return YamlText.at(label, at.getStartMark().getLine() + 1, sentence);
    }

    private @Nullable Node value(String key) {
        NodeTuple tuple = tuples.get(key);
        return tuple == null || tuple.getValueNode().getTag().equals(Tag.NULL) ? null : tuple.getValueNode();
    }
}
