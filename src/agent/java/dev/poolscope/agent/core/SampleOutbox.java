package dev.poolscope.agent.core;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The samples that one client has not read. Each text and stack is sent once, and named by its number after that. */
final class SampleOutbox {
    private static final int MAX_SAMPLES = 4_096;
    private static final int MAX_STACKS = 1_000;
    private static final int MAX_TEXT_CHARS = 500_000;

    private final Map<Object, Integer> texts = new HashMap<>();
    private final Map<List<Integer>, Integer> stacks = new HashMap<>();
    private final List<String> newTexts = new ArrayList<>();
    private final List<List<Integer>> newStacks = new ArrayList<>();
    private final List<Json> samples = new ArrayList<>();
    private int textChars;
    private boolean renumbered = true;

    /** Drops the sample if the client has fallen far behind. */
    void add(BorrowSample sample, long now) {
        if (samples.size() >= MAX_SAMPLES || textChars > 2 * MAX_TEXT_CHARS) {
            return;
        }
        Thread holder = sample.holder;
        String sql = sample.sql;
        samples.add(new Json()
                .put("pool", sample.pool)
                .put("connection", sample.connectionId)
                .put("borrow", sample.borrow)
                .put("clockMs", now / 1_000_000)
                .put("weightMicros", sample.weightNanos / 1_000)
                .put("heldMicros", sample.heldNanos / 1_000)
                .put("thread", holder == null ? null : Threads.name(holder))
                .put("likely", ifTrue(sample.likely))
                .put("abandoned", ifTrue(sample.abandoned))
                .put("inDriver", ifTrue(sample.inDriver))
                .put("inTransaction", sample.inTransaction)
                .put("stack", numberOf(sample.stack))
                .put("unusedSite", sample.unusedSite.length == 0 ? null : numberOf(sample.unusedSite))
                .put(
                        "sql",
                        sql == null
                                ? null
                                : numberOfText(sql.substring(0, Math.min(sql.length(), Json.MAX_TEXT_LENGTH))))
                .put("executions", sample.executions));
    }

    /** A client that missed a reply lacks numbers that the waiting samples use, so it asks to {@code restart}. */
    Json take(boolean restart) {
        if (restart) {
            clear(true);
        }
        Json reply = new Json()
                .put("clockMs", System.nanoTime() / 1_000_000)
                .put("renumbered", renumbered)
                .put("texts", newTexts)
                .put("stacks", newStacks)
                .put("samples", samples);
        clear(stacks.size() > MAX_STACKS || textChars > MAX_TEXT_CHARS);
        return reply;
    }

    private void clear(boolean renumber) {
        newTexts.clear();
        newStacks.clear();
        samples.clear();
        renumbered = renumber;
        if (renumber) {
            texts.clear();
            stacks.clear();
            textChars = 0;
        }
    }

    private Integer numberOf(StackTraceElement[] stack) {
        List<Integer> frames = new ArrayList<>(stack.length);
        for (StackTraceElement frame : stack) {
            frames.add(numberOfText(frame));
        }
        Integer number = stacks.get(frames);
        if (number == null) {
            number = stacks.size();
            stacks.put(frames, number);
            newStacks.add(frames);
        }
        return number;
    }

    private Integer numberOfText(Object frameOrSql) {
        Integer number = texts.get(frameOrSql);
        if (number == null) {
            String text =
                    frameOrSql instanceof String ? (String) frameOrSql : Stacks.text((StackTraceElement) frameOrSql);
            number = texts.size();
            texts.put(frameOrSql, number);
            newTexts.add(text);
            textChars += text.length();
        }
        return number;
    }

    private static @Nullable Boolean ifTrue(boolean flag) {
        return flag ? Boolean.TRUE : null;
    }
}
