package dev.poolscope.agent;

import dev.poolscope.agent.agroal.AgroalLibrary;
import dev.poolscope.agent.c3p0.C3p0Library;
import dev.poolscope.agent.core.Agent;
import dev.poolscope.agent.core.PoolLibrary;
import dev.poolscope.agent.core.Reflection;
import dev.poolscope.agent.dbcp.DbcpLibrary;
import dev.poolscope.agent.druid.DruidLibrary;
import dev.poolscope.agent.hikari.HikariLibrary;
import dev.poolscope.agent.probe.ProbedLibraries;
import dev.poolscope.agent.tomcat.TomcatLibrary;
import dev.poolscope.agent.ucp.UcpLibrary;
import java.lang.instrument.Instrumentation;
import java.util.Arrays;
import java.util.List;

/** Builds the agent with the pool libraries that it supports. {@link AgentMain} calls it by name. */
public final class Bootstrap {
    private Bootstrap() {}

    public static Agent start(Instrumentation instrumentation) {
        Reflection reflection = new Reflection(instrumentation);
        return Agent.create(instrumentation, reflection, libraries(reflection));
    }

    private static List<PoolLibrary> libraries(Reflection reflection) {
        return Arrays.asList(
                new HikariLibrary(reflection),
                new ProbedLibraries(
                        reflection,
                        new UcpLibrary(),
                        new TomcatLibrary(),
                        new DbcpLibrary(),
                        new AgroalLibrary(),
                        new C3p0Library(),
                        new DruidLibrary()));
    }
}
