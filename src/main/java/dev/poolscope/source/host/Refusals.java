package dev.poolscope.source.host;

import dev.poolscope.util.Fault;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;

/** Turns what another program wrote to its standard error into a fault. The first rule that matches counts. */
final class Refusals implements Function<String, Optional<Fault>> {
    private record Rule(String pattern, Fault.Kind kind, String message) {}

    private final List<Rule> rules = new ArrayList<>();

    Refusals on(String pattern, Fault.Kind kind, String message) {
        rules.add(new Rule(pattern, kind, message));
        return this;
    }

    @Override
    public Optional<Fault> apply(String errors) {
        return rules.stream()
                .filter(rule -> Pattern.compile(rule.pattern, Pattern.CASE_INSENSITIVE)
                        .matcher(errors)
                        .find())
                .findFirst()
                .map(rule -> new Fault(rule.kind, rule.message));
    }
}
