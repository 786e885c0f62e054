package dev.poolscope.server;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The hosts of a MySQL or MariaDB URL: {@code a:1,b}, {@code address=(host=a)(port=1)} or {@code (host=a,port=1)}. */
public final class MySqlUrl {
    private static final Pattern AROUND_HOSTS =
            Pattern.compile("(?s)(jdbc:[\\w:-]*//)((?:\\([^()]*+\\)|[^/?(])*+)(.*)");
    private static final Pattern IS_MYSQL = Pattern.compile("jdbc:(?:[\\w-]+:){0,5}?(?:mysql|mariadb):");
    private static final Pattern ENTRY = Pattern.compile("(?:\\([^()]*+\\)|[^,(])++");
    private static final Pattern SUBLIST = Pattern.compile("\\[([^\\[\\]]*[,(][^\\[\\]]*+)]");
    private static final Pattern KEY_AND_VALUE = Pattern.compile("[(,]\\s*+(\\w++)\\s*+=([^,()]*+)");
    private static final Pattern LOGIN = Pattern.compile("(?i)(?<=[(,])\\s*+(user|password)\\s*+=([^,()]*+),?");

    /** One host, and what else its brackets say, under keys in lower case. */
    public record Address(Host host, Map<String, String> options) {}

    private MySqlUrl() {}

    /** Empty if the URL has no {@code //}. */
    public static List<Address> addresses(String url) {
        Matcher parts = AROUND_HOSTS.matcher(url);
        if (!parts.matches()) {
            return List.of();
        }
        var addresses = new ArrayList<Address>();
        for (Matcher entry = ENTRY.matcher(SUBLIST.matcher(parts.group(2)).replaceAll("$1")); entry.find(); ) {
            addresses.add(address(entry.group().strip()));
        }
        return addresses.isEmpty() ? List.of(address("")) : addresses;
    }

    private static Address address(String entry) {
        int defaultPort = Vendor.MYSQL.defaultPort();
        if (!entry.contains("(")) {
            return new Address(Host.listOf(entry, defaultPort).getFirst(), Map.of());
        }
        Map<String, String> options = KEY_AND_VALUE
                .matcher(entry)
                .results()
                .collect(Collectors.toMap(
                        pair -> pair.group(1).toLowerCase(Locale.ROOT),
                        pair -> pair.group(2).strip(),
                        (_, later) -> later,
                        HashMap::new));
        var host = new Host(
                options.getOrDefault("host", ""),
                options.containsKey("port") ? VendorRules.port(options.get("port")) : defaultPort);
        options.remove("host");
        options.remove("port");
        return new Address(host, Map.copyOf(options));
    }

    /** What follows the hosts. */
    static String path(String url) {
        Matcher parts = AROUND_HOSTS.matcher(url);
        return parts.matches() ? parts.group(3) : "";
    }

    /** Takes the user and password out of the hosts' brackets. Any other URL comes back whole. */
    static UrlParameters takeLogin(String url) {
        Matcher parts = AROUND_HOSTS.matcher(url);
        var taken = new HashMap<String, String>();
        if (!IS_MYSQL.matcher(url).lookingAt() || !parts.matches()) {
            return new UrlParameters(url, taken);
        }
        String hosts = LOGIN.matcher(parts.group(2)).replaceAll(login -> {
            taken.putIfAbsent(
                    login.group(1).toLowerCase(Locale.ROOT), login.group(2).strip());
            return "";
        });
        return new UrlParameters(parts.group(1) + hosts.replace(",)", ")").replace("()", "") + parts.group(3), taken);
    }

    /** Connector/J decodes the values of a URL's parameters, and MariaDB's driver does not. */
    public static boolean isUndecoded(String url) {
        return JdbcUrl.unwrapped(url).startsWith("jdbc:mariadb:");
    }
}
