package dev.poolscope.alerts;

import static org.assertj.core.api.Assertions.assertThat;

import dev.poolscope.testing.Damage;
import dev.poolscope.util.Secret;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Webhooks that answer badly. Each attempt ends, closes its connection, and does not quote the address. */
class WebhookFaultsTest {
    private static final Notice NOTICE = new Notice(Notice.Event.TEST, "test", 0, "Test", "", null);
    private static final Duration LONG = Duration.ofSeconds(60);

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        HTTP/1.1 302 Found~Location: /hunter2~~          | ''    | answered with status 302 | false
        HTTP/1.1 307 Moved~Location: /hunter2~~          | ''    | answered with status 307 | false
        HTTP/1.1 401 No~WWW-Authenticate: Basic realm=a~~| ''    | answered with status 401 | false
        HTTP/1.1 500 hunter2~~                           | x     | answered with status 500 | true
        HTTP/1.1 200 OK~Transfer-Encoding: chunked~~     | 1~x~  | taken                    | false
        HTTP/1.1 200 OK~Content-Length: 999999999999~~   | x     | taken                    | false
        HTTP/1.1 200 OK~                                 | a: b~ | gave no valid answer     | true
        HTTP/1.1 200 OK~a:                               | x     | gave no valid answer     | true
        SSH-2.0-hunter2~                                 | ''    | gave no valid answer     | true
        HTTP/1.1 2                                       | ''    | gave no valid answer     | true
        ''                                               | ''    | gave no valid answer     | true
        """)
    void anOddAnswerGivesOneReason(String start, String endless, String reason, boolean retried) throws Exception {
        Optional<Receiver.Failure> failure = send(start, endless, 0, LONG);

        assertThat(failure.map(Receiver.Failure::reason).orElse("taken")).isEqualTo(reason);
        assertThat(failure.filter(Receiver.Failure::worthRetrying).isPresent()).isEqualTo(retried);
    }

    @ParameterizedTest
    @ValueSource(strings = {"HTTP/1.1 200 OK~", "HTTP/1.1 102 Processing~~"})
    void anAnswerThatTricklesIsCutOff(String endless) throws Exception {
        assertThat(send("", endless, 20, Duration.ofMillis(500)).orElseThrow().reason())
                .startsWith("took longer");
    }

    @Test
    void aDamagedAnswerIsNeverQuoted() throws Exception {
        var random = new Random(1);
        for (int attempt = 0; attempt < 100; attempt++) {
            String answer = Damage.of("HTTP/1.1 200 hunter2~Content-Length: 2~~ok", random);
            assertThat(send(answer, "", 0, LONG).map(Receiver.Failure::reason).orElse("taken"))
                    .as(answer)
                    .matches("taken|gave no valid answer|answered with status \\d{3}");
        }
    }

    @Test
    void aRefusedConnectionIsTriedAgain() throws Exception {
        try (var notListening = new Socket()) {
            notListening.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
            assertThat(Outbox.attempt(webhook(notListening.getLocalPort()), NOTICE, LONG))
                    .contains(new Receiver.Failure("could not be connected to", true));
        }
    }

    private static Webhook webhook(int port) {
        return new Webhook(new Secret("http://127.0.0.1:" + port + "/hunter2"));
    }

    /** A tilde ends a line. */
    private static Optional<Receiver.Failure> send(String start, String endless, int pauseMillis, Duration timeout)
            throws Exception {
        try (var listener = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            var served = CompletableFuture.runAsync(
                    () -> answer(listener, start, endless, pauseMillis),
                    task -> Thread.ofPlatform().daemon().start(task));
            Optional<Receiver.Failure> failure = Outbox.attempt(webhook(listener.getLocalPort()), NOTICE, timeout);
            listener.close();
            served.get(LONG.toSeconds(), TimeUnit.SECONDS);
            return failure;
        }
    }

    private static void answer(ServerSocket listener, String start, String endless, int pauseMillis) {
        try (Socket socket = listener.accept()) {
            var request = socket.getInputStream();
            for (int next = 0, last = 0; next >= 0 && !(last == '}' && next == '\n'); next = request.read()) {
                last = next;
            }
            OutputStream out = socket.getOutputStream();
            out.write(bytes(start));
            while (!endless.isEmpty()) {
                out.write(bytes(endless.repeat(pauseMillis == 0 ? 1_000 : 1)));
                Thread.sleep(pauseMillis);
            }
        } catch (IOException | InterruptedException closed) {
            // Poolscope has hung up.
        }
    }

    private static byte[] bytes(String text) {
        return text.replace("~", "\r\n").getBytes(StandardCharsets.UTF_8);
    }
}
