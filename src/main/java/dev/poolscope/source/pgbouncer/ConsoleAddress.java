package dev.poolscope.source.pgbouncer;

import dev.poolscope.server.Host;
import dev.poolscope.server.Tunnel;
import dev.poolscope.server.jdbc.ProxySockets;
import dev.poolscope.source.Address;
import dev.poolscope.source.SourceType;
import dev.poolscope.source.Tls;
import dev.poolscope.util.BadInputException;
import dev.poolscope.util.Fault;
import dev.poolscope.util.Redaction;
import dev.poolscope.util.Secret;
import java.io.File;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/**
 * Where a console is, from {@code pgbouncer://user@host:port}.
 *
 * @param sslMode as libpq spells it
 * @param files the options of {@link Tls}
 * @param ini a copy of its configuration file, if one was given
 */
record ConsoleAddress(
        String host,
        int port,
        String user,
        @Nullable Secret password,
        String sslMode,
        Map<String, String> files,
        @Nullable String ini,
        @Nullable Tunnel tunnel) {
    private static final int DEFAULT_PORT = 6432;
    private static final List<String> SSL_MODES =
            List.of("disable", "allow", "prefer", "require", "verify-ca", "verify-full");
    private static final Map<String, String> LIBPQ_NAMES =
            Map.of("sslrootcert", Tls.CERTIFICATE, "sslcert", Tls.CLIENT_CERTIFICATE, "sslkey", Tls.CLIENT_KEY);

    static ConsoleAddress parse(String typed, Map<String, String> options, @Nullable Tunnel tunnel) {
        Address address = Address.parse(typed).orElseThrow(() -> malformed(typed));
        var all = new HashMap<String, String>();
        address.over(options).forEach((name, value) -> all.put(LIBPQ_NAMES.getOrDefault(name, name), value));
        if (all.containsKey("password")) {
            throw new BadInputException(
                    "A PgBouncer password goes in POOLSCOPE_PASSWORD or after the user, not in a parameter.");
        }
        SourceType.PGBOUNCER.checkOptions(all);
        String ini = all.get("ini");
        if (ini != null && !new File(ini).canRead()) {
            throw new BadInputException("The option ini names " + ini + ", which cannot be read.");
        }
        String user = all.get("user");
        if (user == null) {
            throw new BadInputException("PgBouncer's console needs a user, as in pgbouncer://admin@host:6432.");
        }
        // By default the driver would fall back to a connection without TLS.
        String sslMode = all.getOrDefault("sslmode", Tls.of(all).hasFiles() ? "verify-full" : "prefer");
        all.keySet().retainAll(Tls.OPTIONS);
        if (!SSL_MODES.contains(sslMode)) {
            throw new BadInputException("The option sslmode is one of " + String.join(", ", SSL_MODES) + ".");
        }
        return new ConsoleAddress(
                address.host(),
                address.port() < 0 ? DEFAULT_PORT : address.port(),
                user,
                address.password(),
                sslMode,
                all,
                ini,
                tunnel);
    }

    boolean isLocal() {
        return tunnel == null && new Host(host, port).isLoopback();
    }

    /** Has the driver go through the tunnel, if there is one. It blocks. */
    void route(Properties properties) {
        if (tunnel != null) {
            ProxySockets.useIn(properties, tunnel.proxyTo(List.of(new Host(host, port))));
        }
    }

    Optional<Fault> faultOnTheWay() {
        return tunnel == null ? Optional.empty() : tunnel.faultOnTheWayTo(List.of(new Host(host, port)));
    }

    boolean requiresTls() {
        return SSL_MODES.indexOf(sslMode) >= SSL_MODES.indexOf("require");
    }

    /** Throws {@link BadInputException} for a file that is of no use, which the driver would take for a lost link. */
    Properties tlsProperties() {
        var properties = new Properties();
        properties.setProperty("sslmode", sslMode);
        if (!files.isEmpty()) {
            var _ = Tls.of(files).sockets();
            properties.putAll(files);
            properties.setProperty("sslfactory", ConsoleSockets.class.getName());
        }
        return properties;
    }

    private static BadInputException malformed(String typed) {
        return new BadInputException("'" + Redaction.address(typed)
                + "' is not a PgBouncer address; write it like pgbouncer://user@host:6432.");
    }

    @Override
    public String toString() {
        return new Host(host, port).toString();
    }
}
