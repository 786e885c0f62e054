package dev.poolscope.workspace;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.poolscope.pool.PoolDefinition;
import dev.poolscope.pool.PoolSettings;
import dev.poolscope.server.Login;
import dev.poolscope.server.UrlLogin;
import dev.poolscope.util.BadInputException;
import dev.poolscope.util.Secret;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SecretsTest {
    private static final String URL = "jdbc:postgresql://127.0.0.1/shop";
    private static final ServerSpec SERVER = new ServerSpec("main", URL, "app");

    @TempDir
    Path home;

    private final Map<String, Secret> stored = new HashMap<>();
    private final Map<String, String> env = new HashMap<>();

    private Secrets secrets(Prompt prompt) {
        env.put("HOME", home.toString());
        return new Secrets(env, prompt, new Keychain() {
            @Override
            public Optional<Secret> find(String account) {
                return Optional.ofNullable(stored.get(account));
            }

            @Override
            public boolean store(String account, Secret password) {
                stored.put(account, password);
                return true;
            }
        });
    }

    private String password(ServerSpec server) {
        Secret password = secrets(Prompt.NONE).login(server).password();
        return password == null ? null : password.reveal();
    }

    private void pgPass(String text, String permissions) throws IOException {
        Files.setPosixFilePermissions(
                Files.writeString(home.resolve(".pgpass"), text), PosixFilePermissions.fromString(permissions));
    }

    @Test
    void eachPlaceBeatsTheNext() throws IOException {
        assertThat(password(SERVER)).isNull();
        pgPass("# comment\n*:*:other:app:no\n127.0.0.1:5432:*:app:pg\\:pass\n", "rw-------");
        assertThat(password(SERVER)).isEqualTo("pg:pass");
        secrets(Prompt.NONE)
                .remember("jdbc:postgresql://127.0.0.1:5432/other?ssl=true", "app", new Secret("keychain"), true);
        assertThat(password(SERVER)).isEqualTo("keychain");
        env.put("POOLSCOPE_PASSWORD", "environment");
        assertThat(password(SERVER)).isEqualTo("environment");
        env.put("OWN", "a&b%$1");
        assertThat(password(new ServerSpec("main", URL, "app", "${OWN}", null, null, Map.of(), null)))
                .isEqualTo("a&b%$1");
        assertThat(password(new ServerSpec("main", URL + "?password=${OWN}", "app")))
                .isEqualTo("a&b%$1");
        assertThat(password(new ServerSpec("main", URL + "?password=url", "app")))
                .isEqualTo("url");
    }

    @Test
    void aPgPassThatOthersCanReadIsIgnored() throws IOException {
        pgPass("*:*:*:*:open", "rw-r--r--");
        assertThat(password(SERVER)).isNull();
    }

    @Test
    void anUnsetVariableIsNamed() {
        assertThatThrownBy(() -> password(new ServerSpec("main", URL, "app", "${SHOP}", null, null, Map.of(), null)))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("SHOP");
    }

    @Test
    void anotherUserNeverGetsTheServersPassword() {
        env.put("APP", "app's");
        var server = new ServerSpec("main", URL, "app", "${APP}", "dba", null, Map.of("a", "1", "b", "1"), null);
        var pool =
                new PoolDefinition("p", "main", null, "tenant", null, PoolSettings.DEFAULTS, Map.of("b", "2"), false);
        assertThat(secrets(Prompt.NONE).monitorLogin(server).password()).isNull();
        assertThat(secrets(Prompt.NONE).login(server, pool))
                .isEqualTo(new Login(URL, "tenant", null, Map.of("a", "1", "b", "2"), null));
    }

    @Test
    void httpAndJmxNeverGetADatabasePassword() throws IOException {
        env.put("POOLSCOPE_PASSWORD", "database");
        pgPass("*:*:*:*:database", "rw-------");
        assertThat(secrets(Prompt.NONE).targetPassword("http://127.0.0.1/metrics", "app"))
                .isNull();
        env.put("POOLSCOPE_TARGET_PASSWORD", "target");
        assertThat(secrets(Prompt.NONE).targetPassword("jmx://127.0.0.1:9010", "app"))
                .isEqualTo(new Secret("target"));
        assertThat(secrets(Prompt.NONE).databasePassword("pgbouncer://app@127.0.0.1:6432", "app"))
                .isEqualTo(new Secret("database"));
    }

    @Test
    void adoptingMovesSecretsIntoMemory() {
        Secrets secrets = secrets(Prompt.NONE);
        ServerSpec clean = secrets.adopt(new ServerSpec("main", URL + "?user=app&password=one&sslpassword=two", null));
        assertThat(clean)
                .isEqualTo(new ServerSpec(
                        "main", URL, "app", null, null, null, Map.of("sslpassword", "${MAIN_SSLPASSWORD}"), null));
        assertThatThrownBy(() -> secrets(Prompt.NONE).login(clean))
                .as("in a later run")
                .hasMessageContaining("MAIN_SSLPASSWORD");
        assertThat(secrets.login(clean))
                .isEqualTo(new Login(URL, "app", new Secret("one"), Map.of("sslpassword", "two"), null));
    }

    @Test
    void anImportedPasswordDisplacesNoneThatIsInUse() {
        env.putAll(Map.of("APP", "referenced", "POOLSCOPE_PASSWORD", "environment"));
        var referring = new ServerSpec("erp", "jdbc:h2:mem:erp", "app", "${APP}", null, null, Map.of(), null);
        Secrets secrets = secrets(Prompt.NONE);
        var stale = new Secret("imported");

        secrets.keepImported(
                List.of(
                        new Login(URL + "2", "app", stale),
                        new Login(referring.url(), "app", stale),
                        new Login("jdbc:h2:mem:new", "app", stale)),
                List.of(SERVER, referring));

        assertThat(secrets.login(SERVER).password()).isEqualTo(new Secret("environment"));
        assertThat(secrets.login(referring).password()).isEqualTo(new Secret("referenced"));
        assertThat(secrets.databasePassword("jdbc:h2:mem:new", "app")).isEqualTo(stale);
    }

    @Test
    void manyRefusedCallersShareOneQuestion() {
        var asked = new AtomicInteger();
        var answer = new CompletableFuture<Optional<Prompt.Answer>>();
        Secrets secrets = secrets(question -> {
            asked.incrementAndGet();
            return answer.join();
        });
        Login refused = secrets.login(SERVER);
        try (var callers = Executors.newVirtualThreadPerTaskExecutor()) {
            var results = IntStream.range(0, 20)
                    .mapToObj(i -> CompletableFuture.supplyAsync(() -> secrets.ask(refused), callers))
                    .toList();
            await().until(() -> asked.get() > 0);
            answer.complete(Optional.of(new Prompt.Answer(new Secret("typed"), false)));
            assertThat(results).allMatch(CompletableFuture::join);
        }
        assertThat(asked).hasValue(1);
        assertThat(secrets.login(SERVER).password()).isEqualTo(new Secret("typed"));
        assertThat(stored).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        jdbc:postgresql://h/d?user=a%40b&ssl=true&password=p%26q | jdbc:postgresql://h/d?ssl=true | a@b | p&q
        jdbc:postgresql://u:p@ss@h:5432/d                        | jdbc:postgresql://h:5432/d     | u   | p@ss
        jdbc:h2:mem:a;USER=sa;PASSWORD=p?q;MODE=Oracle           | jdbc:h2:mem:a;MODE=Oracle      | sa  | p?q
        jdbc:oracle:thin:scott/tiger@//h:1521/s                  | jdbc:oracle:thin:@//h:1521/s   | scott | tiger
        jdbc:oracle:thin:scott/"t@/r"@h:1521:s                   | jdbc:oracle:thin:@h:1521:s     | scott | t@/r
        jdbc:oracle:thin:scott/ti@ger@h:1521:s                   | jdbc:oracle:thin:@h:1521:s     | scott | ti@ger
        jdbc:oracle:thin:@//h:1521/s                             | jdbc:oracle:thin:@//h:1521/s   |     |
        jdbc:oracle:thin:/@wallet                                | jdbc:oracle:thin:/@wallet      |     |
        """)
    void splitsTheLoginOffAUrl(String url, String rest, String user, String password) {
        assertThat(UrlLogin.split(url))
                .isEqualTo(new UrlLogin(rest, user, password == null ? null : new Secret(password), Map.of()));
        assertThat(References.revealsSecret("url", rest)).isFalse();
    }
}
