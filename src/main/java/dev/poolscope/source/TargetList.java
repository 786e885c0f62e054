package dev.poolscope.source;

import dev.poolscope.pool.Deployment;
import dev.poolscope.pool.SourceKind;
import dev.poolscope.util.TargetException;
import dev.poolscope.util.Threads;
import dev.poolscope.workspace.SourceSpec;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;

/** The targets of one source as one service. A target that fails keeps its last instances, and hides no other's. */
final class TargetList implements Discovery {
    private final List<Discovery> parts;
    private final Map<Discovery, SourceSpec> targets;
    private final @Nullable Deployment stated;
    private final Map<Discovery, List<Instance>> found = new ConcurrentHashMap<>();
    private volatile List<String> failures = List.of();

    /** What the workspace states about replicas and surge, if anything, overrides what a target says. */
    TargetList(SequencedMap<Discovery, SourceSpec> targets, @Nullable Deployment stated) {
        this.targets = targets;
        this.parts = List.copyOf(targets.keySet());
        this.stated = stated;
    }

    @Override
    public SourceKind kind() {
        return parts.getFirst().kind();
    }

    @Override
    public List<Instance> find() {
        var failed = new ConcurrentLinkedQueue<TargetException>();
        try (var finders = Executors.newThreadPerTaskExecutor(Threads.virtual("find"))) {
            parts.stream()
                    .map(part -> CompletableFuture.runAsync(
                            () -> {
                                try {
                                    found.put(part, instancesOf(part));
                                } catch (TargetException e) {
                                    failed.add(e);
                                }
                            },
                            finders))
                    .toList()
                    .forEach(CompletableFuture::join);
        }
        if (failed.size() == parts.size()) {
            failures = List.of();
            throw failed.element();
        }
        failures = failed.stream()
                .map(failure -> failure.fault().message())
                .sorted()
                .toList();
        return parts.stream()
                .flatMap(part -> found.getOrDefault(part, List.of()).stream())
                .toList();
    }

    private List<Instance> instancesOf(Discovery part) {
        SourceSpec target = Objects.requireNonNull(targets.get(part));
        return part.find().stream()
                .map(one -> new Instance(one.id(), one.name(), one.open(), Targets.hostOf(target, one.name())))
                .toList();
    }

    @Override
    public Duration interval() {
        return parts.stream()
                .map(Discovery::interval)
                .max(Comparator.naturalOrder())
                .orElseThrow();
    }

    @Override
    public List<String> gaps() {
        var gaps = new ArrayList<>(failures);
        parts.forEach(part -> gaps.addAll(part.gaps()));
        return gaps;
    }

    @Override
    public Optional<Deployment> deployment() {
        return Optional.ofNullable(stated)
                .or(() -> parts.size() == 1 ? parts.getFirst().deployment() : Optional.empty());
    }

    @Override
    public String whyNone() {
        return parts.size() == 1 ? parts.getFirst().whyNone() : Discovery.super.whyNone();
    }

    @Override
    public void close() {
        parts.forEach(Discovery::close);
    }
}
