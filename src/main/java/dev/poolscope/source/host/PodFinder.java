package dev.poolscope.source.host;

import dev.poolscope.pool.Deployment;
import dev.poolscope.util.Fault;
import dev.poolscope.util.TargetException;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Finds the pods of a workload. It lists them again only when a watch has seen a change, since a watch alone never says
 * when its first list is complete.
 */
final class PodFinder implements JvmFinder {
    /** A watch can die without a word, and does not show a change of the workload itself. */
    private static final Duration MAX_AGE = Duration.ofMinutes(1);

    /** For a login that may list pods but not watch them. */
    private static final Duration MAX_AGE_UNWATCHED = Duration.ofSeconds(3);

    private final Kubectl kubectl;
    private final String what;
    private final Supplier<Workload> reader;
    private final Map<String, String> options;
    private volatile @Nullable Workload workload;
    private volatile @Nullable HostProcess watch;
    private volatile boolean closed;
    private @Nullable Found found;
    private long workloadRead;
    private long listed;

    /** @param what the target's pods, in words */
    PodFinder(Kubectl kubectl, String what, Supplier<Workload> reader, Map<String, String> options) {
        this.kubectl = kubectl;
        this.what = what;
        this.reader = reader;
        this.options = options;
    }

    @Override
    public Found find() {
        long now = System.nanoTime();
        Found last = found;
        found = null;
        Workload known = workload;
        if (known == null || now - workloadRead > MAX_AGE.toNanos()) {
            Workload read = reader.get();
            HostProcess running = watch;
            if (known == null || !known.filter().equals(read.filter()) || running == null || !running.isAlive()) {
                replaceWatch(kubectl.watch(List.of(read.filter())));
            }
            known = read;
            workload = read;
            workloadRead = now;
            last = null;
        }
        if (hasChanged(now) || last == null) {
            last = list(known);
            listed = now;
        }
        found = last;
        return last;
    }

    private boolean hasChanged(long now) {
        HostProcess running = watch;
        try {
            if (running != null && running.isAlive()) {
                return running.getInputStream()
                                .readNBytes(running.getInputStream().available())
                                .length
                        > 0;
            }
        } catch (IOException ended) {
            replaceWatch(null);
        }
        return now - listed > MAX_AGE_UNWATCHED.toNanos();
    }

    private Found list(Workload wanted) {
        List<Pod> pods = kubectl.pods(List.of(wanted.filter())).stream()
                .filter(wanted::owns)
                .sorted(Comparator.comparing(Pod::name))
                .toList();
        var replicas = new ArrayList<Replica>();
        var skipped = new LinkedHashSet<String>();
        for (Pod pod : pods) {
            Optional<String> container = Optional.ofNullable(options.get("container"))
                    .or(pod::mainContainer)
                    .filter(pod.containers()::contains);
            if (container.isPresent()) {
                Optional.ofNullable(pod.running().get(container.get()))
                        .ifPresent(id -> replicas.add(
                                new Replica(pod.name() + "@" + id, pod.name(), () -> jvmOf(pod, container.get()))));
            } else if (!pod.running().isEmpty()) {
                skipped.add("A pod of " + what + " has the container"
                        + (pod.containers().size() == 1 ? " " : "s ") + String.join(", ", pod.containers())
                        + "; name the application's with the option container=NAME.");
            }
        }
        String whyNone = pods.isEmpty()
                ? "There is no pod of " + what + "; kubectl get pods --show-labels -n " + kubectl.namespace()
                        + " lists those that exist."
                : "No pod of " + what + " is running.";
        return new Found(replicas, List.copyOf(skipped), whyNone);
    }

    /** A pod is one replica, so of several JVMs that match it takes the oldest. */
    private FoundJvm jvmOf(Pod pod, String container) {
        Machine machine = HostTarget.withSudo(kubectl.container(pod.name(), container), options);
        var choice = new JvmChoice(options.getOrDefault("jvm", ""), false, "the option jvm=");
        try (var table = new ProcessTable(machine)) {
            JvmChoice.Chosen chosen = choice.choose(table, machine.label(), _ -> pod.name());
            if (!chosen.jvms().isEmpty()) {
                return chosen.jvms().getFirst();
            } else if (!chosen.skipped().isEmpty()) {
                throw new TargetException(Fault.Kind.DENIED, chosen.skipped().getFirst());
            }
        }
        String others = pod.containers().size() == 1
                ? ""
                : " Of its containers " + String.join(", ", pod.containers()) + ", this is " + container
                        + "; the option container=NAME chooses another.";
        throw new TargetException(Fault.Kind.UNREACHABLE, choice.whyNone(machine.label()) + others);
    }

    @Override
    public Optional<Deployment> deployment() {
        return Optional.ofNullable(workload).flatMap(Workload::deployment);
    }

    private synchronized void replaceWatch(@Nullable HostProcess next) {
        HostProcess old = watch;
        watch = next;
        if (old != null) {
            old.close();
        }
        if (closed && next != null) {
            next.close();
        }
    }

    @Override
    public void close() {
        closed = true;
        replaceWatch(null);
    }
}
