package dev.poolscope.server;

import dev.poolscope.util.Secret;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What it takes to open a JDBC connection.
 *
 * @param url holds no password: that is split off into {@code password} where the URL is read
 * @param password null where none was found
 * @param via the ssh bastion through which the server is reached
 */
public record Login(
        String url,
        @Nullable String user,
        @Nullable Secret password,
        Map<String, String> properties,
        @Nullable String via) {
    public Login {
        properties = Map.copyOf(properties);
    }

    public Login(String url, @Nullable String user, @Nullable Secret password) {
        this(url, user, password, Map.of(), null);
    }

    /** These properties win over the ones already there. */
    public Login withProperties(Map<String, String> more) {
        var merged = new HashMap<>(properties);
        merged.putAll(more);
        return new Login(url, user, password, merged, via);
    }

    public Login withVia(@Nullable String bastion) {
        return new Login(url, user, password, properties, bastion);
    }

    /** Leaves the properties out, since a key store's password may be among them. */
    @Override
    public String toString() {
        return user == null ? url : user + " at " + url;
    }
}
