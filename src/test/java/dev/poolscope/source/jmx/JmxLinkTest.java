package dev.poolscope.source.jmx;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.poolscope.demo.Programs;
import dev.poolscope.source.Deadline;
import dev.poolscope.util.Fault;
import dev.poolscope.util.Secret;
import dev.poolscope.util.TargetException;
import dev.poolscope.util.Threads;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.rmi.registry.LocateRegistry;
import java.rmi.registry.Registry;
import java.rmi.server.RMIServerSocketFactory;
import java.rmi.server.UnicastRemoteObject;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import javax.management.MBeanServer;
import javax.management.MBeanServerFactory;
import javax.management.ObjectName;
import javax.management.StandardMBean;
import javax.management.remote.JMXAuthenticator;
import javax.management.remote.JMXConnectorServer;
import javax.management.remote.JMXServiceURL;
import javax.management.remote.rmi.RMIConnectorServer;
import javax.management.remote.rmi.RMIJRMPServerImpl;
import javax.security.auth.Subject;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Against a JMX server in this process, whose replies and logins the test controls. */
class JmxLinkTest {
    private final AtomicReference<Object> reply = new AtomicReference<>("fine");
    private final AtomicReference<Secret> password = new AtomicReference<>(new Secret("right"));
    private final AtomicInteger logins = new AtomicInteger();
    private Registry registry;
    private RMIJRMPServerImpl server;
    private JmxLink link;
    private ObjectName name;

    public interface Answering {
        Object getReply();
    }

    @BeforeEach
    void serve() throws Exception {
        System.setProperty("java.rmi.server.hostname", "127.0.0.1");
        int port = Programs.freePort();
        RMIServerSocketFactory loopback = chosen -> new ServerSocket(chosen, 0, InetAddress.getLoopbackAddress());
        JMXAuthenticator authenticator = credentials -> {
            logins.incrementAndGet();
            if (!((String[]) credentials)[1].equals("right")) {
                throw new SecurityException("wrong password");
            }
            return new Subject();
        };
        MBeanServer beans = MBeanServerFactory.newMBeanServer();
        name = new ObjectName("test:type=Answering");
        beans.registerMBean(new StandardMBean(reply::get, Answering.class), name);
        server = new RMIJRMPServerImpl(port, null, loopback, Map.of(JMXConnectorServer.AUTHENTICATOR, authenticator));
        new RMIConnectorServer(new JMXServiceURL("rmi", "127.0.0.1", port), null, server, beans).start();
        registry = LocateRegistry.createRegistry(port, null, loopback);
        registry.bind("jmxrmi", server.toStub());
        link = new JmxLink(
                new JmxPort(JmxAddress.parse("jmx://dba@127.0.0.1:" + port, Map.of()), () -> password.get(), null));
    }

    @AfterEach
    void stop() throws IOException {
        link.close();
        server.close();
        UnicastRemoteObject.unexportObject(registry, true);
    }

    @Test
    void refusesAReplyOfAClassThatJmxDoesNotNeedAndCarriesOn() {
        reply.set(new BitSet());
        assertThatThrownBy(this::ask)
                .isInstanceOf(TargetException.class)
                .hasMessageContaining("refused to deserialise");
        reply.set("fine");
        assertThat(ask()).isEqualTo("fine");
    }

    @Test
    void refusesAReplyThatIsNestedTooDeeply() {
        List<Object> nested = new ArrayList<>();
        for (int depth = 0; depth < 30; depth++) {
            nested = new ArrayList<>(List.of(nested));
        }
        reply.set(nested);
        assertThatThrownBy(this::ask).hasMessageContaining("refused to deserialise");
    }

    @Test
    void refusesAReplyThatIsTooLargeAndCarriesOn() {
        reply.set("x".repeat(BoundedSockets.MAX_REPLY_BYTES));
        assertThatThrownBy(this::ask).hasMessageEndingWith("is larger than 8 MB.");

        reply.set("fine");
        assertThat(ask()).isEqualTo("fine");
    }

    @Test
    void givesUpOnAPortThatNeverAnswers() throws IOException {
        try (var silent = new ServerSocket(0, 0, InetAddress.getLoopbackAddress());
                Socket socket = BoundedSockets.open("127.0.0.1", silent.getLocalPort())) {
            assertThatThrownBy(() -> BoundedSockets.within(Duration.ofMillis(20), socket.getInputStream()::read))
                    .isInstanceOf(SocketTimeoutException.class);
        }
    }

    @Test
    void triesAWrongPasswordOnce() {
        password.set(new Secret("wrong"));
        for (int poll = 0; poll < 3; poll++) {
            assertThat(assertThrows(TargetException.class, this::ask).fault().kind())
                    .isEqualTo(Fault.Kind.BAD_LOGIN);
        }
        assertThat(logins).hasValue(1);
        password.set(new Secret("right"));
        assertThat(ask()).isEqualTo("fine");
    }

    @Test
    void givesUpOnACallThatNeverReturns() {
        assertThatThrownBy(() -> Deadline.call(
                        Threads.virtual("test"), Duration.ofMillis(20), "it", new LinkedBlockingQueue<>()::take))
                .hasMessage("No answer came from it in 20ms.");
    }

    private Object ask() {
        return link.call(beans -> beans.getAttribute(name, "Reply"));
    }
}
