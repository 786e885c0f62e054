package dev.poolscope.ui.pools;

import dev.poolscope.change.Change;
import dev.poolscope.pool.PoolDefinition;
import dev.poolscope.pool.PoolId;
import dev.poolscope.pool.PoolInfo;
import dev.poolscope.pool.PoolLibrary;
import dev.poolscope.pool.PoolReading;
import dev.poolscope.pool.SettingProblem;
import dev.poolscope.ui.forms.PoolEditor;
import dev.poolscope.ui.forms.SettingsEditor;
import dev.poolscope.ui.kit.Banner;
import dev.poolscope.ui.kit.EmptyState;
import dev.poolscope.ui.kit.Tables;
import dev.poolscope.ui.kit.Tone;
import dev.poolscope.ui.kit.Ui;
import dev.poolscope.ui.screen.ScreenContext;
import dev.poolscope.util.BadInputException;
import dev.poolscope.util.Fault;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import javafx.beans.binding.Bindings;
import javafx.beans.value.ObservableBooleanValue;
import javafx.geometry.Insets;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.TableView;
import javafx.scene.layout.Region;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.feather.Feather;

/** The settings of the selected pools: a form for hosted ones, and what could be read of a pool elsewhere. */
final class SettingsTab {
    private final ScreenContext context;
    private final VBox view = new VBox(8);
    private List<PoolId> shownPools = List.of();
    private List<?> shownState = List.of();
    private BooleanSupplier edited = () -> false;

    SettingsTab(ScreenContext context) {
        this.context = context;
        view.setPadding(new Insets(10, 0, 0, 0));
    }

    Node view() {
        return view;
    }

    void focus() {
        Stream.of(".text-field", ".table-view")
                .flatMap(selector -> Stream.ofNullable(view.lookup(selector)))
                .findFirst()
                .ifPresent(Node::requestFocus);
    }

    /** Builds the form again when the pools have changed, unless that would lose what the user has typed. */
    void show(List<PoolReading> pools) {
        List<PoolId> ids = Totals.ids(pools);
        List<PoolDefinition> hosted = PoolActions.definitions(context.workspace(), ids);
        List<?> state = List.of(hosted.isEmpty() ? factsOf(pools.getFirst()) : hosted, context.readOnly());
        if (ids.equals(shownPools) && (state.equals(shownState) || edited.getAsBoolean())) {
            return;
        }
        shownPools = ids;
        shownState = state;
        edited = () -> false;
        if (hosted.size() == pools.size()) {
            edit(hosted);
        } else if (pools.size() == 1) {
            list(factsOf(pools.getFirst()));
        } else {
            view.getChildren()
                    .setAll(new EmptyState(
                            Feather.SLIDERS,
                            "These cannot be edited together",
                            "Only hosted pools can. Select one pool to read its settings."));
        }
    }

    private List<Map.Entry<String, String>> factsOf(PoolReading pool) {
        return ServiceText.facts(Totals.members(context.snapshot(), List.of(pool)), SettingsTab::facts);
    }

    private void edit(List<PoolDefinition> pools) {
        if (pools.size() == 1) {
            PoolDefinition pool = pools.getFirst();
            var editor = new PoolEditor(context.workspace().current(), pool);
            form(editor, editor.valid(), "", now -> editor.value(now.name(), now.settings()));
        } else {
            var editor = new SettingsEditor(
                    pools.stream().map(PoolDefinition::settings).toList());
            form(
                    editor,
                    editor.valid(),
                    "Only what you change is applied to all " + pools.size() + ".",
                    now -> now.withSettings(editor.applyTo(now.settings())));
        }
    }

    private void form(Region editor, ObservableBooleanValue valid, String note, UnaryOperator<PoolDefinition> edit) {
        var problem = new Banner();
        edited = () -> {
            try {
                return !changes(edit).isEmpty();
            } catch (BadInputException _) {
                return true;
            }
        };
        Button apply = Ui.primary(Ui.button("Apply settings", () -> {
            try {
                List<Change> changes = changes(edit);
                if (changes.isEmpty()) {
                    problem.show(Tone.INFO, "Nothing has changed.");
                } else {
                    problem.hide();
                    context.apply(PoolActions.together("Edit", changes));
                }
            } catch (BadInputException wrong) {
                problem.fail(Fault.of(wrong));
            }
        }));
        Button discard = Ui.button("Discard", () -> edit(PoolActions.definitions(context.workspace(), shownPools)));
        var buttons = Ui.row(Ui.caption(context.readOnly().orElse(note)), Ui.spacer(), discard, apply);
        apply.disableProperty().bind(Bindings.not(valid).or(editor.disabledProperty()));
        editor.setDisable(context.readOnly().isPresent());
        editor.setPadding(new Insets(0, 14, 4, 0));
        view.getChildren().setAll(Ui.grow(Ui.scroll(editor)), problem, buttons);
    }

    private List<Change> changes(UnaryOperator<PoolDefinition> edit) {
        var changes = new ArrayList<Change>();
        for (PoolDefinition now : PoolActions.definitions(context.workspace(), shownPools)) {
            PoolDefinition next = edit.apply(now);
            List<SettingProblem> problems = next.settings().problems();
            if (!problems.isEmpty()) {
                throw new BadInputException(
                        now.name() + ": " + problems.getFirst().message());
            } else if (!next.equals(now)) {
                changes.add(new Change.Edit(next));
            }
        }
        return changes;
    }

    private void list(List<Map.Entry<String, String>> facts) {
        TableView<Map.Entry<String, String>> table =
                Tables.create("Settings", "This source does not show the pool's settings.");
        Tables.text(table, "Setting", 200, Map.Entry::getKey);
        Tables.text(table, "Value", 500, Map.Entry::getValue);
        table.getItems().setAll(facts);
        view.getChildren()
                .setAll(Ui.caption("As read from the running pool. Change them in its own configuration."), table);
    }

    private static List<Map.Entry<String, String>> facts(PoolInfo pool) {
        var facts = new LinkedHashMap<String, String>();
        PoolLibrary library = pool.library();
        if (library != null) {
            facts.put("Library", library.label());
        }
        Optional.ofNullable(pool.url())
                .ifPresent(url -> facts.put(library == PoolLibrary.HIKARI ? "jdbcUrl" : "URL", url));
        Optional.ofNullable(pool.user())
                .ifPresent(user -> facts.put(library == PoolLibrary.HIKARI ? "username" : "User", user));
        facts.putAll(pool.shownSettings());
        facts.putAll(pool.details());
        return List.copyOf(facts.entrySet());
    }
}
