package dev.poolscope.sessions;

import dev.poolscope.server.ServerLimits;
import dev.poolscope.server.ServerSession;
import dev.poolscope.server.ServerState;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The sessions of a user or database that has a limit of its own, which can be reached while the server has room.
 *
 * @param scope "user" or "database"
 */
public record LimitUse(String scope, String name, int open, int limit) {
    /** Those that have sessions, the fullest first. */
    public static List<LimitUse> in(ServerState server) {
        ServerLimits limits = server.limits();
        if (limits == null) {
            return List.of();
        }
        return Stream.concat(
                        of("user", limits.perUser(), server, ServerSession::user),
                        of("database", limits.perDatabase(), server, ServerSession::database))
                .sorted(Comparator.comparingDouble((LimitUse use) -> -(double) use.open / use.limit)
                        .thenComparing(LimitUse::subject))
                .toList();
    }

    private static Stream<LimitUse> of(
            String scope,
            Map<String, Integer> limits,
            ServerState server,
            Function<ServerSession, @Nullable String> nameOf) {
        Map<String, Integer> open = server.sessions().stream()
                .flatMap(session -> Stream.ofNullable(nameOf.apply(session)))
                .collect(Collectors.toMap(name -> name, _ -> 1, Integer::sum));
        return limits.entrySet().stream()
                .map(limit ->
                        new LimitUse(scope, limit.getKey(), open.getOrDefault(limit.getKey(), 0), limit.getValue()))
                .filter(use -> use.open > 0);
    }

    public String subject() {
        return scope + " " + name;
    }

    public boolean isFull() {
        return open >= limit;
    }
}
