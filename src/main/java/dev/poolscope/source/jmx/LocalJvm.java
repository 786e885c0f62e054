package dev.poolscope.source.jmx;

import com.sun.tools.attach.AgentInitializationException;
import com.sun.tools.attach.AgentLoadException;
import com.sun.tools.attach.AttachNotSupportedException;
import com.sun.tools.attach.AttachOperationFailedException;
import com.sun.tools.attach.VirtualMachine;
import dev.poolscope.source.AttachRefusedException;
import dev.poolscope.source.Deadline;
import dev.poolscope.source.SourceType;
import dev.poolscope.util.Fault;
import dev.poolscope.util.TargetException;
import dev.poolscope.util.Threads;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadFactory;
import javax.management.remote.JMXConnector;
import javax.management.remote.JMXConnectorFactory;
import javax.management.remote.JMXServiceURL;
import org.jspecify.annotations.Nullable;

/** A JVM on this machine, reached through the attach API. Only plain JMX starts the JDK's local connector in it. */
public final class LocalJvm implements JmxEndpoint {
    private static final Duration ATTACH_TIMEOUT = Duration.ofSeconds(15);
    private static final String USE_PORT = ", or use its JMX port with jmx://host:port.";

    /** The attach API blocks in native code, which would take a carrier from all virtual threads. */
    private static final ThreadFactory THREADS = Threads.daemon("attach");

    private final ProcessPin pin;
    private volatile @Nullable String address;

    /** Each attempt leaves warnings or a thread dump in the application's log, so a refusal is final. */
    private volatile @Nullable TargetException refusal;

    private interface Request {
        String to(VirtualMachine jvm) throws IOException, AgentLoadException, AgentInitializationException;
    }

    public LocalJvm(ProcessPin pin) {
        this.pin = pin;
    }

    public long pid() {
        return pin.pid();
    }

    @Override
    public String label() {
        return "process " + pid();
    }

    @Override
    @SuppressWarnings("BanJNDI") // It connects to a checked stub address, with no JNDI look-up.
    public JMXConnector connect() throws IOException {
        String known = address;
        if (known == null) {
            known = attached(this::startConnector);
            address = known;
        } else {
            pin.find();
        }
        return JMXConnectorFactory.connect(new JMXServiceURL(known), JmxLink.NO_PINGS);
    }

    /**
     * The path is as the application sees it. The agent will dial our loopback address.
     *
     * @param use is held from the request to its answer, which may be after a timeout; without it, nothing is sent
     */
    public void loadAgent(String jar, String options, Semaphore use) {
        if (AttachCheck.hasOwnNetwork(pid())) {
            // Whatever is wrong with the pid itself is said first.
            Optional<String> obstacle = pin.find().obstacle();
            throw new AttachRefusedException(
                    obstacle.orElse("Process " + pid() + " has a network of its own, as in a container; use docker://"
                            + " or k8s://, or jvm: with a part of its command line."),
                    SourceType.JMX_PORT);
        }
        attached(jvm -> {
            if (!use.tryAcquire()) {
                return jar;
            }
            try {
                jvm.loadAgent(jar, options);
            } catch (AgentLoadException e) {
                // Java 8 reports success as a bare 0, which newer attach clients take for an error message.
                if (!String.valueOf(e.getMessage()).matches("(.*: )?0")) {
                    throw e;
                }
            } finally {
                use.release();
            }
            return jar;
        });
    }

    private String startConnector(VirtualMachine jvm) throws IOException {
        try {
            String started = jvm.startLocalManagementAgent();
            if (started == null || !started.matches("service:jmx:rmi://[^/]*/stub/.*")) {
                throw new IOException("it named no local JMX address");
            }
            return started;
        } catch (AttachOperationFailedException e) {
            if (String.valueOf(e.getMessage()).contains("jdk.management.agent")) {
                throw remember(new TargetException(
                        Fault.Kind.DENIED,
                        "Process " + pid()
                                + " runs on a Java without the module jdk.management.agent, which plain JMX needs; add it, or use pid:"
                                + pid() + "."));
            }
            throw refuse(
                    SourceType.JMX_PORT,
                    "could not start JMX; use its JMX port with jmx://host:port. It said: " + JmxFaults.quote(e));
        }
    }

    private String attached(Request request) {
        TargetException earlier = refusal;
        if (earlier != null) {
            throw earlier;
        }
        try {
            return Deadline.call(
                    THREADS, ATTACH_TIMEOUT, label(), () -> AttachLock.holding(pid(), () -> send(request)));
        } catch (ExecutionException e) {
            throw JmxFaults.of(e, label());
        }
    }

    private String send(Request request) throws IOException {
        VirtualMachine jvm = attach();
        try {
            return request.to(jvm);
        } catch (AgentLoadException | AgentInitializationException | AttachOperationFailedException e) {
            throw refuse(
                    SourceType.LOCAL_JMX,
                    AttachCheck.whyNotLoaded(JmxFaults.quote(e)) + ", or use plain JMX with jmx://pid:" + pid() + ".");
        } finally {
            jvm.detach();
        }
    }

    private VirtualMachine attach() throws IOException {
        Optional<String> obstacle = pin.find().obstacle();
        if (obstacle.isPresent()) {
            throw new AttachRefusedException(obstacle.get(), SourceType.JMX_PORT);
        }
        try {
            return VirtualMachine.attach(String.valueOf(pid()));
        } catch (AttachNotSupportedException e) {
            if (String.valueOf(e.getMessage()).contains("not ready")) {
                throw new TargetException(Fault.Kind.UNREACHABLE, "Process " + pid() + " is still starting.");
            }
            if (String.valueOf(e.getMessage()).contains("respond")) {
                throw refuse(SourceType.JMX_PORT, AttachCheck.SILENT + USE_PORT);
            }
            throw refuse(
                    SourceType.JMX_PORT,
                    "does not accept attaching; start it without -XX:+DisableAttachMechanism" + USE_PORT);
        }
    }

    private TargetException refuse(SourceType alternative, String reason) {
        return remember(new AttachRefusedException("Process " + pid() + " " + reason, alternative));
    }

    private TargetException remember(TargetException refused) {
        refusal = refused;
        return refused;
    }
}
