package dev.poolscope.ui.pools;

import dev.poolscope.change.Change;
import dev.poolscope.change.ChangeService;
import dev.poolscope.change.OpenWorkspace;
import dev.poolscope.monitor.FleetSnapshot;
import dev.poolscope.monitor.PoolRegistry;
import dev.poolscope.pool.Metric;
import dev.poolscope.pool.PoolDefinition;
import dev.poolscope.pool.PoolReading;
import dev.poolscope.pool.PoolSize;
import dev.poolscope.pool.Setting;
import dev.poolscope.source.Resizing;
import dev.poolscope.ui.kit.Inputs;
import dev.poolscope.util.BadInputException;
import dev.poolscope.util.Fault;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;

/** The size form's state. Its two fields follow the selected pools until the user types in them. */
final class SizeViewModel {
    final StringProperty maximum = new SimpleStringProperty("");
    final StringProperty minimumIdle = new SimpleStringProperty("");
    final BooleanProperty edited = new SimpleBooleanProperty();

    /** Whether the user is trying sizes, so that their effect shows. */
    final BooleanProperty trying = new SimpleBooleanProperty();

    final BooleanProperty maximumInvalid = new SimpleBooleanProperty();
    final BooleanProperty minimumInvalid = new SimpleBooleanProperty();

    private final PoolRegistry registry;
    private final OpenWorkspace workspace;
    private final ChangeService changes;
    private final Supplier<Optional<String>> readOnly;
    private List<PoolReading> pools = List.of();
    /** The same, with each service's replicas in its place, since a size is for each of them. */
    private List<PoolReading> members = List.of();

    private boolean filling;
    private boolean maximumTyped;
    private boolean minimumTyped;

    SizeViewModel(
            PoolRegistry registry,
            OpenWorkspace workspace,
            ChangeService changes,
            Supplier<Optional<String>> readOnly) {
        this.registry = registry;
        this.workspace = workspace;
        this.changes = changes;
        this.readOnly = readOnly;
        maximum.addListener((_, _, _) -> typed(true));
        minimumIdle.addListener((_, _, _) -> typed(false));
    }

    void show(List<PoolReading> selected, FleetSnapshot snapshot) {
        members = Totals.members(snapshot, selected);
        boolean same = Totals.ids(selected).equals(Totals.ids(pools));
        pools = selected;
        trying.set(trying.get() && same);
        if (!same || !edited.get()) {
            reset();
        }
    }

    /** Why these pools cannot be resized, if they cannot. */
    Optional<String> obstacle() {
        return readOnly.get()
                .or(() -> pools.stream()
                        .flatMap(pool -> registry.whyNot(pool.id(), Resizing.class).stream())
                        .findFirst());
    }

    List<PoolReading> members() {
        return members;
    }

    /** Drops what the user has typed. */
    void reset() {
        fill(maximum, common(pool -> current(pool, Metric.MAX_SIZE)));
        fill(minimumIdle, common(pool -> current(pool, Metric.MIN_IDLE)));
        endEdit();
    }

    void cancel() {
        trying.set(false);
        reset();
    }

    /** Empty unless the field holds a possible size. */
    OptionalInt typedMaximum() {
        try {
            return OptionalInt.of(Inputs.wholeNumber(maximum.get(), 1, Setting.LARGEST_POOL));
        } catch (BadInputException _) {
            return OptionalInt.empty();
        }
    }

    /** What is wrong with the typed sizes, if anything. */
    Optional<Fault> problem() {
        try {
            pools.forEach(this::resizeOf);
            return Optional.empty();
        } catch (BadInputException wrong) {
            return Optional.of(Fault.of(wrong));
        }
    }

    /** The change that was typed, which must have no {@link #problem}. The fields then follow the pools again. */
    Change submit() {
        Change change = PoolActions.together(
                "Resize", pools.stream().<Change>map(this::resizeOf).toList());
        endEdit();
        trying.set(false);
        return change;
    }

    private void endEdit() {
        maximumTyped = false;
        minimumTyped = false;
        validate();
    }

    private void typed(boolean inMaximum) {
        if (filling) {
            return;
        }
        trying.set(trying.get() || inMaximum);
        maximumTyped |= inMaximum;
        minimumTyped |= !inMaximum;
        if (!minimumTyped && problem().isEmpty()) {
            fill(minimumIdle, common(this::minimumAfter));
        }
        validate();
    }

    private void validate() {
        edited.set(maximumTyped || minimumTyped);
        boolean invalid = edited.get() && problem().isPresent();
        maximumInvalid.set(invalid && maximumTyped);
        minimumInvalid.set(invalid && minimumTyped);
    }

    private Change.Resize resizeOf(PoolReading pool) {
        double maximumNow = shared(replicasOf(pool), each -> current(each, Metric.MAX_SIZE));
        boolean known = replicasOf(pool)
                .allMatch(each -> !Double.isNaN(current(each, Metric.MAX_SIZE) + current(each, Metric.MIN_IDLE)));
        int wanted = maximumTyped || Double.isNaN(maximumNow)
                ? Inputs.wholeNumber(maximum.get(), 1, Setting.LARGEST_POOL)
                : (int) maximumNow;
        return minimumTyped || !known
                ? new Change.Resize(pool.id(), wanted, Inputs.wholeNumber(minimumIdle.get(), 0, wanted))
                : new Change.Resize(pool.id(), wanted);
    }

    private Stream<PoolReading> replicasOf(PoolReading pool) {
        return pool.info().origin().isService()
                ? members.stream().filter(each -> each.info().serviceId().equals(pool.id()))
                : Stream.of(pool);
    }

    private int minimumAfter(PoolReading pool) {
        Change.Resize resize = resizeOf(pool);
        Integer typed = resize.minimumIdle();
        var now = new PoolSize((int) current(pool, Metric.MAX_SIZE), (int) current(pool, Metric.MIN_IDLE));
        return typed != null
                ? typed
                : changes.sizeAt(pool.info(), now, resize.maximum()).minimumIdle();
    }

    /** A hosted pool's definition is newer than its last sample, and is known while it is stopped too. */
    private double current(PoolReading pool, Metric metric) {
        return PoolActions.definitions(workspace, List.of(pool.id())).stream()
                .map(PoolDefinition::settings)
                .mapToDouble(
                        settings -> metric == Metric.MAX_SIZE ? settings.maximumPoolSize() : settings.minimumIdle())
                .findFirst()
                .orElseGet(() -> pool.sample().get(metric));
    }

    /** Empty where the pools differ or do not say. */
    private String common(ToDoubleFunction<PoolReading> value) {
        double shared = shared(members.stream(), value);
        return Double.isNaN(shared) ? "" : String.valueOf((int) shared);
    }

    private static double shared(Stream<PoolReading> some, ToDoubleFunction<PoolReading> value) {
        double[] distinct = some.mapToDouble(value).distinct().limit(2).toArray();
        return distinct.length == 1 ? distinct[0] : Double.NaN;
    }

    private void fill(StringProperty field, String text) {
        filling = true;
        field.set(text);
        filling = false;
    }
}
