package dev.poolscope.ui.workload;

import dev.poolscope.change.OpenWorkspace;
import dev.poolscope.load.BuiltIn;
import dev.poolscope.load.ScriptFile;
import dev.poolscope.load.TpcbSchema;
import dev.poolscope.load.Weighted;
import dev.poolscope.load.Work;
import dev.poolscope.load.Workload;
import dev.poolscope.load.script.Script;
import dev.poolscope.load.script.ScriptException;
import dev.poolscope.load.script.Variables;
import dev.poolscope.pool.PoolDefinition;
import dev.poolscope.pool.PoolId;
import dev.poolscope.server.JdbcUrl;
import dev.poolscope.server.Vendor;
import dev.poolscope.ui.kit.Inputs;
import dev.poolscope.util.BadInputException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.IntegerProperty;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleIntegerProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import javafx.collections.FXCollections;
import javafx.collections.ObservableList;

/** The workload being edited. The Load and Sizing screens share one, on the FX thread. */
public final class WorkloadViewModel {
    private static final String SAMPLE_NAME = "my script";
    private static final String SAMPLE = "SELECT 1;\n";
    private static final Pattern DEFINITION =
            Pattern.compile("\\G[\\s,]*+([^=\\s,]++)=((?:'[^']*+'|[^\\s,])*+)[\\s,]*+");

    /** Empty for the user's own scripts. */
    final ObjectProperty<Optional<BuiltIn>> builtIn = new SimpleObjectProperty<>(Optional.of(BuiltIn.SHORT));

    final ObservableList<OwnScript> scripts = FXCollections.observableArrayList(new OwnScript(SAMPLE_NAME, SAMPLE));
    final ObjectProperty<OwnScript> edited = new SimpleObjectProperty<>(scripts.getFirst());
    final StringProperty variables = new SimpleStringProperty("");
    final StringProperty scale = new SimpleStringProperty(String.valueOf(TpcbSchema.DEFAULT_SCALE));
    final BooleanProperty lazy = new SimpleBooleanProperty();
    final BooleanProperty allowWrites = new SimpleBooleanProperty();

    /** Counts the times that files were opened, which may happen on another screen. */
    final IntegerProperty opened = new SimpleIntegerProperty();

    private final BooleanProperty searchWanted = new SimpleBooleanProperty();
    private final OpenWorkspace workspace;
    private final boolean demo;
    private List<String> targets = List.of();

    /** The workload that was last set for the user: as {@link #chosen} gave it. */
    private List<String> suggested;

    /** What to say under the editor; {@code wrongLine} is 0 unless the script has an error. */
    record Note(int wrongLine, String text) {}

    /** A script that the user typed or opened. */
    static final class OwnScript {
        final String name;
        String text;
        String weight = "1";
        Map<String, String> files = Map.of();
        /** It came with a folder and has not been edited, so the next folder may replace it. */
        boolean replaceable;

        OwnScript(String name, String text) {
            this.name = name;
            this.text = text;
        }

        Script parse() {
            return new ScriptFile(name, text, files).parse();
        }
    }

    public WorkloadViewModel(OpenWorkspace workspace, boolean demo) {
        this.workspace = workspace;
        this.demo = demo;
        // The demo's server is thrown away, so there is nothing to protect.
        allowWrites.set(demo);
        if (demo
                && workspace.current().servers().stream()
                        .allMatch(server ->
                                BuiltIn.KNEE.runsOn(JdbcUrl.parse(server.url()).vendor()))) {
            builtIn.set(Optional.of(BuiltIn.KNEE));
        }
        suggested = chosen();
    }

    /** Names the pools that the next run would use. Leave to write does not carry over to another pool. */
    public void target(List<String> pools) {
        if (!demo && !pools.equals(targets) && !Set.copyOf(targets).containsAll(pools)) {
            allowWrites.set(false);
        }
        targets = pools;
    }

    /** Makes this script the workload, unless the user has chosen or edited one. */
    public void suggest(String name, String text) {
        if (suggested.equals(chosen())) {
            List<OwnScript> earlier = builtIn.get().isEmpty() ? List.of(edited.get()) : List.of();
            if (earlier.stream().noneMatch(script -> script.name.equals(name))) {
                add(name, text, false);
                OwnScript added = edited.get();
                scripts.removeAll(earlier);
                edited.set(added);
            }
            suggested = chosen();
        }
    }

    private List<String> chosen() {
        return builtIn.get()
                .map(chosen -> List.of(chosen.key()))
                .orElseGet(() -> List.of(edited.get().name, edited.get().text));
    }

    /** Has the Sizing screen go to its search, as after a capture. */
    public void requestSearch() {
        searchWanted.set(false);
        searchWanted.set(true);
    }

    /** The Sizing screen clears it. */
    public BooleanProperty searchWanted() {
        return searchWanted;
    }

    /** The names of the pools that can run load, in the workspace's order. */
    public List<String> hostedPools() {
        return workspace.current().pools().stream().map(PoolDefinition::name).toList();
    }

    public List<String> hostedAmong(List<PoolId> pools) {
        List<PoolId> hosted = hostedPools().stream().map(PoolId::hosted).toList();
        return pools.stream().filter(hosted::contains).map(PoolId::name).toList();
    }

