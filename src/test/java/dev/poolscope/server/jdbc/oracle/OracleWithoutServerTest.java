package dev.poolscope.server.jdbc.oracle;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.poolscope.demo.Programs;
import dev.poolscope.server.Login;
import dev.poolscope.server.jdbc.Connector;
import dev.poolscope.server.jdbc.Dialect;
import dev.poolscope.util.BadInputException;
import dev.poolscope.util.Fault;
import dev.poolscope.util.Secret;
import dev.poolscope.util.TargetException;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** All of the Oracle dialect that the real driver, or plain arithmetic, can show without a server. */
class OracleWithoutServerTest {
    private static final String THIN = "jdbc:oracle:thin:";

    @ParameterizedTest
    @ValueSource(
            strings = {
                "@127.0.0.1:PORT:ORCL",
                "@//127.0.0.1:PORT/shop",
                "@127.0.0.1:PORT/shop:pooled",
                "@tcp://127.0.0.1:PORT/shop?oracle.net.keepAlive=true",
                "@(DESCRIPTION=(ADDRESS=(PROTOCOL=TCP)(HOST = 127.0.0.1)(PORT=#))(CONNECT_DATA=(SERVICE_NAME=shop)))",
                "scott/\"ti@ger\"@//127.0.0.1:PORT/shop"
            })
    void everyUrlFormReachesItsPort(String form) throws IOException {
        int port = Programs.freePort();

        Fault fault = faultOf(THIN + form.replace(":PORT", ":" + port).replace("#", "" + port), Map.of());

        assertThat(fault.kind()).as(fault.message()).isEqualTo(Fault.Kind.UNREACHABLE);
        assertThat(fault.message())
                .startsWith("Nothing is listening at 127.0.0.1:" + port)
                .doesNotContain("ger");
    }

    @Test
    void anAliasIsLookedUpInTnsnames(@TempDir Path admin) throws IOException {
        Files.writeString(
                admin.resolve("tnsnames.ora"),
                "SHOP = (DESCRIPTION=(ADDRESS=(PROTOCOL=TCP)(HOST=127.0.0.1)(PORT=" + Programs.freePort()
                        + "))(CONNECT_DATA=(SID=x)))\n");

        assertThat(faultOf(THIN + "@shop?TNS_ADMIN=" + admin, Map.of()).kind()).isEqualTo(Fault.Kind.UNREACHABLE);
        assertThat(faultOf(THIN + "@shop", Map.of("oracle.net.tns_admin", admin.toString()))
                        .kind())
                .isEqualTo(Fault.Kind.UNREACHABLE);
    }

    @Test
    void aListenerThatNeverAnswersIsToldFromAClosedPort() throws IOException {
        try (var silent = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            Fault fault = faultOf(
                    THIN + "@//127.0.0.1:" + silent.getLocalPort() + "/shop", Map.of("oracle.jdbc.loginTimeout", "1"));

            assertThat(fault.kind()).as(fault.message()).isEqualTo(Fault.Kind.NOT_ANSWERING);
        }
    }

    @Test
    void malformedUrlsGetOneSentence() {
        assertThatThrownBy(() -> Dialect.forUrl(THIN + "host:1521")).isInstanceOf(BadInputException.class);
        assertThatThrownBy(() -> Dialect.forUrl(THIN + "@(DESCRIPTION=(")).hasMessageContaining("brackets");
        Fault fault = faultOf(THIN + "@(DESCRIPTION=(ADDRESS))", Map.of());
        assertThat(fault.kind()).as(fault.message()).isEqualTo(Fault.Kind.BAD_ADDRESS);
        assertThat(fault.message()).hasLineCount(1);
    }

    @ParameterizedTest
    @CsvSource({
        "1017,BAD_LOGIN",
        "28000,BAD_LOGIN",
        "28001,BAD_LOGIN",
        "20,SERVER_FULL",
        "2391,SERVER_FULL",
        "12519,SERVER_FULL",
        "1033,UNREACHABLE",
        "17002,UNREACHABLE",
        "28,UNREACHABLE",
        "12514,BAD_ADDRESS",
        "1045,DENIED",
        "600,OTHER"
    })
    void errorsAreToldByCode(int code, Fault.Kind kind) {
        var login = new Login(THIN + "@//db:1521/shop", "scott", new Secret("tiger"));

        Fault fault = Dialect.forUrl(login.url())
                .classify(
                        new SQLException("ORA-" + code + ": tiger (CONNECTION_ID=u/Ip==)\nhttps://help", "66000", code),
                        login);

        assertThat(fault.kind()).isEqualTo(kind);
        assertThat(fault.message()).hasLineCount(1).doesNotContain("tiger", "CONNECTION_ID");
    }

    @ParameterizedTest
    @CsvSource({"false,rollback close", "true,rollback abort"})
    void closeRollsBackFirstAndNeverCommits(boolean rollbackFails, String expected) {
        var calls = new ArrayList<String>();
        var driver = (Connection) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {Connection.class}, (proxy, method, arguments) -> {
                    if (method.getReturnType() == boolean.class) {
                        return false;
                    }
                    calls.add(method.getName());
                    if (rollbackFails && method.getName().equals("rollback")) {
                        throw new SQLException("lost");
                    }
                    return null;
                });

        SQLException failure =
                catchThrowableOfType(SQLException.class, OracleDialect.rollingBackOnClose(driver)::close);

        assertThat(String.join(" ", calls)).isEqualTo(expected);
        assertThat(failure != null).isEqualTo(rollbackFails);
    }

    private static Fault faultOf(String url, Map<String, String> properties) {
        Login login = url.contains("scott")
                ? new Login(url, null, null)
                : new Login(url, "scott", new Secret("tiger"), properties, null);
        return catchThrowableOfType(TargetException.class, () -> new Connector().open(login, "x"))
                .fault();
    }
}
