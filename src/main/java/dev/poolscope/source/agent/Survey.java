package dev.poolscope.source.agent;

import dev.poolscope.source.AttachRefusedException;
import dev.poolscope.source.SourceType;
import dev.poolscope.source.host.FoundJvm;
import dev.poolscope.source.jmx.AttachCheck;
import dev.poolscope.util.Fault;
import dev.poolscope.util.TargetException;
import dev.poolscope.util.Words;
import java.util.List;
import java.util.Optional;

/**
 * What the relay saw of a process and its machine, before it wrote, started or signalled anything.
 *
 * @param report lines from {@code /proc} and {@code /sys}, each after a word that names its file
 */
record Survey(FoundJvm jvm, List<String> report) {
    static final String OR_PORT = ", or start it with -javaagent and use jmx://host:port.";

    /** For the JVM that attaches and the agent together. Past its limit, the kernel would kill the application. */
    private static final long NEEDED_BYTES = 40L << 20;

    /** Counted from the state, which follows the program's name. */
    private static final int START_FIELD = 19;

    /** Throws the first reason not to attach. */
    void check() {
        checkProcess();
        if (!sameId("Uid:") || !sameId("Gid:")) {
            throw refusal(
                    jvm,
                    "admits only its own user and group; log in as " + jvm.user() + " or add ?sudo=" + jvm.user()
                            + " to an ssh target" + OR_PORT);
        } else if (!lines("missing").isEmpty()) {
            throw refusal(
                    jvm,
                    "runs where there is no " + String.join(", ", lines("missing"))
                            + "; add coreutils or busybox to its image" + OR_PORT);
        } else if (!lines("hidden").isEmpty()) {
            throw refusal(jvm, "is closed to its own user, as after setcap on java; remove the capability" + OR_PORT);
        } else if (lines("maps").isEmpty()) {
            throw new TargetException(Fault.Kind.UNREACHABLE, subject(jvm) + " is still starting, or is not Java.");
        }
        Optional<String> obstacle = new AttachCheck(this::lines).obstacle(jvm.user(), jvm.user());
        if (obstacle.isPresent()) {
            throw refusal(jvm, obstacle.get());
        } else if (lines("java").isEmpty()) {
            throw refusal(
                    jvm,
                    "has no bin/java here to attach with; if it is in a container, use docker:// or k8s://; if its"
                            + " Java was replaced, restart it" + OR_PORT);
        }
        long free = freeBytes();
        if (free < NEEDED_BYTES) {
            throw refusal(
                    jvm,
                    "has " + (Math.max(0, free) >> 20) + " MB of memory free, and attaching needs "
                            + (NEEDED_BYTES >> 20) + " MB for a moment; raise its limit, use its metrics page"
                            + OR_PORT);
        }
    }

    private void checkProcess() {
        String stat = String.join(" ", lines("stat"));
        List<String> fields = words(stat.substring(stat.lastIndexOf(')') + 1));
        if (fields.size() <= START_FIELD || fields.getFirst().matches("[ZX]")) {
            throw new TargetException(Fault.Kind.UNREACHABLE, subject(jvm) + " is not running.");
        } else if (!fields.get(START_FIELD).equals(String.valueOf(jvm.startTicks()))) {
            throw new FinalRefusal(
                    new Fault(Fault.Kind.UNREACHABLE, subject(jvm) + " has ended, and another has its number now."));
        } else if (fields.getFirst().matches("[Tt]")) {
            throw new TargetException(Fault.Kind.NOT_ANSWERING, subject(jvm) + " is paused.");
        }
    }

    /** Its pid in its own namespace, after which it names its attach socket. */
    long ownPid() {
        List<String> pids = field("status", "NSpid:");
        return pids.isEmpty() ? jvm.pid() : number(pids.getLast(), jvm.pid());
    }

    /** Java has Unix sockets since 16. A runtime that does not give its version is an old one. */
    boolean needsNativeCode() {
        return lines("release").stream().noneMatch(line -> number(line.replaceFirst("^\\D*(\\d*).*", "$1"), 0) >= 16);
    }

    /** The least that any cgroup above the relay, or the machine, has left. Cache that is not in use counts as free. */
    long freeBytes() {
        long free = field("meminfo", "MemAvailable:").stream()
                .findFirst()
                .map(kilobytes -> number(kilobytes, 0) << 10)
                .orElse(Long.MAX_VALUE);
        // A limit of "max" is none. Half the range leaves room to add the cache.
        long none = Long.MAX_VALUE / 2;
        long room = none;
        for (String line : report) {
            List<String> words = words(line);
            switch (words.getFirst()) {
                case "limit" -> {
                    free = Math.min(free, room);
                    room = Math.min(none, number(words.getLast(), none));
                }
                case "usage" -> room -= number(words.getLast(), 0);
                case "cache" -> room += number(words.getLast(), 0);
                default -> {}
            }
        }
        return Math.min(free, room);
    }

    /** HotSpot compares the effective ids, which come second. */
    private boolean sameId(String name) {
        return field("status", name).stream()
                .skip(1)
                .findFirst()
                .equals(field("self", name).stream().skip(1).findFirst());
    }

    private List<String> field(String file, String name) {
        return lines(file).stream()
                .filter(line -> line.startsWith(name))
                .findFirst()
                .map(line -> words(line.substring(name.length())))
                .orElse(List.of());
    }

    private List<String> lines(String file) {
        return report.stream()
                .filter(line -> line.startsWith(file + " "))
                .map(line -> line.substring(file.length() + 1))
                .toList();
    }

    private static List<String> words(String text) {
        return List.of(text.strip().split("\\s+", -1));
    }

    private static long number(String text, long otherwise) {
        try {
            return Long.parseLong(text);
        } catch (NumberFormatException e) {
            return otherwise;
        }
    }

    /** @param reason worded to follow the process's name */
    static AttachRefusedException refusal(FoundJvm jvm, String reason) {
        return new AttachRefusedException(subject(jvm) + " " + reason, SourceType.JMX_PORT);
    }

    private static String subject(FoundJvm jvm) {
        return Words.capitalized(jvm.label());
    }
}
