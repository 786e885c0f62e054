package dev.poolscope.bench;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import dev.poolscope.server.Login;
import dev.poolscope.testing.ChildJvm;
import dev.poolscope.testing.TestShop;
import dev.poolscope.util.Secret;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Starts a benchmark's applications, on this JVM's class path and with a login in their environment. */
final class Children {
    private Children() {}

    static ChildJvm start(Class<?> main, Login login, List<String> options, String... arguments) {
        var command = new ArrayList<>(List.of(
                TestShop.ownJava().toString(),
                "-XX:+EnableDynamicAgentLoading",
                "-Dlogback.configurationFile=dev/poolscope/demo/no-log.xml"));
        command.addAll(options);
        command.add(main.getName());
        command.addAll(List.of(arguments));
        var builder = new ProcessBuilder(command);
        builder.environment()
                .putAll(Map.of(
                        "CLASSPATH", System.getProperty("java.class.path"),
                        "DB_URL", login.url(),
                        "DB_USER", login.user(),
                        "DB_PASSWORD", login.password().reveal()));
        return new ChildJvm(builder);
    }

    /** In the child. */
    static Login login() {
        return new Login(System.getenv("DB_URL"), System.getenv("DB_USER"), new Secret(System.getenv("DB_PASSWORD")));
    }

    /** In the child. It loads none of Poolscope's classes. */
    static HikariDataSource pool(String name, int size) {
        var config = new HikariConfig();
        config.setPoolName(name);
        config.setJdbcUrl(System.getenv("DB_URL"));
        config.setUsername(System.getenv("DB_USER"));
        config.setPassword(System.getenv("DB_PASSWORD"));
        config.setMaximumPoolSize(size);
        return new HikariDataSource(config);
    }

    /** In the child: answers that it runs, and returns when its input ends. */
    static void serve() throws IOException {
        System.out.println(ChildJvm.ANSWER + "ready");
        System.in.transferTo(OutputStream.nullOutputStream());
    }
}
