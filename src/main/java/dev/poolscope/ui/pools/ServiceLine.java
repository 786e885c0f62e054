package dev.poolscope.ui.pools;

import dev.poolscope.change.Journal;
import dev.poolscope.change.JournalEntry;
import dev.poolscope.monitor.ServicePool;
import dev.poolscope.pool.PoolId;
import dev.poolscope.pool.PoolReading;
import dev.poolscope.ui.kit.LayoutBoundary;
import dev.poolscope.ui.kit.Tone;
import dev.poolscope.ui.kit.Ui;
import dev.poolscope.ui.screen.ScreenContext;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import javafx.scene.Node;
import javafx.scene.control.Hyperlink;
import javafx.scene.control.Label;
import org.jspecify.annotations.Nullable;

/**
 * One line for a selected service or replica: a resize under way, the odd replica, or what the sums leave out. It is
 * there even with nothing to point out, so that the charts under it hold still.
 */
final class ServiceLine {
    private final ScreenContext context;
    private final Journal journal;
    private final Label text = Ui.muted(" ");
    private final Hyperlink link = Ui.rigid(new Hyperlink(" "));
    private final Node view = new LayoutBoundary(Ui.row(text, link));

    ServiceLine(ScreenContext context, Journal journal) {
        this.context = context;
        this.journal = journal;
        text.setId("service-line");
        Ui.tooltipWhenCut(text);
        Ui.show(view, false);
    }

    Node view() {
        return view;
    }

    void show(List<PoolReading> selected) {
        PoolReading pool = selected.getFirst();
        Optional<ServicePool> service = context.snapshot()
                .service(pool.info().serviceId())
                .filter(found -> selected.size() == 1 && (found.members().size() != 1 || found.partial() != null));
        Ui.show(view, service.isPresent());
        service.ifPresent(found -> {
            if (found.id().equals(pool.id())) {
                showService(found);
            } else {
                showReplica(found, pool.id());
            }
        });
    }

    private void showService(ServicePool service) {
        List<PoolId> replicas = Totals.ids(service.members());
        Optional<JournalEntry> running = journal.entries().stream()
                .filter(entry -> entry.status() == JournalEntry.Status.RUNNING)
                .filter(entry -> !Collections.disjoint(entry.pools(), replicas))
                .findFirst();
        ServicePool.Odd odd = service.odd();
        if (running.isPresent()) {
            set(
                    running.get().result().isEmpty()
                            ? running.get().action()
                            : running.get().result(),
                    Tone.INFO,
                    "",
                    null);
        } else if (odd != null) {
            String sentence =
                    ServiceText.instance(service, odd.pool()) + " stands out: " + ServiceText.reason(odd) + ".";
            set(
                    service.partial() == null ? sentence : sentence + " " + service.partial(),
                    Tone.WARNING,
                    "Show it",
                    odd.pool());
        } else if (service.partial() != null) {
            set(service.partial(), Tone.WARNING, "", null);
        } else if (replicas.isEmpty()) {
            set("No replica has this pool at present. Its history stays.", Tone.WARNING, "", null);
        } else {
            set("Runs in " + ServiceText.names(service.members()) + ".", null, "", null);
        }
    }

    private void showReplica(ServicePool service, PoolId replica) {
        ServicePool.Odd odd = service.odd();
        if (odd != null && odd.pool().equals(replica)) {
            set(
                    "This replica stands out: " + ServiceText.reason(odd) + ".",
                    Tone.WARNING,
                    "Show the service",
                    service.id());
        } else {
            set("A resize here changes this replica alone.", null, "Show the service", service.id());
        }
    }

    private void set(String sentence, @Nullable Tone tone, String verb, @Nullable PoolId target) {
        text.setText(sentence);
        Tone.set(text, tone);
        link.setText(verb);
        link.setVisible(target != null);
        link.setOnAction(target == null ? null : _ -> context.showPool(target));
    }
}
