package dev.poolscope.source.agent;

import dev.poolscope.server.Tunnel;
import dev.poolscope.source.PoolSource;
import dev.poolscope.source.host.FoundJvm;
import dev.poolscope.source.jmx.JmxAddress;
import dev.poolscope.source.jmx.JmxLink;
import dev.poolscope.source.jmx.JmxPort;
import dev.poolscope.source.jmx.LocalJvm;
import dev.poolscope.util.Secret;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Makes the sources that may use the agent. Nothing here touches the JVM. */
public final class JvmSources {
    private JvmSources() {}

    /** Loads the agent into a local process at the first poll. */
    public static PoolSource withAgent(String name, LocalJvm jvm) {
        return withAgent(name, new LocalDialer(jvm));
    }

    /** Loads the agent into a process on any Linux machine at the first poll. */
    public static PoolSource withAgent(String name, FoundJvm jvm) {
        return withAgent(name, new Relay(jvm));
    }

    private static PoolSource withAgent(String name, Dialer dialer) {
        return new AgentSource(name, new AgentSession(new StreamLink(dialer), AgentSession.LEASE));
    }

    public static PoolSource atPort(
            String name, JmxAddress address, Supplier<@Nullable Secret> password, @Nullable Tunnel tunnel) {
        return new PortSource(name, new JmxLink(new JmxPort(address, password, tunnel)));
    }
}
