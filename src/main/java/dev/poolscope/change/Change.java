package dev.poolscope.change;

import dev.poolscope.pool.ApplicationCode;
import dev.poolscope.pool.BorrowRef;
import dev.poolscope.pool.PoolDefinition;
import dev.poolscope.pool.PoolId;
import dev.poolscope.pool.PoolerLinks;
import dev.poolscope.server.Login;
import dev.poolscope.server.SessionKey;
import dev.poolscope.util.Words;
import dev.poolscope.workspace.Mode;
import dev.poolscope.workspace.ServerSpec;
import dev.poolscope.workspace.SourceSpec;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Something that a user asks for. */
public sealed interface Change {
    /** Starts these hosted pools, under one confirmation. */
    static Change startAll(List<String> pools) {
        List<Change> starts = pools.stream().<Change>map(Start::new).toList();
        return starts.size() == 1
                ? starts.getFirst()
                : new Batch("Start " + Words.count(starts.size(), "pool"), "Start", starts);
    }

    /** Whether it edits only what Poolscope watches and how. Every mode allows that, since no pool is touched. */
    default boolean isWorkspaceEdit() {
        return this instanceof WorkspaceEdit;
    }

    /** With no minimum idle, that follows {@link dev.poolscope.pool.PoolSize#withMaximum}. */
    record Resize(PoolId pool, int maximum, @Nullable Integer minimumIdle) implements Change {
        public Resize(PoolId pool, int maximum) {
            this(pool, maximum, null);
        }

        Resize of(PoolId other) {
            return new Resize(other, maximum, minimumIdle);
        }
    }

    /**
     * Resizes these replicas, one of them first. A {@link Resize} of a service's pool is planned as this.
     *
     * @param size names the service's pool
     * @param orLater whether replicas that start meanwhile are meant too
     */
    record Rollout(Resize size, List<PoolId> replicas, boolean orLater) implements Change {}

    /** Gives each replica that is still there its own size. It is the Revert of a {@link Rollout}. */
    record Restore(PoolId service, List<Resize> sizes) implements Change {}

    /** Adds a stopped hosted pool; refused if the name is taken. */
    record Create(PoolDefinition pool) implements Change {}

    /** Changes the hosted pool of this name, restarting it if a setting needs that. */
    record Edit(PoolDefinition pool) implements Change {}

    record Start(String pool) implements Change {}

    record Stop(String pool) implements Change {}

    record Remove(String pool) implements Change {}

    /** Acts on borrows of one pool, or of the replicas of one. */
    sealed interface OnBorrows extends Change {
        List<BorrowRef> borrows();

        default PoolId pool() {
            return borrows().getFirst().pool();
        }
    }

    /** Closes each connection when it is returned, or now if it is idle. */
    record Retire(List<BorrowRef> borrows) implements OnBorrows {}

    record CancelQuery(List<BorrowRef> borrows) implements OnBorrows {}

    record ForceClose(List<BorrowRef> borrows) implements OnBorrows {}

    record CancelSession(String server, SessionKey session) implements Change {}

    record KillSession(String server, SessionKey session) implements Change {}

    /** What a cancel or kill is planned as when a pooler has lent the session out: it holds only for that client. */
    record SignalLentSession(String server, SessionKey session, boolean kills, PoolerLinks.Link client)
            implements Change {}

    /** Runs one of the pool's {@link dev.poolscope.source.PoolCommands}; for a service, in each replica. */
    record RunCommand(PoolId pool, String command) implements Change {}

    /**
     * Several changes under one confirmation, one journal entry and one Revert, with a result for each. Pools are
     * created first, and those that shrink or stop go before those that grow or start.
     *
     * @param action such as "Fit 84 pools to the budget"
     * @param verb the label of the confirm button
     */
    record Batch(String action, String verb, List<Change> changes) implements Change {
        public Batch(String action, List<Change> changes) {
            this(action, "Apply", changes);
        }

        @Override
        public boolean isWorkspaceEdit() {
            return !changes.isEmpty() && changes.stream().allMatch(Change::isWorkspaceEdit);
        }
    }

    /** An edit of the mode, servers, sources or finding options. */
    sealed interface WorkspaceEdit extends Change {}

    record SetMode(Mode mode) implements WorkspaceEdit {}

    /** Adds the server, or replaces the one of that name. */
    record PutServer(ServerSpec server) implements WorkspaceEdit {}

    /** Refused while pools use the server; sources lose their link to it. */
    record RemoveServer(String server) implements WorkspaceEdit {}

    /** Adds those of the servers that the workspace lacks, and keeps the logins' passwords in memory. */
    record AddServers(List<ServerSpec> servers, List<Login> logins) implements WorkspaceEdit {}

    /** Removes those of the servers that nothing uses and that have not been edited. */
    record RemoveUnusedServers(List<ServerSpec> servers) implements WorkspaceEdit {}

    /** Refused if the source's name is taken. */
    record Attach(SourceSpec source) implements WorkspaceEdit {}

    /** Names the server that a source's pools use, or none. */
    record Link(String source, @Nullable String server) implements WorkspaceEdit {}

    record Detach(String source) implements WorkspaceEdit {}

    /** Replaces all thresholds; those not given are at their defaults. */
    record SetThresholds(Map<String, String> thresholds) implements WorkspaceEdit {}

    /** Says which Java packages are the user's own. */
    record SetPackages(ApplicationCode code) implements WorkspaceEdit {}

    record Mute(String entry, boolean muted) implements WorkspaceEdit {}
}
