package dev.poolscope.server.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.poolscope.server.Login;
import dev.poolscope.server.SessionTag;
import dev.poolscope.testing.TestPostgres;
import dev.poolscope.util.Secret;
import dev.poolscope.util.TargetException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import javax.net.SocketFactory;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class ConnectorTest {
    private static final AtomicInteger LOGINS = new AtomicInteger();
    private static volatile CountDownLatch together = new CountDownLatch(0);

    private Connector connector = new Connector(Duration.ofHours(1));

    @Test
    void eightyFourPoolsTryAWrongPasswordOnce() throws Exception {
        Login good = counted(TestPostgres.shared().admin());
        var wrong = new Login(good.url(), good.user(), new Secret("wrong"), good.properties(), null);

        assertThat(openAtOnce(wrong, 84)).containsOnly("BAD_LOGIN");
        assertThat(LOGINS).hasValue(1);

        connector.forgetRefusals();
        assertThat(openAtOnce(wrong, 84)).containsOnly("BAD_LOGIN");
        assertThat(LOGINS).hasValue(2);

        connector.forgetRefusal(wrong);
        assertThat(openAtOnce(wrong, 3)).containsOnly("BAD_LOGIN");
        assertThat(LOGINS).hasValue(3);

        assertThat(openAtOnce(good, 1)).containsOnly("open");
    }

    @Test
    void aPasswordThatWorksIsUsedByManyAtOnce() throws Exception {
        Login good = counted(TestPostgres.shared().admin());
        connector.open(good, "first").close();

        together = new CountDownLatch(4);
        assertThat(openAtOnce(good, 4)).containsOnly("open");
    }

    @Test
    void aPasswordThatStopsWorkingIsNotSentAgain() throws SQLException {
        Login login = counted(TestPostgres.shared().newDatabase());
        connector.open(login, "first").close();
        TestPostgres.execute(TestPostgres.shared().admin(), "alter role " + login.user() + " password 'rotated'");

        for (int i = 0; i < 3; i++) {
            assertThatThrownBy(() -> connector.open(login, "again")).hasMessageContaining("refused the password");
        }
        assertThat(LOGINS).hasValue(2);
    }

    @Test
    void aPasswordThatWasChangedInAQuietSpellIsTriedOnce() throws Exception {
        connector = new Connector(Duration.ZERO);
        Login login = counted(TestPostgres.shared().newDatabase());
        connector.open(login, "first").close();
        TestPostgres.execute(TestPostgres.shared().admin(), "alter role " + login.user() + " password 'rotated'");

        assertThat(openAtOnce(login, 84)).containsOnly("BAD_LOGIN");
        assertThat(LOGINS).hasValue(2);
    }

    @Property(tries = 200, seed = "4")
    void tagsAreShortAsciiAndApart(@ForAll String name) {
        assertThat(SessionTag.of(name)).matches("poolscope:[ -~]{0,38}").isNotEqualTo(SessionTag.of(name + "é"));
    }

    private static Login counted(Login login) {
        LOGINS.set(0);
        return login.withProperties(Map.of("socketFactory", CountingSockets.class.getName(), "sslmode", "disable"));
    }

    private List<String> openAtOnce(Login login, int callers) throws InterruptedException {
        Callable<String> open = () -> {
            try (Connection connection = connector.open(login, "pool")) {
                return connection.isClosed() ? "closed" : "open";
            } catch (TargetException e) {
                return e.fault().kind().name();
            }
        };
        try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
            return threads.invokeAll(Collections.nCopies(callers, open)).stream()
                    .map(Future::resultNow)
                    .toList();
        }
    }

    /** Counts the driver's logins, and can hold each until others have begun. */
    public static final class CountingSockets extends SocketFactory {
        @Override
        public Socket createSocket() throws IOException {
            LOGINS.incrementAndGet();
            together.countDown();
            try {
                if (together.await(30, TimeUnit.SECONDS)) {
                    return new Socket();
                }
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
            throw new IOException("Logins took turns");
        }

        @Override
        public Socket createSocket(String host, int port) {
            throw new UnsupportedOperationException();
        }

        @Override
        public Socket createSocket(String host, int port, InetAddress local, int localPort) {
            throw new UnsupportedOperationException();
        }

        @Override
        public Socket createSocket(InetAddress host, int port) {
            throw new UnsupportedOperationException();
        }

        @Override
        public Socket createSocket(InetAddress host, int port, InetAddress local, int localPort) {
            throw new UnsupportedOperationException();
        }
    }
}
