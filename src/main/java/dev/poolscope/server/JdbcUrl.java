package dev.poolscope.server;

import dev.poolscope.util.BadInputException;
import dev.poolscope.util.Redaction;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The one reading of a JDBC URL: where it leads, and as whom. Whether a driver accepts it is for its dialect to say.
 *
 * @param hosts in the URL's order; empty for an embedded database or an Oracle alias
 * @param database as the server's sessions and limits spell it; null if none is named, and on Oracle and H2
 * @param service Oracle's service, SID or alias, or H2's database; else empty
 */
public record JdbcUrl(
        UrlLogin login,
        Vendor vendor,
        List<Host> hosts,
        @Nullable String database,
        String service) {
    /** Drivers for logging, tracing and failover, which put their name before the real driver's. */
    private static final Pattern WRAPPERS =
            Pattern.compile("^jdbc:(?:(?:p6spy|log4jdbc|otel|tracing|aws-wrapper):){1,5}");

    /** Each pool's URL is asked for several times a tick. */
    private static final Map<String, Optional<JdbcUrl>> OBSERVED = new ConcurrentHashMap<>();

    private static final int MAX_OBSERVED = 2_000;
    private static final Pattern SCHEME = Pattern.compile("(?s)jdbc:(\\w+):(.*)");
    private static final Pattern SUBPROTOCOL = Pattern.compile("jdbc:((?:oracle:)?\\w+):");

    /** Throws {@link BadInputException} only if the login in it cannot be decoded. */
    public static JdbcUrl parse(String text) {
        UrlLogin login = UrlLogin.split(unwrapped(text.strip()));
        Matcher scheme = SCHEME.matcher(login.url());
        if (!scheme.matches()) {
            return new JdbcUrl(login.scrubbed(), Vendor.OTHER, List.of(), null, Redaction.scrub(login.url()));
        }
        Vendor vendor = Vendor.named(scheme.group(1));
        return vendor.rules().read(vendor, login, scheme.group(2));
    }

    /** For a URL that an application or a source reported, which may be missing or be no JDBC URL at all. */
    public static Optional<JdbcUrl> observed(@Nullable String text) {
        if (OBSERVED.size() > MAX_OBSERVED) {
            OBSERVED.clear();
        }
        return text == null || !isOne(text) ? Optional.empty() : OBSERVED.computeIfAbsent(text, JdbcUrl::tryParse);
    }

    private static Optional<JdbcUrl> tryParse(String text) {
        try {
            return Optional.of(parse(text));
        } catch (BadInputException unreadable) {
            return Optional.empty();
        }
    }

    public static boolean isOne(String text) {
        return text.strip().regionMatches(true, 0, "jdbc:", 0, 5);
    }

    /** Whether a user typed a database's URL, in JDBC's form or in libpq's. */
    public static boolean namesDatabase(String text) {
        return isOne(text) || LibpqUrl.isOne(text);
    }

    /** The real driver's URL, with its login still in it. */
    public static String unwrapped(String text) {
        return WRAPPERS.matcher(text).replaceFirst("jdbc:");
    }

    /** Which driver it is for, as written: {@code postgresql} or {@code oracle:thin}. Empty if it is no JDBC URL. */
    public String subprotocol() {
        Matcher start = SUBPROTOCOL.matcher(login.url());
        return start.lookingAt() ? start.group(1) : "";
    }

    /** Whether it is for a driver that Poolscope ships. */
    public boolean hasDriver() {
        return vendor.shippedSubprotocols().contains(subprotocol());
    }

    /** The user that the URL itself names. */
    public @Nullable String user() {
        return login.user();
    }

    /** Where it leads, such as {@code db1:5432}. Oracle's has the service, since each has users of its own. */
    public String address() {
        return address(hosts);
    }

    /** Equal for URLs that lead to one server, whatever their database, login, options and order of hosts. */
    public String serverKey() {
        return address(hosts.stream()
                .map(Host::canonical)
                .sorted(Comparator.comparing(Host::toString))
                .toList());
    }

    /** Where it leads when it is used on that machine, to which its loopback addresses belong; null is this one. */
    public JdbcUrl seenFrom(@Nullable String machine) {
        return machine == null
                ? this
                : new JdbcUrl(
                        login,
                        vendor,
                        hosts.stream().map(host -> host.seenFrom(machine)).toList(),
                        database,
                        service);
    }

    private String address(List<Host> named) {
        String all = named.stream().map(Host::toString).collect(Collectors.joining(","));
        return all.isEmpty() || service.isEmpty() ? all + service : all + "/" + service;
    }

    @Override
    public String toString() {
        return login.url();
    }
}
