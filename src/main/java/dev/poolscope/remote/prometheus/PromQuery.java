package dev.poolscope.remote.prometheus;

import dev.poolscope.model.BadInputException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.regex.Pattern;

/** Asks a Prometheus server for every pool series, together with the time at which each pool was scraped. */
final class PromQuery {
    static final String SCRAPE_TIME_LABEL = "poolscope_scrape_time";

    private static final String MATCHER = "\\s*[a-zA-Z_]\\w*+\\s*(?:=~|!~|!=|=)\\s*\"(?:[^\"\\\\\\n]++|\\\\.)*+\"\\s*";
    private static final Pattern MATCHERS = Pattern.compile(MATCHER + "(?:," + MATCHER + ")*+");
    private static final int LONGEST_SELECTOR = 500;

    private final HttpEndpoint endpoint;
    private final String expression;

    PromQuery(HttpEndpoint endpoint, String selector) {
        this.endpoint = endpoint;
        String matchers = matchers(selector);
        var query = new StringJoiner(" or ");
        query.add("{" + SeriesNames.matchers() + "," + matchers + "}");
        for (String maximum : SeriesNames.maxima()) {
            query.add("label_replace(timestamp(%s{%s}),\"%s\",\"%s\",\"\",\"\")"
                    .formatted(maximum, matchers, SCRAPE_TIME_LABEL, maximum));
        }
        this.expression = query.toString();
    }

    /** Only label matchers pass, so that a selector cannot become a query of its own. */
    private static String matchers(String selector) {
        if (selector.isBlank()) {
            return "";
        }
        String matchers = selector.strip().replaceFirst("^\\{(.*)}$", "$1");
        if (matchers.length() > LONGEST_SELECTOR || !MATCHERS.matcher(matchers).matches()) {
            throw new BadInputException(
                    "The selector must be label matchers such as namespace=\"shop\",job=~\"api.*\", in at most "
                            + LONGEST_SELECTOR + " characters.");
        }
        return matchers;
    }

    Optional<Moment> now() {
        return ask("query", List.of()).stream().findFirst();
    }

    /** Oldest first. */
    Collection<Moment> range(long from, long to, long step) {
        return ask(
                "query_range",
                List.of(
                        "start=" + Instant.ofEpochMilli(from),
                        "end=" + Instant.ofEpochMilli(to),
                        "step=" + step + "ms"));
    }

    private Collection<Moment> ask(String operation, List<String> times) {
        String path = endpoint.path().replaceFirst("(/api/v1)?/?$", "") + "/api/v1/" + operation;
        var parameters = new ArrayList<>(times);
        parameters.add(HttpEndpoint.parameter("query", expression));
        return endpoint.inTime(() -> endpoint.get(path, parameters, "application/json", reply -> {
            if (!reply.isJson()) {
                reply.requireSuccess();
            }
            return reply.json(parser -> new PromAnswer(reply, parser).moments(endpoint.toString()));
        }));
    }
}
