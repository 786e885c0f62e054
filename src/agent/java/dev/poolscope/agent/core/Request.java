package dev.poolscope.agent.core;

import java.util.HashMap;
import java.util.Map;

/** A client's message: a JSON object on one line, of texts, whole numbers and booleans. Nothing nests. */
final class Request {
    static final int MAX_LENGTH = 16_384;

    private final Map<String, Object> fields = new HashMap<>();
    private final String json;
    private int at;

    /** Throws {@link IllegalStateException} for anything else. */
    Request(String json) {
        this.json = json;
        require(json.length() <= MAX_LENGTH && next() == '{');
        char separator;
        do {
            require(next() == '"');
            String name = readText();
            require(next() == ':');
            fields.put(name, readValue());
            separator = next();
        } while (separator == ',');
        require(separator == '}' && at == json.length());
    }

    boolean has(String name) {
        return fields.containsKey(name);
    }

    String text(String name) {
        return field(name, String.class);
    }

    long number(String name) {
        return field(name, Long.class);
    }

    int count(String name) {
        long number = number(name);
        require(number == (int) number);
        return (int) number;
    }

    boolean flag(String name) {
        return field(name, Boolean.class);
    }

    private <T> T field(String name, Class<T> type) {
        Object value = fields.get(name);
        if (value == null || !type.isInstance(value)) {
            throw new IllegalStateException("The request to the agent lacks a valid " + name + ".");
        }
        return type.cast(value);
    }

    private Object readValue() {
        int start = at;
        if (next() == '"') {
            return readText();
        }
        while (at < json.length() && json.charAt(at) != ',' && json.charAt(at) != '}') {
            at++;
        }
        String word = json.substring(start, at);
        if (word.equals("true") || word.equals("false")) {
            return Boolean.valueOf(word);
        }
        try {
            return Long.valueOf(word);
        } catch (NumberFormatException e) {
            throw unreadable();
        }
    }

    private String readText() {
        StringBuilder text = new StringBuilder();
        for (char c = next(); c != '"'; c = next()) {
            text.append(c == '\\' ? readEscape() : c);
        }
        return text.toString();
    }

    private char readEscape() {
        char kind = next();
        if (kind != 'u') {
            int known = "\"\\/bfnrt".indexOf(kind);
            require(known >= 0);
            return "\"\\/\b\f\n\r\t".charAt(known);
        }
        int code = 0;
        for (int i = 0; i < 4; i++) {
            int digit = Character.digit(next(), 16);
            require(digit >= 0);
            code = code * 16 + digit;
        }
        return (char) code;
    }

    private char next() {
        require(at < json.length());
        return json.charAt(at++);
    }

    private static void require(boolean expected) {
        if (!expected) {
            throw unreadable();
        }
    }

    private static IllegalStateException unreadable() {
        return new IllegalStateException("The agent cannot read this request.");
    }
}
