package dev.poolscope.ui.pools;

import dev.poolscope.change.Change;
import dev.poolscope.monitor.PoolRegistry;
import dev.poolscope.pool.BorrowRef;
import dev.poolscope.pool.ConnectionView;
import dev.poolscope.pool.PoolId;
import dev.poolscope.pool.PoolInspection;
import dev.poolscope.pool.PoolReading;
import dev.poolscope.pool.Waiter;
import dev.poolscope.server.ServerState;
import dev.poolscope.source.ConnectionClosing;
import dev.poolscope.source.ConnectionListing;
import dev.poolscope.source.PoolCommands;
import dev.poolscope.source.PoolFeature;
import dev.poolscope.util.Verdict;
import dev.poolscope.util.Words;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The connections of one pool or service, longest held first, and what may be done with the selected ones. */
final class ConnectionsViewModel {
    static final String SELECTION_ENDED =
            "That borrow has ended, so this is how it was last seen. Only a borrow that lasts can be closed.";
    private static final Comparator<ConnectionView> LONGEST_HELD = Comparator.<ConnectionView>comparingDouble(
                    row -> -row.connection().heldMs())
            .thenComparing(ConnectionText::key);

    private final PoolRegistry registry;
    private final Supplier<Optional<String>> readOnly;
    private @Nullable PoolId pool;
    private @Nullable ServerState server;
    private List<ConnectionView> rows = List.of();
    private List<Waiting> waiters = List.of();
    private List<Verdict.Gap> unread = List.of();
    private boolean behindUnknownPooler;
    private boolean hasRead;
    /** Empty unless the pool is a service's. */
    private final Map<PoolId, String> replicas = new HashMap<>();

    /** Borrows, not connections, so that an action cannot hit the next borrower. */
    private Set<BorrowRef> selection = Set.of();

    private boolean selectionEnded;
    /** The one selected borrow as it was last seen. */
    private @Nullable ConnectionView lastSelected;
    /** A selection that ends because the user closed it needs no explanation. */
    private boolean actedOnSelection;

    /** Thread ids repeat between replicas. */
    record Waiting(PoolId pool, Waiter waiter) {}

    ConnectionsViewModel(PoolRegistry registry, Supplier<Optional<String>> readOnly) {
        this.registry = registry;
        this.readOnly = readOnly;
    }

    /** Returns whether this is another pool than before, in which case the rows are empty again. */
    boolean show(List<PoolReading> pools) {
        PoolId next = pools.size() == 1 ? pools.getFirst().id() : null;
        if (Objects.equals(next, pool)) {
            return false;
        }
        pool = next;
        rows = List.of();
        waiters = List.of();
        unread = List.of();
        behindUnknownPooler = false;
        hasRead = false;
        replicas.clear();
        selection = Set.of();
        selectionEnded = false;
        lastSelected = null;
        return true;
    }

    Optional<PoolId> pool() {
        return Optional.ofNullable(pool);
    }

    Optional<String> whyNotListed() {
        return pool == null
                ? Optional.of("Select one pool to see its connections.")
                : registry.whyNot(pool, ConnectionListing.class);
    }

    /** With {@code holdOrder} rows keep their places, so that a click cannot land on another connection. */
    void update(PoolInspection inspection, boolean holdOrder) {
        var places = new HashMap<String, Integer>();
        if (holdOrder) {
            rows.forEach(row -> places.put(ConnectionText.key(row), places.size()));
        }
        Comparator<ConnectionView> held =
                Comparator.comparing(row -> places.getOrDefault(ConnectionText.key(row), Integer.MAX_VALUE));
        rows = inspection.views().stream()
                .sorted(held.thenComparing(LONGEST_HELD))
                .toList();
        waiters = inspection.parts().stream()
                .flatMap(part -> part.waiters().stream().map(waiter -> new Waiting(part.pool(), waiter)))
                .sorted(Comparator.comparingDouble(row -> -row.waiter().waitedMs()))
                .toList();
        unread = inspection.unread();
        hasRead = true;
        registry.service(inspection.pool())
                .ifPresent(service ->
                        service.members().forEach(each -> replicas.put(each.id(), ServiceText.instance(each.info()))));
        server = inspection.server();
        behindUnknownPooler = inspection.isBehindUnknownPooler();
        List<ConnectionView> left = selected();
        selectionEnded |= !actedOnSelection && left.size() < selection.size();
        select(left);
    }

