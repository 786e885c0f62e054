package dev.poolscope.source.jmx;

import dev.poolscope.source.SourceType;
import dev.poolscope.util.BadInputException;
import dev.poolscope.util.Fault;
import dev.poolscope.util.TargetException;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.Map;

/** A pid with the start time of the process that it meant, since pids are reused. */
public record ProcessPin(long pid, Instant started) {
    public static final String STARTED = "started";

    private static final String PID = "[1-9]\\d{0,8}";

    /** Start times are derived from the boot time, which moves a little when the clock is corrected. */
    private static final Duration TOLERANCE = Duration.ofSeconds(2);

    /** Pins the process that had this pid at that time. If it started later, the pin matches no process. */
    public static ProcessPin asOf(long pid, Instant named) {
        Instant started = ProcessHandle.of(pid)
                .flatMap(process -> process.info().startInstant())
                .filter(start -> start.isBefore(named.plus(TOLERANCE)))
                .orElse(Instant.EPOCH);
        return new ProcessPin(pid, started);
    }

    /** The options that pin a typed pid; none if it is malformed. */
    public static Map<String, String> options(String pid, Instant named) {
        return pid.strip().matches(PID)
                ? Map.of(
                        STARTED,
                        asOf(Long.parseLong(pid.strip()), named).started.toString())
                : Map.of();
    }

    public static ProcessPin parse(String typed, Map<String, String> options) {
        String digits = typed.strip();
        if (!digits.matches(PID)) {
            throw new BadInputException("A process is written like pid:1234.");
        }
        SourceType.AGENT.checkOptions(options);
        String started = options.get(STARTED);
        try {
            long pid = Long.parseLong(digits);
            return started == null ? asOf(pid, Instant.now()) : new ProcessPin(pid, Instant.parse(started));
        } catch (DateTimeParseException e) {
            throw new BadInputException("The option started must be a time like 2026-05-01T09:30:00Z.");
        }
    }

    /** Whether that very process still runs. One whose start time is hidden counts as running. */
    public boolean isRunning() {
        return ProcessHandle.of(pid)
                .filter(process ->
                        process.info().startInstant().map(this::isItsStart).orElse(true))
                .isPresent();
    }

    private boolean isItsStart(Instant start) {
        return Duration.between(started, start).abs().compareTo(TOLERANCE) <= 0;
    }

    JavaProcess find() {
        JavaProcess process = JavaProcess.of(pid);
        if (!isItsStart(process.started())) {
            throw new TargetException(
                    Fault.Kind.BAD_ADDRESS,
                    "The process that was " + pid + " has ended and another has its number now; attach to the"
                            + " application again.");
        }
        return process;
    }
}
