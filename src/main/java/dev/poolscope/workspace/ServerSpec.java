package dev.poolscope.workspace;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A database server as the workspace describes it. Any text may hold {@code ${VAR}} references, which {@link Secrets}
 * resolves, and the passwords hold nothing else.
 *
 * @param via the ssh bastion through which it is reached, as {@code ssh://[user@]host[:port]}
 */
public record ServerSpec(
        String name,
        String url,
        @Nullable String user,
        @Nullable String password,
        @Nullable String monitorUser,
        @Nullable String monitorPassword,
        Map<String, String> driverProperties,
        @Nullable String via) {

    public ServerSpec {
        driverProperties = Collections.unmodifiableMap(new LinkedHashMap<>(driverProperties));
    }

    public ServerSpec(String name, String url, @Nullable String user) {
        this(name, url, user, null, null, null, Map.of(), null);
    }

    public ServerSpec withVia(@Nullable String bastion) {
        return new ServerSpec(name, url, user, password, monitorUser, monitorPassword, driverProperties, bastion);
    }
}
