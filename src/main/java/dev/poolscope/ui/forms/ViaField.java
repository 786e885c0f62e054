package dev.poolscope.ui.forms;

import dev.poolscope.source.host.Ssh;
import dev.poolscope.ui.kit.Field;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The ssh bastion through which an address is reached. */
public final class ViaField {
    private ViaField() {}

    /** Its value is an {@code ssh://} address, or empty for none. The scheme need not be typed. */
    public static Field<String> of(@Nullable String initial) {
        return Field.of("Via ssh bastion", Objects.toString(initial, ""), ViaField::address)
                .prompt("Optional, as user@bastion");
    }

    private static String address(String typed) {
        String text = typed.strip();
        return text.isEmpty() || text.contains("${")
                ? text
                : Ssh.parse(text.contains("://") ? text : "ssh://" + text).toString();
    }
}
