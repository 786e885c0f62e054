package dev.poolscope.source.host;

import dev.poolscope.util.TargetException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** One place where commands run, as one user: this machine, an ssh host, a container or a pod. */
public abstract class Machine {
    /** Tells a script's output from whatever a login prints before it. */
    private static final String READY = "poolscope-ready";

    Machine() {}

    /** This machine, as this user. */
    public static Machine local() {
        return new LocalMachine(System.getenv());
    }

    /** For messages, as in "app1" or "pod shop/checkout-0". */
    public abstract String label();

    /** Whether it is this machine and this user. */
    public boolean isLocal() {
        return false;
    }

    /**
     * Starts a script in {@code sh}, in the root folder, and waits until it runs. The script must end when its input
     * ends, which is all that it learns of a broken link or a killed Poolscope.
     *
     * @param script fixed text; whatever varies goes into the arguments
     * @throws TargetException with the reason and the way round, if it could not be started
     */
    public final HostProcess start(String script, List<String> arguments) {
        var command = new ArrayList<>(List.of("sh", "-c", "cd /; echo " + READY + "\n" + script, "sh"));
        command.addAll(arguments);
        HostProcess process = launch(command);
        process.awaitLine(READY);
        return process;
    }

    /** Starts a program there, with exactly these arguments. */
    abstract HostProcess launch(List<String> command);

    /** The same place as another user, if this login may become that one without sudo. */
    Optional<Machine> as(long ownUid, long uid, long gid) {
        return ownUid == 0 ? Optional.of(OtherUser.fromRoot(this, uid, gid)) : Optional.empty();
    }
}
