package dev.poolscope.capture;

import dev.poolscope.source.Transcript;
import dev.poolscope.util.Durations;
import dev.poolscope.util.SqlMask;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** Writes one script, and its rows of values, for passes of one shape. */
final class ScriptWriter {
    /** A shorter pause is added to the next one, since no timer would keep it. */
    private static final long MIN_PAUSE_NANOS = 100_000;
    /** Each sleep overshoots a little, so short ones are gathered up to the end of their transaction. */
    private static final long MIN_PAUSE_BETWEEN_STATEMENTS_NANOS = 1_000_000;

    private final List<Pass> passes;
    private final boolean returnsKeys;
    private final List<ObjectNode> rows;
    private final long[] owedNanos;
    private final List<String> lines = new ArrayList<>();
    private final VariableNames names = new VariableNames();
    private final KeyFlow keys = new KeyFlow();
    /** For each key's variable, what fetches it, to be run once a statement uses it. */
    private final Map<String, Runnable> fetches = new HashMap<>();

    ScriptWriter(List<Pass> passes, boolean returnsKeys) {
        this.passes = passes;
        this.returnsKeys = returnsKeys;
        rows = passes.stream().map(_ -> JsonNodeFactory.instance.objectNode()).toList();
        owedNanos = new long[passes.size()];
    }

    /** Throws {@link NotReplayable}. */
    ScriptDraft write() {
        List<Pass.Run> model = passes.getFirst().runs();
        for (int i = 0; i < model.size(); i++) {
            int index = i;
            List<Pass.Run> runs =
                    passes.stream().map(pass -> pass.runs().get(index)).toList();
            Transcript.Entry entry = model.get(i).first().entry();
            for (int pass = 0; pass < runs.size(); pass++) {
                owedNanos[pass] += runs.get(pass).calls().stream()
                        .mapToLong(call -> call.entry().pauseNanos())
                        .sum();
            }
            pause(entry.kind() == Transcript.Kind.SQL ? MIN_PAUSE_BETWEEN_STATEMENTS_NANOS : MIN_PAUSE_NANOS);
            if (entry.kind() == Transcript.Kind.SQL) {
                statement(runs);
            } else {
                lines.add((entry.kind() + " " + entry.sql()).strip() + ";");
            }
        }
        for (int pass = 0; pass < passes.size(); pass++) {
            owedNanos[pass] += passes.get(pass).borrow().lastPauseNanos();
        }
        pause(lines.isEmpty() ? 0 : MIN_PAUSE_NANOS);
        String title = model.stream()
                .filter(run -> run.first().entry().kind() == Transcript.Kind.SQL)
                .map(run -> run.first().outline())
                .max(Comparator.comparing(outline -> !outline.table().isEmpty()))
                .map(Outline::title)
                .orElse("no-sql");
        double heldMs = passes.stream()
                        .mapToLong(pass -> pass.borrow().heldNanos())
                        .average()
                        .orElseThrow()
                / 1e6;
        return new ScriptDraft(title, passes.size(), heldMs, lines, rows);
    }

    private void pause(long minMeanNanos) {
        double mean = Arrays.stream(owedNanos).average().orElseThrow();
        if (mean >= minMeanNanos) {
            String variable = names.next("pause");
            for (int pass = 0; pass < owedNanos.length; pass++) {
                rows.get(pass).put(variable, Math.max(0, owedNanos[pass]) / 1_000);
            }
            Arrays.fill(owedNanos, 0);
            lines.add("-- The application keeps the connection for " + Durations.describe(mean / 1e6) + " on average.");
            lines.add("\\sleep :" + variable + " us");
        }
    }

