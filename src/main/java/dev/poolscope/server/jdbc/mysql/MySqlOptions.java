package dev.poolscope.server.jdbc.mysql;

import dev.poolscope.server.DriverError;
import dev.poolscope.server.Host;
import dev.poolscope.server.JdbcUrl;
import dev.poolscope.server.MySqlUrl;
import dev.poolscope.server.SessionTag;
import dev.poolscope.server.UrlParameters;
import dev.poolscope.server.Vendor;
import dev.poolscope.util.BadInputException;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.mariadb.jdbc.Configuration;

/**
 * A login's URL and properties, which may have been written for Connector/J, as MariaDB's driver takes them. The hosts
 * are tried here and not by the driver, whose failover would swap the session under a connection.
 */
final class MySqlOptions {
    private static final Pattern START = Pattern.compile("jdbc:\\w+:(?:(\\w[\\w-]*):)?//");
    private static final Set<String> MODES =
            Set.of("", "sequential", "failover", "loadbalance", "load-balance", "replication", "aurora");
    private static final Set<String> SPREADING = Set.of("failover", "loadbalance", "load-balance");
    private static final String LOGIN_MILLIS = "4000";
    private static final String SSL_MODE = "sslMode";

    private final JdbcUrl url;
    private final String mode;
    private final List<MySqlUrl.Address> addresses;
    private final Map<String, String> options = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    /** Throws {@link BadInputException} for a URL that cannot be served as it is written. */
    MySqlOptions(String written, Properties properties, String application) {
        url = JdbcUrl.parse(written);
        Matcher start = START.matcher(url.toString());
        mode = start.lookingAt()
                ? Objects.requireNonNullElse(start.group(1), "").toLowerCase(Locale.ROOT)
                : "?";
        addresses = MySqlUrl.addresses(url.toString());
        checkAddresses();
        properties.stringPropertyNames().forEach(key -> options.put(key, properties.getProperty(key)));
        takeFromUrl();
        translateTls();
        settle(application);
    }

    private void checkAddresses() {
        if (!MODES.contains(mode)
                || addresses.isEmpty()
                || !url.hosts().stream().allMatch(MySqlOptions::isWellFormed)) {
            throw new BadInputException("The URL is not of the form jdbc:" + url.subprotocol()
                    + "://host:port/database, with a port up to 65535.");
        }
        for (MySqlUrl.Address address : addresses) {
            address.options().forEach((key, value) -> {
                if (!key.equals("type") && !(key.equals("protocol") && value.equalsIgnoreCase("tcp"))) {
                    throw new BadInputException("A host's brackets may hold only host, port and type; give " + key
                            + " for all hosts, after a ? at the URL's end.");
                }
            });
        }
    }

    private static boolean isWellFormed(Host host) {
        return host.port() > 0
                && host.port() <= 65_535
                && host.name().matches("[\\p{L}\\d_.-]+|[\\p{XDigit}.]*(:[\\w.%]*){2,7}");
    }

    private void takeFromUrl() {
        boolean undecoded = MySqlUrl.isUndecoded(url.toString());
        try {
            UrlParameters.take(url.toString(), (_, _) -> true)
                    .taken()
                    .forEach((key, value) ->
                            options.put(key, undecoded ? value : URLDecoder.decode(value, StandardCharsets.UTF_8)));
        } catch (IllegalArgumentException malformed) {
            throw new BadInputException("The URL has a % that starts no escape; write it as %25.");
        }
        Optional.ofNullable(url.user()).ifPresent(user -> options.put("user", user));
        Optional.ofNullable(url.login().password()).ifPresent(password -> options.put("password", password.reveal()));
        url.login().otherSecrets().forEach((key, secret) -> options.put(key, secret.reveal()));
        Optional.ofNullable(url.database()).ifPresent(database -> options.put("database", database));
    }

    /** Leaves no sslMode where TLS is only preferred. To MariaDB's driver, useSsl means a verified certificate. */
    private void translateTls() {
        String used = options.remove("useSsl");
        if ("preferred".equalsIgnoreCase(options.get(SSL_MODE))) {
            options.remove(SSL_MODE);
        } else if (used != null && !isTrue(used)) {
            options.putIfAbsent(SSL_MODE, "disable");
        } else if (used != null && MySqlUrl.isUndecoded(url.toString())) {
            options.putIfAbsent(
                    SSL_MODE,
                    isTrue(options.get("trustServerCertificate"))
                            ? "trust"
                            : isTrue(options.get("disableSslHostnameVerification")) ? "verify-ca" : "verify-full");
        } else if (isTrue(options.get("verifyServerCertificate"))) {
            options.putIfAbsent(SSL_MODE, "verify-ca");
        } else if (used != null || isTrue(options.get("requireSsl"))) {
            options.putIfAbsent(SSL_MODE, "trust");
        }
    }

    private static boolean isTrue(@Nullable String flag) {
        return flag != null && flag.matches("(?i)true|yes|1|");
    }

    private void settle(String application) {
        // With it, a server can ask for any file of this machine.
        options.putIfAbsent("allowLocalInfile", "false");
        options.putIfAbsent("connectTimeout", LOGIN_MILLIS);
        options.put("autocommit", "true");
        Stream.of("createDatabaseIfNotExist", "permitRedirect", "pool", "transactionReplay")
                .forEach(key -> options.put(key, "false"));
        if (application.equals(SessionTag.MONITOR)) {
            // An application's own settings could open a transaction, or cut the list of sessions short.
            Stream.of("initSql", "sessionVariables", "connectionAttributes").forEach(options::remove);
        }
        String tag = "program_name:" + application.replace(',', '_');
        options.merge("connectionAttributes", tag, (own, _) -> own.contains("program_name") ? own : own + "," + tag);
    }

    /** In the order in which to try them. The monitor keeps to the URL's, so that it stays with one server. */
    List<Host> hosts(boolean monitor) {
        if (mode.equals("replication")) {
            List<Host> primaries = addresses.stream()
                    .filter(address ->
                            address.options().getOrDefault("type", "").matches("(?i)primary|master|source"))
                    .map(MySqlUrl.Address::host)
                    .toList();
            return primaries.isEmpty() ? url.hosts().subList(0, 1) : primaries;
        }
        var hosts = new ArrayList<>(url.hosts());
        if (SPREADING.contains(mode) && !monitor) {
            Collections.shuffle(hosts);
        }
        return hosts;
    }

    boolean namesTlsMode() {
        return options.containsKey(SSL_MODE);
    }

    /** {@code tls} counts only if the login names no mode of its own. */
    Configuration configuration(Host host, boolean tls) {
        var properties = new Properties();
        properties.putAll(options);
        if (!namesTlsMode()) {
            properties.setProperty(SSL_MODE, tls ? "trust" : "disable");
        }
        try {
            return Configuration.parse("jdbc:mariadb://" + host + "/", properties);
        } catch (SQLException | IllegalArgumentException refused) {
            throw new BadInputException("The driver refuses a setting: "
                    + DriverError.of(Vendor.MYSQL, refused).reason() + ".");
        }
    }
}
