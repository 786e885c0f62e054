package dev.poolscope.server;

import dev.poolscope.util.Redaction;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** How one vendor's URLs, names and errors are read. As it stands, it serves a vendor that Poolscope has no driver for. */
class VendorRules {
    static final Pattern HOSTS_AND_PATH = Pattern.compile("(?s)(?:[\\w:+-]*//([^/?;]*)/?)?([^?]*).*");

    /** {@code rest} follows the subprotocol and its colon. Other drivers have more places for a password. */
    JdbcUrl read(Vendor vendor, UrlLogin login, String rest) {
        String safe = Redaction.scrub(rest);
        Matcher parts = HOSTS_AND_PATH.matcher(safe);
        if (!parts.matches() || parts.group(1) == null) {
            return new JdbcUrl(login.scrubbed(), vendor, List.of(), null, safe.split("[?;]", 2)[0]);
        }
        String database = parameter(login.scrubbed(), "(?i)database(name)?")
                .orElse(decoded(parts.group(2).split(";", 2)[0]));
        return new JdbcUrl(
                login.scrubbed(),
                vendor,
                Host.listOf(parts.group(1), vendor.defaultPort()),
                database.isEmpty() ? null : database,
                "");
    }

    ErrorCause classify(DriverError error) {
        if (error.vendor() != Vendor.OTHER) {
            return error.byStateClass();
        }
        return (OracleRules.isOracles(error) ? Vendor.ORACLE : Vendor.POSTGRESQL)
                .rules()
                .classify(error);
    }

    /** Between the subprotocol and the host of a URL that names one host. */
    String beforeHost() {
        return "://";
    }

    /** As the end of such a URL. */
    String pathOf(String database) {
        return URLEncoder.encode(database, StandardCharsets.UTF_8).replace("+", "%20");
    }

    String userName(String typed) {
        return typed;
    }

    String aboutUnknownBlockers() {
        return "Look for a prepared transaction or a background process that holds the lock.";
    }

    String standardQuoting(String sql) {
        return sql;
    }

    /** The last one wins. */
    static Optional<String> parameter(UrlLogin login, String keyPattern) {
        return UrlParameters.take(login.url(), (key, _) -> key.matches(keyPattern)).taken().values().stream()
                .reduce((_, later) -> later)
                .map(VendorRules::decoded);
    }

    static int port(String text) {
        return text.matches("\\d{1,9}") ? Integer.parseInt(text) : 0;
    }

    static String decoded(String name) {
        try {
            return URLDecoder.decode(name, StandardCharsets.UTF_8);
        } catch (IllegalArgumentException malformed) {
            return name;
        }
    }
}
