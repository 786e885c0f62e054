package dev.poolscope.source.host;

import dev.poolscope.util.Fault;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;

/** Turns what another program wrote to its standard error into a fault. The first rule that matches counts. */
final class Refusals implements Function<String, Optional<Fault>> {
    /** What needs no command on the far side, worded to follow "or". */
    static final String OTHER_ROUTES = "use its metrics page, Prometheus, or its JMX port with jmx://host:port.";

    private record Rule(String pattern, Fault.Kind kind, String message) {}

    private final List<Rule> rules = new ArrayList<>();

    Refusals on(String pattern, Fault.Kind kind, String message) {
        rules.add(new Rule(pattern, kind, message));
        return this;
    }

    Refusals withoutShell(String place) {
        return on(
                "\\bsh[\"`']?:? (executable file )?not found|\\bsh\"?: .*no such file",
                Fault.Kind.DENIED,
                "There is no shell in " + place + "; use an image that has sh, or start the application with"
                        + " -javaagent and use its JMX port with jmx://host:port, or use its metrics page.");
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
