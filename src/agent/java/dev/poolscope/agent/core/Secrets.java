package dev.poolscope.agent.core;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Keeps passwords in the process. A URL is rebuilt from the parts known to be harmless, not searched for bad ones. */
final class Secrets {
    private static final int MAX_URL_LENGTH = 4_000;
    private static final String HOST =
            "(?:(?:address=)?(?:\\((?:(?:host|port|type|protocol)=[\\w.:\\[\\]-]++,?)++\\))++"
                    + "|(?:[\\w.-]++|\\[[\\w:.%]++\\])(?::\\d{1,5})?)";
    private static final String PARAMETERS = "(?:[?;:][\\w.]++=.*|[?;])?";
    private static final Pattern ORACLE =
            Pattern.compile("(jdbc:oracle:\\w++:)(?:[^@\"]++|\"[^\"]*+\")*+(@[^?@\"]*+)" + PARAMETERS, Pattern.DOTALL);
    private static final Pattern NETWORK = Pattern.compile(
            "(jdbc:[\\w:-]+//)(?:[^/?;@]*+@)?(" + HOST + "(?:," + HOST + ")*+(?:/[\\w.$%~-]*+)?)" + PARAMETERS);
    private static final Pattern EMBEDDED =
            Pattern.compile("(jdbc:(?:h2|hsqldb|sqlite|derby):)((?:\\w++:)?[\\w./~-]*+)" + PARAMETERS);
    private static final Pattern SECRET_WORD = Pattern.compile("(?i)(?:password|passwd|pwd|secret|token)");
    private static final Pattern SECRET_PARAMETER = Pattern.compile(SECRET_WORD.pattern() + " *=([^&;]+)");

    private Secrets() {}

    /** Null for a URL of an unknown shape, in which a password could be anywhere. */
    static @Nullable String withoutSecrets(String url) {
        if (url.length() <= MAX_URL_LENGTH) {
            for (Pattern shape : Arrays.asList(ORACLE, NETWORK, EMBEDDED)) {
                Matcher parts = shape.matcher(url);
                if (parts.matches() && !SECRET_PARAMETER.matcher(parts.group(2)).find()) {
                    return parts.group(1) + parts.group(2);
                }
            }
        }
        return null;
    }

    /** For a driver's message, which may quote the URL or any property. */
    static String removeFrom(String message, Login login) {
        String clean = message.replaceAll("jdbc:\\S+", "its URL");
        for (Object secret : secretsOf(login)) {
            if (secret != null && !secret.toString().isEmpty()) {
                clean = clean.replace(secret.toString(), "****");
            }
        }
        return clean;
    }

    private static List<@Nullable Object> secretsOf(Login login) {
        List<@Nullable Object> secrets = new ArrayList<>();
        secrets.add(login.password);
        Matcher inUrl = SECRET_PARAMETER.matcher(String.valueOf(login.url));
        while (inUrl.find()) {
            secrets.add(inUrl.group(1));
        }
        Properties properties = login.driverProperties;
        if (properties != null) {
            properties.forEach((key, value) -> {
                if (SECRET_WORD.matcher(key.toString()).find()) {
                    secrets.add(value);
                }
            });
        }
        return secrets;
    }
}
