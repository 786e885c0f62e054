package dev.poolscope.workspace.importing;

import dev.poolscope.workspace.Spelling;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One service of a Compose file, container of a Kubernetes manifest, or set of Helm values.
 *
 * @param name empty if the file gives none
 * @param image without its tag; empty if it is not known
 * @param variables by their names as environment variables; what is secret or not in the files is a placeholder
 * @param replicas as written; the most, under an autoscaler
 * @param surge a number or a percentage
 * @param files the application's files that it mounts
 * @param complete false if some of its environment comes from a place that was not read
 */
record Workload(
        String name,
        String image,
        Place place,
        Map<String, Document.Entry> variables,
        String replicas,
        String surge,
        List<Mounted> files,
        boolean complete) {
    static final Workload NONE = new Workload("", "", new Place("", 0), Map.of(), "1", "0", List.of(), true);

    /** Variables reach these blocks even if no file mentions them. */
    private static final List<String> BLOCKS = List.of(
            "spring.datasource.hikari",
            "spring.datasource.hikari.data-source-properties",
            "spring.datasource.tomcat",
            "spring.datasource.dbcp2",
            "spring.datasource.oracleucp",
            "spring.datasource.druid",
            "spring.profiles.active",
            "spring.profiles.include",
            "spring.application.name",
            "quarkus.datasource.jdbc",
            "quarkus.profile");

    /**
     * One of the application's files, as the value of a key.
     *
     * @param profile empty for the base file
     */
    record Mounted(String profile, List<Document> documents) {

        private static final Pattern NAME = Pattern.compile("\\bapplication(?:-([\\w-]+))?\\.(?:ya?ml|properties)]?$");

        static boolean isOne(Key.Value value) {
            return NAME.matcher(value.key()).find();
        }

        static Mounted of(Key.Value value) {
            String profile = NAME.matcher(value.key())
                    .results()
                    .map(name -> Objects.toString(name.group(1), ""))
                    .findFirst()
                    .orElseThrow();
            return new Mounted(profile, Document.embedded(value));
        }
    }

    /** The mounted files of one profile, or with an empty name the base files. */
    List<Document> filesOf(String profile) {
        return files.stream()
                .filter(file -> file.profile.equals(profile))
                .flatMap(file -> file.documents.stream())
                .toList();
    }

    /** Its variables as the keys that they override. Only the application's own keys tell a dot from a dash. */
    Document over(List<Document> documents, Reading reading) {
        var keys = new LinkedHashMap<String, Document.Entry>();
        if (!variables.isEmpty()) {
            var blocks = new LinkedHashMap<String, Document.Entry>();
            BLOCKS.forEach(block -> blocks.put(block, new Document.Entry("", place)));
            Key known = new Config(
                            Stream.concat(Stream.of(Document.of("", blocks)), documents.stream())
                                    .toList(),
                            reading)
                    .root;
            variables.forEach((variable, entry) -> keyOf(variable, known).ifPresent(key -> {
                boolean plain = !entry.value().contains("${")
                        && !reading.request.answers().containsKey(variable);
                keys.put(key, plain ? entry : new Document.Entry("${" + variable + "}", entry.place()));
            }));
        }
        return Document.of(place.file(), keys);
    }

    private static Optional<String> keyOf(String variable, Key root) {
        List<String> words = List.of(variable.toLowerCase(Locale.ROOT).split("_+"));
        Key key = root;
        int taken = 0;
        // The longest run of words wins, so MAXIMUM_POOL_SIZE is one key.
        for (int end = words.size(); end > taken; end--) {
            String part = Spelling.fold(String.join("", words.subList(taken, end)));
            Optional<Key> child = part.isEmpty() ? Optional.empty() : key.at(part);
            if (child.isPresent()) {
                key = child.get();
                taken = end;
                end = words.size() + 1;
            }
        }
        String path = key.pathFrom(null);
        String rest = String.join("-", words.subList(taken, words.size()));
        if (rest.isEmpty()) {
            return key.own().map(_ -> path);
        } else if (path.equals("quarkus.datasource")) {
            return Optional.of(path + "."
                    + rest.replaceFirst("-jdbc-", ".jdbc.").replaceFirst("-(username|password|db-kind)$", ".$1"));
        }
        // A driver's property names are case-sensitive, which a variable's are not.
        boolean poolKey = !key.isNamed("datasourceproperties")
                && (path.matches("(?i).*(datasource|hikari).*")
                        || key.value("jdbc-url").isPresent());
        return poolKey ? Optional.of(path + "." + rest) : Optional.empty();
    }

    /** Whether it sets something that the application reads. */
    boolean reaches(Config application, Reading reading) {
        return !files.isEmpty()
                || over(List.of(), reading).keys().findAny().isPresent()
                || application
                        .root
                        .tree()
                        .flatMap(key -> key.own().stream())
                        .anyMatch(value -> variables.containsKey(Placeholders.variable(value.key()))
                                || Placeholders.mentioned(value.raw())
                                        .map(Placeholders::variable)
                                        .anyMatch(variables::containsKey));
    }

    Document.@Nullable Entry variable(String key) {
        return variables.get(Placeholders.variable(key));
    }
}
