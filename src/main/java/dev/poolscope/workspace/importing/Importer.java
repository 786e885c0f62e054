package dev.poolscope.workspace.importing;

import dev.poolscope.model.BadInputException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.Locale;
import java.util.stream.Collectors;

/** Reads Spring Boot, HikariCP and Hibernate configuration, and spreadsheets of pools. */
public final class Importer {
    private static final int MOST_FILES = 1_000;

    private Importer() {}

    /** Throws {@link BadInputException} for a file that cannot be read, and when no file describes a pool. */
    public static ImportResult read(ImportRequest request) {
        if (request.files().size() > MOST_FILES) {
            throw new BadInputException("One import reads at most " + MOST_FILES + " files.");
        }
        var reading = new Reading(request);
        var configuration = new ArrayList<Path>();
        for (Path file : new LinkedHashSet<>(request.files())) {
            switch (extension(file)) {
                case "csv", "tsv", "txt" -> CsvPools.read(file, reading);
                case "yml", "yaml", "properties" -> configuration.add(file);
                default ->
                    throw new BadInputException(
                            file + " is not a .yml, .yaml, .properties or .csv file; save a spreadsheet as CSV first.");
            }
        }
        for (Application application : Application.group(configuration, request.profiles())) {
            int before = reading.poolCount();
            Config config = application.load(reading);
            new SpringPools(config, reading, application.name()).read();
            new HikariPools(config, reading, application.name()).read();
            config.straySizes()
                    .forEach(value -> reading.warnUnlessWarned(
                            value.place(),
                            value.key() + " was not applied to any pool; check its indentation and spelling."));
            if (reading.poolCount() == before) {
                reading.warn(application.place(), "No data source was found here.");
            }
        }
        for (String profile : request.profiles()) {
            if (!reading.profiles.contains(profile) && !configuration.isEmpty()) {
                String known =
                        reading.profiles.isEmpty() ? "" : "; they mention " + String.join(", ", reading.profiles);
                reading.warn(
                        new Place(configuration.getFirst().toString(), 0),
                        "The files have nothing for profile '" + profile + "'" + known + ".");
            }
        }
        if (reading.poolCount() == 0) {
            String hint = reading.profiles.isEmpty()
                    ? "expected a JDBC URL under a key such as spring.datasource.url or jdbcUrl"
                    : "try one of the profiles " + String.join(", ", reading.profiles);
            throw new BadInputException("No pool was found in "
                    + request.files().stream().map(Path::toString).collect(Collectors.joining(", ")) + "; " + hint
                    + ".");
        }
        return reading.result();
    }

    /** Differs once the file, or a file of one of its profiles, has been edited, added or removed. */
    public static long changeStamp(Path file) {
        return Application.namesakes(file, stem(file).replaceFirst("-.*", ""))
                .mapToLong(each -> each.toFile().lastModified())
                .sum();
    }

    static String extension(Path file) {
        String name = String.valueOf(file.getFileName());
        return name.substring(name.lastIndexOf('.') + 1).toLowerCase(Locale.ROOT);
    }

    static String stem(Path file) {
        return String.valueOf(file.getFileName()).replaceFirst("\\.[^.]*$", "");
    }
}
