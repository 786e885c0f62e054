package dev.poolscope.workspace;

import dev.poolscope.util.Redaction;
import dev.poolscope.util.Secret;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The passwords of one kind of target: typed or imported in this run, in one environment variable, or in the keychain. */
final class Passwords {
    private final Optional<Secret> fromEnvironment;
    private final Keychain keychain;
    private final Prompt prompt;
    private final Memory memory;
    private final @Nullable String via;

    /** By account. */
    private static final class Memory {
        final Map<String, Secret> typed = new ConcurrentHashMap<>();
        final Map<String, Secret> imported = new ConcurrentHashMap<>();
        final Map<String, Secret> fromKeychain = new ConcurrentHashMap<>();
        final Map<String, CompletableFuture<Boolean>> asking = new ConcurrentHashMap<>();
    }

    Passwords(@Nullable String fromEnvironment, Keychain keychain, Prompt prompt) {
        this(Optional.ofNullable(fromEnvironment).map(Secret::new), keychain, prompt, new Memory(), null);
    }

    private Passwords(
            Optional<Secret> fromEnvironment, Keychain keychain, Prompt prompt, Memory memory, @Nullable String via) {
        this.fromEnvironment = fromEnvironment;
        this.keychain = keychain;
        this.prompt = prompt;
        this.memory = memory;
        this.via = via;
    }

    /** The same store, for the places behind a bastion. Each bastion has a localhost of its own. */
    Passwords via(@Nullable String bastion) {
        return new Passwords(fromEnvironment, keychain, prompt, memory, bastion);
    }

    private String key(String url, @Nullable String user) {
        return withBastion(account(url, user));
    }

    private String withBastion(String place) {
        return via == null ? place : place + " via " + via;
    }

    Optional<Secret> typed(String url, @Nullable String user) {
        return Optional.ofNullable(memory.typed.get(key(url, user)));
    }

    Optional<Secret> find(String url, @Nullable String user) {
        return find(url, user, true);
    }

    Optional<Secret> find(String url, @Nullable String user, boolean withVariable) {
        return typed(url, user)
                .or(() -> Optional.ofNullable(memory.imported.get(key(url, user))))
                .or(() -> fromEnvironment.filter(_ -> withVariable))
                .or(() -> Optional.ofNullable(memory.fromKeychain.computeIfAbsent(
                        key(url, user), account -> keychain.find(account).orElse(null))));
    }

    boolean remember(String url, @Nullable String user, Secret password, boolean inKeychain) {
        memory.typed.put(key(url, user), password);
        return !inKeychain || keychain.store(key(url, user), password);
    }

    void keepImported(String url, @Nullable String user, Secret password) {
        memory.imported.put(key(url, user), password);
    }

    /** Callers that arrive while the question is open share its answer. */
    boolean ask(String url, @Nullable String user, @Nullable Secret refused) {
        var mine = new CompletableFuture<Boolean>();
        CompletableFuture<Boolean> open = memory.asking.putIfAbsent(key(url, user), mine);
        if (open != null) {
            return open.join();
        }
        boolean answered = false;
        try {
            answered = typed(url, user).filter(known -> !known.equals(refused)).isPresent();
            if (!answered) {
                Optional<Prompt.Answer> answer =
                        prompt.ask(new Prompt.Question(withBastion(Redaction.scrub(url)), user, refused != null));
                answer.filter(given -> !remember(url, user, given.password(), given.inKeychain()))
                        .ifPresent(_ -> prompt.keychainFailed());
                answered = answer.isPresent();
            }
            return answered;
        } finally {
            memory.asking.remove(key(url, user));
            mine.complete(answered);
        }
    }

    /** A PostgreSQL role has one password for all databases of its cluster. */
    static String account(String url, @Nullable String user) {
        String place = PgPass.addressOf(url)
                .map(address -> address.hosts().stream()
                        .map(host -> host.name() + ":" + host.port())
                        .collect(Collectors.joining(",", "postgresql://", "")))
                .orElseGet(() -> url.split("[?;]", 2)[0].replaceFirst("://[^/]*@", "://"));
        return Objects.requireNonNullElse(user, "") + "@" + place;
    }
}
