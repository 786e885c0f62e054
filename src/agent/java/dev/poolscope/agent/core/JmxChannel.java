package dev.poolscope.agent.core;

import java.lang.management.ManagementFactory;
import javax.management.JMException;
import javax.management.MBeanServer;
import javax.management.ObjectName;

/** Carries the protocol over the application's own JMX port. Only an agent given with -javaagent has it. */
final class JmxChannel implements JmxChannelMBean {
    private final Protocol protocol;

    private JmxChannel(Protocol protocol) {
        this.protocol = protocol;
    }

    static void publish(Protocol protocol) {
        try {
            MBeanServer server = ManagementFactory.getPlatformMBeanServer();
            ObjectName name = new ObjectName("dev.poolscope:type=Agent");
            if (!server.isRegistered(name)) {
                server.registerMBean(new JmxChannel(protocol), name);
            }
        } catch (JMException refused) {
            throw new IllegalStateException(refused);
        }
    }

    @Override
    public String answer(String request) {
        return protocol.answer(request);
    }
}
