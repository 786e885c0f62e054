package dev.poolscope.source.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.poolscope.pool.Metric;
import dev.poolscope.pool.Sample;
import dev.poolscope.source.PoolSource;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Poolscope's end of a link, with the test as the agent. */
class StreamLinkTest implements Dialer {
    private static final Duration LONG = Duration.ofSeconds(30);
    private static final String OPENED =
            "{'version':2,'result':{'session':5,'columns':['idle','of_a_later_agent','active'],'later':1}}";
    private static final String POOL =
            "'described':{'otherLibraries':[],'pools':[{'name':'p','library':'HikariCP','settings':{},'missing':{}}]}";
    private static final String SAMPLES = "'samples':{'texts':[],'stacks':[],'samples':[]}";

    private Socket ours;
    private Socket agent;
    private int dials;

    @BeforeEach
    void connect() throws IOException {
        try (var listener = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            agent = new Socket(listener.getInetAddress(), listener.getLocalPort());
            ours = listener.accept();
        }
    }

    @AfterEach
    void disconnect() throws IOException {
        ours.close();
        agent.close();
    }

    @Override
    public String label() {
        return "process 7";
    }

    @Override
    public Pipe dial(Map<String, Object> open) {
        dials++;
        try {
            return new Pipe(ours.getInputStream(), ours.getOutputStream(), () -> {}, () -> Pipe.lost(label()));
        } catch (IOException e) {
            throw new AssertionError(e);
        }
    }

    /** Says the first line at once, and each other one after a request. */
    private void answer(String... lines) {
        Thread.ofPlatform().daemon().start(() -> {
            try (Socket socket = agent) {
                var requests = new Pipe(socket.getInputStream(), socket.getOutputStream(), () -> {}, () -> null);
                for (String line : lines) {
                    requests.write(line.replace('\'', '"'));
                    requests.readLine();
                }
            } catch (IOException ended) {
                // The test is over.
            }
        });
    }

    private PoolSource source() {
        return new AgentSource("app", new AgentSession(new StreamLink(this), LONG));
    }

    private static String poll(String row) {
        return "{'version':2,'result':{" + POOL + "," + SAMPLES + ",'rows':[" + row + "]}}";
    }

    @Test
    void valuesGoByTheirNames() {
        answer(OPENED, poll("{'values':[null,9,25e-1]}"));
        try (PoolSource source = source()) {
            Sample sample = source.poll().getFirst().sample();

            assertThat(sample.get(Metric.ACTIVE)).isEqualTo(2.5);
            assertThat(sample.has(Metric.IDLE)).isFalse();
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "null",
                "{}",
                "{'values':[1]}",
                "{'values':[1,2,3],'interval':{'acquire':[1],'usage':[],'trace':{'borrows':[]}}}",
                "{'values':[1,2,3],'interval':{'acquire':[9,1,2,1],'usage':[],'trace':{'borrows':[]}}}",
                "{'values':[1,2,3],'deep':[[[[[[[[[[[[[[[[]]]]]]]]]]]]]]]]}"
            })
    void aMalformedRowIsUnreadable(String row) {
        answer(OPENED, poll(row));
        try (PoolSource source = source()) {
            assertThatThrownBy(source::poll).hasMessage("The agent in process 7 sent an unreadable reply.");
        }
    }

    @Test
    void anOverlongReplyIsRefused() {
        answer(OPENED, "x".repeat(Pipe.MAX_LINE_BYTES + 1));
        try (PoolSource source = source()) {
            assertThatThrownBy(source::poll).hasMessage("A reply from process 7 is larger than 8 MB.");
        }
    }

    @Test
    void anAgentThatRefusesIsNotLoadedAgain() {
        answer("{'version':3}");
        try (PoolSource source = source()) {
            assertThatThrownBy(source::poll)
                    .isInstanceOf(FinalRefusal.class)
                    .hasMessageEndingWith("upgrade Poolscope.");
            assertThatThrownBy(source::poll).hasMessageEndingWith("upgrade Poolscope.");
            assertThat(dials).isOne();
        }
    }

    @Test
    void aCancelledCallsReplyGoesToNobodyElse() throws Exception {
        try (var conversation = new Conversation(dial(Map.of()), label())) {
            var agentsEnd = new Pipe(agent.getInputStream(), agent.getOutputStream(), () -> {}, () -> null);
            agentsEnd.write("{opened}");
            Thread caller = Thread.ofPlatform()
                    .uncaughtExceptionHandler((_, _) -> {})
                    .start(() -> conversation.exchange("first", LONG));
            assertThat(agentsEnd.readLine()).isEqualTo("first");
            caller.interrupt();
            caller.join();

            answer("{to the first}", "{to the second}");
            assertThat(conversation.exchange("second", LONG)).isEqualTo("{to the second}");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"You have new mail.\n{}\n", "\n{}\n", "{\"version\":2,\"res"})
    void noiseOrHalfAReplyEndsTheLinkButNotForGood(String sent) throws IOException {
        agent.getOutputStream().write(sent.getBytes(StandardCharsets.UTF_8));
        agent.shutdownOutput();
        try (PoolSource source = source()) {
            assertThatThrownBy(source::poll)
                    .isNotInstanceOf(FinalRefusal.class)
                    .hasMessageMatching("The .* process 7 (sent an unreadable reply|has ended)\\.");
        }
    }

    @Test
    void silenceEndsTheLink() {
        try (var conversation = new Conversation(dial(Map.of()), label())) {
            assertThatThrownBy(() -> conversation.firstReply(Duration.ofMillis(50)))
                    .hasMessageStartingWith("No answer came from process 7");
            assertThat(conversation.isOpen()).isFalse();
        }
    }

    @Test
    void onlyTheTokenAdmitsACaller() throws IOException {
        agent.getOutputStream().write("tokem\ntoken\n".getBytes(StandardCharsets.US_ASCII));

        assertThat(LocalDialer.says(ours, "token")).isFalse();
        assertThat(LocalDialer.says(ours, "token")).isTrue();
    }
}
