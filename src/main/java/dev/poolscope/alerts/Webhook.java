package dev.poolscope.alerts;

import dev.poolscope.util.BadInputException;
import dev.poolscope.util.Secret;
import java.io.IOException;
import java.io.OutputStream;
import java.net.ConnectException;
import java.net.HttpURLConnection;
import java.net.ProtocolException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.UnknownHostException;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.Optional;
import javax.net.ssl.SSLException;

/** Posts each notice as JSON. */
public record Webhook(Secret address) implements Receiver {
    private static final int MAX_STATUS = 599;

    /** Throws {@link BadInputException} for what is no web address. */
    public Webhook {
        if (!isValid(address.reveal())) {
            throw new BadInputException(
                    "The webhook's address must be a whole http:// or https:// URL, with no spaces.");
        }
    }

    private static boolean isValid(String address) {
        try {
            var uri = new URI(address);
            return String.valueOf(uri.getScheme()).matches("(?i)https?")
                    && uri.getHost() != null
                    && uri.getPort() <= 65_535;
        } catch (URISyntaxException quotesTheAddress) {
            return false;
        }
    }

    @Override
    public String name() {
        return "The webhook";
    }

    @Override
    public Optional<Failure> send(byte[] json) {
        try {
            int status = post(json);
            return status / 100 == 2
                    ? Optional.empty()
                    : Optional.of(new Failure(
                            "answered with status " + status, status >= 500 || status == 408 || status == 429));
        } catch (IOException failure) {
            // Its message may quote the address.
            String reason = switch (failure) {
                case UnknownHostException _ -> "has a host name that was not found";
                case ConnectException _ -> "could not be connected to";
                case SSLException _ -> "failed the TLS handshake or the check of its certificate";
                default -> "gave no valid answer";
            };
            return Optional.of(new Failure(reason, true));
        }
    }

    private int post(byte[] json) throws IOException {
        URI uri = URI.create(address.reveal());
        var connection = (HttpURLConnection) uri.toURL().openConnection();
        try {
            connection.setInstanceFollowRedirects(false);
            connection.setRequestProperty("Content-Type", "application/json; charset=utf-8");
            if (uri.getUserInfo() != null) {
                connection.setRequestProperty(
                        "Authorization",
                        "Basic "
                                + Base64.getEncoder()
                                        .encodeToString(uri.getUserInfo().getBytes(StandardCharsets.UTF_8)));
            }
            connection.setDoOutput(true);
            // Otherwise the JDK repeats a failed POST by itself.
            connection.setFixedLengthStreamingMode(json.length);
            try (OutputStream body = connection.getOutputStream()) {
                body.write(json);
            }
            int status = connection.getResponseCode();
            if (status < HttpURLConnection.HTTP_OK || status > MAX_STATUS) {
                throw new ProtocolException();
            }
            return status;
        } finally {
            connection.disconnect();
        }
    }
}
