package dev.poolscope.workspace;

import dev.poolscope.pool.PoolDefinition;
import dev.poolscope.server.Login;
import dev.poolscope.server.UrlLogin;
import dev.poolscope.util.Secret;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds passwords. One typed in this run wins, since it answers a refusal. After it come the URL, the workspace's
 * reference, an imported file, {@code POOLSCOPE_PASSWORD}, the keychain and {@code .pgpass}. Look-ups may block, so keep them off the FX
 * thread.
 */
public final class Secrets {
    private final Map<String, String> env;
    private final Passwords databases;
    private final Passwords targets;
    private final PgPass pgPass;
    private final Map<String, String> environment;
    private final SshAnswers ssh;

    public Secrets(Map<String, String> env, Prompt prompt) {
        this(env, prompt, new SystemKeychain());
    }

    Secrets(Map<String, String> env, Prompt prompt, Keychain keychain) {
        this.env = new ConcurrentHashMap<>(env);
        databases = new Passwords(env.get("POOLSCOPE_PASSWORD"), keychain, prompt);
        targets = new Passwords(env.get("POOLSCOPE_TARGET_PASSWORD"), keychain, prompt);
        pgPass = new PgPass(env);
        environment = Map.copyOf(env);
        ssh = new SshAnswers(prompt);
    }

    /** The environment as it was given, for the programs that Poolscope runs. */
    public Map<String, String> environment() {
        return environment;
    }

    public SshAnswers ssh() {
        return ssh;
    }

    private Secrets(Secrets all, @Nullable String via) {
        env = all.env;
        databases = all.databases.via(via);
        targets = all.targets.via(via);
        pgPass = all.pgPass;
        environment = all.environment;
        ssh = all.ssh;
    }

    /** These secrets for the addresses behind a bastion, or for those behind none. */
    public Secrets via(@Nullable String bastion) {
        return new Secrets(this, bastion);
    }

    /** Never prompts. Throws {@link BadInputException} for a variable that is needed and not set. */
    public Login login(ServerSpec server) {
        return login(server, null, null, Map.of());
    }

    /** The server's own login unless it has a monitor user. */
    public Login monitorLogin(ServerSpec server) {
        return login(server, server.monitorUser(), server.monitorPassword(), Map.of());
    }

    public Login login(ServerSpec server, PoolDefinition pool) {
        return login(server, pool.user(), pool.password(), pool.driverProperties());
    }

    /** Where a login leads and as whom, with no password. A variable that is not set stays as it is written. */
    public Login address(ServerSpec server, @Nullable String ownUser) {
        UnaryOperator<String> resolve = text ->
                References.firstUnset(text, env).isPresent() ? text : References.resolve(text, env, server.name());
        String url = UrlLogin.split(resolve.apply(UrlLogin.split(server.url()).url()))
                .url();
        return new Login(url, ownUser == null ? userOf(server, resolve) : resolve.apply(ownUser), null)
                .withVia(server.via());
    }

    private static @Nullable String userOf(ServerSpec server, UnaryOperator<String> resolve) {
        UrlLogin written = UrlLogin.split(server.url());
        return Stream.of(
                        written.user(),
                        UrlLogin.split(resolve.apply(written.url())).user(),
                        server.user(),
                        server.driverProperties().get("user"))
                .filter(Objects::nonNull)
                .findFirst()
                .map(resolve)
                .orElse(null);
    }

    private Login login(
            ServerSpec server,
            @Nullable String ownUser,
            @Nullable String ownPassword,
            Map<String, String> ownProperties) {
        String owner = "Server '" + server.name() + "'";
        UnaryOperator<String> resolve = text -> References.resolve(text, env, owner);
        // Split before resolving too, so that a variable's value need not be URL-encoded.
        UrlLogin written = UrlLogin.split(server.url());
        UrlLogin resolved = UrlLogin.split(resolve.apply(written.url()));
        String url = resolved.url();
        String serverUser = userOf(server, resolve);
        String user = ownUser == null ? serverUser : resolve.apply(ownUser);

        var properties = new HashMap<>(server.driverProperties());
        properties.putAll(ownProperties);
        written.otherSecrets().forEach((key, secret) -> properties.put(key, secret.reveal()));
        properties.remove("user");
        String passwordProperty = properties.remove("password");
        properties.replaceAll((key, value) -> resolve.apply(value));
        resolved.otherSecrets().forEach((key, secret) -> properties.put(key, secret.reveal()));

        String given = ownPassword;
        if (given == null && Objects.equals(user, serverUser)) {
            given = Stream.of(
                            reveal(written.password()),
                            reveal(resolved.password()),
                            server.password(),
                            passwordProperty)
                    .filter(Objects::nonNull)
                    .findFirst()
                    .orElse(null);
        }
        return new Login(url, user, via(server.via()).password(url, user, given, owner), properties, server.via());
    }

