package dev.poolscope.database;

import dev.poolscope.model.Fault;
import dev.poolscope.model.Login;
import dev.poolscope.model.Redaction;
import dev.poolscope.model.Words;
import java.io.EOFException;
import java.net.ConnectException;
import java.net.NoRouteToHostException;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.security.cert.CertificateException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.net.ssl.SSLException;

/** A driver's exception with what is needed to word it, in the sentences that all dialects share. */
record Failure(SQLException exception, Login login, String address) {
    private static final Pattern SEVERITY = Pattern.compile("^(?:FATAL|ERROR): +");
    /** Oracle's id and timings differ at each try, which would make one lasting fault look like many. */
    private static final Pattern PER_TRY =
            Pattern.compile(" ?\\(CONNECTION_ID=[^)]*\\)|,? (?:connect|Authentication) lapse \\d+ ms\\.?");

    private static final Pattern SECRET_KEY = Pattern.compile("(?i)password|secret|token");
    private static final int DEEPEST_CAUSE = 20;
    private static final int SHORTEST_MASKED = 4;

    String state() {
        return Objects.requireNonNullElse(exception.getSQLState(), "");
    }

    String user() {
        return login.user() == null ? "the default user (none is given)" : "user " + login.user();
    }

    boolean says(String words) {
        return String.valueOf(exception.getMessage()).contains(words);
    }

    /** The driver's first line, without secrets and without a closing full stop. */
    String reason() {
        String text = String.valueOf(exception.getMessage());
        for (String secret : secrets()) {
            // Masking a very short password would spell it out, through the holes that it leaves in ordinary words.
            text = secret.length() < SHORTEST_MASKED ? text : text.replace(secret, "****");
        }
        String line = Redaction.scrub(text).lines().findFirst().orElse("no reason given");
        return SEVERITY.matcher(PER_TRY.matcher(line).replaceAll(""))
                .replaceFirst("")
                .replaceFirst("[.\\s]+$", "");
    }

    private List<String> secrets() {
        var secrets = new ArrayList<String>();
        if (login.password() != null) {
            secrets.add(login.password().reveal());
        }
        login.properties().forEach((key, value) -> {
            if (SECRET_KEY.matcher(key).find()) {
                secrets.add(value);
            }
        });
        return secrets;
    }

    /** What the socket underneath reported, if it was the socket that failed. */
    Optional<Fault> network() {
        if (causedBy(UnknownHostException.class)) {
            return Optional.of(unknownHost());
        } else if (causedBy(SocketTimeoutException.class)) {
            return Optional.of(notAnswering());
        } else if (causedBy(ConnectException.class) || causedBy(NoRouteToHostException.class)) {
            return Optional.of(notListening());
        }
        return causedBy(SocketException.class) || causedBy(EOFException.class) ? Optional.of(lost()) : Optional.empty();
    }

    /** A handshake that failed, or a side that wants TLS where the other has none. */
    Optional<Fault> tls() {
        if (causedBy(CertificateException.class)) {
            return Optional.of(new Fault(
                    Fault.Kind.BAD_ADDRESS,
                    "The certificate of the server at " + address
                            + " is not trusted: it has expired, or none of this login's root certificates signed it."));
        }
        return causedBy(SSLException.class) || says("SSL")
                ? Optional.of(because(Fault.Kind.BAD_ADDRESS, "and this login's TLS settings do not agree"))
                : Optional.empty();
    }

    boolean causedBy(Class<? extends Throwable> type) {
        return Stream.<Throwable>iterate(exception, Objects::nonNull, Throwable::getCause)
                .limit(DEEPEST_CAUSE)
                .anyMatch(type::isInstance);
    }

    Fault unknownHost() {
        return new Fault(Fault.Kind.BAD_ADDRESS, "The host name in " + address + " is not known.");
    }

    Fault notAnswering() {
        return new Fault(
                Fault.Kind.NOT_ANSWERING,
                "The server at " + address + " does not answer: it is frozen, overloaded or cut off.");
    }

    Fault notListening() {
        return new Fault(
                Fault.Kind.UNREACHABLE,
                "Nothing is listening at " + address + ": the server is stopped, or the host or port is wrong.");
    }

    Fault lost() {
        return new Fault(Fault.Kind.UNREACHABLE, "The connection to " + address + " was lost.");
    }

    Fault notReady() {
        return because(Fault.Kind.UNREACHABLE, "is not taking work");
    }

    Fault full() {
        return because(Fault.Kind.SERVER_FULL, "is full");
    }

    Fault wrongPassword() {
        return login.password() == null
                ? new Fault(Fault.Kind.BAD_LOGIN, "The server at " + address + " needs a password for " + user() + ".")
                : new Fault(
                        Fault.Kind.BAD_LOGIN, "The server at " + address + " refused the password of " + user() + ".");
    }

    Fault because(Fault.Kind kind, String predicate) {
        return new Fault(kind, "The server at " + address + " " + predicate + ": " + reason() + ".");
    }

    Fault plain(Fault.Kind kind) {
        String reason = reason();
        return new Fault(kind, reason.isEmpty() ? "The driver gave no reason." : Words.capitalized(reason) + ".");
    }
}
