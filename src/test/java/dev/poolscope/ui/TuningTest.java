package dev.poolscope.ui;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.management.ManagementFactory;
import javax.management.JMException;
import javax.management.ObjectName;
import org.junit.jupiter.api.Test;

class TuningTest {
    private static Object command(String name) throws JMException {
        return ManagementFactory.getPlatformMBeanServer()
                .invoke(new ObjectName("com.sun.management:type=DiagnosticCommand"), name, null, null);
    }

    /** The JVM answers a mistake in the directives with a text, not an exception. */
    @Test
    void theJvmAcceptsTheCompilerDirectives() throws JMException {
        Tuning.limitCompiler();

        assertThat(command("compilerDirectivesPrint")).asString().contains("javafx/");
        command("compilerDirectivesClear");
    }
}
