package dev.poolscope.app;

import dev.poolscope.pool.PoolDefinition;
import dev.poolscope.pool.PoolSettings;
import dev.poolscope.server.JdbcUrl;
import dev.poolscope.server.UrlLogin;
import dev.poolscope.server.jdbc.Dialect;
import dev.poolscope.source.SourceType;
import dev.poolscope.source.Sources;
import dev.poolscope.source.host.Ssh;
import dev.poolscope.util.BadInputException;
import dev.poolscope.util.Redaction;
import dev.poolscope.workspace.Secrets;
import dev.poolscope.workspace.ServerSpec;
import dev.poolscope.workspace.SourceSpec;
import dev.poolscope.workspace.Workspace;
import dev.poolscope.workspace.WorkspaceFile;
import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a user points Poolscope at: a workspace file, a JDBC URL or the address of a source.
 *
 * @param serverUrl the JDBC URL of the server that an attached target's pools use
 * @param poolerUrl the console of the PgBouncer between an attached target and its server
 * @param via the ssh bastion through which those of them that are network addresses are reached
 */
public record Target(
        String text,
        @Nullable String serverUrl,
        @Nullable String poolerUrl,
        @Nullable String via) {
    /** The name of the source that {@code poolerUrl} becomes. */
    public static final String POOLER = "pooler";

    /** The name of the one pool that a JDBC URL stands for. */
    public static final String DEFAULT_POOL = "default";

    public Target {
        if (via != null) {
            via = Ssh.parse(via).toString();
        }
    }

    public Target(String text, @Nullable String serverUrl) {
        this(text, serverUrl, null, null);
    }

    public Workbench open(WorkbenchOptions options) {
        if (SourceType.of(text).isPresent()) {
            return Workbench.open(attached(options.secrets()), options);
        } else if (poolerUrl != null) {
            throw new BadInputException(
                    "--pooler goes with an attached application; in a workspace, list the console under sources.");
        } else if (serverUrl != null) {
            throw new BadInputException(
                    "--server goes with an application, a metrics source or PgBouncer; this target names its own"
                            + " server.");
        } else if (JdbcUrl.namesDatabase(text)) {
            ServerSpec server = serverAt(text, options.secrets());
            var pool = new PoolDefinition(DEFAULT_POOL, server.name(), PoolSettings.DEFAULTS);
            return Workbench.open(Workspace.EMPTY.withServer(server).withPools(List.of(pool)), options);
        } else if (text.matches("\\d+") && !new File(text).exists()) {
            throw new BadInputException(
                    "There is no workspace file " + text + "; for a process, write pid:" + text + ".");
        } else if (text.contains("://") || (text.contains("@") && !new File(text).exists())) {
            throw new BadInputException("'" + Redaction.address(text)
                    + "' is no workspace file, and starts with none of jdbc:, postgresql://, " + SourceType.allSchemes()
                    + ".");
        }
        if (via != null) {
            throw new BadInputException(
                    "--via goes with an address; in a workspace, give a server or source its own via.");
        }
        return Workbench.open(WorkspaceFile.open(Path.of(text)), options);
    }

    /** As {@link #open}, but a JDBC URL stands for its server alone. */
    public Workbench openWithoutPool(WorkbenchOptions options) {
        return JdbcUrl.namesDatabase(text) && serverUrl == null && poolerUrl == null
                ? Workbench.open(Workspace.EMPTY.withServer(serverAt(text, options.secrets())), options)
                : open(options);
    }

    private Workspace attached(Secrets secrets) {
        ServerSpec server = serverUrl == null ? null : serverAt(serverUrl, secrets);
        String serverName = server == null ? null : server.name();
        SourceSpec source = Sources.adopt(new SourceSpec("", text, null, Map.of()).withVia(viaOfSource()), secrets);
        Workspace workspace = (server == null ? Workspace.EMPTY : Workspace.EMPTY.withServer(server))
                .withSource(new SourceSpec(
                        Sources.nameFor(source.target()), source.target(), serverName, source.options()));
        if (poolerUrl == null) {
            return workspace;
        } else if (!SourceType.of(poolerUrl).equals(Optional.of(SourceType.PGBOUNCER))) {
            throw new BadInputException("--pooler takes a PgBouncer's console, as in pgbouncer://user@host:6432.");
        }
        return workspace.withSource(
                Sources.adopt(new SourceSpec(POOLER, poolerUrl, serverName, Map.of()).withVia(via), secrets));
    }

    /** For a process it is meant for the server or the pooler; with neither, the source refuses it. */
    private @Nullable String viaOfSource() {
        boolean meantForOthers = serverUrl != null || poolerUrl != null;
        return meantForOthers && !SourceType.of(text).orElseThrow().takesVia() ? null : via;
    }

    private ServerSpec serverAt(String url, Secrets secrets) {
        String bare = UrlLogin.split(url).url();
        Dialect.forUrl(bare); // Refuses a URL that no driver takes.
        return secrets.adopt(new ServerSpec(JdbcUrl.parse(bare).address(), url, null).withVia(via));
    }

    @Override
    public String toString() {
        return Redaction.scrub(text);
    }
}
