package dev.poolscope.workspace.importing;

import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.springframework.core.env.Profiles;

/** The files of one application, laid over each other in Spring Boot's order. */
final class Application {
    static final String SPRING_NAME = "application";
    private static final List<String> WEAKEST_FIRST = List.of("yaml", "yml", "properties");
    private static final int MAX_EXPRESSION_LENGTH = 200;

    private final String base;
    private final List<Path> files = new ArrayList<>();

    /** Stands for an application of which only the deployment is known. */
    static Application withoutFiles(String name) {
        return new Application(name);
    }

    private Application(String base) {
        this.base = base;
    }

    /** Files belong together when they lie in one folder, or its config folder, and differ only by profile or extension. */
    static Collection<Application> group(List<Path> files, List<String> profiles) {
        var byHome = new LinkedHashMap<List<String>, Application>();
        for (Path file : files) {
            String stem = Importer.stem(file);
            String base = stem.startsWith(SPRING_NAME + "-")
                    ? SPRING_NAME
                    : profiles.stream()
                            .filter(profile -> stem.endsWith("-" + profile))
                            .map(profile -> stem.substring(0, stem.length() - profile.length() - 1))
                            .findFirst()
                            .orElse(stem);
            String home = String.valueOf(file.toAbsolutePath().normalize().getParent())
                    .replaceFirst("[/\\\\]config$", "");
            byHome.computeIfAbsent(List.of(home, base), key -> new Application(base))
                    .files
                    .add(file);
        }
        return byHome.values();
    }

    String name() {
        return base;
    }

    Place place() {
        return new Place(files.getFirst().toString(), 0);
    }

    Config load(Reading reading) {
        // A lone profile file means nothing without its profile and the base file beside it.
        boolean onlyProfileFiles = !files.isEmpty()
                && files.stream().noneMatch(file -> Importer.stem(file).equals(base));
        List<Document> documents = new ArrayList<>(documentsOf(base, onlyProfileFiles, reading));
        List<String> chosen = reading.request.profiles();
        if (chosen.isEmpty() && onlyProfileFiles) {
            chosen = List.of(profileOf(files.getFirst()));
        }
        Workload workload = reading.workload;
        var deployed = new ArrayList<>(documents);
        deployed.addAll(workload.filesOf(""));
        deployed.add(workload.over(deployed, reading));
        boolean quarkus = deployed.stream().anyMatch(QuarkusPools::isQuarkus);
        Set<String> active =
                quarkus ? quarkusProfiles(chosen, deployed, reading) : activeProfiles(chosen, deployed, reading);
        for (String profile : active) {
            documents.addAll(documentsOf(base + "-" + profile, true, reading));
        }
        noteProfileFiles(active, reading);
        documents.addAll(workload.filesOf(""));
        for (String profile : active) {
            documents.addAll(workload.filesOf(profile));
        }
        workload.files().stream()
                .map(Workload.Mounted::profile)
                .filter(profile -> !profile.isEmpty())
                .forEach(reading.profiles::add);
        if (quarkus) {
            documents = new ArrayList<>(documents.stream()
                    .flatMap(document -> QuarkusPools.forProfiles(document, active))
                    .toList());
        }
        documents.add(workload.over(documents, reading));
        return new Config(
                documents.stream()
                        .filter(document -> applies(document, active, reading))
                        .toList(),
                reading);
    }

    private List<Document> documentsOf(String stem, boolean withSiblings, Reading reading) {
        var found = new ArrayList<>(
                files.stream().filter(file -> Importer.stem(file).equals(stem)).toList());
        if (found.isEmpty() && withSiblings) {
            siblings().filter(file -> Importer.stem(file).equals(stem)).forEach(found::add);
            found.forEach(file ->
                    reading.warn(new Place(file.toString(), 0), "This file was read too, as Spring would read it."));
        }
        found.sort(Comparator.comparingInt(
                        (Path file) -> file.toAbsolutePath().normalize().getNameCount())
                .thenComparingInt(file -> WEAKEST_FIRST.indexOf(Importer.extension(file))));
        return found.stream().flatMap(file -> Document.load(file).stream()).toList();
    }

    private Stream<Path> siblings() {
        return files.isEmpty() ? Stream.of() : namesakes(files.getFirst(), base);
    }

    /** The configuration files in a file's folder whose names start with {@code base}. */
    static Stream<Path> namesakes(Path file, String base) {
        String[] names =
                file.toAbsolutePath().resolveSibling("").toFile().list((folder, name) -> name.startsWith(base));
        return Stream.of(Objects.requireNonNullElse(names, new String[0]))
                .map(file::resolveSibling)
                .filter(each -> WEAKEST_FIRST.contains(Importer.extension(each)));
    }

