package dev.poolscope.agent.core;

/** Both messages are JSON text, so that neither side need deserialise a class of the other. */
public interface JmxChannelMBean {
    String answer(String request);
}
