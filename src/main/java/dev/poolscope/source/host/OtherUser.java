package dev.poolscope.source.host;

import dev.poolscope.util.Fault;
import java.util.List;
import java.util.stream.Stream;

/** A machine on which commands run as another user than the one who logs in. */
final class OtherUser extends Machine {
    /** Which of these an image has depends on its base. With none, root stays root, and the attach is refused. */
    private static final String DROP_ROOT = """
        u=$1 g=$2; shift 2
        if setpriv --reuid "$u" --regid "$g" --clear-groups true 2>/dev/null; then
          exec setpriv --reuid "$u" --regid "$g" --clear-groups "$@"
        fi
        for tool in su-exec gosu; do
          if command -v $tool >/dev/null; then exec $tool "$u:$g" "$@"; fi
        done
        if chroot --userspec="$u:$g" / true 2>/dev/null; then exec chroot --userspec="$u:$g" / "$@"; fi
        exec "$@"
        """;

    private final Machine machine;
    private final List<String> prefix;
    private final Refusals refusals;

    private OtherUser(Machine machine, List<String> prefix, Refusals refusals) {
        this.machine = machine;
        this.prefix = prefix;
        this.refusals = refusals;
    }

    static Machine bySudo(Machine machine, String user) {
        String place = machine.label();
        String allow = "; allow it in sudoers with NOPASSWD for (" + user + "), or log in as " + user + ".";
        return new OtherUser(
                machine,
                List.of("sudo", "-n", "-u", user, "--"),
                new Refusals()
                        .on(
                                "sudo: .*password is required|sudo.*authentication is required",
                                Fault.Kind.DENIED,
                                "On " + place + ", sudo wants a password to run as " + user + allow)
                        .on(
                                "is not (in the sudoers|allowed to)|may not run sudo",
                                Fault.Kind.DENIED,
                                "On " + place + ", sudo does not let you run sh as " + user + allow)
                        .on(
                                "sudo: .*must have a tty",
                                Fault.Kind.DENIED,
                                "On " + place + ", sudo wants a terminal; turn requiretty off in sudoers, or log in as "
                                        + user + ".")
                        .on(
                                "sudo: unknown user",
                                Fault.Kind.BAD_ADDRESS,
                                "There is no user " + user + " on " + place + "; correct the option sudo.")
                        .on(
                                "sudo\"?: .*not found",
                                Fault.Kind.DENIED,
                                "There is no sudo on " + place + "; log in as " + user + " instead."));
    }

    static Machine fromRoot(Machine machine, long uid, long gid) {
        return new OtherUser(
                machine,
                List.of("sh", "-c", DROP_ROOT, "sh", String.valueOf(uid), String.valueOf(gid)),
                new Refusals());
    }

    @Override
    public String label() {
        return machine.label();
    }

    @Override
    HostProcess launch(List<String> command) {
        return machine.launch(Stream.concat(prefix.stream(), command.stream()).toList())
                .explainedBy(refusals);
    }
}
