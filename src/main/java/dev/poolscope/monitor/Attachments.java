package dev.poolscope.monitor;

import dev.poolscope.source.AttachQuestion;
import dev.poolscope.source.Discovery;
import dev.poolscope.source.PoolSource;
import dev.poolscope.source.Sources;
import dev.poolscope.source.Targets;
import dev.poolscope.source.WithheldSource;
import dev.poolscope.util.Fault;
import dev.poolscope.util.Threads;
import dev.poolscope.workspace.Secrets;
import dev.poolscope.workspace.SourceSpec;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The workspace's sources that live outside this process. */
public final class Attachments implements AutoCloseable {
    private record Attached(SourceSpec spec, boolean withheld, Runnable close) {}

    private final Secrets secrets;
    private final Monitor monitor;
    private final Map<String, Attached> byName = new ConcurrentHashMap<>();

    /** The targets of the processes that are not attached to until the user agrees. */
    private final Set<List<String>> withheld = ConcurrentHashMap.newKeySet();

    public Attachments(Secrets secrets, Monitor monitor) {
        this.secrets = secrets;
        this.monitor = monitor;
    }

    /** Call before {@link #follow}. */
    public void withholdProcesses(List<SourceSpec> specs) {
        specs.stream()
                .filter(Targets::areChangedByAttaching)
                .map(SourceSpec::targets)
                .forEach(withheld::add);
    }

    public Optional<AttachQuestion> question() {
        List<SourceSpec> waiting = byName.values().stream()
                .map(Attached::spec)
                .filter(spec -> withheld.contains(spec.targets()))
                .sorted(Comparator.comparing(SourceSpec::name))
                .toList();
        return waiting.isEmpty() ? Optional.empty() : Optional.of(new AttachQuestion(waiting, this::attachWithheld));
    }

    private synchronized void attachWithheld() {
        withheld.clear();
        byName.values().stream()
                .filter(Attached::withheld)
                .map(known -> create(known.spec))
                .toList()
                .forEach(this::watch);
    }

    /** Checks a source, and returns what starts watching it. */
    private Supplier<Attached> create(SourceSpec spec) {
        boolean waits = withheld.contains(spec.targets());
        if (Sources.isService(spec)) {
            Discovery discovery = Sources.discovery(spec, secrets);
            return waits
                    ? () -> single(spec, new WithheldSource(spec.name(), discovery.kind()))
                    : () -> new Attached(spec, false, monitor.watch(spec.name(), discovery, spec.server()));
        }
        PoolSource source = Sources.create(spec, secrets);
        return () -> single(spec, waits ? new WithheldSource(spec.name(), source.kind()) : source);
    }

    private Attached single(SourceSpec spec, PoolSource source) {
        String instance = Sources.instanceOf(spec.target());
        String process = Sources.processOf(spec).map(pin -> "pid:" + pin.pid()).orElse(null);
        monitor.watch(source, new Location(null, instance, Targets.hostOf(spec, instance), process), spec.server());
        return new Attached(spec, source instanceof WithheldSource, source::close);
    }

    private void watch(Supplier<Attached> checked) {
        Attached attached = checked.get();
        byName.put(attached.spec.name(), attached);
    }

    /** Keeps the sources that have changed at most their server. A malformed new one is refused before any is let go. */
    public synchronized void follow(List<SourceSpec> specs) {
        Map<Boolean, List<SourceSpec>> byWhetherKept =
                specs.stream().collect(Collectors.partitioningBy(this::isAttached));
        List<SourceSpec> kept = Objects.requireNonNull(byWhetherKept.get(true));
        List<Supplier<Attached>> added = Objects.requireNonNull(byWhetherKept.get(false)).stream()
                .map(this::create)
                .toList();
        for (SourceSpec spec : kept) {
            byName.computeIfPresent(spec.name(), (_, known) -> new Attached(spec, known.withheld, known.close));
            monitor.nameServer(spec.name(), spec.server());
        }
        release(byName.values().stream()
                .filter(known -> !kept.contains(known.spec))
                .toList());
        withheld.retainAll(specs.stream().map(SourceSpec::targets).toList());
        added.forEach(this::watch);
    }

    private boolean isAttached(SourceSpec spec) {
        Attached known = byName.get(spec.name());
        return known != null && known.spec.withServer(spec.server()).equals(spec);
    }

    Optional<PoolSource> source(String name) {
        return monitor.source(name);
    }

    /** Asks for the password of a source, or of a replica, that has refused the login; true if another try is worth it. */
    boolean askAgain(SourceStatus source) {
        Attached attached = byName.get(source.name());
        if (attached == null) {
            return false;
        } else if (!Sources.isService(attached.spec)) {
            return refusesLogin(source.fault()) && Sources.askForPassword(attached.spec, secrets);
        }
        return Targets.each(attached.spec).stream()
                .filter(target -> source.replicas().stream()
                        .anyMatch(replica -> refusesLogin(replica.fault())
                                && replica.name().equals(Sources.instanceOf(target.target()))))
                .anyMatch(target -> Sources.askForPassword(target, secrets));
    }

    private static boolean refusesLogin(@Nullable Fault fault) {
        return fault != null && fault.kind() == Fault.Kind.BAD_LOGIN;
    }

    private void release(List<Attached> gone) {
        try (var closers = Executors.newThreadPerTaskExecutor(Threads.virtual("detach"))) {
            for (Attached attached : gone) {
                byName.remove(attached.spec.name());
                monitor.forgetSource(attached.spec.name());
                closers.execute(attached.close);
            }
        }
    }

    @Override
    public void close() {
        release(List.copyOf(byName.values()));
    }
}
