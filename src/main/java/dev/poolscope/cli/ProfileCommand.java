package dev.poolscope.cli;

import dev.poolscope.app.Workbench;
import dev.poolscope.monitor.FleetSnapshot;
import dev.poolscope.pool.PoolId;
import dev.poolscope.pool.PoolInfo;
import dev.poolscope.profile.Activity;
import dev.poolscope.profile.Profile;
import dev.poolscope.profile.ProfileCsv;
import dev.poolscope.profile.ProfileService;
import dev.poolscope.profile.Wait;
import dev.poolscope.util.BadInputException;
import dev.poolscope.util.Durations;
import dev.poolscope.util.Words;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "profile", description = "Show where connection time goes: by activity, by code and by statement.")
final class ProfileCommand extends Subcommand {
    private static final Duration INTERVAL = Duration.ofMillis(500);
    private static final long LAST_SLICE_TIMEOUT_MS = 10_000;
    private static final int MAX_PRINTED_ROWS = 10;

    private record Result(PoolInfo pool, Profile time, List<Result> replicas) {}

    @Mixin
    TargetOptions target;

    @Mixin
    Consent consent;

    @Option(names = "--duration", paramLabel = "TIME", description = "How long to sample (default: 10s).")
    Duration duration = Duration.ofSeconds(10);

    @Mixin
    PackageOptions packages;

    @Mixin
    CsvOptions csv;

    @Mixin
    JsonOutput json;

    @Override
    public Integer call() {
        csv.check();
        try (Workbench workbench =
                target.open(packages.addTo(terminal().options().every(INTERVAL)))) {
            ProfileService service = workbench.profiles();
            FleetSnapshot first = TargetOptions.connect(workbench, terminal());
            List<PoolId> pools = sampled(service, target.merged(first, target.selected(first)));
            var known = new ConcurrentHashMap<PoolId, PoolInfo>();
            Consumer<FleetSnapshot> learn =
                    snapshot -> Stream.concat(snapshot.pools().stream(), snapshot.merged().stream())
                            .forEach(pool -> known.put(pool.id(), pool.info()));
            learn.accept(first);
            workbench.monitor().onSnapshot(learn);
            terminal()
                    .tell("Sampling " + TargetOptions.describe(first, pools) + " for " + Durations.format(duration)
                            + ".");
            long end = System.currentTimeMillis() + duration.toMillis();
            var done = new CompletableFuture<Boolean>();
            service.onSlices(slices -> {
                if (slices.stream().anyMatch(slice -> slice.to() >= end)) {
                    done.complete(true);
                }
            });
            service.start();
            done.completeOnTimeout(false, duration.toMillis() + LAST_SLICE_TIMEOUT_MS, TimeUnit.MILLISECONDS)
                    .join();
            long until = System.currentTimeMillis();
            Function<PoolId, Profile> timeOf =
                    pool -> Profile.of(service.slices(List.of(pool), 0, until), service.code());
            List<Result> profiles = pools.stream()
                    .map(pool -> new Result(
                            Objects.requireNonNull(known.get(pool)),
                            timeOf.apply(pool),
                            known.values().stream()
                                    .filter(info -> info.origin().isReplica()
                                            && info.serviceId().equals(pool))
                                    .sorted(Comparator.comparing(PoolInfo::id))
                                    .map(info -> new Result(info, timeOf.apply(info.id()), List.of()))
                                    .toList()))
                    .toList();
            if (csv.file != null) {
                ProfileCsv.write(csv.file, csv.style(), csv.force, service.slices(pools, 0, until), service.code());
            }
            report(profiles);
            Map<String, ?> faults = TargetOptions.faultsIn(workbench.monitor().latest());
            if (!done.join()) {
                faults.keySet().forEach(terminal()::warn);
                terminal().warn("No pool was being sampled at the end.");
                return faults.isEmpty() ? Exit.COULD_NOT_TELL : Exit.TARGET_FAILED;
            }
            return target.exitAfterShowing(workbench.monitor().latest());
        }
    }

