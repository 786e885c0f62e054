package dev.poolscope.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Runs commands of the packaged program on an {@link Estate}, checks what they print, and adds their times to rows. */
abstract class TimedCommands {
    private static final String LAUNCHER =
            Path.of("target/dist/poolscope/bin/poolscope").toAbsolutePath().toString();

    final Timings timings;
    final Estate estate;
    final Map<String, String> environment = new HashMap<>();

    TimedCommands(Timings timings, Estate estate) {
        if (!Files.isExecutable(Path.of(LAUNCHER))) {
            throw new IllegalStateException("Build " + LAUNCHER + " first: mvn -Pdist -DskipTests package");
        }
        this.timings = timings;
        this.estate = estate;
    }

    void time(String name, String command, int askedMillis, Predicate<JsonNode> check) throws Exception {
        repeat(name, row -> once(row, command, askedMillis, check));
    }

    interface Round {
        void run(String row) throws Exception;
    }

    /** The large size has a round less, which keeps the whole run short. */
    void repeat(String row, Round round) throws Exception {
        int rounds = estate.scale == 1 ? timings.rounds : Math.max(1, timings.rounds - 1);
        for (int done = 0; timings.wants(row) && done < rounds; done++) {
            timings.attempt(row, estate.scale, () -> round.run(row));
        }
    }

    void once(String row, String command, int askedMillis, Predicate<JsonNode> check) throws Exception {
        Run run = run(command + " --json", false);
        assertThat(check.test(run.json()))
                .as("%s gave %.2000s%n%s", command, run.output(), run.errors())
                .isTrue();
        add(row, run, askedMillis);
    }

    void add(String row, Run run, double askedMillis) {
        timings.add(row, estate.scale, run.millis() - askedMillis, run.cpuMillis());
    }

    record Run(String output, String errors, double millis, double cpuMillis) {
        JsonNode json() {
            assertThat(output).as(errors).isNotBlank();
            return JsonMapper.shared().readTree(output);
        }
    }

    Run run(String command, boolean firstLineOnly) throws Exception {
        Path errors = estate.folder.resolve("errors.txt");
        var builder = new ProcessBuilder(Stream.concat(Stream.of(LAUNCHER), Stream.of(command.split(" ")))
                        .toList())
                .directory(estate.folder.toFile())
                .redirectError(errors.toFile());
        builder.environment()
                .putAll(Map.of("POOLSCOPE_HOME", estate.folder.toString(), "POOLSCOPE_PASSWORD", Estate.PASSWORD));
        builder.environment().putAll(environment);
        long cpuBefore = cpuOfEndedChildren();
        long start = System.nanoTime();
        Process process = builder.start();
        String output = process.inputReader()
                .lines()
                .limit(firstLineOnly ? 1 : Long.MAX_VALUE)
                .collect(Collectors.joining("\n"));
        if (!firstLineOnly) {
            process.waitFor();
        }
        double millis = (System.nanoTime() - start) / 1e6;
        process.toHandle().destroy();
        process.waitFor();
        return new Run(output, Files.readString(errors), millis, cpuOfEndedChildren() - cpuBefore);
    }

    /** Java tells a process's CPU time only while it lives. Linux adds it to the parent's, in hundredths of a second. */
    private static long cpuOfEndedChildren() throws IOException {
        String[] fields = Files.readString(Path.of("/proc/self/stat")).split(" ", -1);
        return 10 * (Long.parseLong(fields[15]) + Long.parseLong(fields[16]));
    }
}
