package dev.poolscope.workspace;

import dev.poolscope.server.UrlLogin;
import java.util.LinkedHashMap;
import org.jspecify.annotations.Nullable;

/** Copies without the secrets that were written out; references stay. */
public final class Scrubbed {
    private Scrubbed() {}

    /** The login moves out of the URL into its own keys. */
    public static ServerSpec server(ServerSpec server) {
        UrlLogin split = UrlLogin.split(server.url());
        var properties = new LinkedHashMap<>(server.driverProperties());
        split.otherSecrets().forEach((key, secret) -> properties.put(key, secret.reveal()));
        String userProperty = properties.remove("user");
        String user = split.user() != null ? split.user() : server.user() != null ? server.user() : userProperty;
        String password = split.password() != null ? split.password().reveal() : server.password();
        properties.entrySet().removeIf(entry -> References.revealsSecret(entry.getKey(), entry.getValue()));
        return new ServerSpec(
                server.name(),
                split.url(),
                user,
                password(password),
                server.monitorUser(),
                password(server.monitorPassword()),
                properties,
                server.via());
    }

    private static @Nullable String password(@Nullable String password) {
        return password != null && References.isReference(password) ? password : null;
    }
}
