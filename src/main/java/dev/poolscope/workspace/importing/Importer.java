package dev.poolscope.workspace.importing;

import dev.poolscope.util.BadInputException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads pools from the files of applications, their servers and their deployments, and from spreadsheets. */
public final class Importer {
    private static final int MAX_FILES = 1_000;
    private static final String HELM_VALUES = "values.yaml";
    private static final int MAX_PROFILES = 20;
    private static final String DEFAULT_PROFILE = "default";

    private Importer() {}

    /** Throws {@link BadInputException} for a file that cannot be read, and when no file describes a pool. */
    public static ImportResult read(ImportRequest request) {
        ImportResult result = readOnce(request);
        return request.profiles().isEmpty() && !namesOneProfile(request.files())
                ? result.withSizesByProfile(sizesByProfile(request, result))
                : result;
    }

    /** Giving {@code application-prod.yml} alone is choosing that profile. */
    private static boolean namesOneProfile(List<Path> files) {
        return files.size() == 1 && stem(files.getFirst()).startsWith(Application.SPRING_NAME + "-");
    }

    private static Map<String, String> sizesByProfile(ImportRequest request, ImportResult unchosen) {
        if (unchosen.profiles().isEmpty()) {
            return Map.of();
        }
        var sizes = new LinkedHashMap<String, String>();
        for (String profile : Stream.concat(Stream.of(DEFAULT_PROFILE), unchosen.profiles().stream())
                .distinct()
                .toList()) {
            sizes.put(profile, sizes.size() < MAX_PROFILES ? sizesWith(profile, request) : "a size that was not read");
        }
        String asRead = sizesOf(unchosen);
        return sizes.values().stream().allMatch(asRead::equals) ? Map.of() : Collections.unmodifiableMap(sizes);
    }

    private static String sizesWith(String profile, ImportRequest request) {
        try {
            return sizesOf(readOnce(new ImportRequest(
                    request.files(), List.of(profile), request.answers(), request.env(), request.allowClassLoading())));
        } catch (BadInputException unreadable) {
            return "no readable pool";
        }
    }

    private static String sizesOf(ImportResult result) {
        return result.pools().stream()
                .map(pool -> Objects.toString(pool.maximumPoolSize(), "unknown"))
                .collect(Collectors.joining(" + "));
    }

    private static ImportResult readOnce(ImportRequest request) {
        if (request.files().size() > MAX_FILES) {
            throw new BadInputException("One import reads at most " + MAX_FILES + " files.");
        }
        var reading = new Reading(request);
        var configuration = new ArrayList<Path>();
        var xml = new ArrayList<Path>();
        var workloads = new Workloads(reading);
        for (Path file : new LinkedHashSet<>(request.files())) {
            if (Files.isDirectory(file)) {
                throw new BadInputException(file + " is a folder; give the files in it.");
            }
            switch (extension(file)) {
                case "csv", "tsv", "txt" -> CsvPools.read(file, reading);
                case "ini" -> new PgBouncerPools(file, reading).read();
                case "xml" -> xml.add(file);
                case "yml", "yaml", "properties" -> {
                    if (!workloads.add(file)) {
                        configuration.add(file);
                    }
                }
                case "xls", "xlsx", "ods", "numbers" ->
                    throw new BadInputException(file + " is a spreadsheet; save it as CSV first.");
                default ->
                    throw new BadInputException(
                            file
                                    + " is a file of an unknown kind; import reads .yml, .yaml, .properties, .xml, .ini and .csv files.");
            }
        }
        List<Path> values =
                request.files().stream().filter(Workloads::isHelmValues).toList();
        // Helm always reads the chart's own values, under those that it is given.
        (values.isEmpty() ? configuration : values)
                .stream()
                        .map(file -> file.resolveSibling(HELM_VALUES))
                        .distinct()
                        .filter(file -> Files.isRegularFile(file) && !values.contains(file))
                        .forEach(file -> {
                            workloads.add(file);
                            reading.warn(
                                    new Place(file.toString(), 0),
                                    "This file was read too, since it lies beside "
                                            + (values.isEmpty() ? "the application's." : "the other values."));
                        });
        new Deployments(workloads.all(), reading).read(Application.group(configuration, request.profiles()), xml);
        if (reading.poolCount() == 0) {
            // A chart may build the URL from values of its own.
            Application.group(values, List.of())
                    .forEach(chart -> new Deployments(List.of(), reading).read(List.of(chart), List.of()));
        }
        for (String profile : request.profiles()) {
            if (!reading.profiles.contains(profile) && !profile.equals(DEFAULT_PROFILE) && !configuration.isEmpty()) {
                String known =
                        reading.profiles.isEmpty() ? "" : "; they mention " + String.join(", ", reading.profiles);
                reading.warn(
                        new Place(configuration.getFirst().toString(), 0),
                        "The files have nothing for profile '" + profile + "'" + known + ".");
            }
        }
        if (reading.poolCount() == 0) {
            String hint = reading.profiles.isEmpty()
                    ? "it is of an unknown kind, or has no JDBC URL under a key such as spring.datasource.url or jdbcUrl"
                    : "try one of the profiles " + String.join(", ", reading.profiles);
            throw new BadInputException("No pool was found in "
                    + request.files().stream().map(Path::toString).collect(Collectors.joining(", ")) + "; " + hint
                    + ".");
        }
        return reading.result();
    }

    /** Differs once the file, or a file of one of its profiles, has been edited, added or removed. */
    public static long changeStamp(Path file) {
        return Stream.concat(
                        Stream.of(file), Application.namesakes(file, stem(file).replaceFirst("-.*", "")))
                .distinct()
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
