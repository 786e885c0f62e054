package dev.poolscope.testing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.poolscope.app.Workbench;
import dev.poolscope.app.WorkbenchOptions;
import dev.poolscope.change.Change;
import dev.poolscope.findings.Diagnosis;
import dev.poolscope.findings.Finding;
import dev.poolscope.findings.FindingKind;
import dev.poolscope.findings.FindingsService;
import dev.poolscope.server.Login;
import dev.poolscope.source.Sources;
import dev.poolscope.workspace.SourceSpec;
import dev.poolscope.workspace.Workspace;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;

/** Watches a server and some targets, named app0, app1 and so on, under the default thresholds. */
public final class Watch implements FindingsService.Listener, AutoCloseable {
    private final Workbench workbench;
    private final Set<FindingKind> raised = ConcurrentHashMap.newKeySet();
    private final AtomicInteger rounds = new AtomicInteger();

    public Watch(Login server, String... targets) {
        WorkbenchOptions options = Workbenches.options().every(Duration.ofMillis(500));
        workbench = Workbench.open(
                Workspace.EMPTY.withServer(options.secrets().adopt(Workbenches.server(server))), options);
        for (int index = 0; index < targets.length; index++) {
            var source = new SourceSpec("app" + index, targets[index], Workbenches.SERVER, Map.of());
            workbench.changes().applyEdit(new Change.Attach(Sources.adopt(source, workbench.secrets())));
        }
        workbench.findings().addListener(this);
        workbench.findings().start();
    }

    public Workbench workbench() {
        return workbench;
    }

    @Override
    public void diagnosed(Diagnosis diagnosis) {
        diagnosis.findings().forEach(finding -> raised.add(finding.kind()));
        rounds.incrementAndGet();
    }

    /** The kinds that have led an incident at any time. */
    public Set<FindingKind> everRaised() {
        return raised;
    }

    public List<Finding> findings() {
        return workbench.findings().latest().findings();
    }

    /** Waits for an incident of that kind whose summary has those words. */
    public Finding await(FindingKind kind, String... words) {
        var found = new AtomicReference<Finding>();
        Soon.asserted(() -> assertThat(findings()).anySatisfy(finding -> {
            assertThat(finding.kind()).isEqualTo(kind);
            assertThat(words).allMatch(finding.summary()::contains);
            found.set(finding);
        }));
        return found.get();
    }

    public void awaitRounds(int more) {
        int goal = rounds.get() + more;
        Soon.until(() -> rounds.get() >= goal);
    }

    @Override
    public void close() {
        workbench.close();
    }
}
