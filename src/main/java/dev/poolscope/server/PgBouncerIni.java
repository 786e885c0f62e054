package dev.poolscope.server;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The lines of a pgbouncer.ini, by section and name. They may hold passwords.
 *
 * @param includes the numbers of its %include lines, which are not followed
 */
public record PgBouncerIni(Map<String, Map<String, Line>> sections, List<Integer> includes) {
    /** The entry for every database that has none of its own. */
    public static final String FALLBACK = "*";

    private static final Pattern SETTING = Pattern.compile("(?:\"((?:[^\"]++|\"\")*+)\"|([^\\s=;#]++))\\s*+=\\s*+(.*)");
    private static final Pattern PARAMETER =
            Pattern.compile("\\G\\s*+(\\w++)\\s*+=\\s*+(?:'((?:[^']++|'')*+)'|(\\S*+))");

    public record Line(int number, String value) {
        /** Of a database or a user, as in {@code host=db pool_size=5}. */
        public Map<String, String> parameters() {
            var parameters = new HashMap<String, String>();
            PARAMETER
                    .matcher(value)
                    .results()
                    .forEach(match -> parameters.put(
                            match.group(1).toLowerCase(Locale.ROOT),
                            match.group(2) == null
                                    ? match.group(3)
                                    : match.group(2).replace("''", "'")));
            return parameters;
        }

        /** Whether all of it is parameters. */
        public boolean isParameters() {
            return PARAMETER.matcher(value).replaceAll("").isBlank();
        }

        @Override
        public String toString() {
            return "line " + number;
        }
    }

    public static PgBouncerIni parse(String text) {
        var sections = new HashMap<String, Map<String, Line>>();
        var includes = new ArrayList<Integer>();
        String section = "";
        int number = 0;
        for (String line : text.replace("\uFEFF", "")
                .replace('\u00a0', ' ')
                .lines()
                .map(String::strip)
                .toList()) {
            number++;
            Matcher setting = SETTING.matcher(line);
            if (line.startsWith("%include")) {
                includes.add(number);
            } else if (line.startsWith("[")) {
                section = line.substring(1).split("]", 2)[0].toLowerCase(Locale.ROOT);
            } else if (setting.matches()) {
                String name = setting.group(1) == null
                        ? setting.group(2)
                        : setting.group(1).replace("\"\"", "\"");
                sections.computeIfAbsent(section, _ -> new LinkedHashMap<>())
                        .put(
                                section.equals("pgbouncer") ? name.toLowerCase(Locale.ROOT) : name,
                                new Line(number, setting.group(3)));
            }
        }
        return new PgBouncerIni(sections, includes);
    }

    public Map<String, Line> section(String name) {
        return sections.getOrDefault(name, Map.of());
    }

    public String setting(String name, String fallback) {
        Line line = section("pgbouncer").get(name);
        return line == null ? fallback : line.value();
    }
}
