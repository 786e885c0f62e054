package dev.poolscope.source.agent;

import dev.poolscope.source.Deadline;
import dev.poolscope.source.host.FoundJvm;
import dev.poolscope.source.host.HostProcess;
import dev.poolscope.source.jmx.AttachCheck;
import dev.poolscope.util.Fault;
import dev.poolscope.util.TargetException;
import dev.poolscope.util.Threads;
import dev.poolscope.util.Words;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ThreadFactory;
import java.util.stream.Collectors;

/**
 * Reaches a JVM on any Linux machine through {@code relay.sh}. The script reports on the process, receives the agent,
 * has a short-lived JVM load it, and then copies between its own streams and two FIFOs. Each report ends with a line
 * that says {@code end}.
 */
final class Relay implements Dialer {
    private static final Duration TIMEOUT = Duration.ofSeconds(60);
    private static final int MAX_REPORT_LINES = 500;
    private static final int MAX_QUOTE_LENGTH = 300;
    private static final ThreadFactory THREADS = Threads.daemon("relay");

    /** Without comments and indentation, since it shows in the far side's process list. */
    private static final String SCRIPT = new String(AgentJar.resource("relay.sh"), StandardCharsets.UTF_8)
            .lines()
            .map(String::strip)
            .filter(line -> !line.isEmpty() && !line.startsWith("#"))
            .collect(Collectors.joining("\n"));

    private final FoundJvm jvm;

    Relay(FoundJvm jvm) {
        this.jvm = jvm;
    }

    @Override
    public String label() {
        return jvm.label();
    }

    @Override
    public Pipe dial(Map<String, Object> open) {
        String folder = "poolscope-" + UUID.randomUUID();
        String request = Messages.write(
                Messages.with(Messages.with(open, "folder", "/tmp/" + folder), "jar", "/tmp/" + folder + "/agent.jar"));
        HostProcess process = jvm.machine().start(SCRIPT, List.of(String.valueOf(jvm.pid()), folder, request));
        var pipe = new Pipe(process.getInputStream(), process.getOutputStream(), process::close, () -> ended(process));
        try {
            return Deadline.call(THREADS, TIMEOUT, label(), () -> load(pipe, process.getOutputStream()));
        } catch (ExecutionException e) {
            RuntimeException failure =
                    e.getCause() instanceof RuntimeException own ? own : new TargetException(ended(process));
            pipe.close();
            throw failure;
        } catch (RuntimeException e) {
            pipe.close();
            throw e;
        }
    }

    private Pipe load(Pipe pipe, OutputStream out) throws IOException {
        var survey = new Survey(jvm, report(pipe));
        survey.check();
        byte[] agent = AgentJar.bytes();
        byte[] natives = survey.needsNativeCode() ? AgentJar.nativeAccess() : new byte[0];
        pipe.write(survey.ownPid() + " " + agent.length + " " + natives.length);
        for (byte[] file : natives.length == 0 ? List.of(agent) : List.of(agent, natives)) {
            expectWritten(report(pipe));
            out.write(file);
            out.flush();
        }
        expectWritten(report(pipe));
        pipe.write("load");
        expectLoaded(report(pipe));
        return pipe;
    }

    private static List<String> report(Pipe pipe) throws IOException {
        var lines = new ArrayList<String>();
        for (String line = pipe.readLine(); !line.equals("end"); line = pipe.readLine()) {
            if (lines.size() < MAX_REPORT_LINES) {
                lines.add(line.substring(0, Math.min(line.length(), 4_096)));
            }
        }
        return lines;
    }

    private void expectWritten(List<String> report) {
        Optional<String> failure =
                report.stream().filter(line -> line.startsWith("unwritable ")).findFirst();
        if (failure.isPresent()) {
            String cause = failure.get().replaceFirst("^unwritable ", "").replaceFirst("^.*: ", "");
            throw Survey.refusal(
                    jvm,
                    "has a /tmp that cannot be written (" + quote(cause) + "), and Java attaches only through it;"
                            + " mount a writable /tmp, such as an emptyDir or a tmpfs" + Survey.OR_PORT);
        }
    }

    /** Java may print warnings before the outcome. */
    private void expectLoaded(List<String> report) {
        String said = String.join(" ", report);
        if (report.contains("loaded")) {
            return;
        } else if (report.contains("silent")) {
            throw finalRefusal(AttachCheck.SILENT + Survey.OR_PORT);
        } else if (report.stream().anyMatch(line -> line.startsWith("refused "))) {
            throw finalRefusal(AttachCheck.whyNotLoaded(quote(said.replaceFirst(".*?refused ", "")))
                    + ", or use its JMX port or its metrics page.");
        } else if (report.stream().anyMatch(line -> line.startsWith("no-native-code "))) {
            throw finalRefusal("runs on a Java before 16, where attaching needs a native library, and that could not"
                    + " be loaded from /tmp; mount /tmp without noexec" + Survey.OR_PORT + " Java said: "
                    + quote(said.replaceFirst(".*?no-native-code ", "").replaceFirst(".*\\.tmp: ", "")));
        }
        throw Survey.refusal(
                jvm,
                "could not be attached to, since a second Java failed beside it (" + quote(said) + "); see that its"
                        + " limits on memory and processes leave room" + Survey.OR_PORT);
    }

    private FinalRefusal finalRefusal(String reason) {
        return new FinalRefusal(Survey.refusal(jvm, reason).fault());
    }

    /** The script ends well when the agent closes its side. */
    private Fault ended(HostProcess process) {
        Fault fault = process.fault();
        return !process.isAlive() && process.errors().isBlank() ? Pipe.lost(label()) : fault;
    }

    private static String quote(String said) {
        String line = said.replaceAll("[\\p{Cc}\\s]+", " ").strip();
        return Words.shortened(line, MAX_QUOTE_LENGTH);
    }
}
