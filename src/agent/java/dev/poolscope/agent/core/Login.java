package dev.poolscope.agent.core;

import java.io.UnsupportedEncodingException;
import java.net.URLDecoder;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Where a pool connects and as whom. It holds passwords, so only what {@link Secrets} lets through is sent. */
public final class Login {
    private static final Pattern IN_QUERY = Pattern.compile("[?&](?i:user)=([^&]*)");
    private static final Pattern AFTER_SEMICOLON = Pattern.compile(";(?i:user)=([^;]*)");
    private static final Pattern BEFORE_HOST = Pattern.compile(
            "jdbc:oracle:\\w++:(\"[^\"]*+\"|[^/@:]++)/[^@]|jdbc:[\\w:-]+//([^/:@?;]++)(?::[^@/?;]*+)?@");

    final @Nullable String url;
    final @Nullable String user;
    final @Nullable String password;
    final @Nullable Properties driverProperties;

    public Login(
            @Nullable String url,
            @Nullable String user,
            @Nullable String password,
            @Nullable Properties driverProperties) {
        this.url = url;
        this.user = user;
        this.password = password;
        this.driverProperties = driverProperties;
    }

    /** PostgreSQL's driver prefers the URL's user to the one that it is given; the others do the opposite. */
    public static @Nullable String userOf(String url, @Nullable String given) {
        if (given != null && !url.contains(":postgresql:")) {
            return given;
        }
        Matcher beforeHost = BEFORE_HOST.matcher(url);
        if (beforeHost.lookingAt()) {
            return firstOf(beforeHost.group(1), beforeHost.group(2));
        }
        String named = null;
        boolean query = url.contains("?");
        // A password in braces may hold anything.
        Matcher parameter = (query ? IN_QUERY : AFTER_SEMICOLON).matcher(url.replaceAll("(?s)=\\{.*", ""));
        while (parameter.find()) {
            named = query ? decoded(parameter.group(1)) : parameter.group(1);
        }
        return firstOf(named, given);
    }

    @SuppressWarnings("JdkObsolete") // Java 8 has no overload that takes a Charset.
    private static String decoded(String text) {
        try {
            return URLDecoder.decode(text, "UTF-8");
        } catch (UnsupportedEncodingException | IllegalArgumentException malformed) {
            return text;
        }
    }

    /** As {@code user@database}, to name a pool that has no name. Null if neither is known. */
    public @Nullable String label() {
        String clean = url == null ? null : Secrets.withoutSecrets(url);
        String database = null;
        if (clean != null && !clean.endsWith(")")) {
            int start = Math.max(clean.lastIndexOf('/'), Math.max(clean.lastIndexOf(':'), clean.lastIndexOf('@')));
            database = firstOf(clean.substring(start + 1), null);
        }
        return user != null && database != null ? user + "@" + database : firstOf(database, user);
    }

    /** The first that is not empty. */
    public static @Nullable String firstOf(@Nullable Object preferred, @Nullable Object other) {
        Object chosen = preferred == null || preferred.toString().isEmpty() ? other : preferred;
        return chosen == null || chosen.toString().isEmpty() ? null : chosen.toString();
    }
}
