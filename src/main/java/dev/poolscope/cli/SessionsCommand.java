package dev.poolscope.cli;

import dev.poolscope.app.Workbench;
import dev.poolscope.monitor.FleetSnapshot;
import dev.poolscope.server.ServerState;
import dev.poolscope.sessions.Hidden;
import dev.poolscope.sessions.SessionCsv;
import dev.poolscope.sessions.SessionService;
import dev.poolscope.sessions.SessionSummary;
import dev.poolscope.util.BadInputException;
import dev.poolscope.util.Fault;
import dev.poolscope.util.SqlForm;
import dev.poolscope.util.TargetException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "sessions", description = "Show a server's clients, statements, blocking tree and sessions.")
final class SessionsCommand extends Subcommand {
    private static final Duration SAMPLE_TIMEOUT = Duration.ofSeconds(10);

    @Mixin
    TargetOptions target;

    @Mixin
    Consent consent;

    @Option(
            names = "--duration",
            paramLabel = "TIME",
            description = "Sample each second for this long, to rank statements (default: one sample).")
    Duration duration = Duration.ZERO;

    @Option(names = "--sql", description = "Print the sessions' statements whole, with their literals and comments.")
    boolean sql;

    @Mixin
    CsvOptions csv;

    @Mixin
    RecordOptions record;

    @Mixin
    JsonOutput json;

    @Override
    public Integer call() {
        csv.check();
        record.check(csv);
        target.refuseInstance("This shows every session of a server");
        if (target.pool != null) {
            throw new BadInputException("sessions shows a whole server, so it takes no --pool.");
        }
        try (Workbench workbench = target.openWithoutPool(terminal().options())) {
            if (workbench.workspace().current().servers().isEmpty()) {
                throw new BadInputException("This target names no server; give a database's URL, or add --server URL.");
            }
            FleetSnapshot first = workbench.connect();
            requireAnyServer(first);
            first.servers().forEach(server -> workbench.sessions().ties(first, server));
            record.follow(workbench, terminal(), csv, _ -> true);
            long from = first.time() + 1;
            var written = new AtomicBoolean();
            Runnable writeCsv = () -> {
                if (csv.file != null && !written.getAndSet(true)) {
                    SessionCsv.write(csv.file, csv.style(), csv.force, workbench.sessions(), from, Long.MAX_VALUE);
                }
            };
            // Ctrl+C closes the workbench, and so keeps what was sampled until then.
            workbench.closeLast(writeCsv::run);
            FleetSnapshot last = sample(workbench);
            writeCsv.run();
            requireAnyServer(last);
            return report(workbench.sessions(), last, from);
        }
    }

    private FleetSnapshot sample(Workbench workbench) {
        return new CompletableFuture<Boolean>()
                .completeOnTimeout(true, Math.max(1, duration.toMillis()), TimeUnit.MILLISECONDS)
                .thenCompose(_ -> workbench.monitor().sampleNow(SAMPLE_TIMEOUT))
                .join();
    }

    private static void requireAnyServer(FleetSnapshot snapshot) {
        if (snapshot.servers().stream().allMatch(server -> server.fault() != null)) {
            throw new TargetException(snapshot.servers().stream()
                    .flatMap(server -> Stream.ofNullable(server.fault()))
                    .findFirst()
                    .orElse(new Fault(Fault.Kind.NOT_ANSWERING, "The server does not answer.")));
        }
    }

    private int report(SessionService sessions, FleetSnapshot fleet, long from) {
        var gaps = new ArrayList<>(TargetOptions.faultsIn(fleet).keySet());
        var reports = new ArrayList<SessionsReport>();
        for (ServerState server : fleet.servers()) {
            if (server.fault() == null) {
                var summary = new SessionSummary.Builder(_ -> true);
                sessions.scan(server.name(), from, fleet.time(), summary);
                reports.add(new SessionsReport(server, summary.build(), sessions.ties(fleet, server), SqlForm.of(sql)));
                gaps.addAll(Hidden.in(server));
            }
        }
        if (json.enabled) {
            json.print(SessionsReport.json(reports, gaps));
        } else {
            reports.forEach(report -> report.print(terminal()));
        }
        gaps.forEach(terminal()::warn);
        return gaps.isEmpty() ? Exit.FINE : Exit.COULD_NOT_TELL;
    }
}
