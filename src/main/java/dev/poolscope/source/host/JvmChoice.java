package dev.poolscope.source.host;

import dev.poolscope.source.host.ProcessTable.Entry;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.LongFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Picks the JVMs that a target means from those of one machine, and keeps to that meaning later. */
final class JvmChoice {
    private static final int MAX_NAMED = 8;

    /**
     * What matches now.
     *
     * @param skipped a sentence for each match that is left out
     */
    record Chosen(List<FoundJvm> jvms, List<String> skipped) {}

    private final String text;
    private final boolean byPid;
    private final String hint;
    private @Nullable Entry first;

    /**
     * Without a text it takes the only JVM, and from then on those of the same application.
     *
     * @param hint how a text is added to the target, up to where the text goes
     */
    JvmChoice(String text, boolean byPid, String hint) {
        this.text = text;
        this.byPid = byPid;
        this.hint = hint;
    }

    Chosen choose(ProcessTable table, String place, LongFunction<String> instanceName) {
        List<Entry> matches = table.list().stream().filter(this::matches).toList();
        if (first == null && text.isEmpty()) {
            List<Entry> reachable = matches.stream()
                    .filter(jvm -> table.asOwnerOf(jvm).isPresent())
                    .toList();
            // Process 1 is a container's application, whatever else runs beside it.
            if (reachable.size() > 1 && reachable.getFirst().pid() != 1) {
                return new Chosen(List.of(), List.of(several(reachable, place)));
            }
            matches = reachable.isEmpty() ? matches : reachable.subList(0, 1);
        }
        var jvms = new ArrayList<FoundJvm>();
        var skipped = new ArrayList<String>();
        for (Entry jvm : matches) {
            Optional<Machine> machine = table.asOwnerOf(jvm);
            if (machine.isEmpty()) {
                skipped.add("Process " + jvm.pid() + " (" + jvm.commandLine().application() + ") on " + place
                        + " belongs to " + jvm.user() + "; add the option " + HostTarget.option("sudo", jvm.user())
                        + " to the target, or log in as that user.");
            } else {
                first = first == null ? jvm : first;
                jvms.add(new FoundJvm(
                        machine.get(), jvm.pid(), jvm.startTicks(), jvm.user(), instanceName.apply(jvm.pid())));
            }
        }
        return new Chosen(jvms, skipped);
    }

    private boolean matches(Entry jvm) {
        if (byPid) {
            return String.valueOf(jvm.pid()).equals(text) && (first == null || first.startTicks() == jvm.startTicks());
        } else if (text.isEmpty()) {
            return first == null
                    || (first.uid() == jvm.uid()
                            && first.commandLine()
                                    .application()
                                    .equals(jvm.commandLine().application()));
        }
        return jvm.commandLine().contains(text);
    }

    private String several(List<Entry> jvms, String place) {
        String named = jvms.stream()
                .limit(MAX_NAMED)
                .map(jvm -> jvm.commandLine().application() + " (" + jvm.pid() + ")")
                .collect(Collectors.joining(", "));
        return jvms.size() + " JVMs run on " + place + ": " + named + (jvms.size() > MAX_NAMED ? " and more" : "")
                + ". Choose by a part of the command line, as in " + hint
                + HostTarget.encode(jvms.getFirst().commandLine().application()) + ".";
    }

    String whyNone(String place) {
        if (byPid) {
            return "No JVM runs as process " + text + " on " + place + ".";
        }
        return text.isEmpty()
                ? "No JVM" + (first == null ? "" : " of " + first.commandLine().application()) + " runs on " + place
                        + "."
                : "No JVM on " + place + " has '" + text + "' in its command line.";
    }
}
