package dev.poolscope.source.agent;

import dev.poolscope.source.jmx.JmxLink;
import java.io.IOException;
import java.util.Map;
import java.util.function.Function;
import javax.management.JMException;
import javax.management.MBeanServerConnection;
import javax.management.ObjectName;

/** Reaches an agent that was given with -javaagent, through the one operation of its MBean. */
final class MBeanLink implements AgentLink {
    private static final ObjectName BEAN = JmxLink.name("dev.poolscope:type=Agent");
    private static final ObjectName FIRST_RELEASE = JmxLink.name("dev.poolscope:type=Agent,protocol=1");

    private final JmxLink link;
    private volatile boolean answering;
    private volatile boolean opened;

    MBeanLink(JmxLink link) {
        this.link = link;
    }

    boolean isAgentPresent() {
        if (answering || link.call(beans -> beans.isRegistered(BEAN))) {
            return true;
        } else if (link.call(beans -> beans.isRegistered(FIRST_RELEASE))) {
            throw Messages.otherVersion(label(), 1);
        }
        return false;
    }

    @Override
    public String label() {
        return link.label();
    }

    @Override
    public <T> T open(Map<String, Object> request, Function<String, T> reader) {
        T reply = reader.apply(exchange(Messages.write(request)));
        opened = true;
        return reply;
    }

    /** A session outlasts a JMX connection, until its lease ends. */
    @Override
    public boolean isOpen() {
        return opened;
    }

    @Override
    public String exchange(String request) {
        answering = false;
        String reply = link.call(beans -> ask(beans, request));
        answering = true;
        return reply;
    }

    @Override
    public void closeAfter(String request) {
        link.closeAfter(beans -> opened ? ask(beans, request) : "");
    }

    private static String ask(MBeanServerConnection beans, String request) throws IOException, JMException {
        return String.valueOf(
                beans.invoke(BEAN, "answer", new Object[] {request}, new String[] {String.class.getName()}));
    }
}
