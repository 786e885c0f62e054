package dev.poolscope.workspace;

import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.DumperOptions.ScalarStyle;
import org.yaml.snakeyaml.emitter.Emitter;
import org.yaml.snakeyaml.nodes.NodeId;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.resolver.Resolver;
import org.yaml.snakeyaml.serializer.Serializer;

/** Writes a {@link Tree} as block YAML with every value on one line, so that it can be spliced into a user's file. */
final class YamlLines {
    private static final Resolver RESOLVER = new Resolver();
    private static final Pattern LINE_BREAK = Pattern.compile("\\R");

    private YamlLines() {}

    static String document(Tree.Branch root) {
        return children(root, 0);
    }

    /** Whole lines, the first with its indent. */
    static String pair(String key, Tree value, int indent) {
        String start = " ".repeat(indent) + scalar(key) + ":";
        return switch (value) {
            case Tree.Text text -> start + " " + scalar(text.value()) + "\n";
            case Tree.Items items ->
                items.values().stream()
                        .map(item -> " ".repeat(indent + 2) + "- " + scalar(item) + "\n")
                        .collect(Collectors.joining("", start + "\n", ""));
            case Tree.Branch branch -> start + "\n" + children(branch, indent + 2);
        };
    }

    static String entry(Tree entry, int dashColumn) {
        return " ".repeat(dashColumn) + "- "
                + children((Tree.Branch) entry, dashColumn + 2).stripLeading();
    }

    /** A workspace reads every value as typed, so only what would read as null or as a merge needs quotes. */
    static String scalar(String value) {
        Tag implied = RESOLVER.resolve(NodeId.scalar, value, true);
        return emit(value, Set.of(Tag.INT, Tag.FLOAT, Tag.BOOL).contains(implied) ? implied : Tag.STR);
    }

    /** For other readers, which would turn {@code 010} into a number and {@code no} into a flag. */
    static String string(String value) {
        return emit(value, Tag.STR);
    }

    private static String emit(String value, Tag tag) {
        var options = new DumperOptions();
        options.setSplitLines(false);
        ScalarStyle style = LINE_BREAK.matcher(value).find() ? ScalarStyle.DOUBLE_QUOTED : ScalarStyle.PLAIN;
        var text = new StringWriter();
        // Making a whole Yaml for each value would take most of a save's time.
        var serializer = new Serializer(new Emitter(text, options), RESOLVER, options, null);
        try {
            serializer.open();
            serializer.serialize(new ScalarNode(tag, value, null, null, style));
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
        return text.toString().substring(0, text.getBuffer().length() - 1);
    }

    private static String children(Tree.Branch branch, int indent) {
        var text = new StringBuilder();
        branch.children()
                .forEach((key, child) -> text.append(branch.list() ? entry(child, indent) : pair(key, child, indent)));
        return text.toString();
    }
}
