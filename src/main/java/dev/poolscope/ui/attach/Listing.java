package dev.poolscope.ui.attach;

import dev.poolscope.change.Attaching;
import dev.poolscope.source.host.Application;
import dev.poolscope.source.host.Applications;
import dev.poolscope.util.Words;
import dev.poolscope.workspace.Secrets;
import dev.poolscope.workspace.SourceSpec;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What runs in one place.
 *
 * @param processes the same one by one, on this machine only
 */
record Listing(List<Application> applications, List<Attaching.LocalProcess> processes) {
    static final Listing EMPTY = new Listing(List.of(), List.of());

    /**
     * An application, or one process.
     *
     * @param subject what the agent would be loaded into
     */
    record Row(
            String name,
            List<String> instances,
            String detail,
            String main,
            @Nullable String obstacle,
            String subject,
            SourceSpec source) {}

    /** It blocks, and may ask for a passphrase. */
    static Listing of(Place place, String address, Secrets secrets) {
        return new Listing(
                Applications.list(address, secrets), place == Place.LOCAL ? Attaching.processes() : List.of());
    }

    /** Single processes are listed for a pid, and for plain JMX, which follows no service. */
    List<Row> matching(String filter, boolean withAgent) {
        String wanted = filter.strip().toLowerCase(Locale.ROOT);
        Stream<Row> rows = !processes.isEmpty() && (!withAgent || wanted.matches("\\d+"))
                ? processes.stream().map(process -> rowOf(process, withAgent))
                : applications.stream().map(Listing::rowOf);
        return rows.filter(
                        row -> String.join(" ", row.name(), row.detail(), row.main(), String.join(" ", row.instances()))
                                .toLowerCase(Locale.ROOT)
                                .contains(wanted))
                .toList();
    }

    private static Row rowOf(Attaching.LocalProcess process, boolean withAgent) {
        return new Row(
                process.name(),
                List.of(String.valueOf(process.pid())),
                process.user(),
                "",
                process.obstacle(),
                "process " + process.pid(),
                process.source(withAgent));
    }

    private static Row rowOf(Application application) {
        return new Row(
                application.name(),
                application.instances(),
                application.detail(),
                application.main(),
                application.obstacle(),
                Words.count(application.instances().size(), "replica") + " of " + application.name()
                        + ", and any that it finds later",
                new SourceSpec(application.name(), application.targets(), null, Map.of()));
    }
}
