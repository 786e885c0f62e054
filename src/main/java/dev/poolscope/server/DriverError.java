package dev.poolscope.server;

import static dev.poolscope.server.ErrorCause.BAD_STATEMENT;
import static dev.poolscope.server.ErrorCause.CONNECTION_LOST;
import static dev.poolscope.server.ErrorCause.LOGIN_REFUSED;
import static dev.poolscope.server.ErrorCause.NOT_ANSWERING;
import static dev.poolscope.server.ErrorCause.NOT_LISTENING;
import static dev.poolscope.server.ErrorCause.OTHER;
import static dev.poolscope.server.ErrorCause.TLS_MISMATCH;
import static dev.poolscope.server.ErrorCause.UNKNOWN_HOST;
import static dev.poolscope.server.ErrorCause.UNTRUSTED_CERTIFICATE;
import static dev.poolscope.server.ErrorCause.WRITE_WHILE_READ_ONLY;

import dev.poolscope.util.Redaction;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A driver's error as plain values, so that it reads the same whether it was caught here or reported by an agent.
 *
 * @param vendor {@link Vendor#OTHER} if it is not known
 * @param sqlState empty if there is none
 * @param message all its lines, since Oracle names the cause below the first
 * @param causes the full class names of the exception and its causes
 */
public record DriverError(Vendor vendor, String sqlState, int code, String message, List<String> causes) {
    private static final int MAX_CAUSES = 20;
    private static final Pattern SEVERITY = Pattern.compile("^(?:FATAL|ERROR): +");
    /** Ids and timings differ at each try, which would make one lasting fault look like many. */
    private static final Pattern PER_TRY = Pattern.compile(
            "\\(conn=-?\\d+\\) | ?\\(CONNECTION_ID=[^)]*\\)|,? (?:connect|Authentication) lapse \\d+ ms\\.?");

    public DriverError(
            Vendor vendor, @Nullable String sqlState, int code, @Nullable String message, List<String> causes) {
        this.vendor = vendor;
        this.sqlState = Objects.requireNonNullElse(sqlState, "");
        this.code = code;
        this.message = Objects.requireNonNullElse(message, "");
        this.causes = List.copyOf(causes);
    }

    public static DriverError of(Vendor vendor, Throwable failure) {
        List<String> causes = Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
                .limit(MAX_CAUSES)
                .flatMap(cause -> Stream.<Class<?>>iterate(cause.getClass(), Objects::nonNull, Class::getSuperclass))
                .map(Class::getName)
                .distinct()
                .toList();
        return failure instanceof SQLException sql
                ? new DriverError(vendor, sql.getSQLState(), sql.getErrorCode(), sql.getMessage(), causes)
                : new DriverError(vendor, null, 0, failure.getMessage(), causes);
    }

    public ErrorCause cause() {
        return vendor.rules().classify(this);
    }

    /** The line that names the cause, without a URL's password or a closing full stop. */
    public String reason() {
        List<String> lines = Redaction.scrub(message).lines().toList();
        String line = lines.stream()
                .filter(each -> !OracleRules.isWrapper(each))
                .findFirst()
                .orElse(lines.isEmpty() ? "no reason given" : lines.getFirst());
        return SEVERITY.matcher(PER_TRY.matcher(line).replaceAll(""))
                .replaceFirst("")
                .replaceFirst("(?<![.\\s])[.\\s]++$", "");
    }

    /** For an error that its vendor has no entry for. */
    ErrorCause byStateClass() {
        String state = sqlState;
        if (state.startsWith("28")) {
            return LOGIN_REFUSED;
        } else if (state.equals("25006")) {
            return WRITE_WHILE_READ_ONLY;
        } else if (state.startsWith("42") || state.equals("0A000")) {
            return BAD_STATEMENT;
        }
        return network().orElse(state.startsWith("08") ? CONNECTION_LOST : OTHER);
    }

    /** What the socket underneath reported, if it was the socket that failed. */
    Optional<ErrorCause> network() {
        if (causedBy("java.net.UnknownHostException")) {
            return Optional.of(UNKNOWN_HOST);
        } else if (causedBy("java.net.SocketTimeoutException")) {
            return Optional.of(NOT_ANSWERING);
        } else if (causedBy("java.net.ConnectException", "java.net.NoRouteToHostException")) {
            return Optional.of(NOT_LISTENING);
        }
        return causedBy("java.net.SocketException", "java.io.EOFException")
                ? Optional.of(CONNECTION_LOST)
                : Optional.empty();
    }

    /** A handshake that failed, or a side that wants TLS where the other has none. */
    Optional<ErrorCause> tls() {
        if (causedBy("java.security.cert.Certificate", "sun.security.validator.")) {
            return Optional.of(UNTRUSTED_CERTIFICATE);
        }
        return causedBy("javax.net.ssl.") || says("SSL") ? Optional.of(TLS_MISMATCH) : Optional.empty();
    }

    boolean causedBy(String... prefixes) {
        return causes.stream().anyMatch(name -> Stream.of(prefixes).anyMatch(name::startsWith));
    }

    boolean says(String... phrases) {
        return Stream.of(phrases).anyMatch(message::contains);
    }

    /** Leaves the message out, since it may quote a password. */
    @Override
    public String toString() {
        return vendor + " " + sqlState + " " + code;
    }
}
