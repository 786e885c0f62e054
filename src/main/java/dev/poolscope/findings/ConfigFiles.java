package dev.poolscope.findings;

import dev.poolscope.change.OpenWorkspace;
import dev.poolscope.findings.Observation.Configured;
import dev.poolscope.monitor.FleetSnapshot;
import dev.poolscope.pool.PoolInfo;
import dev.poolscope.source.Capability;
import dev.poolscope.util.BadInputException;
import dev.poolscope.util.Fault;
import dev.poolscope.util.HowTo;
import dev.poolscope.util.Surface;
import dev.poolscope.util.Verdict;
import dev.poolscope.workspace.SourceSpec;
import dev.poolscope.workspace.Workspace;
import dev.poolscope.workspace.importing.ImportRequest;
import dev.poolscope.workspace.importing.ImportedPool;
import dev.poolscope.workspace.importing.Importer;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the configuration file named by a source says about each of its pools. A file is read again when it or a profile's file changes. */
final class ConfigFiles {
    private record Version(Path file, List<String> profiles, long changeStamp) {}

    private record Read(Version version, List<ImportedPool> pools, String problem) {}

    private final OpenWorkspace workspace;
    private final Surface surface;
    private final Map<String, Read> bySource = new HashMap<>();
    private volatile Map<String, String> given = Map.of();

    ConfigFiles(OpenWorkspace workspace, Surface surface) {
        this.surface = surface;
        this.workspace = workspace;
    }

    /** Takes the place of every source's own file. */
    void use(Path file, String profiles) {
        given = Map.of("config", file.toAbsolutePath().toString(), "profile", profiles);
    }

    /** It may read the disk. */
    Capability<Configured> of(PoolInfo pool, @Nullable SourceSpec source, FleetSnapshot snapshot) {
        Map<String, String> options = source == null || !given.isEmpty() ? given : source.options();
        String named = options.get("config");
        if (source == null || named == null) {
            return new Capability.Missing<>(
                    "The application's configuration file is not known; " + HowTo.NAME_CONFIG.on(surface) + ".");
        }
        Path file = workspace.file().map(saved -> saved.resolveSibling(named)).orElse(Path.of(named));
        String profile = options.getOrDefault("profile", "").strip();
        var version = new Version(
                file, profile.isEmpty() ? List.of() : List.of(profile.split("\\s*,\\s*")), Importer.changeStamp(file));
        Read read = bySource.compute(
                source.name(), (_, known) -> known != null && known.version.equals(version) ? known : read(version));
        // A file with one pool need not name it, so it then stands for the source's only pool and its replicas.
        boolean onlyPool = read.pools.size() == 1 && poolsOf(source, snapshot) == 1;
        return read.pools.stream()
                .filter(imported ->
                        onlyPool || imported.name().equals(pool.serviceId().name()))
                .findFirst()
                .<Capability<Configured>>map(imported -> new Capability.Present<>(
                        new Configured(String.valueOf(file.getFileName()), imported.settings(), imported.unknown())))
                .orElseGet(() -> new Capability.Missing<>(read.problem));
    }

    /** The files that were named and gave no pool, so that nothing was held against them. */
    Verdict gaps(Workspace workspace) {
        return Verdict.all(workspace.sources().stream()
                .filter(source -> !given.isEmpty() || source.options().containsKey("config"))
                .flatMap(source -> Stream.ofNullable(bySource.get(source.name()))
                        .filter(read -> read.pools.isEmpty())
                        .map(read -> Verdict.missing(source.name(), read.problem)))
                .toList());
    }

    private static long poolsOf(SourceSpec source, FleetSnapshot snapshot) {
        return snapshot.pools().stream()
                .filter(pool -> pool.info().source().equals(source.name()))
                .map(pool -> pool.info().serviceId())
                .distinct()
                .count();
    }

    private static Read read(Version version) {
        try {
            List<ImportedPool> pools = Importer.read(new ImportRequest(List.of(version.file), version.profiles))
                    .pools();
            return new Read(
                    version, pools, version.file.getFileName() + " has no pool of this name; set pool-name in it.");
        } catch (BadInputException unreadable) {
            return new Read(version, List.of(), Fault.of(unreadable).message());
        }
    }
}
