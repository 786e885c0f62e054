package dev.poolscope.agent;

import dev.poolscope.agent.core.Agent;
import dev.poolscope.agent.core.PoolLibrary;
import dev.poolscope.agent.core.Reflection;
import dev.poolscope.agent.hikari.HikariLibrary;
import dev.poolscope.agent.probe.ProbedLibraries;
import java.lang.instrument.Instrumentation;
import java.util.Arrays;
import java.util.List;

/** Builds the agent with the pool libraries that it supports. {@link AgentMain} calls it by name. */
public final class Bootstrap {
    /** A part of each library's package names, and its description, which only an application that has it loads. */
    private static final String[][] PROBED = {
        {".ucp.", "dev.poolscope.agent.ucp.UcpLibrary"},
        {".tomcat.jdbc.", "dev.poolscope.agent.tomcat.TomcatLibrary"},
        {".dbcp2.", "dev.poolscope.agent.dbcp.DbcpLibrary"},
        {".agroal.", "dev.poolscope.agent.agroal.AgroalLibrary"},
        {".mchange.", "dev.poolscope.agent.c3p0.C3p0Library"},
        {".druid.", "dev.poolscope.agent.druid.DruidLibrary"}
    };

    private Bootstrap() {}

    public static Agent start(Instrumentation instrumentation) {
        Reflection reflection = new Reflection(instrumentation);
        return Agent.create(instrumentation, reflection, libraries(reflection));
    }

    private static List<PoolLibrary> libraries(Reflection reflection) {
        return Arrays.asList(new HikariLibrary(reflection), new ProbedLibraries(reflection, PROBED));
    }
}
