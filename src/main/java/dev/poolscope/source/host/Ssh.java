package dev.poolscope.source.host;

import dev.poolscope.server.Host;
import dev.poolscope.source.Address;
import dev.poolscope.util.BadInputException;
import dev.poolscope.util.Fault;
import dev.poolscope.util.TargetException;
import dev.poolscope.workspace.Secrets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A destination of the user's own {@code ssh}, whose configuration fills in the rest and checks the host's key.
 *
 * @param host a name, an address or an alias of that configuration
 * @param port -1 if none is given
 */
public record Ssh(@Nullable String user, String host, int port) {
    /** These go into the user's ProxyCommand, and so through a shell. */
    static final String USER = "\\w[\\w.@-]*";

    static final String HOST = "\\w[\\w.-]*|[\\p{XDigit}:][\\p{XDigit}:.]*(%\\w+)?";

    /** Each overrides what a configuration for interactive use may say. None bears on keys or their checks. */
    private static final List<String> OPTIONS = List.of(
            "-T",
            "-x",
            "-oServerAliveInterval=5",
            "-oServerAliveCountMax=3",
            "-oControlPersist=no",
            "-oRemoteCommand=none",
            "-oPermitLocalCommand=no",
            "-oLogLevel=INFO");

    public Ssh {
        if (!host.matches(HOST)) {
            throw new BadInputException("An ssh host's name has letters, digits, dots and dashes, and no dash first.");
        } else if (user != null && !user.matches(USER)) {
            throw new BadInputException("An ssh user's name has letters, digits, dots and dashes, and no dash first.");
        }
    }

    /** Reads {@code ssh://[user@]host[:port]}. */
    public static Ssh parse(String text) {
        Address address = Address.parse(text)
                .filter(it -> it.scheme().equals("ssh")
                        && it.path().matches("/?")
                        && it.query().isEmpty())
                .orElseThrow(() -> new BadInputException("An ssh host is written like ssh://[user@]host[:port]."));
        if (address.password() != null) {
            throw new BadInputException("An ssh address takes no password; ssh asks for one if it needs one.");
        }
        return new Ssh(address.user(), address.host().replaceAll("[\\[\\]]", ""), address.port());
    }

    /**
     * Opens a connection of its own that runs no command, as for a tunnel. It does not wait; see {@link
     * HostProcess#await}.
     *
     * @throws TargetException at once, if this login was refused or cancelled and the user has not asked for a retry
     */
    public HostProcess connect(Secrets secrets, List<String> options) {
        var all = new ArrayList<>(options);
        all.addAll(List.of("-N", "-oControlPath=none"));
        return start(secrets, tool -> tool.startGuarded(host, arguments(all)));
    }

    /** @param command what the far login shell reads */
    HostProcess run(Secrets secrets, List<String> options, String command) {
        List<String> arguments = arguments(options);
        arguments.add(command);
        return start(secrets, tool -> tool.start(host, arguments));
    }

    /** Its input and output are one connection from there to that host. */
    HostProcess forward(Secrets secrets, List<String> options, Host to) {
        var all = new ArrayList<>(options);
        all.addAll(List.of("-W", to.toString()));
        return start(secrets, tool -> tool.start(host, arguments(all)));
    }

    /** Of two values for one option, ssh takes the first. */
    private List<String> arguments(List<String> options) {
        var arguments = new ArrayList<>(options);
        arguments.addAll(OPTIONS);
        if (user != null) {
            arguments.addAll(List.of("-l", user));
        }
        if (port > 0) {
            arguments.addAll(List.of("-p", String.valueOf(port)));
        }
        arguments.addAll(List.of("--", host));
        return arguments;
    }

    private HostProcess start(Secrets secrets, Function<Tool, HostProcess> starter) {
        secrets.ssh().refusal(toString()).ifPresent(refusal -> {
            throw new TargetException(refusal);
        });
        var login = new SshLogin(this, secrets.ssh());
        var env = new HashMap<>(secrets.environment());
        if (!Tool.WINDOWS) {
            env.putAll(Askpass.shared().environmentFor(login));
        }
        return login.follow(starter.apply(new Tool("ssh", env)));
    }

    /** What ssh's complaints mean. Those of the kind DENIED are not tried again, since that can lock an account. */
    Refusals refusals() {
        String tryIt = "ssh " + (port > 0 ? "-p " + port + " " : "") + (user == null ? "" : user + "@") + host;
        return new Refusals()
                .on(
                        "REMOTE HOST IDENTIFICATION HAS CHANGED(?s:.*)(verification failed|Permission denied \\()",
                        Fault.Kind.DENIED,
                        "The host key of " + host + ", or of its jump host, has changed. Ask its administrator why; "
                                + tryIt + " shows the line of known_hosts.")
                .on(
                        "Host key verification failed",
                        Fault.Kind.DENIED,
                        "The host key of " + host
                                + ", or of its jump host, is not known; check and accept it once with " + tryIt
                                + ", or add it to known_hosts.")
                .on(
                        "Permission denied \\([\\w,@.-]*\\)|Too many authentication failures",
                        Fault.Kind.DENIED,
                        "The ssh login to " + host + " was refused; see that " + tryIt
                                + " works, and name the user and key in ~/.ssh/config.")
                .on(
                        "Could not resolve hostname|open failed: connect failed: (Name or service|Temporary failure)",
                        Fault.Kind.UNREACHABLE,
                        "The name of " + host + ", or of its jump host, was not found; correct it, or give it a"
                                + " HostName in ~/.ssh/config.")
                .on(
                        "Timeout, server .* not responding",
                        Fault.Kind.NOT_ANSWERING,
                        "The ssh link to " + host + " stopped answering.")
                .on(
                        "administratively prohibited(?s:.*)stdio forwarding failed",
                        Fault.Kind.DENIED,
                        "The jump host of " + host + " forwards no connections; it needs AllowTcpForwarding.")
                .on(
                        "ssh: connect to host|stdio forwarding failed",
                        Fault.Kind.UNREACHABLE,
                        "No ssh server answers at " + host + ", or at its jump host; see that " + tryIt + " works.")
                .on(
                        "closed by remote host|Connection (closed|reset) by|client_loop: |kex_exchange_identification",
                        Fault.Kind.UNREACHABLE,
                        "The ssh link to " + host + " was cut.")
                .on(
                        "account is currently not available|allows sftp connections only|exec request failed",
                        Fault.Kind.BAD_ADDRESS,
                        "This account may run no commands on " + host + "; log in as one that has a shell, and add"
                                + " ?sudo=USER to reach the application's.");
    }

    @Override
    public String toString() {
        return "ssh://" + (user == null ? "" : user.replace("@", "%40") + "@")
                + (host.contains(":") ? "[" + host + "]" : host) + (port < 0 ? "" : ":" + port);
    }
}
