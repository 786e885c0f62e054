package dev.poolscope.server.jdbc.oracle;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.poolscope.server.SessionKey;
import dev.poolscope.server.jdbc.ServerLink;
import dev.poolscope.util.BadInputException;
import java.sql.SQLException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class OracleSignalsTest {
    private static final SessionKey SESSION = new SessionKey(15, 4, 20);

    private StubOracle oracle;
    private ServerLink link;

    @BeforeEach
    void start() throws SQLException {
        oracle = new StubOracle();
        link = oracle.link();
    }

    @AfterEach
    void stop() throws SQLException {
        link.close();
        oracle.close();
    }

    @Test
    void signalsNameSessionSerialAndInstance() {
        assertThat(link.kill(SESSION)).isTrue();
        assertThat(link.cancel(SESSION)).isTrue();

        assertThat(oracle.sent)
                .containsExactly(
                        "alter system kill session '15,20,@4' immediate", "alter system cancel sql '15,20,@4'");
    }

    @Test
    void theServersAnswersAreToldApart() {
        oracle.failures.put("alter system", StubOracle.error(31, "session marked for kill"));
        assertThat(link.kill(SESSION)).isTrue();
        oracle.failures.put("alter system", StubOracle.error(30, "User session ID does not exist."));
        assertThat(link.kill(SESSION)).isFalse();
        oracle.failures.put("alter system", StubOracle.error(27, "cannot kill current session"));
        assertThatThrownBy(() -> link.kill(SESSION)).isInstanceOf(BadInputException.class);
    }

    @Test
    void aGrantIsAskedForOnlyIfItIsMissing() throws SQLException {
        oracle.failures.put("alter system", StubOracle.error(1031, "insufficient privileges"));
        assertThatThrownBy(() -> link.kill(SESSION))
                .hasMessageContaining("lockdown")
                .hasMessageNotContaining("GRANT");

        oracle.run("delete from session_privs");
        assertThatThrownBy(() -> link.kill(SESSION)).hasMessageContaining("GRANT ALTER SYSTEM TO \"MONITOR\"");
    }

    @Test
    void amazonRdsIsSignalledThroughItsProcedures() throws SQLException {
        oracle.run("delete from session_privs; insert into all_users values ('RDSADMIN', 'N')");
        assertThat(link.whyNotSignal("APP").orElseThrow()).contains("GRANT EXECUTE ON RDSADMIN.RDSADMIN_UTIL");

        oracle.run("insert into all_objects values ('RDSADMIN', 'RDSADMIN_UTIL')");
        assertThat(link.whyNotSignal("APP")).isEmpty();
        link.kill(SESSION);
        link.cancel(SESSION);
        assertThat(oracle.sent)
                .containsExactly(
                        "begin rdsadmin.rdsadmin_util.kill(sid => 15, serial => 20, method => 'IMMEDIATE'); end;",
                        "begin rdsadmin.rdsadmin_util.cancel(sid => 15, serial => 20); end;");

        oracle.failures.put("begin", StubOracle.error(20199, "It failed. ORA-00030: User session ID does not exist."));
        assertThat(link.kill(SESSION)).isFalse();
    }

    @Test
    void whereCancellingDoesNotExistTheKillIsNamed() throws SQLException {
        oracle.context("CLOUD_SERVICE", "OLTP");
        assertThatThrownBy(() -> link.cancel(SESSION)).hasMessageContainingAll("Autonomous", "kill the session");

        oracle.version = 12;
        oracle.failures.put("CLOUD_SERVICE", StubOracle.error(2003, "invalid USERENV parameter"));
        assertThatThrownBy(() -> link.cancel(SESSION)).hasMessageContainingAll("before 18c", "kill the session");

        assertThat(oracle.sent).isEmpty();
        assertThat(link.kill(SESSION)).isTrue();
    }
}
