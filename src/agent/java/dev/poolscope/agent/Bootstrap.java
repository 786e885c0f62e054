package dev.poolscope.agent;

import dev.poolscope.agent.core.Agent;
import dev.poolscope.agent.core.Reflection;
import dev.poolscope.agent.hikari.HikariLibrary;
import java.lang.instrument.Instrumentation;
import java.util.Collections;

/** Builds the agent with the pool libraries that it supports. {@link AgentMain} calls it by name. */
public final class Bootstrap {
    private Bootstrap() {}

    public static Agent start(Instrumentation instrumentation) {
        Reflection reflection = new Reflection(instrumentation);
        return Agent.create(instrumentation, reflection, Collections.singletonList(new HikariLibrary(reflection)));
    }
}
