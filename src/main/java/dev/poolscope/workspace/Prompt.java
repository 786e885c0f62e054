package dev.poolscope.workspace;

import dev.poolscope.util.Secret;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Asks the user for a password. Never called on the FX thread. */
public interface Prompt {
    /** For runs in which nobody can answer. */
    Prompt NONE = question -> Optional.empty();

    /** Blocks until there is an answer; empty when the user declines. */
    Optional<Answer> ask(Question question);

    /** The answer was to be kept in the keychain, and there is none that takes it. It still serves for this run. */
    default void keychainFailed() {}

    /**
     * What to ask.
     *
     * @param target a URL without secrets
     * @param refused whether a password was already tried
     */
    record Question(String target, @Nullable String user, boolean refused) {
        public String text() {
            return "Password for " + (user == null ? "" : user + " at ") + target;
        }
    }

    record Answer(Secret password, boolean inKeychain) {}

    /** Blocks until there is an answer, which for a confirmation is "yes"; empty when the user declines. */
    default Optional<Secret> askSsh(SshQuestion question) {
        return Optional.empty();
    }

    /**
     * What ssh asks while it logs in.
     *
     * @param text ssh's own words, in several lines for an unknown host
     * @param refused whether an answer was already tried
     */
    record SshQuestion(String destination, String text, Kind kind, boolean refused) {
        public enum Kind {
            /** A passphrase, password or code. */
            SECRET,
            /** Yes or no, as to an unknown host's key. */
            CONFIRM
        }
    }
}
