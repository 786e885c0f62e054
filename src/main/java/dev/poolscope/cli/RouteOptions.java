package dev.poolscope.cli;

import dev.poolscope.app.Target;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How a target is reached, and what lies behind it; for the window and the commands alike. */
final class RouteOptions {
    @Option(
            names = "--server",
            paramLabel = "JDBC_URL",
            description = "The server that an attached target's pools use.")
    @Nullable
    String server;

    @Option(
            names = "--pooler",
            paramLabel = "CONSOLE",
            description =
                    "The PgBouncer between an attached application and its server, as pgbouncer://user@host:port.")
    @Nullable
    String pooler;

    @Option(
            names = "--via",
            paramLabel = "BASTION",
            description = "Reach databases, PgBouncer, JMX and HTTP through this ssh://[user@]host[:port].")
    @Nullable
    String via;

    Target to(String target) {
        return new Target(target, server, pooler, via);
    }

    boolean isEmpty() {
        return server == null && pooler == null && via == null;
    }
}
