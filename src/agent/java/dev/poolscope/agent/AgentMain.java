package dev.poolscope.agent;

import java.lang.instrument.Instrumentation;
import java.net.URL;
import org.jspecify.annotations.Nullable;

/**
 * The only class of the agent that the application's class loader runs. Java loads it once, so every later attach
 * comes here too, and finds the agent that the first one started.
 */
public final class AgentMain {
    /** Where the agent of protocol 1 starts. */
    private static final String FIRST_RELEASE = "dev.poolscope.agent.Launcher";

    private static @Nullable Object agent;
    private static boolean hasFirstRelease;

    private AgentMain() {}

    /** A failure here would stop the application from starting, so it is only printed. */
    public static void premain(String arguments, Instrumentation instrumentation) {
        try {
            Object started = agent(instrumentation);
            started.getClass().getMethod("publish").invoke(started);
        } catch (ReflectiveOperationException | RuntimeException | LinkageError failure) {
            System.err.println("The Poolscope agent did not start: " + failure);
        }
    }

    /** The options are a client's first request, which also says where to reach it. */
    public static void agentmain(String request, Instrumentation instrumentation) throws ReflectiveOperationException {
        Object started = agent(instrumentation);
        started.getClass().getMethod("connect", String.class, boolean.class).invoke(started, request, hasFirstRelease);
    }

    /** It gets a class loader of its own, so that packages opened to it stay closed to the application. */
    private static synchronized Object agent(Instrumentation instrumentation) throws ReflectiveOperationException {
        if (agent == null) {
            hasFirstRelease = isPresent(FIRST_RELEASE);
            URL jar = AgentMain.class.getProtectionDomain().getCodeSource().getLocation();
            ClassLoader isolated = new AgentLoader(jar);
            agent = isolated.loadClass("dev.poolscope.agent.Bootstrap")
                    .getMethod("start", Instrumentation.class)
                    .invoke(null, instrumentation);
        }
        return agent;
    }

    private static boolean isPresent(String type) {
        try {
            Class.forName(type, false, ClassLoader.getSystemClassLoader());
            return true;
        } catch (ClassNotFoundException absent) {
            return false;
        }
    }
}