    private void statement(List<Pass.Run> runs) {
        Pass.Run model = runs.getFirst();
        Outline outline = model.first().outline();
        String indent = model.isLoop() ? "  " : "";
        List<List<ObjectNode>> targets =
                model.isLoop() ? openLoop(runs) : rows.stream().map(List::of).toList();
        var fillings = new ArrayList<String>();
        var unique = new TreeMap<Integer, String>();
        var offers = new ArrayList<Runnable>();
        for (int i = 0; i < outline.holes().size(); i++) {
            int index = i;
            Outline.Hole hole = outline.holes().get(i);
            List<List<JsonNode>> values = runs.stream()
                    .map(run -> run.calls().stream()
                            .map(call -> call.values().get(index))
                            .toList())
                    .toList();
            Optional<String> source = keys.sourceOf(hole.name(), outline.table(), values);
            if (source.isPresent()) {
                Optional.ofNullable(fetches.remove(source.get())).ifPresent(Runnable::run);
                fillings.add(":" + source.get());
            } else if (isConstant(hole, values)) {
                fillings.add(Objects.requireNonNull(hole.literal()));
            } else {
                String variable = names.next(hole.name());
                fillings.add(":" + variable);
                store(variable, values, targets);
                if (hole.column() != null) {
                    unique.merge(hole.tuple(), " " + hole.column() + "=:" + variable, String::concat);
                    List<String> texts = values.stream()
                            .map(ofPass -> KeyFlow.text(ofPass.getFirst()))
                            .toList();
                    offers.add(() -> keys.offerInserted(variable, hole.name(), outline.table(), texts));
                }
            }
        }
        unique.values().forEach(columns -> lines.add(indent + "\\unique " + outline.table() + columns));
        String sql = outline.filled(fillings);
        lines.add(indent + sql + ";");
        if (model.isLoop()) {
            lines.add("\\endeach");
        } else {
            offerKey(runs, sql);
            offers.forEach(Runnable::run);
        }
    }

    private static boolean isConstant(Outline.Hole hole, List<List<JsonNode>> values) {
        return hole.literal() != null
                && hole.column() == null
                && !hole.literal().matches("(?s).*(:[\\p{L}_]|\r).*")
                && values.stream().flatMap(List::stream).distinct().count() == 1;
    }

    private static void store(String variable, List<List<JsonNode>> values, List<List<ObjectNode>> targets) {
        for (int pass = 0; pass < values.size(); pass++) {
            for (int call = 0; call < values.get(pass).size(); call++) {
                targets.get(pass).get(call).set(variable, values.get(pass).get(call));
            }
        }
    }

    private List<List<ObjectNode>> openLoop(List<Pass.Run> runs) {
        String variable = names.next("rows");
        lines.add("\\each :" + variable + (runs.getFirst().isBatch() ? " batch" : ""));
        var targets = new ArrayList<List<ObjectNode>>();
        for (int pass = 0; pass < runs.size(); pass++) {
            ArrayNode list = rows.get(pass).putArray(variable);
            targets.add(
                    runs.get(pass).calls().stream().map(_ -> list.addObject()).toList());
        }
        return targets;
    }

    private void offerKey(List<Pass.Run> runs, String sql) {
        Transcript.Key key = runs.getFirst().first().entry().key();
        if (key == null) {
            return;
        }
        String prefix = names.next("new").replace("_", "") + "_";
        String variable = prefix + key.column();
        int line = lines.size() - 1;
        fetches.put(variable, () -> {
            if (!key.column().matches("\\w+")) {
                throw new NotReplayable(Transcript.Obstacle.UNWRITABLE);
            } else if (key.generated() && !returnsKeys) {
                throw new NotReplayable(Transcript.Obstacle.KEY);
            }
            boolean asks = !key.generated() || SqlMask.mask(sql).matches("(?is).*\\breturning\\b.*");
            lines.set(line, sql + (asks ? "" : " RETURNING \"" + key.column() + "\"") + " \\aset " + prefix);
        });
        keys.offerKey(
                variable,
                runs.getFirst().first().outline().table(),
                runs.stream()
                        .map(run -> Objects.requireNonNull(run.first().entry().key())
                                .value())
                        .toList());
    }
}
