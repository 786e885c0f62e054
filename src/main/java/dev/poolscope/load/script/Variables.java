package dev.poolscope.load.script;

import dev.poolscope.util.BadInputException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One caller's variables and its random numbers. Not thread-safe. */
public final class Variables {
    static final String NAME = "[A-Za-z_\\x{80}-\\x{10FFFF}][\\w\\x{80}-\\x{10FFFF}]*+";
    private static final Pattern VALID_NAME = Pattern.compile(NAME);

    private final Map<String, Value> values = new HashMap<>();
    private final RandomGenerator random;

    /** Starts with pgbench's automatic variables, which {@code defined} overrides. */
    public Variables(int clientId, long seed, Map<String, String> defined) {
        random = new SplittableRandom(new SplittableRandom(seed + clientId).nextLong());
        set("client_id", new Value.Int(clientId));
        set("scale", new Value.Int(1));
        set("random_seed", new Value.Int(seed));
        set("default_seed", new Value.Int(new SplittableRandom(~seed).nextLong()));
        defined.forEach((name, text) -> {
            var given = new Value.Text(text, false);
            // Parse it once now, unless that would change its text, as with 007.
            set(name, given.typed().filter(typed -> typed.text().equals(text)).orElse(given));
        });
    }

    public static String checkedName(String name) {
        if (!VALID_NAME.matcher(name).matches()) {
            throw new BadInputException("'" + name + "' is not a variable name; use letters, digits and underscores.");
        }
        return name;
    }

    public void set(String name, Value value) {
        values.put(name, value);
    }

    public @Nullable Value find(String name) {
        return values.get(name);
    }

    /** The texts that came from files of rows, which may be personal data. */
    public Stream<String> drawnTexts() {
        return values.values().stream().flatMap(Variables::drawnTexts);
    }

    private static Stream<String> drawnTexts(Value value) {
        return switch (value) {
            case Value.Bound(RowFile.Untyped(String text)) -> Stream.of(text);
            case Value.Bound bound -> Stream.of(bound.text());
            case Value.Rows(List<Map<String, Value>> rows) ->
                rows.stream().flatMap(row -> row.values().stream()).flatMap(Variables::drawnTexts);
            default -> Stream.empty();
        };
    }

    public RandomGenerator random() {
        return random;
    }

    Value require(String name) {
        Value value = values.get(name);
        if (value == null) {
            throw new BadInputException("the variable :" + name + " is not set.");
        }
        return value;
    }

    /** The value for use in an expression. */
    Value typed(String name) {
        Value value = require(name);
        if (value instanceof Value.Bound(Object drawn)) {
            value = switch (drawn) {
                case Integer number -> new Value.Int(number);
                case RowFile.SqlNull _ -> new Value.Null();
                default -> new Value.Text(drawn.toString(), true);
            };
        }
        if (value instanceof Value.Text text) {
            return text.typed()
                    .orElseThrow(() -> new BadInputException("the variable :" + name + " does not hold a number."));
        }
        return value;
    }
}
