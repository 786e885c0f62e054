package dev.poolscope.source.pgbouncer;

import dev.poolscope.server.DriverError;
import dev.poolscope.server.ErrorCause;
import dev.poolscope.server.Vendor;
import dev.poolscope.source.Tls;
import dev.poolscope.util.Fault;
import dev.poolscope.util.Secret;
import dev.poolscope.util.TargetException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One connection to the admin console, opened when first needed and again after a failure. */
final class Console implements AutoCloseable {
    private static final int TIMEOUT_SECONDS = 5;
    private static final int MAX_ROWS = 50_000;
    private static final int MAX_REPLY_MB = 8;

    private final ConsoleAddress address;
    private final Supplier<@Nullable Secret> passwords;
    private final ReentrantLock lock = new ReentrantLock();
    private volatile @Nullable Connection connection;
    private volatile boolean closed;
    private @Nullable Secret password;
    private @Nullable Fault refusal;

    Console(ConsoleAddress address, Supplier<@Nullable Secret> passwords) {
        this.address = address;
        this.passwords = address.password() == null ? passwords : address::password;
    }

    ConsoleAddress address() {
        return address;
    }

    /** A second connection, for a command that may block. */
    Console another() {
        return new Console(address, passwords);
    }

    /** A database's name as a command takes it. */
    static String quote(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }

    List<Row> show(String what) {
        return run("SHOW " + what);
    }

    List<Row> run(String command) {
        lock.lock();
        try (Statement statement = connection().createStatement()) {
            statement.setEscapeProcessing(false);

            return statement.execute(command) ? rows(statement.getResultSet()) : List.of();
        } catch (SQLException failed) {
            // The console reports nearly every error as a lost connection, so reconnect after any error.
            disconnect();
            Fault fault = address.faultOnTheWay().orElseGet(() -> describe(failed));
            refusal = fault.kind() == Fault.Kind.BAD_LOGIN ? fault : null;
            throw new TargetException(fault);
        } finally {
            lock.unlock();
        }
    }

    private List<Row> rows(ResultSet result) throws SQLException {
        ResultSetMetaData columns = result.getMetaData();
        var rows = new ArrayList<Row>();
        while (result.next()) {
            if (rows.size() == MAX_ROWS) {
                throw new TargetException(tooLarge());
            }
            var values = new HashMap<String, String>();
            for (int column = 1; column <= columns.getColumnCount(); column++) {
                // Nearly all values repeat from row to row.
                values.put(
                        columns.getColumnLabel(column),
                        Objects.requireNonNullElse(result.getString(column), "").intern());
            }
            rows.add(new Row(Map.copyOf(values)));
        }
        return rows;
    }

    private Fault tooLarge() {
        return new Fault(
                Fault.Kind.OTHER,
                "A list from PgBouncer at " + address + " has over 50,000 rows or " + MAX_REPLY_MB + " MB.");
    }

    private Connection connection() throws SQLException {
        Connection open = connection;
        if (open == null && !closed) {
            open = DriverManager.getConnection("jdbc:postgresql://" + address + "/pgbouncer", properties());
            connection = open;
            requirePgBouncer(open);
            refusal = null;
        }
        if (open == null || closed) {
            disconnect();
            throw new TargetException(Fault.Kind.OTHER, "The connection to PgBouncer at " + address + " was closed.");
        }
        return open;
    }

    /** PgCat and others answer the same commands with other meanings, so that a busy pool would look unused. */
    private void requirePgBouncer(Connection open) throws SQLException {
        try (Statement statement = open.createStatement()) {
            String version = statement.execute("SHOW VERSION")
                    ? rows(statement.getResultSet()).stream()
                            .map(row -> row.text("version"))
                            .findFirst()
                            .orElse("")
                    : "";
            if (!version.startsWith("PgBouncer")) {
                disconnect();
                String product = version.matches("[\\w .-]{1,40}") ? version : "another pooler";
                throw new TargetException(
                        Fault.Kind.BAD_ADDRESS,
                        address + " is " + product + ", not a PgBouncer, and Poolscope cannot read its pools.");
            }
        }
    }

