package dev.poolscope.util;

import java.util.Collections;
import java.util.HashSet;
import java.util.Locale;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Removes passwords from text that may quote a URL. */
public final class Redaction {
    /** In a query string a semicolon is part of the value; elsewhere it ends the setting. */
    private static final Pattern QUERY_PARAMETER =
            Pattern.compile("(?i)([?&][\\w.]{0,64}(?:password|passwd|pwd|secret|token)=)[^&\\s]*");

    private static final Pattern PARAMETER =
            Pattern.compile("(?i)((?:password|passwd|pwd|secret|token)=)(?:\\{[^}]{0,512}}+)?[^&;\\s]*");
    private static final Pattern USER_INFO = Pattern.compile("(://[^/:@\\s]{0,256}:)(?:[^\\s?]|\\?(?!\\w+=)){0,512}@");
    private static final Pattern ORACLE_LOGIN = Pattern.compile(
            "(?i)(jdbc:(?:[\\w-]{1,16}:){0,5}?oracle:\\w{1,8}:[^/@\\s]{1,256}/)(\"[^\"]{0,512}\"|[^@]{0,512}(?=@)|[^\\s']*)");
    private static final Pattern BEFORE_HOST = Pattern.compile("(?s)^([\\w+:]{1,64}://)?.*@");

    private static final Pattern SECRET_KEY =
            Pattern.compile("(?i)(password|passwd|passphrase|pwd|secret|secret_?key|token)\\d?$");

    private static final Pattern WORD = Pattern.compile("[\\p{L}\\p{N}]++");
    private static final Pattern QUOTED_OR_TOKEN = Pattern.compile("\"[^\"]*+\"|\\S++");

    private Redaction() {}

    /**
     * A server's message about a statement, without what it repeats of that statement's literals and comments. The server
     * may decode or cut what it quotes, so a quotation stays only if all its words are in the rest of the statement.
     */
    public static String withoutLiterals(String message, String sql) {
        Set<String> harmless = words(SqlLexer.normalize(sql).orElse(""));
        Set<String> hidden = words(sql);
        hidden.removeAll(harmless);
        if (hidden.isEmpty()) {
            return message;
        }
        return QUOTED_OR_TOKEN.matcher(message).replaceAll(match -> {
            Set<String> words = words(match.group());
            boolean quoted = match.group().contains("\"") || match.group().contains("'");
            boolean safe = quoted ? harmless.containsAll(words) : Collections.disjoint(words, hidden);
            return safe ? Matcher.quoteReplacement(match.group()) : "****";
        });
    }

    /** A server's message without the quotations that share a word with one of the values. */
    public static String withoutValues(String message, Stream<String> values) {
        if (!message.contains("\"") && !message.contains("'")) {
            return message;
        }
        String all = values.collect(Collectors.joining(" "));
        Set<String> hidden = words(all);
        return Pattern.compile(quotation('"', all) + "|(?<!\\w)" + quotation('\'', all), Pattern.DOTALL)
                .matcher(message)
                .replaceAll(match -> {
                    // Part of a word matches no value.
                    boolean cut = !hidden.isEmpty() && match.group().endsWith("…");
                    return cut || !Collections.disjoint(words(match.group()), hidden) ? "****" : "$0";
                });
    }

    /** It runs to the end of the message if that was cut short, or a value has the quote, which servers do not escape. */
    private static String quotation(char quote, String values) {
        return values.indexOf(quote) >= 0 ? quote + ".*+" : quote + "[^" + quote + "]*+" + quote + "?";
    }

    private static Set<String> words(String text) {
        return WORD.matcher(text.toLowerCase(Locale.ROOT))
                .results()
                .map(MatchResult::group)
                .collect(Collectors.toCollection(HashSet::new));
    }

    /** Whether a property of this name, such as {@code sslpassword}, holds a secret. */
    public static boolean isSecretKey(String key) {
        return SECRET_KEY.matcher(key).find();
    }

    /** For quoting an address that could not be read, in which anything before the last @ may be a password. */
    public static String address(String typed) {
        return BEFORE_HOST.matcher(scrub(typed)).replaceFirst("$1****@");
    }

    public static String scrub(String text) {
        String scrubbed = ORACLE_LOGIN.matcher(text).replaceAll("$1****");
        scrubbed = QUERY_PARAMETER.matcher(scrubbed).replaceAll("$1****");
        scrubbed = PARAMETER.matcher(scrubbed).replaceAll("$1****");
        return USER_INFO.matcher(scrubbed).replaceAll("$1****@");
    }
}
