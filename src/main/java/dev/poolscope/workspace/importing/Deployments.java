package dev.poolscope.workspace.importing;

import dev.poolscope.workspace.Spelling;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Pairs applications with the workloads that run them, and reads the pools of each pair. */
record Deployments(List<Workload> workloads, Reading reading) {
    void read(Collection<Application> applications, List<Path> xml) {
        var unpaired = new ArrayList<>(workloads);
        var matched = new LinkedHashMap<Application, List<Workload>>();
        applications.forEach(application -> matched.put(
                application, workloads.isEmpty() ? List.of() : running(application, applications.size() == 1)));
        matched.values().forEach(unpaired::removeAll);
        for (var match : matched.entrySet()) {
            Application application = match.getKey();
            List<Workload> own = withSameImage(match.getValue(), unpaired);
            unpaired.removeAll(own);
            if (own.isEmpty() && !workloads.isEmpty()) {
                reading.warn(
                        application.place(),
                        "No service in the deployment files was matched to this application, so it counts once.");
            }
            int before = reading.poolCount();
            for (Workload workload : own.isEmpty() ? List.of(Workload.NONE) : own) {
                read(application, workload);
            }
            if (reading.poolCount() == before) {
                reading.warn(application.place(), "No data source was found here.");
            }
        }
        reading.workload = applications.isEmpty() && !xml.isEmpty() && unpaired.size() == 1
                ? unpaired.removeFirst()
                : Workload.NONE;
        xml.forEach(new XmlPools(reading)::read);
        for (Workload workload : unpaired) {
            reading.hasOwnFiles = !workload.files().isEmpty();
            int before = reading.poolCount();
            read(Application.withoutFiles(Importer.stem(Path.of(workload.place().file()))), workload);
            if (reading.poolCount() == before) {
                workload.variables().entrySet().stream()
                        .filter(variable -> variable.getValue().value().startsWith("jdbc:"))
                        .findFirst()
                        .ifPresent(
                                variable -> reading.warn(
                                        variable.getValue().place(),
                                        variable.getKey()
                                                + " is a JDBC URL, but no pool was read for it, so a budget would lack that pool."));
            }
        }
        reading.hasOwnFiles = true;
        reading.workload = Workload.NONE;
    }

    /** Those with its name or its folder's; else, for the only application, those that set something it reads. */
    private List<Workload> running(Application application, boolean alone) {
        var scratch = new Reading(reading.request);
        Config config = application.load(scratch);
        var names = new ArrayList<String>();
        names.add(Spelling.fold(config.root.raw("", "spring.application.name", "quarkus.application.name")));
        Path file = Path.of(application.place().file()).toAbsolutePath().normalize();
        String home = String.valueOf(file.getParent())
                .replace('\\', '/')
                .replaceFirst("(/src/main/resources)?(/config)?$", "");
        names.add(Spelling.fold(home.substring(home.lastIndexOf('/') + 1)));
        List<Workload> named = workloads.stream()
                .filter(workload -> workload.name().isEmpty()
                        ? file.resolveSibling("")
                                .equals(Path.of(workload.place().file())
                                        .toAbsolutePath()
                                        .normalize()
                                        .getParent())
                        : names.contains(Spelling.fold(workload.name())))
                .toList();
        if (alone && workloads.size() == 1) {
            return workloads;
        }
        // The containers of a pod share its name, and the application's usually comes first.
        List<Workload> reaching = (named.isEmpty() && alone ? workloads : named)
                .stream().filter(workload -> workload.reaches(config, scratch)).toList();
        return reaching.isEmpty() ? named.stream().limit(1).toList() : reaching;
    }

    /** Adds those of the others that have the same image, as a canary or a worker does. */
    private static List<Workload> withSameImage(List<Workload> own, List<Workload> others) {
        Set<String> images = own.stream()
                .map(Workload::image)
                .filter(image -> !image.isEmpty())
                .collect(Collectors.toSet());
        return Stream.concat(own.stream(), others.stream().filter(other -> images.contains(other.image())))
                .toList();
    }

    private void read(Application application, Workload workload) {
        reading.workload = workload;
        Config config = application.load(reading);
        String name = workload.name().isEmpty() ? application.name() : workload.name();
        new SpringPools(config, reading, name).read();
        new HikariPools(config, reading, name).read();
        new QuarkusPools(config, reading, name).read();
        config.straySizes()
                .forEach(value -> reading.warnUnlessWarned(
                        value.place(),
                        value.key() + " was not applied to any pool; check its indentation and spelling."));
    }
}
