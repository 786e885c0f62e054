package dev.poolscope.ui.pools;

import atlantafx.base.theme.Styles;
import dev.poolscope.change.ChangeService;
import dev.poolscope.pool.PoolReading;
import dev.poolscope.sizing.AdviceService;
import dev.poolscope.ui.kit.Fx;
import dev.poolscope.ui.kit.Tone;
import dev.poolscope.ui.kit.Ui;
import dev.poolscope.ui.screen.ScreenContext;
import java.util.List;
import java.util.Optional;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.control.TextField;
import javafx.scene.control.Tooltip;
import javafx.scene.input.KeyCode;
import javafx.scene.input.KeyEvent;
import javafx.scene.layout.HBox;

/** Maximum and minimum idle with Apply. */
final class SizeForm {
    private final ScreenContext context;
    private final SizeViewModel model;
    private final WhatIfPanel whatIf;
    private final TextField maximum = field("maximum", "Maximum size");
    private final TextField minimumIdle = field("minimum-idle", "Minimum idle");
    private final Button apply = Ui.button("Apply", this::apply);
    private final Label maximumLabel = label("max", maximum);
    private final HBox controls = Ui.row(maximumLabel, maximum, label("min idle", minimumIdle), minimumIdle, apply);
    private final HBox view = Ui.rigid(Ui.row(controls));
    private final Tooltip hint = Ui.tooltip("");

    SizeForm(ScreenContext context, ChangeService changes, AdviceService advice) {
        model = new SizeViewModel(context.registry(), context.workspace(), changes, context::readOnly);
        this.context = context;
        whatIf = new WhatIfPanel(model, advice);
        maximum.setOnMouseClicked(_ -> model.trying.set(true));
        controls.setSpacing(6);
        apply.setId("apply-size");
        Tooltip.install(view, hint);
        maximum.textProperty().bindBidirectional(model.maximum);
        minimumIdle.textProperty().bindBidirectional(model.minimumIdle);
        model.maximumInvalid.subscribe(on -> maximum.pseudoClassStateChanged(Styles.STATE_DANGER, on));
        model.minimumInvalid.subscribe(on -> minimumIdle.pseudoClassStateChanged(Styles.STATE_DANGER, on));
        model.edited.subscribe(on -> apply.pseudoClassStateChanged(Styles.STATE_ACCENT, on));
        apply.disableProperty().bind(model.edited.not());
        controls.setOnKeyPressed(this::onKey);
        whatIf.view().setOnKeyPressed(this::onKey);
    }

    private void onKey(KeyEvent key) {
        if (key.getCode() == KeyCode.ESCAPE) {
            model.cancel();
        } else if (key.getCode() == KeyCode.ENTER && !(key.getTarget() instanceof Button)) {
            apply();
        }
    }

    /** Leaves a typed size alone. */
    void closeWhatIf() {
        if (!model.edited.get()) {
            model.cancel();
        }
    }

    Node whatIf() {
        return whatIf.view();
    }

    Node view() {
        return view;
    }

    void show(List<PoolReading> selected) {
        model.show(selected, context.snapshot());
        boolean hasService = selected.stream()
                .anyMatch(
                        pool -> pool.info().origin().isService() && Totals.isReplicated(context.snapshot(), pool.id()));
        maximumLabel.setText(hasService ? "max each" : "max");
        whatIf.show(selected);
        Optional<String> obstacle = model.obstacle();
        controls.setDisable(obstacle.isPresent());
        hint.setText(obstacle.orElse(
                hasService
                        ? "Enter resizes one replica, watches it, and then resizes the others; Escape goes back."
                        : "Enter applies the new size to the running pool; Escape goes back."));
    }

    void focus() {
        model.obstacle().ifPresentOrElse(reason -> context.notices().show(Tone.INFO, reason), () -> {
            model.trying.set(true);
            maximum.requestFocus();
            maximum.selectAll();
        });
    }

    private void apply() {
        if (model.edited.get()) {
            model.problem().ifPresentOrElse(context.notices()::fail, () -> context.apply(model.submit()));
        }
    }

    private static TextField field(String id, String name) {
        var field = Ui.named(new TextField(), name);
        field.setId(id);
        field.setPrefWidth(54);
        field.setPromptText("–");
        // A click selects the old number too, or typing 12 into 4 would ask for 412.
        field.focusedProperty().addListener((_, _, focused) -> {
            if (focused) {
                Fx.later(field::selectAll);
            }
        });
        return field;
    }

    private static Label label(String text, Node control) {
        Label label = Ui.caption(text);
        label.setLabelFor(control);
        return label;
    }
}
