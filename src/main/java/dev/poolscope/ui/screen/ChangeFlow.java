package dev.poolscope.ui.screen;

import dev.poolscope.change.Change;
import dev.poolscope.change.ChangeService;
import dev.poolscope.change.JournalEntry;
import dev.poolscope.change.LiveResizes;
import dev.poolscope.change.Outcome;
import dev.poolscope.change.Plan;
import dev.poolscope.pool.PoolId;
import dev.poolscope.ui.kit.CopyLines;
import dev.poolscope.ui.kit.Dialogs;
import dev.poolscope.ui.kit.Fx;
import dev.poolscope.ui.kit.Notices;
import dev.poolscope.ui.kit.Sheet;
import dev.poolscope.ui.kit.Tables;
import dev.poolscope.ui.kit.Tone;
import dev.poolscope.ui.kit.Ui;
import dev.poolscope.util.BadInputException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import javafx.scene.Node;
import javafx.scene.control.Label;
import javafx.scene.control.TableView;
import javafx.scene.layout.VBox;

/** The one way in which the window changes anything: plan, ask where the plan says so, apply, report. */
public final class ChangeFlow {
    private static final int MAX_SENTENCES = 8;

    private final ChangeService changes;
    private final Dialogs dialogs;
    private final Notices notices;
    private final Supplier<Optional<String>> obstacle;
    private final Function<PoolId, Optional<Runnable>> sessionsOf;

    ChangeFlow(
            ChangeService changes,
            Dialogs dialogs,
            Notices notices,
            Supplier<Optional<String>> obstacle,
            Function<PoolId, Optional<Runnable>> sessionsOf) {
        this.sessionsOf = sessionsOf;
        this.obstacle = obstacle;
        this.changes = changes;
        this.dialogs = dialogs;
        this.notices = notices;
    }

    /** The receiver gets the outcome, good or bad; it is not called if the change is refused or the user cancels. */
    public void apply(Change change, Consumer<Outcome> onOutcome) {
        Fx.async(planning(change), plan -> ask(plan, () -> carryOut(plan, onOutcome)), notices::fail);
    }

    /** For a form: a refusal shows in it, and it closes only once the change is under way. */
    public void submit(Sheet form, Change change, Consumer<Outcome> onOutcome) {
        form.work(
                planning(change),
                plan -> ask(plan, () -> {
                    form.close();
                    carryOut(plan, onOutcome);
                }));
    }

    /** See {@link ChangeService#applyEdit}. It blocks, so it is for a form's background work. */
    public void applyEdit(Change edit) {
        changes.applyEdit(edit);
    }

    /** Shows all that is known of a change, with the result for each of its parts where it has several. */
    public void showDetails(JournalEntry entry) {
        showDetails(changes.outcomeOf(entry)
                .orElseGet(() -> new Outcome(entry.action(), entry.status(), entry.result(), List.of())));
    }

    private Callable<Plan> planning(Change change) {
        Optional<String> refusal = change.isWorkspaceEdit() ? Optional.empty() : obstacle.get();
        return () -> {
            if (refusal.isPresent()) {
                throw new BadInputException(refusal.get());
            }
            return changes.plan(change);
        };
    }

    private void ask(Plan plan, Runnable onYes) {
        if (!plan.needsConfirmation()) {
            onYes.run();
            return;
        }
        VBox sentences =
                Ui.column(plan.consequences().stream().map(Ui::paragraph).toArray(Label[]::new));
        var scrolling = Ui.scroll(sentences);
        scrolling.setPrefViewportHeight(320);
        var sheet = new Sheet(plan.action() + "?", plan.consequences().size() > MAX_SENTENCES ? scrolling : sentences)
                .width(540)
                .confirm(plan.verb(), it -> {
                    it.close();
                    onYes.run();
                });
        dialogs.show(plan.destructive() ? sheet.destructive() : sheet.deliberate());
    }

    private void carryOut(Plan plan, Consumer<Outcome> onOutcome) {
        long start = System.currentTimeMillis();
        Fx.async(
                changes.apply(plan)::get,
                outcome -> {
                    report(plan.change(), outcome);
                    offerLines(changes.resizes().since(start, plan.pools()));
                    onOutcome.accept(outcome);
                },
                notices::fail);
    }

    private void offerLines(List<LiveResizes.Resized> resizes) {
        if (!resizes.isEmpty()) {
            notices.show(Tone.INFO, LiveResizes.WARNING, new CopyLines(notices, () -> LiveResizes.configs(resizes)));
        }
    }

    /** A full success needs no notice, since the status bar has it. What a canary showed, or could not, gets one. */
    private void report(Change change, Outcome outcome) {
        if (!outcome.isDone()
                || outcome.canary() != null
                || outcome.parts().stream().anyMatch(part -> !part.isDone())) {
            var buttons = new ArrayList<Node>();
            if (change instanceof Change.ForceClose close && outcome.count(JournalEntry.Status.UNVERIFIED) > 0) {
                sessionsOf.apply(close.pool()).ifPresent(show -> buttons.add(Ui.button("Kill a session…", show)));
            }
            buttons.add(Ui.button("Details", () -> showDetails(outcome)));
            notices.show(
                    outcome.isDone() ? Tone.INFO : Tone.of(outcome.status()),
                    outcome.action() + ": " + outcome.result(),
                    buttons.toArray(Node[]::new));
        }
    }

    private void showDetails(Outcome outcome) {
        VBox content =
                Ui.column(Ui.chip(outcome.status().label(), Tone.of(outcome.status())), Ui.paragraph(outcome.result()));
        var sheet = new Sheet(outcome.action(), content);
        if (outcome.parts().size() > 1) {
            TableView<Outcome> table = Tables.create("Results", "");
            Tables.text(table, "Change", 260, Outcome::action);
            Tables.text(table, "Status", 80, part -> part.status().label(), part -> Tone.of(part.status()));
            Tables.text(table, "Result", 480, Outcome::result);
            table.getItems().setAll(outcome.parts());
            table.setPrefHeight(Tables.ROW_HEIGHT * Math.min(13, outcome.parts().size() + 1) + 4);
            content.getChildren().add(table);
            sheet.width(880);
        }
        dialogs.show(sheet);
    }
}