    private List<PoolId> sampled(ProfileService service, List<PoolId> pools) {
        if (pools.isEmpty()) {
            throw new BadInputException("This target has no pool yet.");
        }
        List<PoolId> able = pools.stream()
                .filter(pool -> !pool.isHosted() && service.whyNot(pool).isEmpty())
                .toList();
        if (able.isEmpty()) {
            throw new BadInputException(
                    service.whyNot(TargetOptions.attached(pools.getFirst())).orElseThrow());
        }
        return able;
    }

    private void report(List<Result> profiles) {
        if (json.enabled) {
            json.print(Map.of(
                    "pools", profiles.stream().map(ProfileCommand::toJson).toList()));
        } else {
            profiles.forEach(this::print);
        }
        if (profiles.stream()
                .map(Result::time)
                .anyMatch(time ->
                        time.where(use -> use.waitingOn() == Wait.DRIVER).share() >= 0.01)) {
            terminal()
                    .tell("Lock waits count as SQL where the server's session was not seen. That takes --server, and"
                            + " --pooler behind PgBouncer.");
        }
    }

    private static JsonOutput.Fields toJson(Result result) {
        Profile time = result.time;
        var activities = JsonOutput.object();
        for (Activity activity : Activity.values()) {
            activities.put(activity.key(), time.share(activity));
        }
        return JsonOutput.about(result.pool)
                .put("summary", time.sentence())
                .put("samples", time.weight().samples())
                .put("connectionMs", time.weight().millis())
                .put("byActivity", activities)
                .put(
                        "byWait",
                        time.byWait().stream()
                                .map(part -> toJson("waitingOn", part.key().key(), part.time()))
                                .toList())
                .put(
                        "byCode",
                        time.byCode().stream()
                                .map(part -> toJson("frame", part.key(), part.time())
                                        .put("at", part.time().topFrame().orElse(null))
                                        .put("likely", part.time().isLikely())
                                        .put("doing", part.time().doing()))
                                .toList())
                .put(
                        "bySql",
                        time.bySql().stream()
                                .map(part -> toJson("sql", part.key(), part.time()))
                                .toList())
                .put("callTree", callTree(time, List.of()))
                .put(
                        "replicas",
                        result.replicas.stream().map(ProfileCommand::toJson).toList());
    }

    private static List<JsonOutput.Fields> callTree(Profile time, List<String> callers) {
        return time.callees(callers).stream()
                .map(part -> toJson("frame", part.key(), part.time())
                        .put(
                                "calls",
                                callTree(
                                        part.time(),
                                        Stream.concat(callers.stream(), Stream.of(part.key()))
                                                .toList())))
                .toList();
    }

    private static JsonOutput.Fields toJson(String name, String key, Profile time) {
        return JsonOutput.object()
                .put(name, key)
                .put("share", time.share())
                .put("samples", time.weight().samples());
    }

    private void print(Result result) {
        Profile time = result.time;
        terminal().print(result.pool.id() + ": " + time.sentence());
        if (!result.replicas.isEmpty()) {
            terminal().print("");
            terminal()
                    .table(
                            List.of("share", "samples", "replica", ""),
                            result.replicas.stream()
                                    .map(replica -> List.of(
                                            Words.percent(
                                                    time.isEmpty()
                                                            ? 0
                                                            : replica.time
                                                                            .weight()
                                                                            .millis()
                                                                    / time.weight()
                                                                            .millis()),
                                            String.valueOf(replica.time.weight().samples()),
                                            String.valueOf(replica.pool.origin().instance()),
                                            replica.time.sentence()))
                                    .toList());
        }
        print(
                "activity",
                time.<Activity>by(use -> use.activity()),
                part -> part.key().label());
        print(
                "code",
                time.allByCode(),
                part -> Profile.nameOf(part) + ", " + part.time().doing());
        print("statement", time.bySql(), part -> part.key().replaceAll("\\s+", " "));
        terminal().print("");
    }

    private <K> void print(String title, List<Profile.Part<K>> parts, Function<Profile.Part<K>, String> text) {
        if (!parts.isEmpty()) {
            terminal().print("");
            terminal()
                    .table(
                            List.of("share", "samples", title),
                            parts.stream()
                                    .limit(MAX_PRINTED_ROWS)
                                    .map(part -> List.of(
                                            Words.percent(part.time().share()),
                                            String.valueOf(part.time().weight().samples()),
                                            text.apply(part)))
                                    .toList());
        }
    }
}
