package dev.poolscope.remote.prometheus;

import dev.poolscope.model.Fault;
import dev.poolscope.model.Secret;
import dev.poolscope.model.TargetException;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Basic login where there is a user, else the password as a bearer token. */
final class HttpLogin {
    private final @Nullable String user;
    private final Supplier<@Nullable Secret> passwords;
    private @Nullable Secret password;
    private @Nullable TargetException refusal;

    HttpLogin(@Nullable String user, Supplier<@Nullable Secret> passwords) {
        this.user = user;
        this.passwords = passwords;
    }

    synchronized Optional<String> header() {
        if (password == null || refusal != null) {
            Secret offered = passwords.get();
            // A directory behind the login locks the account after a few tries, so each password gets one.
            if (refusal != null && user != null && offered != null && offered.equals(password)) {
                throw new TargetException(refusal.fault());
            }
            password = offered;
            refusal = null;
        }
        return Optional.ofNullable(password).map(this::encode);
    }

    private String encode(Secret secret) {
        if (user != null) {
            byte[] pair = (user + ":" + secret.reveal()).getBytes(StandardCharsets.UTF_8);
            return "Basic " + Base64.getEncoder().encodeToString(pair);
        }
        String token = secret.reveal().strip();
        if (!token.chars().allMatch(character -> character > ' ' && character < 127)) {
            throw new TargetException(
                    Fault.Kind.BAD_LOGIN, "The token holds blanks or non-ASCII characters; a password needs a user.");
        }
        return "Bearer " + token;
    }

    synchronized TargetException refusedBy(String origin) {
        String problem;
        if (password == null) {
            problem = " asks for a login; set POOLSCOPE_TARGET_PASSWORD to a token, or to a password with user@ in the"
                    + " address.";
        } else {
            problem = user == null ? " refused the token." : " refused the password of " + user + ".";
        }
        refusal = new TargetException(Fault.Kind.BAD_LOGIN, origin + problem);
        return refusal;
    }
}
