package dev.poolscope.workspace.importing;

import dev.poolscope.util.BadInputException;
import dev.poolscope.workspace.TextFiles;
import dev.poolscope.workspace.YamlText;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.text.StringEscapeUtils;
import org.springframework.boot.context.properties.bind.BindException;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.bind.PlaceholdersResolver;
import org.springframework.boot.context.properties.source.ConfigurationPropertySource;
import org.springframework.boot.env.PropertiesPropertySourceLoader;
import org.springframework.boot.env.YamlPropertySourceLoader;
import org.springframework.boot.origin.OriginLookup;
import org.springframework.boot.origin.TextResourceOrigin;
import org.springframework.core.env.EnumerablePropertySource;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.PropertySource;
import org.springframework.core.io.ByteArrayResource;
import org.yaml.snakeyaml.error.YAMLException;

/** One document of a configuration file, as Spring Boot's own loaders read it. */
record Document(String file, EnumerablePropertySource<?> source, Function<String, Place> places) {
    private static final int MAX_DOCUMENTS = 2_000;
    private static final int MAX_KEYS = 50_000;
    private static final Pattern QUARKUS_KEY = Pattern.compile("(?m)^(?:%[\\w,-]++\\.)?quarkus\\.");
    private static final Pattern NOT_ASCII = Pattern.compile("\\P{ASCII}++");
    private static final Pattern SEPARATOR = Pattern.compile("(?m)^[#!]---\\h*+$");
    private static final String UTF8_MARK_AS_LATIN1 = "ï»¿";

    record Entry(String value, Place place) {}

    /** Keys that come from something other than a file of Spring's. */
    static Document of(String file, Map<String, Entry> entries) {
        var values = new LinkedHashMap<String, Object>();
        entries.forEach((key, entry) -> values.put(key, entry.value()));
        return new Document(
                file,
                new MapPropertySource("keys", values),
                key -> Optional.ofNullable(entries.get(key)).map(Entry::place).orElseGet(() -> new Place(file, 0)));
    }

    static List<Document> load(Path file) {
        String label = file.toString();
        return parse(
                label,
                () -> Importer.extension(file).equals("properties")
                        ? properties(label, TextFiles.bytes(file))
                        : yaml(label, TextFiles.read(file)));
    }

    /** A file that is the value of a key, as in a ConfigMap. */
    static List<Document> embedded(Key.Value file) {
        String label =
                file.place().file() + " (the file in line " + file.place().line() + ")";
        return parse(
                label,
                () -> file.key().contains(".properties")
                        ? properties(label, file.raw().getBytes(StandardCharsets.UTF_8))
                        : yaml(label, file.raw()));
    }

    private interface Loader {
        List<PropertySource<?>> load() throws IOException;
    }

    private static List<Document> parse(String label, Loader loader) {
        List<PropertySource<?>> sources;
        try {
            sources = loader.load();
        } catch (IOException | IllegalStateException | IllegalArgumentException invalid) {
            throw new Place(label, 0)
                    .error("Spring cannot read this file, most often because of a bad \\u escape or a tagged value.");
        }
        if (sources.size() > MAX_DOCUMENTS) {
            throw tooManyDocuments(label);
        }
        List<Document> documents = sources.stream()
                .map(source -> new Document(
                        label, (EnumerablePropertySource<?>) source, key -> new Place(label, lineOf(source, key))))
                .toList();
        if (documents.stream()
                        .mapToInt(document -> document.source.getPropertyNames().length)
                        .sum()
                > MAX_KEYS) {
            throw new Place(label, 0).error("more keys than the limit of " + MAX_KEYS + ".");
        }
        return documents;
    }

    private static List<PropertySource<?>> properties(String label, byte[] bytes) throws IOException {
        String text = new String(bytes, StandardCharsets.ISO_8859_1).replaceFirst("^" + UTF8_MARK_AS_LATIN1, "");
        if (text.indexOf('\0') >= 0) {
            throw new Place(label, 0)
                    .error("this is UTF-16 or binary, which Spring and HikariCP cannot read; save it as plain text.");
        } else if (SEPARATOR.matcher(text).results().count() > MAX_KEYS) {
            // Loading so many would fill the heap. A few may be mere comments, so the exact count is left to Spring.
            throw tooManyDocuments(label);
        }
        if (QUARKUS_KEY.matcher(text).find()) {
            // Quarkus reads UTF-8, which Spring's loader takes only as escapes.
            text = NOT_ASCII
                    .matcher(new String(text.getBytes(StandardCharsets.ISO_8859_1), StandardCharsets.UTF_8))
                    .replaceAll(letter -> Matcher.quoteReplacement(StringEscapeUtils.escapeJava(letter.group())));
        }
        return new PropertiesPropertySourceLoader()
                .load(label, new ByteArrayResource(text.getBytes(StandardCharsets.ISO_8859_1)));
    }

    private static List<PropertySource<?>> yaml(String label, String text) throws IOException {
        YamlExpansion.check(label, YamlText.documents(label, text));
        try {
            return new YamlPropertySourceLoader()
                    .load(label, new ByteArrayResource(text.getBytes(StandardCharsets.UTF_8)));
        } catch (YAMLException invalid) {
            throw YamlText.describe(label, text, invalid);
        }
    }

    private static BadInputException tooManyDocuments(String label) {
        return new Place(label, 0).error("more documents than the limit of " + MAX_DOCUMENTS + ".");
    }

    private static int lineOf(PropertySource<?> source, String key) {
        return OriginLookup.getOrigin(source, key) instanceof TextResourceOrigin origin && origin.getLocation() != null
                ? origin.getLocation().getLine() + 1
                : 0;
    }

    Place place(String key) {
        return places.apply(key);
    }

    Stream<String> keys() {
        return Stream.of(source.getPropertyNames());
    }

    /** Some of its keys, under new names. */
    Document select(Predicate<String> wanted, UnaryOperator<String> rename) {
        var entries = new LinkedHashMap<String, Entry>();
        keys().filter(wanted)
                .forEach(key -> entries.put(
                        rename.apply(key), new Entry(Objects.toString(source.getProperty(key), ""), place(key))));
        return of(file, entries);
    }

    /** A list, or text with commas, under any spelling of the key. */
    List<String> list(String key, UnaryOperator<String> placeholders) {
        PlaceholdersResolver resolver = value -> value instanceof String text ? placeholders.apply(text) : value;
        try {
            String[] items = new Binder(
                            List.of(Objects.requireNonNull(ConfigurationPropertySource.from(source))), resolver)
                    .bind(key, Bindable.of(String[].class))
                    .orElse(new String[0]);
            return Stream.of(Objects.requireNonNull(items))
                    .map(String::strip)
                    .filter(item -> !item.isEmpty())
                    .toList();
        } catch (BindException wrong) {
            throw place(key).error(key + " must be a name or a list of names.");
        }
    }
}
