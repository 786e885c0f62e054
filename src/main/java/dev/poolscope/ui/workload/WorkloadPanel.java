package dev.poolscope.ui.workload;

import dev.poolscope.load.BuiltIn;
import dev.poolscope.load.Failure;
import dev.poolscope.load.ScriptFile;
import dev.poolscope.server.Vendor;
import dev.poolscope.ui.kit.Field;
import dev.poolscope.ui.kit.PathField;
import dev.poolscope.ui.kit.Sheet;
import dev.poolscope.ui.kit.Tone;
import dev.poolscope.ui.kit.Ui;
import dev.poolscope.ui.screen.ScreenContext;
import dev.poolscope.ui.workload.WorkloadViewModel.OwnScript;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javafx.beans.property.ReadOnlyBooleanProperty;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.CheckBox;
import javafx.scene.control.ComboBox;
import javafx.scene.control.Label;
import javafx.scene.layout.HBox;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.feather.Feather;

/** Chooses and edits the workload.  */
public final class WorkloadPanel {

    private final ScreenContext context;
    private final WorkloadViewModel draft;
    private final Supplier<Vendor> server;
    private final ReadOnlyBooleanProperty running;
    private final ScriptEditor editor = Ui.grow(new ScriptEditor());
    private final ComboBox<OwnScript> script = Ui.named(Ui.grow(Pickers.of(own -> own.name)), "Script to edit");
    private final Field<Integer> weight = Field.of("Weight", "1", WorkloadViewModel::weightOf);
    private final Field<Integer> scale = Field.of("Scale (100,000 accounts each)", "1", WorkloadViewModel::scaleOf);
    private final Field<Map<String, String>> variables =
            Field.of("Variables", "", WorkloadViewModel::definitions).prompt("scale=10 table=orders");
    private final Label note = Ui.wrapped(Ui.caption(""));
    private final HBox mix;
    private final VBox view;
    private boolean filling;

    /** The panel is disabled while {@code running}, since a running load cannot take changes. */
    public WorkloadPanel(
            ScreenContext context, WorkloadViewModel draft, Supplier<Vendor> server, ReadOnlyBooleanProperty running) {
        this.context = context;
        this.server = server;
        this.running = running;
        this.draft = draft;
        var lazy = new CheckBox("Borrow lazily");
        lazy.setTooltip(Ui.tooltip("Take the connection at the first SQL statement, not at the start of the script."));
        lazy.selectedProperty().bindBidirectional(draft.lazy);
        variables.input().textProperty().bindBidirectional(draft.variables);
        scale.input().textProperty().bindBidirectional(draft.scale);
        note.setOnMouseClicked(_ -> editor.goToMarkedLine());
        script.setItems(draft.scripts);
        script.valueProperty().bindBidirectional(draft.edited);
        weight.setPrefWidth(80);
        Button remove = Ui.iconButton("Remove this script", Feather.TRASH_2, this::remove);
        mix = new HBox(8, Ui.grow(Field.labelled("Script to edit", Ui.row(script, remove))), weight);
        HBox choice = Ui.row(
                Ui.named(Ui.grow(Pickers.workload(draft)), "Workload"),
                Ui.button("Open…", Feather.FOLDER, this::askForFile));
        var switches = new HBox(16, Pickers.allowWrites(draft), lazy);
        view = Ui.grow(Ui.card(Field.labelled("Workload", choice), mix, editor, note, variables, scale, switches));

        Stream.of(choice, remove, weight, variables, scale, switches)
                .forEach(control -> control.disableProperty().bind(running));
        running.subscribe(this::fill);
        editor.text().subscribe(this::typed);
        weight.input()
                .textProperty()
                .subscribe(() -> draft.edited.get().weight = weight.input().getText());
        draft.builtIn.subscribe(this::fill);
        draft.allowWrites.subscribe(this::check);
        draft.edited.subscribe(this::fill);
        draft.opened.subscribe(this::fill);
        fill();
    }

    public Node view() {
        return view;
    }

    /** Shows the chosen script, worded for the chosen pool's server. */
    public void fill() {
        Optional<BuiltIn> builtIn = draft.builtIn.get();
        OwnScript own = draft.edited.get();
        if (own == null) {
            return;
        }
        String text = draft.text(server.get());
        if (!text.equals(editor.text().get())) {
            filling = true;
            editor.text().set(text);
            filling = false;
        }
        editor.setEditable(!draft.isTpcb() && !running.get());
        weight.input().setText(own.weight);
        Ui.show(mix, builtIn.isEmpty() && draft.scripts.size() > 1);
        Ui.show(variables, builtIn.isEmpty());
        Ui.show(scale, draft.isTpcb());
        check();
    }

    private void typed() {
        if (!filling) {
            draft.type(editor.text().get());
            fill();
        }
    }

    private void remove() {
        OwnScript gone = script.getValue();
        context.dialogs()
                .confirm(
                        "Remove " + gone.name + "?",
                        "Its file stays as it is; edits made here are lost.",
                        "Remove",
                        () -> {
                            draft.remove(gone);
                            fill();
                        });
    }

    private void askForFile() {
        Field<Path> file = PathField.toOpen("Script file", "", "*.sql", "*.pgbench", ScriptFile.WEIGHTS);
        file.help("A pgbench script, plain SQL, or a capture: its folder, or the " + ScriptFile.WEIGHTS + " in it.");
        var mixed = new CheckBox("Mix it with my other scripts, by weight");
        Ui.show(mixed, !draft.scripts.stream().allMatch(WorkloadViewModel::isSample));
        context.dialogs()
                .show(new Sheet("Open a script", Ui.column(file, mixed)).confirm("Open", file.valid(), sheet -> {
                    Path picked = file.value();
                    // A file chooser cannot pick a folder, so its list of weights stands for it.
                    Path path = picked.endsWith(ScriptFile.WEIGHTS) ? picked.resolveSibling(".") : picked;
                    sheet.work(
                            () -> ScriptFile.read(path),
                            files -> sheet.attempt(() -> {
                                draft.open(files, mixed.isSelected());
                                sheet.close();
                            }));
                }));
    }

    private void check() {
        WorkloadViewModel.Note next = draft.note();
        editor.markLine(next.wrongLine());
        note.setText(next.text());
        Tone.set(note, next.wrongLine() == 0 ? null : Tone.DANGER);
    }

    /** Marks the line of a failure, if it is in the script that shows. */
    public void mark(Failure failure) {
        if (failure.script().equals(draft.edited.get().name)
                && draft.builtIn.get().isEmpty()) {
            editor.markLine(failure.line());
        }
    }
}