    private void noteProfileFiles(Set<String> active, Reading reading) {
        Stream.concat(files.stream(), siblings())
                .filter(file -> Importer.stem(file).startsWith(base + "-"))
                .forEach(file -> {
                    reading.profiles.add(profileOf(file));
                    if (files.contains(file) && !active.contains(profileOf(file))) {
                        reading.warn(
                                new Place(file.toString(), 0),
                                "This file was skipped, since profile '" + profileOf(file) + "' is not active.");
                    }
                });
    }

    private String profileOf(Path file) {
        return Importer.stem(file).substring(base.length() + 1);
    }

    /** Dev and test are no deployment's profiles, so they raise no question. */
    private static Set<String> quarkusProfiles(List<String> chosen, List<Document> documents, Reading reading) {
        documents.stream()
                .flatMap(Document::keys)
                .flatMap(key -> QuarkusPools.profilesOf(key).stream())
                .filter(profile -> chosen.contains(profile) || !profile.matches("dev|test"))
                .forEach(reading.profiles::add);
        if (!chosen.isEmpty() && !chosen.equals(List.of("default"))) {
            return new LinkedHashSet<>(chosen);
        }
        var config = new Config(documents, reading);
        return new LinkedHashSet<>(List.of(config.root
                .value("quarkus.profile")
                .map(config::text)
                .orElse(QuarkusPools.DEFAULT_PROFILE)
                .split(",")));
    }

    private static Set<String> activeProfiles(List<String> chosen, List<Document> documents, Reading reading) {
        List<Document> always = documents.stream()
                .filter(document -> conditions(document).isEmpty())
                .toList();
        Placeholders placeholders = new Config(always, reading).placeholders();
        Function<String, List<String>> setting = key -> always.reversed().stream()
                .map(document -> document.list(key, text -> placeholders.resolve(text, document.place(key))))
                .filter(names -> !names.isEmpty())
                .findFirst()
                .orElse(List.of());
        var pending = new ArrayDeque<>(setting.apply("spring.profiles.include"));
        List<String> own = chosen.isEmpty() ? setting.apply("spring.profiles.active") : List.of();
        if (!own.isEmpty() && reading.workload.variable("spring.profiles.active") == null) {
            reading.warn(
                    always.getFirst().place("spring.profiles.active"),
                    "The file activates " + String.join(", ", own)
                            + "; choose a profile if the application runs with another.");
        }
        pending.addAll(own);
        pending.addAll(chosen);
        if (pending.isEmpty()) {
            List<String> defaults = setting.apply("spring.profiles.default");
            pending.addAll(defaults.isEmpty() ? List.of("default") : defaults);
        }
        var active = new LinkedHashSet<String>();
        while (!pending.isEmpty()) {
            String profile = pending.removeFirst();
            if (active.add(profile) && profile.matches("[\\w.-]+")) {
                List<String> members = setting.apply("spring.profiles.group[" + profile + "]");
                if (!members.isEmpty()) {
                    reading.profiles.add(profile);
                }
                members.reversed().forEach(pending::addFirst);
            }
        }
        return active;
    }

    private static List<String> conditions(Document document) {
        List<String> current = document.list("spring.config.activate.on-profile", text -> text);
        return current.isEmpty() ? document.list("spring.profiles", text -> text) : current;
    }

    private static boolean applies(Document document, Set<String> active, Reading reading) {
        List<String> conditions = conditions(document);
        if (document.source().containsProperty("spring.profiles")) {
            reading.warn(
                    document.place("spring.profiles"),
                    "spring.profiles stops Spring Boot 3 from starting; it was read as"
                            + " spring.config.activate.on-profile.");
        }
        String platform = "spring.config.activate.on-cloud-platform";
        if (!document.list(platform, text -> text).isEmpty()) {
            reading.warn(document.place(platform), "This document applies only on a cloud platform, and was skipped.");
            return false;
        }
        conditions.forEach(condition -> Pattern.compile("[^\\s()!&|]+")
                .matcher(condition)
                .results()
                .forEach(name -> reading.profiles.add(name.group())));
        Place place = document.place("spring.config.activate.on-profile");
        if (conditions.stream().anyMatch(condition -> condition.length() > MAX_EXPRESSION_LENGTH)) {
            throw place.error(
                    "the profile expression is longer than the limit of " + MAX_EXPRESSION_LENGTH + " characters.");
        }
        try {
            return conditions.isEmpty()
                    || Profiles.of(conditions.toArray(String[]::new)).matches(active::contains);
        } catch (IllegalArgumentException malformed) {
            throw place.error("'" + String.join(",", conditions) + "' is not a profile expression.");
        }
    }
}
