package dev.poolscope.source.agent;

import dev.poolscope.pool.PoolReading;
import dev.poolscope.pool.SourceKind;
import dev.poolscope.source.Capability;
import dev.poolscope.source.PoolFeature;
import dev.poolscope.source.PoolSource;
import dev.poolscope.source.jmx.JmxLink;
import dev.poolscope.source.jmx.JmxSource;
import dev.poolscope.util.Fault;
import dev.poolscope.util.TargetException;
import dev.poolscope.util.Verdict;
import java.util.List;

/** A JMX port: served by the agent where the application has it and the login may call it, else by plain JMX. */
final class PortSource implements PoolSource {
    private final MBeanLink bean;
    private final PoolSource agent;
    private final PoolSource plain;
    private volatile PoolSource current;

    PortSource(String name, JmxLink link) {
        bean = new MBeanLink(link);
        agent = new AgentSource(name, new AgentSession(bean, AgentSession.LEASE));
        plain = new JmxSource(name, link);
        current = plain;
    }

    @Override
    public String name() {
        return current.name();
    }

    @Override
    public SourceKind kind() {
        return current.kind();
    }

    @Override
    public List<PoolReading> poll() {
        if (bean.isAgentPresent()) {
            try {
                List<PoolReading> readings = agent.poll();
                current = agent;
                return readings;
            } catch (TargetException e) {
                if (e.fault().kind() != Fault.Kind.DENIED) {
                    throw e;
                }
            }
        }
        current = plain;
        return plain.poll();
    }

    @Override
    public List<Verdict.Gap> gaps() {
        return current.gaps();
    }

    @Override
    public <T extends PoolFeature> Capability<T> capability(String pool, Class<T> feature) {
        return current.capability(pool, feature);
    }

    /** The agent's session closes the link that both share. */
    @Override
    public void close() {
        agent.close();
    }
}
