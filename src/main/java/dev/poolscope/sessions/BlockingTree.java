package dev.poolscope.sessions;

import dev.poolscope.server.ServerSession;
import dev.poolscope.server.SessionKey;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Who waits for whom. Each session is listed once, under the blocker that is nearest to a root. */
public final class BlockingTree {
    /**
     * A session in the tree.
     *
     * @param session null for a blocker that is no client session
     * @param depth 0 for a root
     * @param blocked the sessions that wait for it, directly or through others
     */
    public record Node(long id, @Nullable ServerSession session, int depth, int blocked) {
        /** PostgreSQL gives a prepared transaction as session 0. */
        public String describeUnlisted() {
            return id == ServerSession.UNNAMED_BLOCKER
                    ? "an unknown holder"
                    : id == 0 ? "a prepared transaction" : "a background or ended session";
        }
    }

    private final Map<Long, ServerSession> byId = new HashMap<>();
    private final Map<Long, List<ServerSession>> waiters = new TreeMap<>();
    private final Set<SessionKey> listed = new HashSet<>();

    private BlockingTree(List<ServerSession> sessions) {
        for (ServerSession session : sessions) {
            byId.put(session.key().id(), session);
            session.blockers()
                    .forEach(id ->
                            waiters.computeIfAbsent(id, _ -> new ArrayList<>()).add(session));
        }
    }

    /** Depth first, from the root that holds up the most sessions. */
    public static List<Node> of(List<ServerSession> sessions) {
        var tree = new BlockingTree(sessions);
        var nodes = new ArrayList<Node>();
        tree.waiters.keySet().stream()
                .filter(id -> tree.blockersOf(id).isEmpty())
                .map(tree::root)
                .sorted(Comparator.comparingInt(root -> -root.blocked))
                .forEach(root -> tree.list(root, nodes));
        // What is left waits in a deadlock, or behind one.
        for (ServerSession session : sessions) {
            if (!session.blockers().isEmpty() && !tree.listed.contains(session.key())) {
                var path = new HashSet<Long>();
                long id = session.key().id();
                while (path.add(id) && !tree.blockersOf(id).isEmpty()) {
                    id = tree.blockersOf(id).getFirst();
                }
                tree.list(tree.root(id), nodes);
            }
        }
        return nodes;
    }

    private List<Long> blockersOf(long id) {
        ServerSession session = byId.get(id);
        return session == null ? List.of() : session.blockers();
    }

    private Node root(long id) {
        return new Node(
                id,
                byId.get(id),
                0,
                spread(id, new HashSet<>()).values().stream()
                        .mapToInt(List::size)
                        .sum());
    }

    /** Breadth first, so that a queue for one row is a flat list and not a staircase. */
    private Map<Long, List<ServerSession>> spread(long root, Set<SessionKey> taken) {
        Optional.ofNullable(byId.get(root)).ifPresent(session -> taken.add(session.key()));
        var children = new LinkedHashMap<Long, List<ServerSession>>();
        var queue = new ArrayDeque<>(List.of(root));
        while (!queue.isEmpty()) {
            long id = queue.remove();
            for (ServerSession waiter : waiters.getOrDefault(id, List.of())) {
                if (taken.add(waiter.key())) {
                    children.computeIfAbsent(id, _ -> new ArrayList<>()).add(waiter);
                    queue.add(waiter.key().id());
                }
            }
        }
        return children;
    }

    private void list(Node root, List<Node> nodes) {
        Map<Long, List<ServerSession>> children = spread(root.id, listed);
        var below = new HashMap<Long, Integer>();
        for (Map.Entry<Long, List<ServerSession>> parent :
                List.copyOf(children.entrySet()).reversed()) {
            below.put(
                    parent.getKey(),
                    parent.getValue().stream()
                            .mapToInt(
                                    child -> 1 + below.getOrDefault(child.key().id(), 0))
                            .sum());
        }
        var stack = new ArrayDeque<>(List.of(root));
        while (!stack.isEmpty()) {
            Node node = stack.pop();
            nodes.add(node);
            for (ServerSession child : Objects.requireNonNullElse(children.remove(node.id), List.<ServerSession>of())
                    .reversed()) {
                long id = child.key().id();
                stack.push(new Node(id, child, node.depth + 1, below.getOrDefault(id, 0)));
            }
        }
    }
}
