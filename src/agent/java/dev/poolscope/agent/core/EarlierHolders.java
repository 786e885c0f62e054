package dev.poolscope.agent.core;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds the holders of borrows from before the attach, once. A thread-local that leads to the connection proves its
 * holder, as the driver's lock does at any later tick. The rest get likely holders.
 */
final class EarlierHolders {
    private static final int MAX_THREADS = 20_000;
    private static final int MAX_CANDIDATES = 256;
    private static final int MAX_DEPTH = 16;
    private static final int MAX_MAP_SIZE = 16;

    /** The fields on the way from Spring's and Hibernate's thread-locals to a pool's connection. */
    private static final List<String> LINKS = Arrays.asList(
            "connectionHandle",
            "currentConnection",
            "connection",
            "entityManager",
            "session",
            "realSession",
            "jdbcCoordinator",
            "logicalConnection",
            "physicalConnection",
            "delegate",
            "_conn",
            "conn",
            "inner",
            "wrappedConnection",
            "next",
            "target",
            "h");

    private final PoolHooks hooks;
    private final Reflection reflection;
    private final Map<Class<?>, List<Field>> links = new HashMap<>();

    /** By the driver's connection. */
    private final IdentityHashMap<Object, TrackedConnection> unknown = new IdentityHashMap<>();

    EarlierHolders(PoolHooks hooks, Reflection reflection) {
        this.hooks = hooks;
        this.reflection = reflection;
    }

    void find(Borrows borrows) throws ReflectiveOperationException {
        for (TrackedConnection tracked : borrows.all()) {
            long sequence = tracked.sequence.get();
            Object raw = hooks.entries().rawConnection(tracked.entry);
            if (raw != null && TrackedConnection.isBorrowed(sequence) && tracked.holder == null) {
                tracked.view.start(sequence, null, tracked.borrowedAt);
                unknown.put(raw, tracked);
            }
        }
        if (unknown.isEmpty()) {
            return;
        }
        Set<Object> entries = Collections.newSetFromMap(new IdentityHashMap<>());
        entries.addAll(hooks.entries().entries());
        ThreadLocals locals = new ThreadLocals(reflection);
        List<Thread> candidates = new ArrayList<>();
        List<Thread> threads = Threads.all(reflection);
        for (Thread thread : threads.subList(0, Math.min(threads.size(), MAX_THREADS))) {
            int before = unknown.size();
            for (Object value : locals.of(thread).values()) {
                // A pool's own cache of the entry that a thread used last proves nothing.
                if (!entries.contains(value)) {
                    follow(value, thread, 0);
                }
            }
            if (unknown.size() == before
                    && candidates.size() < MAX_CANDIDATES
                    && !hooks.isWaiting(thread)
                    && hooks.mayHold(thread)
                    && !borrows.isBorrower(thread)
                    && !candidates.contains(thread)) {
                candidates.add(thread);
            }
        }
        assignLikely(candidates);
    }

    private void follow(@Nullable Object value, Thread thread, int depth) {
        if (value == null || depth > MAX_DEPTH || unknown.isEmpty()) {
            return;
        }
        TrackedConnection found = unknown.remove(value);
        if (found != null) {
            found.view.heldBy(thread, false);
            return;
        }
        try {
            // Only the JDK's own map is iterated, so that none of the application's code runs.
            if (depth == 0 && value.getClass() == HashMap.class && ((Map<?, ?>) value).size() <= MAX_MAP_SIZE) {
                ((Map<?, ?>) value).values().forEach(each -> follow(each, thread, 1));
            }
            for (Field link : links.computeIfAbsent(value.getClass(), this::linksOf)) {
                follow(Reflection.get(link, value), thread, depth + 1);
            }
        } catch (RuntimeException | LinkageError changedOrUnreadable) {
            // The thread is then at most a candidate.
        }
    }

    private List<Field> linksOf(Class<?> type) {
        List<Field> fields = new ArrayList<>();
        for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
            for (Field field : owner.getDeclaredFields()) {
                if (LINKS.contains(field.getName()) && !Modifier.isStatic(field.getModifiers())) {
                    try {
                        fields.add(reflection.field(owner, field.getName()));
                    } catch (ReflectiveOperationException closed) {
                        // The other links may still lead there.
                    }
                }
            }
        }
        return fields;
    }

    /** Candidates with the same stack go together, the largest group first. Who has which connection is not known. */
    private void assignLikely(List<Thread> candidates) {
        unknown.forEach((raw, tracked) -> {
            DriverProbe driver = DriverProbe.of((Connection) raw, reflection);
            Thread user = driver == null ? null : driver.user();
            if (user != null) {
                tracked.view.heldBy(user, false);
                candidates.remove(user);
            }
        });
        unknown.values().removeIf(tracked -> tracked.view.holder != null);
        if (unknown.isEmpty()) {
            return;
        }
        Map<List<StackTraceElement>, List<Thread>> groups = new LinkedHashMap<>();
        Stacks.of(candidates).forEach((thread, stack) -> {
            if (Stacks.runsApplication(stack) && !Stacks.isIdle(stack)) {
                groups.computeIfAbsent(Arrays.asList(stack), same -> new ArrayList<>())
                        .add(thread);
            }
        });
        Iterator<Thread> likely = groups.values().stream()
                .sorted(Comparator.comparingInt(group -> -group.size()))
                .flatMap(List::stream)
                .iterator();
        for (TrackedConnection tracked : unknown.values()) {
            if (likely.hasNext()) {
                tracked.view.heldBy(likely.next(), true);
            }
        }
    }
}