    private Properties properties() {
        Secret offered = passwords.get();
        if (refusal != null && Objects.equals(offered, password)) {
            throw new TargetException(refusal);
        }
        password = offered;
        Properties properties = address.tlsProperties();
        properties.setProperty("user", address.user());
        // Without a password, the driver would read a .pgpass that Poolscope has refused.
        properties.setProperty("password", offered == null ? "" : offered.reveal());
        properties.setProperty("preferQueryMode", "simple");
        // In that mode the driver holds a whole reply before its rows can be counted.
        properties.setProperty("maxResultBuffer", MAX_REPLY_MB + "M");
        // Keeps the driver from sending SET extra_float_digits, which the console refuses.
        properties.setProperty("replication", "database");
        for (String timeout : List.of("connectTimeout", "loginTimeout", "socketTimeout")) {
            properties.setProperty(timeout, String.valueOf(TIMEOUT_SECONDS));
        }
        address.route(properties);
        return properties;
    }

    private Fault describe(SQLException failed) {
        DriverError error = DriverError.of(Vendor.POSTGRESQL, failed);
        ErrorCause cause = error.cause();
        String reason = error.reason();
        String here = "PgBouncer at " + address;
        Optional<Fault> tlsFault = Tls.explain(failed, here)
                .or(() -> tlsAdvice(reason, here).map(advice -> new Fault(Fault.Kind.BAD_ADDRESS, advice)));
        // The driver's own login timeout has no cause.
        if (cause == ErrorCause.NOT_ANSWERING || reason.contains("timed out")) {
            return new Fault(Fault.Kind.NOT_ANSWERING, here + " did not answer within " + TIMEOUT_SECONDS + " s.");
        } else if (reason.contains("maxResultBuffer")) {
            return tooLarge();
        } else if (tlsFault.isPresent()) {
            return tlsFault.get();
        }
        Fault.Kind kind = cause.kind();
        return switch (cause) {
            case WRONG_PASSWORD, LOGIN_REFUSED ->
                new Fault(
                        kind,
                        password == null
                                ? here + " asks for the password of " + address.user() + "; set POOLSCOPE_PASSWORD."
                                : here + " refused the login of " + address.user() + ": " + reason + ".");
            case NO_PRIVILEGE ->
                new Fault(
                        kind,
                        here + " does not allow that to " + address.user()
                                + "; list the user in stats_users to read, or in admin_users to make changes.");
            case UNKNOWN_DATABASE, USER_NOT_ADMITTED ->
                new Fault(Fault.Kind.BAD_ADDRESS, address + " is a PostgreSQL server, not a PgBouncer.");
            case TLS_MISMATCH -> new Fault(kind, "What answers at " + address + " is not a PgBouncer; check the port.");
            case CONNECTION_LOST, NOT_LISTENING, UNKNOWN_HOST ->
                cause == ErrorCause.CONNECTION_LOST
                                && address.requiresTls()
                                && error.sqlState().equals("08001")
                        ? Tls.brokeOff(here)
                        : new Fault(Fault.Kind.UNREACHABLE, here + " cannot be reached.");
            // The console gives its own refusals of a command the state of a failed connection.
            default ->
                new Fault(cause == ErrorCause.UNUSABLE ? Fault.Kind.OTHER : kind, here + " answered: " + reason + ".");
        };
    }

    /** For what the driver or PgBouncer finds wrong outside the handshake. */
    private static Optional<String> tlsAdvice(String message, String here) {
        if (message.contains("could not be verified by hostnameverifier")) {
            return Optional.of(Tls.wrongHost(here));
        } else if (message.contains("Could not open SSL root certificate")) {
            return Optional.of("To verify " + here + ", give its CA's file as the option certificate or sslrootcert.");
        } else if (message.contains("does not support SSL")) {
            return Optional.of(here + " does not offer TLS, so nothing was sent; set its client_tls_sslmode.");
        } else if (message.contains("SSL required")) {
            return Optional.of(here + " requires TLS; leave out sslmode=disable.");
        }
        return Optional.empty();
    }

    private void disconnect() {
        Connection open = connection;
        connection = null;
        if (open != null) {
            try {
                open.close();
            } catch (SQLException alreadyGone) {
                // Nothing is left to release.
            }
        }
    }

    @Override
    public void close() {
        closed = true;
        disconnect();
    }
}
