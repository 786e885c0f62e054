package dev.poolscope.testing;

import dev.poolscope.demo.Programs;
import dev.poolscope.server.Login;
import dev.poolscope.util.Secret;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** A real MariaDB or MySQL for tests. Most share one; a test that restarts or fills a server starts its own. */
public final class TestMySql implements AutoCloseable {
    /** Each with its usual defaults: MariaDB without TLS or performance_schema, MySQL with both. */
    public enum Kind {
        MARIADB,
        MYSQL
    }

    private static final Map<Kind, TestMySql> SHARED = new EnumMap<>(Kind.class);
    private static final AtomicInteger NAMES = new AtomicInteger();
    private static final List<String> SMALL = List.of(
            "--innodb-buffer-pool-size=64M",
            "--innodb-flush-log-at-trx-commit=0",
            "--innodb-doublewrite=0",
            "--innodb-use-native-aio=0",
            "--skip-log-bin");

    /** Ends the server when this JVM does, however it ends, since that closes the script's input. */
    private static final String GUARDED = "exec 3<&0; \"$@\" & server=$!; (read _ <&3; kill -9 $server) & wait $server";

    private final Kind kind;
    private final Path program;
    private final Path directory;
    private final int port;
    private final List<String> options;
    private final Secret password = new Secret(UUID.randomUUID().toString());
    private Process process;

    private TestMySql(Kind kind, String... options) {
        this.kind = kind;
        this.options = List.of(options);
        program = program(kind);
        try {
            directory = Files.createTempDirectory("poolscope-mysql");
            port = Programs.freePort();
            install();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        Runtime.getRuntime().addShutdownHook(new Thread(this::close));
        start();
    }

    /** One of each kind for the whole JVM, removed at exit. Do not close it. */
    public static synchronized TestMySql shared(Kind kind) {
        return SHARED.computeIfAbsent(kind, TestMySql::new);
    }

    public static TestMySql startPrivate(Kind kind, String... options) {
        return new TestMySql(kind, options);
    }

    private static Path program(Kind kind) {
        if (kind == Kind.MARIADB) {
            return Prerequisites.require(
                    Programs.find("mariadbd")
                            .or(() -> Optional.of(Path.of("/usr/sbin/mariadbd")).filter(Files::isExecutable)),
                    "MariaDB is not installed");
        }
        return Prerequisites.require(
                Optional.ofNullable(System.getenv("MYSQL_SERVER_HOME"))
                        .map(home -> Path.of(home, "bin", "mysqld"))
                        .filter(Files::isExecutable),
                "MySQL is not in MYSQL_SERVER_HOME");
    }

    private List<String> command(Path executable) {
        var command = new ArrayList<>(
                List.of(executable.toString(), "--no-defaults", "--datadir=" + directory.resolve("data")));
        command.addAll(SMALL);
        command.add(kind == Kind.MARIADB ? "--innodb-log-file-size=16M" : "--innodb-redo-log-capacity=16M");
        if (Programs.isRoot()) {
            command.add("--user=root");
        }
        return command;
    }

    private void install() throws IOException {
        List<String> command = command(kind == Kind.MARIADB ? Prerequisites.program("mariadb-install-db") : program);
        command.addAll(kind == Kind.MARIADB ? List.of("--skip-test-db", "--force") : List.of("--initialize-insecure"));
        if (launch(command).onExit().join().exitValue() != 0) {
            throw new IllegalStateException(log());
        }
        Files.writeString(directory.resolve("init.sql"), """
                create user if not exists admin@'127.0.0.1' identified by '%s';
                grant all on *.* to admin@'127.0.0.1' with grant option;
                drop user if exists root@localhost;
                """.formatted(password.reveal()));
    }

    private Process launch(List<String> command) throws IOException {
        return new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(directory.resolve("log").toFile())
                .start();
    }

    private String log() throws IOException {
        return Files.readString(directory.resolve("log"));
    }

    private void start() {
        var command = new ArrayList<>(List.of("sh", "-c", GUARDED, "sh"));
        command.addAll(command(program));
        command.addAll(List.of(
                "--bind-address=127.0.0.1",
                "--port=" + port,
                "--socket=" + directory.resolve("socket"),
                "--tmpdir=" + directory,
                "--skip-name-resolve",
                "--innodb-lock-wait-timeout=600",
                "--character-set-server=utf8mb4",
                "--loose-mysqlx=off",
                "--init-file=" + directory.resolve("init.sql")));
        command.addAll(options);
        try {
            process = launch(command);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        Soon.until(() -> {
            if (!process.isAlive()) {
                throw new IllegalStateException(log());
            }
            try (var _ = TestPostgres.connect(plain(admin()))) {
                return true;
            } catch (SQLException starting) {
                return false;
            }
        });
    }

    /** As after a crash. Session ids start again. */
    public void restart() {
        stop();
        start();
    }

    private void stop() {
        try {
            process.getOutputStream().close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        process.onExit().join();
    }

    public int port() {
        return port;
    }

    public String url(String database) {
        return "jdbc:" + (kind == Kind.MARIADB ? "mariadb" : "mysql") + "://127.0.0.1:" + port + "/" + database;
    }

    public Login admin() {
        return new Login(url(""), "admin", password);
    }

    /** An empty database and the login of its owner, a new account with these server-wide privileges and no others. */
    public Login newDatabase(String... privileges) {
        String name = "test" + NAMES.incrementAndGet();
        execute(
                "create database " + name,
                "create user " + name + " identified by 'secret-" + name + "'",
                "grant all on " + name + ".* to " + name);
        Stream.of(privileges).forEach(privilege -> execute("grant " + privilege + " on *.* to " + name));
        return new Login(url(name), name, new Secret("secret-" + name));
    }

    /** As {@link #newDatabase}, with the grants that the manual lists for a monitor. */
    public Login newMonitor() {
        Login login = newDatabase("process", kind == Kind.MARIADB ? "connection admin" : "connection_admin");
        execute(
                "grant select on performance_schema.* to " + login.user(),
                "grant select (User, Host, Super_priv, max_user_connections) on mysql.user to " + login.user());
        return login;
    }

    /** The same login for MariaDB's driver as it comes, so that {@link TestPostgres}'s plain helpers take it. */
    public Login plain(Login login) {
        return new Login(
                login.url().replace("jdbc:mysql:", "jdbc:mariadb:"),
                login.user(),
                login.password(),
                Map.of("sslMode", kind == Kind.MYSQL ? "trust" : "disable"),
                null);
    }

    /** As the administrator. */
    public void execute(String... statements) {
        TestPostgres.execute(plain(admin()), statements);
    }

    public long queryLong(String sql) {
        return TestPostgres.queryLong(plain(admin()), sql);
    }

    @Override
    public synchronized void close() {
        if (process != null) {
            stop();
        }
        try (Stream<Path> files = Files.exists(directory) ? Files.walk(directory) : Stream.empty()) {
            files.sorted(Comparator.reverseOrder())
                    .forEach(file -> file.toFile().delete());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
