package dev.poolscope.util;

import java.time.Duration;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;

/** What several targets said to one question, in the order asked. One that fails or hangs holds up no other. */
public record Answers<K, V>(Map<K, V> given, Map<K, RuntimeException> failed) {
    private static final ThreadFactory THREADS = Threads.virtual("ask");

    /** Asks all at once. A late call is left to end by itself, since an interrupt would close its connection. */
    public static <K, V> Answers<K, V> of(Collection<K> targets, Duration timeout, Function<K, V> question) {
        var calls = new LinkedHashMap<K, CompletableFuture<V>>();
        for (K target : targets) {
            calls.put(
                    target,
                    CompletableFuture.supplyAsync(
                                    () -> question.apply(target),
                                    call -> THREADS.newThread(call).start())
                            .orTimeout(timeout.toMillis(), TimeUnit.MILLISECONDS));
        }
        var answers = new Answers<K, V>(new LinkedHashMap<>(), new LinkedHashMap<>());
        calls.forEach((target, call) -> {
            try {
                answers.given.put(target, call.join());
            } catch (CompletionException failure) {
                answers.failed.put(
                        target,
                        switch (failure.getCause()) {
                            case TargetException unreachable -> unreachable;
                            case BadInputException refused -> refused;
                            case TimeoutException _ ->
                                new TargetException(
                                        Fault.Kind.NOT_ANSWERING,
                                        "It did not answer within " + Durations.format(timeout) + ".");
                            case null, default -> throw failure;
                        });
            }
        });
        return answers;
    }

    /** Throws the first failure if no target has answered. */
    public Answers<K, V> requireAny() {
        if (given.isEmpty() && !failed.isEmpty()) {
            throw failed.values().iterator().next();
        }
        return this;
    }
}