    private @Nullable Secret password(String url, @Nullable String user, @Nullable String given, String owner) {
        if (given == null) {
            return databasePassword(url, user);
        }
        boolean reference = References.isReference(given);
        Secret found = reference && References.firstUnset(given, env).isPresent()
                ? databasePassword(url, user)
                : databases.typed(url, user).orElse(null);
        return found != null ? found : new Secret(reference ? References.resolve(given, env, owner) : given);
    }

    /**
     * Moves every secret that is written out in the server (URL, passwords, driver properties) into this run's memory,
     * and returns the server without them, fit to be shown and saved. A secret property such as {@code sslpassword}
     * cannot be asked for later, so it becomes a reference, which this run answers itself.
     */
    public ServerSpec adopt(ServerSpec server) {
        UrlLogin split = UrlLogin.split(server.url());
        var properties = new LinkedHashMap<>(server.driverProperties());
        split.otherSecrets().forEach((key, secret) -> properties.put(key, secret.reveal()));
        ServerSpec clean = Scrubbed.server(server);
        var kept = new LinkedHashMap<>(clean.driverProperties());
        properties.forEach((key, value) -> {
            if (!key.equals("password") && References.revealsSecret(key, value)) {
                String variable = References.variableFor(server.name(), key);
                env.put(variable, value);
                kept.put(key, "${" + variable + "}");
            }
        });
        if (References.firstUnset(split.url(), env).isEmpty()) {
            String url = References.resolve(split.url(), env, server.name());
            Stream.of(properties.get("password"), server.password(), reveal(split.password()))
                    .forEach(password -> via(server.via()).rememberLiteral(url, clean.user(), password));
            via(server.via()).rememberLiteral(url, server.monitorUser(), server.monitorPassword());
        }
        return new ServerSpec(
                clean.name(),
                clean.url(),
                clean.user(),
                clean.password(),
                clean.monitorUser(),
                clean.monitorPassword(),
                kept,
                clean.via());
    }

    private void rememberLiteral(String url, @Nullable String user, @Nullable String password) {
        if (password != null && !References.isReference(password)) {
            remember(url, user, new Secret(password), false);
        }
    }

    /** The value of a {@code ${VAR}} reference; throws {@link BadInputException}, naming the owner, when it is not set. */
    public Secret referenced(String reference, String owner) {
        return new Secret(References.resolve(reference, env, owner));
    }

    /** For a JDBC or {@code pgbouncer://} URL. Never prompts. */
    public @Nullable Secret databasePassword(String url, @Nullable String user) {
        return databases
                .find(url, user)
                .or(() -> pgPass.find(url, user == null ? System.getProperty("user.name") : user))
                .orElse(null);
    }

    /** Prompts after a server or PgBouncer has refused this login. True when a new look-up is worth trying. */
    public boolean ask(Login refused) {
        return databases.via(refused.via()).ask(refused.url(), refused.user(), refused.password());
    }

    /** Keeps a database password for this run. False when the keychain was wanted too and is not available. */
    public boolean remember(String url, @Nullable String user, Secret password, boolean inKeychain) {
        return databases.remember(UrlLogin.split(url).url(), user, password, inKeychain);
    }

    /** Keeps imported files' passwords for this run. They may be stale, so they never replace one that is in use. */
    public void keepImported(List<Login> imported, List<ServerSpec> servers) {
        Set<String> inUse = servers.stream()
                .map(server -> Passwords.account(server.url(), null))
                .collect(Collectors.toSet());
        for (Login login : imported) {
            if (login.password() != null
                    && (!inUse.contains(Passwords.account(login.url(), null))
                            || databasePassword(login.url(), login.user()) == null)) {
                databases.keepImported(login.url(), login.user(), login.password());
            }
        }
    }

    /** For HTTP and JMX, which never get a database password. Never prompts. */
    public @Nullable Secret targetPassword(String target, @Nullable String user) {
        return targets.find(target, user).orElse(null);
    }

    /** As {@link #targetPassword}, but only one that was given for this very target, so not the variable's. */
    public @Nullable Secret ownTargetPassword(String target) {
        return targets.find(target, null, false).orElse(null);
    }

    /** Prompts after an HTTP or JMX target has refused. True when a new look-up is worth trying. */
    public boolean askForTarget(String target, @Nullable String user, @Nullable Secret refused) {
        return targets.ask(target, user, refused);
    }

    /** As {@link #remember}, for HTTP and JMX. */
    public boolean rememberForTarget(String target, @Nullable String user, Secret password, boolean inKeychain) {
        return targets.remember(target, user, password, inKeychain);
    }

    private static @Nullable String reveal(@Nullable Secret secret) {
        return secret == null ? null : secret.reveal();
    }
}
