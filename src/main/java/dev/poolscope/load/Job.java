package dev.poolscope.load;

import dev.poolscope.load.script.Script;
import dev.poolscope.load.script.Variables;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** What the callers of one run share: the work, where it goes, and the connections that scripts have leaked. */
final class Job {
    private final Workload workload;
    private final Weighted.Choice<Integer> scripts;
    private final Weighted.Choice<Route> routes;
    private final @Nullable ReachablePools reachable;
    private final Map<String, CallGuard> guards = new ConcurrentHashMap<>();
    private final Map<Optional<String>, Route> routesByKey = new ConcurrentHashMap<>();
    private final Set<Script> routingScripts = Collections.newSetFromMap(new IdentityHashMap<>());
    private final long seed = ThreadLocalRandom.current().nextLong();
    private final Queue<Session> leaked = new ConcurrentLinkedQueue<>();

    Job(Workload workload, List<Weighted<DataSource>> sources, @Nullable ReachablePools reachable) {
        this.workload = workload;
        this.reachable = reachable;
        scripts = new Weighted.Choice<>(IntStream.range(0, workload.scripts().size())
                .mapToObj(i -> new Weighted<>(i, workload.scripts().get(i).weight()))
                .toList());
        routes = new Weighted.Choice<>(sources.stream()
                .map(source -> new Weighted<>(new Route(source.item(), workload, guards), source.weight()))
                .toList());
        workload.scripts().stream()
                .map(Weighted::item)
                .filter(script -> script.routes().findAny().isPresent())
                .forEach(routingScripts::add);
    }

    boolean isLazy() {
        return workload.lazy();
    }

    boolean usesRouting(Script script) {
        return routingScripts.contains(script);
    }

    ReachablePools reachable() {
        return Objects.requireNonNull(reachable, "\\route needs hosted pools");
    }

    /** The route of a key, or of the default pool for null. Unknown keys are not cached, since they are unbounded. */
    Route routeFor(@Nullable String key) {
        Supplier<Route> create = () -> new Route(reachable().dataSource(key), workload, guards);
        return key == null || reachable().contains(key)
                ? routesByKey.computeIfAbsent(Optional.ofNullable(key), _ -> create.get())
                : create.get();
    }

    Passes passesFor(int clientId, Activity activity) {
        return new Passes(new Variables(clientId, seed, workload.variables()), activity);
    }

    /** One caller's passes. */
    final class Passes {
        private final Variables variables;
        private final Interpreter interpreter;

        private Passes(Variables variables, Activity activity) {
            this.variables = variables;
            interpreter = new Interpreter(Job.this, activity, variables);
        }

        /** A script's place in the workload. */
        int drawScript() {
            return scripts.draw(variables.random());
        }

        /** Null if the pass succeeded. */
        @Nullable
        Failure run(int script) {
            return interpreter.pass(workload.scripts().get(script).item(), routes.draw(variables.random()));
        }
    }

    void keepLeaked(Session session) {
        leaked.removeIf(Session::isDead);
        leaked.add(session);
    }

    void returnLeaked() {
        for (Session session = leaked.poll(); session != null; session = leaked.poll()) {
            session.releaseQuietly();
        }
    }
}
