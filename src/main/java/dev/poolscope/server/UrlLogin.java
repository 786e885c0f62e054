package dev.poolscope.server;

import dev.poolscope.util.BadInputException;
import dev.poolscope.util.Redaction;
import dev.poolscope.util.Secret;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The login in a JDBC URL, and the rest of the URL, which can be shown and stored.
 *
 * @param otherSecrets such as {@code sslpassword}, to be passed as driver properties
 */
public record UrlLogin(
        String url, @Nullable String user, @Nullable Secret password, Map<String, Secret> otherSecrets) {
    private static final String ORACLE = "(?is)(jdbc:(?:[\\w-]+:){0,5}?oracle:\\w+:)";
    private static final Pattern ORACLE_LOGIN =
            Pattern.compile(ORACLE + "(\"[^\"]*\"|[^/@]+)(?:/(\"[^\"]*\"|[^(?]*|[^@]*))?(@.*)");
    private static final Pattern ORACLE_LOGIN_ALONE = Pattern.compile(ORACLE + "([^/@]+)/([^@]*)()");
    private static final Pattern SCHEME = Pattern.compile("(?i)jdbc:[\\w:-]+://");
    private static final Pattern FIRST_PARAMETER = Pattern.compile("[?;][\\w.-]+=");
    /** Hosts and a path, in which an @ belongs to the database's name. */
    private static final Pattern HOSTS_AND_PATH = Pattern.compile("(?s)(?:\\[[^]]*+]|[^:/@\\[]++|:\\d++(?=[,/]))*+/.*");

    /** A {@code postgresql://} URL comes back as a JDBC one. */
    public static UrlLogin split(String url) {
        if (LibpqUrl.isOne(url)) {
            return LibpqUrl.split(url);
        }
        String rest = url.strip();
        String user = null;
        String password = null;
        Matcher oracle = ORACLE_LOGIN.matcher(rest);
        Matcher scheme = SCHEME.matcher(rest);
        int at = scheme.lookingAt() ? endOfUserInfo(rest, scheme.end()) : -1;
        if (oracle.matches() || oracle.usePattern(ORACLE_LOGIN_ALONE).matches()) {
            rest = oracle.group(1) + oracle.group(4);
            user = oracle.group(2);
            password = oracle.group(3) == null ? null : oracle.group(3).replaceAll("^\"(.*)\"$", "$1");
        } else if (at >= 0) {
            String[] userInfo =
                    rest.substring(scheme.end(), at).replace("+", "%2B").split(":", 2);
            rest = scheme.group() + rest.substring(at + 1);
            user = decode(userInfo[0]);
            password = userInfo.length == 1 ? null : decode(userInfo[1]);
        }
        UrlParameters inHosts = MySqlUrl.takeLogin(rest);
        rest = inHosts.rest();
        user = Optional.ofNullable(inHosts.taken().get("user"))
                .map(UrlLogin::decode)
                .orElse(user);
        password = Optional.ofNullable(inHosts.taken().get("password"))
                .map(UrlLogin::decode)
                .orElse(password);
        boolean encoded = UrlParameters.hasQuery(rest) && !rest.matches(ORACLE + ".*") && !MySqlUrl.isUndecoded(rest);
        UrlParameters parameters =
                UrlParameters.take(rest, (key, value) -> key.equalsIgnoreCase("user") || Redaction.isSecretKey(key));
        var others = new LinkedHashMap<String, Secret>();
        for (Map.Entry<String, String> parameter : parameters.taken().entrySet()) {
            String key = parameter.getKey();
            String value = encoded
                    ? decode(parameter.getValue())
                    : parameter.getValue().replace("\\;", ";");
            switch (key.toLowerCase(Locale.ROOT)) {
                case "user" -> user = value;
                case "password" -> password = value;
                default -> others.put(key, new Secret(value));
            }
        }
        return new UrlLogin(parameters.rest(), user, password == null ? null : new Secret(password), others);
    }

    /** The place of the @ that ends {@code user:password}, which people type without escapes; -1 if there is none. */
    private static int endOfUserInfo(String url, int start) {
        Matcher parameter = FIRST_PARAMETER.matcher(url);
        int at = url.lastIndexOf('@', parameter.find(start) ? parameter.start() : url.length());
        return at < start || HOSTS_AND_PATH.matcher(url).region(start, at).matches() ? -1 : at;
    }

    UrlLogin scrubbed() {
        return new UrlLogin(Redaction.scrub(url), user, password, otherSecrets);
    }

    private static String decode(String text) {
        try {
            return URLDecoder.decode(text, StandardCharsets.UTF_8);
        } catch (IllegalArgumentException malformed) {
            throw new BadInputException("The login in the URL has a % that starts no escape; write it as %25.");
        }
    }
}