    public boolean isTpcb() {
        return builtIn.get().equals(Optional.of(BuiltIn.TPCB));
    }

    String text(Vendor server) {
        return builtIn.get().map(chosen -> chosen.text(server)).orElse(edited.get().text);
    }

    /** Typing in a built-in script makes a copy that is the user's own. */
    void type(String text) {
        builtIn.get().ifPresentOrElse(chosen -> add("my " + chosen.key(), text, false), () -> {
            edited.get().replaceable &= edited.get().text.equals(text);
            edited.get().text = text;
        });
    }

    /** Earlier scripts are kept. Unless {@code mixed}, their weights become 0. */
    void add(String name, String text, boolean mixed) {
        if (scripts.size() >= ScriptFile.MAX_SCRIPTS) {
            throw new BadInputException("A workload may have at most " + ScriptFile.MAX_SCRIPTS + " scripts.");
        }
        if (!mixed) {
            scripts.forEach(earlier -> earlier.weight = "0");
        }
        var added = new OwnScript(unusedName(name), text);
        scripts.add(added);
        edited.set(added);
        scripts.removeIf(WorkloadViewModel::isSample);
        // A bound combo box moves its value when an item is removed.
        edited.set(added);
        builtIn.set(Optional.empty());
    }

    /** Takes what {@link ScriptFile#read} gave, and shows its first script. */
    public void open(List<Weighted<ScriptFile>> files, boolean mixed) {
        if (!mixed && scripts.stream().anyMatch(script -> script.replaceable)) {
            // The list is never empty, since the editor shows one of its scripts.
            scripts.add(new OwnScript(SAMPLE_NAME, SAMPLE));
            edited.set(scripts.getLast());
            scripts.removeIf(script -> script.replaceable);
        }
        if (scripts.size() + files.size() > ScriptFile.MAX_SCRIPTS) {
            throw new BadInputException("A workload may have at most " + ScriptFile.MAX_SCRIPTS
                    + " scripts; remove some of the earlier ones.");
        }
        for (int i = 0; i < files.size(); i++) {
            ScriptFile file = files.get(i).item();
            add(String.valueOf(Path.of(file.name()).getFileName()), file.text(), mixed || i > 0);
            scripts.getLast().files = file.files();
            scripts.getLast().replaceable = files.size() > 1;
            scripts.getLast().weight = String.valueOf(Math.round(files.get(i).weight()));
        }
        opened.set(opened.get() + 1);
        edited.set(scripts.get(scripts.size() - files.size()));
    }

    void remove(OwnScript gone) {
        edited.set(scripts.get(scripts.indexOf(gone) == 0 ? 1 : 0));
        scripts.remove(gone);
        if (scripts.size() == 1) {
            scripts.getFirst().weight = "1";
        }
    }

    Note note() {
        if (builtIn.get().isPresent()) {
            return new Note(0, builtIn.get().get().description());
        }
        try {
            Script parsed = edited.get().parse();
            Workload _ = allowWrites.get() ? Workload.writing(parsed) : Workload.readOnly(parsed);
            return new Note(0, allowWrites.get() ? "This script may change data." : "Runs in read-only transactions.");
        } catch (ScriptException mistake) {
            return new Note(mistake.line(), "Line " + mistake.line() + ": " + mistake.problem());
        }
    }

    /** Throws {@link BadInputException} if it cannot run as it stands. */
    public Work work(Vendor server) {
        Optional<BuiltIn> chosen = builtIn.get();
        if (isTpcb()) {
            return new Work.Tpcb(scaleOf(scale.get()), lazy.get());
        } else if (chosen.isPresent()) {
            var script = new Weighted<>(chosen.get().script(server), 1);
            return new Work.Scripts(new Workload(List.of(script), Map.of(), lazy.get(), false));
        }
        List<Weighted<Script>> own = scripts.stream()
                .filter(script -> weightOf(script.weight) > 0)
                .map(script -> new Weighted<>(script.parse(), weightOf(script.weight)))
                .toList();
        return new Work.Scripts(new Workload(own, definitions(variables.get()), lazy.get(), allowWrites.get()));
    }

    /** Failures name their script, so no two may share a name. */
    private String unusedName(String wanted) {
        return Stream.iterate(1, number -> number + 1)
                .map(number -> number == 1 ? wanted : wanted + " " + number)
                .filter(name -> scripts.stream().noneMatch(script -> script.name.equals(name)))
                .findFirst()
                .orElseThrow();
    }

    static boolean isSample(OwnScript script) {
        return script.name.equals(SAMPLE_NAME) && script.text.equals(SAMPLE);
    }

    static int scaleOf(String typed) {
        return Inputs.wholeNumber(typed, 1, TpcbSchema.MAX_SCALE);
    }

    static int weightOf(String typed) {
        return Inputs.wholeNumber(typed, 0, 1_000_000);
    }

    static Map<String, String> definitions(String typed) {
        Map<String, String> defined = new HashMap<>();
        int end = 0;
        for (Matcher definition = DEFINITION.matcher(typed); definition.find(); end = definition.end()) {
            defined.put(Variables.checkedName(definition.group(1)), definition.group(2));
        }
        if (!typed.substring(end).isBlank()) {
            throw new BadInputException("Write variables as name=value, with spaces between them.");
        }
        return defined;
    }
}
