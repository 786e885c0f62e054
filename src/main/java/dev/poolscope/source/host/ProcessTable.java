package dev.poolscope.source.host;

import dev.poolscope.util.Fault;
import dev.poolscope.util.TargetException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The JVMs of a machine, read from its {@code /proc} by one shell that stays. Looking touches none of them. */
final class ProcessTable implements AutoCloseable {
    /**
     * Listing starts no process. A JVM with a launcher of its own is known by its counter file, or by being process 1.
     * Each answer ends with the request's marker, since a command line may hold any other line.
     */
    private static final String SCRIPT = """
        exec 2>/dev/null
        ids() {
          uid= gid= tgid=
          while read -r key first second rest; do
            case $key in Tgid:) tgid=$first ;; Uid:) uid=$second ;; Gid:) gid=$second; break ;; esac
          done <"/proc/$1/status"
        }
        state() { read -r line <"/proc/$1/stat" && printf '%s\\n' "$line"; }
        while read -r request end pids; do
          case $request in
          user) ids self; echo "$uid" ;;
          list)
            for folder in /proc/[0-9]*; do
              read -r name <"$folder/comm" && case $name in java | jsvc) state "${folder##*/}" ;; esac
            done
            for file in /1 /tmp/hsperfdata_*/[0-9]*; do
              read -r name <"/proc/${file##*/}/comm" && case $name in java | jsvc) ;; *) state "${file##*/}" ;; esac
            done ;;
          show)
            for pid in $pids; do
              ids "$pid"
              read -r name <"/proc/$pid/comm"
              if [ "$tgid" = "$pid" ] && { [ "$name" = java ] || grep -q /libjvm.so "/proc/$pid/maps"; }; then
                printf '%s\\n' "$uid $gid $(stat -c %U "/proc/$pid")"
                cat "/proc/$pid/cmdline"
              fi
              printf '\\n%s\\n' "$end"
            done
            continue ;;
          esac
          echo "$end"
        done
        """;

    /** The pid, the name, the number of threads (field 20) and the start time (field 22). */
    private static final Pattern STAT =
            Pattern.compile("(\\d{1,9}) \\((.*)\\) (?:\\S++ ){17}(\\d{1,9}) \\S++ (\\d{1,18}) .*");

    private static final Pattern OWNER = Pattern.compile("(\\d{1,10}) (\\d{1,10}) (.*)");

    /** A JVM of any user. */
    record Entry(long pid, long startTicks, long uid, long gid, String user, CommandLine commandLine) {}

    /** The name changes when a start script becomes the JVM. */
    private record Key(long pid, long startTicks, String name) {}

    private final Machine machine;
    private final HostProcess shell;
    private final String end = UUID.randomUUID().toString();
    private final Map<Key, Optional<Entry>> known = new HashMap<>();
    private final long uid;

    /** Connects. */
    ProcessTable(Machine machine) {
        this.machine = machine;
        shell = machine.start(SCRIPT, List.of());
        // A job that the login started may print before the answer.
        String own = ask("user", "", 1).getFirst().stream().reduce("", (_, later) -> later);
        if (!own.matches("\\d{1,10}")) {
            shell.close();
            throw new TargetException(
                    Fault.Kind.BAD_ADDRESS,
                    "JVMs are found through Linux's /proc, which " + machine.label() + " does not have; use "
                            + (machine.isLocal() ? "pid:NUMBER." : "the application's JMX port or metrics page."));
        }
        uid = Long.parseLong(own);
    }

    /** Oldest first, without Poolscope and other tools. */
    List<Entry> list() {
        // A JVM's child has its name and command line for a moment, but like a zombie it has only one thread.
        List<Key> running = ask("list", "", 1).getFirst().stream()
                .map(STAT::matcher)
                .filter(stat -> stat.matches() && Integer.parseInt(stat.group(3)) > 1)
                .map(stat -> new Key(Long.parseLong(stat.group(1)), Long.parseLong(stat.group(4)), stat.group(2)))
                .distinct()
                .toList();
        known.keySet().retainAll(running);
        List<Key> added =
                running.stream().filter(key -> !known.containsKey(key)).toList();
        if (!added.isEmpty()) {
            String pids = added.stream().map(key -> String.valueOf(key.pid)).collect(Collectors.joining(" "));
            List<List<String>> answers = ask("show", pids, added.size());
            for (int i = 0; i < added.size(); i++) {
                known.put(added.get(i), entry(added.get(i), answers.get(i)));
            }
        }
        return known.values().stream()
                .flatMap(Optional::stream)
                .sorted(Comparator.comparingLong(Entry::startTicks).thenComparingLong(Entry::pid))
                .toList();
    }

    private Optional<Entry> entry(Key key, List<String> lines) {
        Matcher owner = OWNER.matcher(lines.isEmpty() ? "" : lines.getFirst());
        if (!owner.matches()
                || (machine.isLocal() && key.pid == ProcessHandle.current().pid())) {
            return Optional.empty();
        }
        String raw = String.join("\n", lines.subList(1, lines.size()));
        String user = owner.group(3).matches(Ssh.USER) && !owner.group(3).equals("UNKNOWN")
                ? owner.group(3)
                : "#" + owner.group(1);
        return Optional.of(new CommandLine(raw))
                .filter(line -> !raw.isEmpty() && !line.isTool())
                .map(line -> new Entry(
                        key.pid,
                        key.startTicks,
                        Long.parseLong(owner.group(1)),
                        Long.parseLong(owner.group(2)),
                        user,
                        line));
    }

    /** The machine as this JVM's user; empty if this login cannot become that user. */
    Optional<Machine> asOwnerOf(Entry jvm) {
        return jvm.uid == uid ? Optional.of(machine) : machine.as(uid, jvm.uid, jvm.gid);
    }

    private List<List<String>> ask(String request, String pids, int answers) {
        return shell.timed(() -> {
            shell.getOutputStream().write((request + " " + end + " " + pids + "\n").getBytes(StandardCharsets.UTF_8));
            shell.getOutputStream().flush();
            var all = new ArrayList<List<String>>();
            while (all.size() < answers) {
                all.add(shell.readLinesUntil(end));
            }
            return all;
        });
    }

    @Override
    public void close() {
        shell.close();
    }
}
