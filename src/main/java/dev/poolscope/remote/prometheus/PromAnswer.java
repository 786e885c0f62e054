package dev.poolscope.remote.prometheus;

import dev.poolscope.model.Fault;
import dev.poolscope.model.Redaction;
import dev.poolscope.model.TargetException;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.databind.JsonNode;

/** Reads the answer to a {@link PromQuery}, one series at a time. */
final class PromAnswer {
    private static final int MOST_MOMENTS = 12;
    private static final int MOST_VALUES = 1_000_000;

    private final Reply reply;
    private final JsonParser parser;
    private final PoolKeys keys = new PoolKeys();
    private final NavigableMap<Long, Moment> moments = new TreeMap<>();
    private int values;

    PromAnswer(Reply reply, JsonParser parser) {
        this.reply = reply;
        this.parser = parser;
    }

    /** Oldest first. */
    Collection<Moment> moments(String server) {
        String status = "";
        String error = "";
        for (String name = parser.nextName(); name != null; name = parser.nextName()) {
            if (parser.nextToken() == JsonToken.START_OBJECT && name.equals("data")) {
                readData();
            } else {
                JsonNode value = reply.tree(parser);
                String text = value.isString() ? value.asString() : "";
                status = name.equals("status") ? text : status;
                error = name.equals("error") ? text : error;
            }
        }
        if (status.equals("error")) {
            throw new TargetException(
                    Fault.Kind.OTHER,
                    "Prometheus refused the query: "
                            + Redaction.scrub(error.substring(0, Math.min(300, error.length()))));
        } else if (!status.equals("success")) {
            reply.requireSuccess();
            throw new TargetException(Fault.Kind.BAD_ADDRESS, server + " has no Prometheus query API.");
        }
        return moments.values();
    }

    private void readData() {
        for (String name = parser.nextName(); name != null; name = parser.nextName()) {
            if (parser.nextToken() == JsonToken.START_ARRAY && name.equals("result")) {
                while (parser.nextToken() != JsonToken.END_ARRAY) {
                    add(reply.tree(parser));
                }
            } else {
                parser.skipChildren();
            }
        }
    }

    private void add(JsonNode result) {
        var labels = new HashMap<String, String>();
        result.path("metric")
                .properties()
                .forEach(label -> labels.put(label.getKey(), label.getValue().asString("")));
        String timed = labels.get(PromQuery.SCRAPE_TIME_LABEL);
        String name = timed == null ? labels.getOrDefault("__name__", "") : timed;
        SeriesNames.Meaning meaning = SeriesNames.meaningOf(name);
        if (meaning == null) {
            return;
        }
        PoolKey key = keys.of(meaning.scheme(), labels);
        for (JsonNode point : result.has("value") ? List.of(result.path("value")) : result.path("values")) {
            Moment moment = moments.computeIfAbsent(
                    Math.round(point.path(0).asDouble(0) * 1_000),
                    time -> new Moment(time, new PoolCollector(keys), new HashMap<>()));
            double value = Series.number(point.path(1).asString(""));
            if (timed == null) {
                moment.series().add(key, meaning, new Series(name, labels, value));
            } else {
                moment.scrapeTimes().put(key, Math.round(value * 1_000));
            }
            values++;
            if (values > MOST_VALUES || moments.size() > MOST_MOMENTS) {
                throw new TargetException(
                        Fault.Kind.OTHER,
                        "Prometheus answered with more than 1,000,000 values, or for more than 12 moments.");
            }
        }
    }
}
