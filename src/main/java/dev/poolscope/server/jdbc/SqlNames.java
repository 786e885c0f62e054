package dev.poolscope.server.jdbc;

import dev.poolscope.util.BadInputException;
import dev.poolscope.util.SqlMask;
import java.util.HashSet;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds everything in SQL that may name something on the server. When in doubt, it includes a word. */
public final class SqlNames {
    private static final Pattern TOKEN = Pattern.compile(
            "([A-Za-z_\\x{80}-\\x{10FFFF}][\\w$\\x{80}-\\x{10FFFF}]*+)|('++)|([-+*/<>=~!@#%^&|`?]++)|\\S");
    private static final Pattern QUOTED_NAME = Pattern.compile("\"((?:[^\"]++|\"\")*+)\"");
    private static final Pattern CAPITALS = Pattern.compile("[A-Z]+");
    private static final Set<String> COMPARING_WORDS =
            Set.of("in", "between", "like", "ilike", "similar", "case", "nullif", "distinct", "using", "natural");

    public enum Use {
        /** Before a bracket. */
        CALL,
        /** After a dot, where PostgreSQL reads {@code x.f} as {@code f(x)}. */
        FIELD,
        WORD,
        /** A run of operator signs. */
        OPERATOR
    }

    /**
     * One name, in lower case unless it was quoted.
     *
     * @param qualifier the name before its dot; else empty
     */
    public record Name(Use use, String qualifier, String text) {}

    private SqlNames() {}

    public static Set<Name> in(String sql) {
        var names = new HashSet<Name>();
        scan(sql, SqlMask.mask(sql), names);
        if (sql.contains("\\'")) {
            // Where such a text ends depends on a server setting, so what looks like text may be code.
            String bare = sql.replace('\'', ' ').replace("\"", "");
            scan(bare, bare, names);
        }
        return names;
    }

    private static void scan(String sql, String code, Set<Name> names) {
        Matcher token = TOKEN.matcher(code);
        Matcher quoted = QUOTED_NAME.matcher(sql);
        Name last = null;
        String qualifier = null;
        for (int at = 0; token.find(at); ) {
            at = token.end();
            String word = token.group(1) == null ? null : folded(token.group(1));
            if (token.group(2) != null && quoted.region(token.start(), at).lookingAt()) {
                if (sql.regionMatches(true, token.start() - 2, "u&", 0, 2)) {
                    throw new BadInputException("a U&\"…\" name cannot be checked, and this load is read-only.");
                }
                word = quoted.group(1).replace("\"\"", "\"");
            }
            if (word != null) {
                last = qualifier == null ? new Name(Use.WORD, "", word) : new Name(Use.FIELD, qualifier, word);
                names.add(last);
                qualifier = null;
                if (COMPARING_WORDS.contains(word)) {
                    names.add(new Name(Use.OPERATOR, "", "<= >= <> !~~* !~"));
                }
                continue;
            } else if (token.group(3) != null) {
                names.add(new Name(Use.OPERATOR, "", token.group(3).replace("!=", "!= <>")));
            } else if (last != null && token.group().equals("(")) {
                names.add(new Name(Use.CALL, last.qualifier, last.text));
            }
            qualifier = !token.group().equals(".") ? null : last == null ? "" : last.text;
            last = null;
        }
    }

    /** PostgreSQL folds only ASCII letters. */
    private static String folded(String word) {
        return CAPITALS.matcher(word).replaceAll(run -> run.group().toLowerCase(Locale.ROOT));
    }
}
