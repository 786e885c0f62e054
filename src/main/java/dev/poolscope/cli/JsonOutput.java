package dev.poolscope.cli;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.poolscope.load.Times;
import dev.poolscope.pool.PoolInfo;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.StreamWriteFeature;
import tools.jackson.databind.json.JsonMapper;

/** The {@code --json} option, and the one writer of the commands' JSON. */
final class JsonOutput {
    @Option(names = "--json", description = "Print only the result, as one JSON object.")
    boolean enabled;

    @Spec(Spec.Target.MIXEE)
    CommandSpec command;

    /** A JSON object whose fields keep their order. Doubles are rounded, and enums are written as in too-small. */
    record Fields(@JsonValue Map<String, @Nullable Object> values) {
        Fields put(String name, @Nullable Object value) {
            values.put(
                    name,
                    switch (value) {
                        case Double number -> number(number);
                        case Enum<?> constant ->
                            constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
                        case OptionalInt number -> number.isPresent() ? Integer.valueOf(number.getAsInt()) : null;
                        case Times times ->
                            object().put("mean", times.mean())
                                    .put("p50", times.p50())
                                    .put("p95", times.percentile(95))
                                    .put("p99", times.p99())
                                    .put("max", times.max());
                        case null, default -> value;
                    });
            return this;
        }
    }

    static Fields object() {
        return new Fields(new LinkedHashMap<>());
    }

    /** Starts an object with the fields that say which pool it is about. A service's pool has no instance. */
    static Fields about(PoolInfo pool) {
        return object().put("source", pool.source())
                .put("pool", pool.id().name())
                .put("service", pool.origin().service())
                .put("instance", pool.origin().instance());
    }

    /** To three decimals. An unknown value is null, since JSON has no NaN. */
    static @Nullable Double number(double value) {
        return Double.isFinite(value) ? Math.round(value * 1_000) / 1_000.0 : null;
    }

    /** Prints a record, a map or {@link Fields}. */
    void print(Object result) {
        finish(start().writePOJO(result));
    }

    /** For a result that is written piece by piece; end it with {@link #finish}. */
    JsonGenerator start() {
        return JsonMapper.shared()
                .writerWithDefaultPrettyPrinter()
                .without(StreamWriteFeature.AUTO_CLOSE_TARGET)
                .createGenerator(terminal().out());
    }

    void finish(JsonGenerator generator) {
        generator.close();
        terminal().out().println();
    }

    private Terminal terminal() {
        return ((Subcommand) command.userObject()).terminal();
    }
}
