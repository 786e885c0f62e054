package dev.poolscope.server;

import dev.poolscope.util.Fault;
import dev.poolscope.util.Verdict;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A server as its monitor connection last saw it.
 *
 * @param name the workspace's name for it
 * @param identity equal for one server, however its URL is spelled
 * @param product such as "PostgreSQL 15.18"; empty before the first answer
 * @param limits null when they could not be read
 * @param sessions every client session, the monitor's own included; empty under a fault
 * @param missingGrant what to grant so that sessions are fully visible; null if nothing
 * @param signalGrant what to grant so that other users' sessions can be ended; null if nothing
 * @param standby whether it follows a primary, whose identity and slots are not its own
 * @param unseen a sentence for each part of the server whose sessions are not among {@code sessions}
 */
public record ServerState(
        String name,
        String identity,
        String product,
        @Nullable ServerLimits limits,
        List<ServerSession> sessions,
        @Nullable String missingGrant,
        @Nullable String signalGrant,
        @Nullable Fault fault,
        boolean standby,
        List<String> unseen) {
    /** A primary of which no part is unseen. */
    public ServerState(
            String name,
            String identity,
            String product,
            @Nullable ServerLimits limits,
            List<ServerSession> sessions,
            @Nullable String missingGrant,
            @Nullable String signalGrant,
            @Nullable Fault fault) {
        this(name, identity, product, limits, sessions, missingGrant, signalGrant, fault, false, List.of());
    }

    public static ServerState failed(String name, String identity, Fault fault) {
        return new ServerState(name, identity, "", null, List.of(), null, null, fault);
    }

    public Vendor vendor() {
        return Vendor.ofProduct(product);
    }

    /** Whether a session that an earlier reading showed, and this one does not, is sure to have ended. */
    public boolean showsEndings() {
        return unseen.isEmpty() || vendor().has(Vendor.Trait.HIDES_WHOLE_USERS);
    }

    /** Whether the login got in, even if it may not see the sessions. */
    public boolean admitsLogin() {
        return fault == null || (fault.kind() == Fault.Kind.DENIED && !product.isEmpty());
    }

    /** The gaps in the list of sessions. Add them to any verdict on holders or blockers. */
    public Verdict sessionGaps() {
        return gaps(unseen);
    }

    /** The gaps in the count of free slots, such as other pluggable databases. Add them to any verdict on slots. */
    public Verdict slotGaps() {
        return limits == null ? sessionGaps() : sessionGaps().and(gaps(limits.unseen()));
    }

    private Verdict gaps(List<String> reasons) {
        return Verdict.all(
                reasons.stream().map(reason -> Verdict.missing(name, reason)).toList());
    }

    /** Slots left for this login, as the server spells it, under every limit on it; empty if unknown. */
    public OptionalInt freeSlots(@Nullable String user, @Nullable String database) {
        if (limits == null || fault != null) {
            return OptionalInt.empty();
        }
        int free = limits.usable() - sessions.size();
        free = Math.min(free, leftOf(limits.perUser(), user, ServerSession::user));
        free = Math.min(free, leftOf(limits.perDatabase(), database, ServerSession::database));
        return OptionalInt.of(Math.max(0, free));
    }

    private int leftOf(
            Map<String, Integer> caps, @Nullable String owner, Function<ServerSession, @Nullable String> ownerOf) {
        if (owner == null) {
            return Integer.MAX_VALUE;
        }
        long used = sessions.stream()
                .filter(session -> owner.equals(ownerOf.apply(session)))
                .count();
        return caps.getOrDefault(owner, Integer.MAX_VALUE) - (int) used;
    }
}