    List<ConnectionView> rows() {
        return rows;
    }

    List<Waiting> waiters() {
        return waiters;
    }

    boolean hasRead() {
        return hasRead;
    }

    /** Empty unless the rows are those of a service. */
    String replica(PoolId member) {
        return replicas.getOrDefault(member, "");
    }

    List<ConnectionView> selected() {
        return rows.stream().filter(row -> selection.contains(row.ref())).toList();
    }

    void select(List<ConnectionView> chosen) {
        selection = chosen.stream().map(ConnectionView::ref).collect(Collectors.toSet());
        if (!hasSelectionEnded()) {
            lastSelected = chosen.size() == 1 ? chosen.getFirst() : null;
        }
    }

    /** The borrow to show in full. It stays readable after it has ended, though nothing can be done to it. */
    Optional<ConnectionView> inDetail() {
        return Optional.ofNullable(lastSelected);
    }

    /** The user is choosing again, so what happened to the last selection no longer matters. */
    void beginSelection() {
        selectionEnded = false;
        actedOnSelection = false;
    }

    Change act(Function<List<BorrowRef>, Change> change) {
        actedOnSelection = true;
        return change.apply(selected().stream().map(ConnectionView::ref).toList());
    }

    boolean canRetire() {
        return !selection.isEmpty() && obstacle().isEmpty() && whyOnlyByForce().isEmpty();
    }

    boolean canCancel() {
        return canRetire()
                && selected().stream().anyMatch(row -> row.provenSession().isPresent());
    }

    boolean canForceClose() {
        return !selection.isEmpty()
                && obstacle().isEmpty()
                && (whyOnlyByForce().isEmpty() || selected().stream().allMatch(ConnectionView::inUse));
    }

    boolean hasSelectionEnded() {
        return selectionEnded && selection.isEmpty();
    }

    /** The line under the table, or under the list of waiters; empty if there is nothing to say. */
    String note(boolean forWaiters) {
        if (!unread.isEmpty()) {
            return Words.count(unread.size(), "replica") + " could not be listed. "
                    + unread.getFirst().reason();
        }
        return obstacle()
                .or(() -> whyOnlyByForce().filter(_ -> !forWaiters && !selection.isEmpty()))
                .orElseGet(() -> !forWaiters && hasSelectionEnded() ? SELECTION_ENDED : serverNote());
    }

    /** Actions that only this pool's source has, such as PgBouncer's pause. */
    List<PoolCommands.Command> commands() {
        return feature(PoolCommands.class).map(PoolCommands::commands).orElse(List.of());
    }

    private Optional<String> obstacle() {
        return readOnly.get().or(() -> pool().flatMap(id -> registry.whyNot(id, ConnectionClosing.class)));
    }

    private Optional<String> whyOnlyByForce() {
        return feature(ConnectionClosing.class).flatMap(ConnectionClosing::whyOnlyByForce);
    }

    private <T extends PoolFeature> Optional<T> feature(Class<T> type) {
        return pool().flatMap(id -> registry.features(id, type).stream().findFirst());
    }

    /** The words on a button that makes the sessions visible; empty if they are. */
    Optional<String> missingLink() {
        return behindUnknownPooler && pool().filter(PoolId::isHosted).isEmpty()
                ? Optional.of("Attach to its PgBouncer…")
                : Optional.of("Link its server…").filter(_ -> server == null && !rows.isEmpty());
    }

    private String serverNote() {
        if (behindUnknownPooler) {
            return "A pooler hides which session serves each connection. Attach to its console to see them.";
        } else if (server == null) {
            return "This pool's server is not known, so its sessions cannot be shown, cancelled or ended.";
        } else if (server.fault() == null
                && server.missingGrant() == null
                && rows.stream().anyMatch(row -> row.connection().viaPooler())) {
            return "Behind PgBouncer, a connection has a session only while the pooler lends it one.";
        }
        return server.fault() != null
                ? server.fault().message()
                : server.missingGrant() == null
                                || rows.stream()
                                        .allMatch(row -> row.provenSession().isPresent())
                        ? ""
                        : "Sessions of other users are partly hidden. To see them: " + server.missingGrant();
    }
}
