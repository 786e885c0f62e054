package dev.poolscope.alerts;

import dev.poolscope.findings.Finding;
import dev.poolscope.findings.FindingJson;
import dev.poolscope.util.Keys;
import dev.poolscope.util.Words;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/**
 * One thing to tell somebody.
 *
 * @param incident the same in the notice that opens an incident and in the one that ends it
 * @param time in epoch milliseconds
 * @param finding without literals; null unless it is raised or cleared
 */
public record Notice(
        Event event,
        String incident,
        long time,
        String title,
        String detail,
        @Nullable Finding finding) {
    /** Slack takes 3,000 characters in a section, and escaping makes up to five of one. */
    private static final int MAX_TEXT = 590;

    public enum Event {
        RAISED,
        CLEARED,
        SOURCE_LOST,
        SOURCE_BACK,
        TEST;

        public boolean opens() {
            return this == RAISED || this == SOURCE_LOST;
        }
    }

    public String text() {
        String label = switch (event) {
            case RAISED -> Objects.requireNonNull(finding).severity().label();
            case CLEARED -> "Cleared";
            case SOURCE_LOST -> "Lost";
            case SOURCE_BACK -> "Back";
            case TEST -> "Test";
        };
        return (label + ": " + title + ". " + detail)
                .replaceAll("\\p{Cc}+", " ")
                .strip();
    }

    /** One line. Slack shows the plain section, in which it makes no link, and uses {@code text} for its own notification. */
    byte[] json() {
        String text = inert(text());
        Map<String, @Nullable Object> fields = new LinkedHashMap<>();
        fields.put("text", text);
        fields.put("event", Keys.of(event));
        fields.put("incident", incident);
        fields.put("time", Instant.ofEpochMilli(time).toString());
        fields.put("finding", finding == null ? null : FindingJson.of(finding));
        fields.put("mrkdwn", false);
        fields.put("unfurl_links", false);
        fields.put(
                "blocks",
                List.of(Map.of("type", "section", "text", Map.of("type", "plain_text", "text", text, "emoji", false))));
        return (JsonMapper.shared().writeValueAsString(fields) + "\n").getBytes(StandardCharsets.UTF_8);
    }

    /** Slack's three escapes, and a zero-width space for the chats that act on a bare mention or address. */
    private static String inert(String text) {
        return Words.shortened(text, MAX_TEXT)
                .replace("&", "&amp;")
                .replace("<", "&lt;")
                .replace(">", "&gt;")
                .replaceAll("(?<![\\p{L}\\p{N}])@|:(?=//)", "$0\u200b");
    }
}
