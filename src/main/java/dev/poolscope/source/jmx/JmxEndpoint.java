package dev.poolscope.source.jmx;

import java.io.IOException;
import javax.management.remote.JMXConnector;

/** A way into one JVM's MBeans. */
public interface JmxEndpoint {
    /** How messages name it, such as {@code process 1234}. */
    String label();

    /** Comes before {@link #connect}, with no time limit, since it may ask the user. */
    default void prepare() {}

    /** Throws {@link TargetException} where it knows the cause. */
    JMXConnector connect() throws IOException;
}
