package dev.poolscope.bench;

import dev.poolscope.pool.Metric;
import dev.poolscope.source.Discovery;
import dev.poolscope.source.PoolSource;
import dev.poolscope.source.Sources;
import dev.poolscope.testing.TestPostgres;
import dev.poolscope.testing.TestShop;
import dev.poolscope.testing.TestSshd;
import dev.poolscope.testing.TestStore;
import dev.poolscope.testing.Traffic;
import dev.poolscope.workspace.Prompt;
import dev.poolscope.workspace.Secrets;
import dev.poolscope.workspace.SourceSpec;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.bytebuddy.agent.ByteBuddyAgent;

/**
 * Attaching to a HikariCP application through a real sshd on loopback: the time from the typed target to the first
 * sample, the memory that it adds on the far side, and the metaspace that stays. The peer is Byte Buddy's emulated
 * attach of an empty agent, with no ssh. Each figure has a fresh application. Arguments: rounds (5), replicas (50).
 * It needs the jars that {@code -Pfull} fetches.
 */
public final class SshAttachBench {
    private static final int POLLS = 20;

    private final String marker = "bench-" + UUID.randomUUID();
    private final TestSshd sshd;

    private SshAttachBench(TestSshd sshd) {
        this.sshd = sshd;
    }

    public static void main(String[] arguments) throws Exception {
        int rounds = arguments.length > 0 ? Integer.parseInt(arguments[0]) : 5;
        int replicas = arguments.length > 1 ? Integer.parseInt(arguments[1]) : 50;
        try (TestSshd sshd = TestSshd.start()) {
            var bench = new SshAttachBench(sshd);
            System.out.println("| Java | First sample, ms | Emulated attach alone, ms | Far side at most, kB"
                    + " | Far side while attached, kB | Metaspace left, kB |\n|---|---|---|---|---|---|");
            for (int java : List.of(8, 17, 25)) {
                var memory = new ArrayList<Memory>();
                for (int round = 0; round < rounds; round++) {
                    memory.add(bench.memory(java));
                }
                System.out.printf(
                        "| %d | %s | %s | %s | %s | %s |%n",
                        java,
                        repeat(rounds, () -> bench.firstSamples(java, 1)),
                        repeat(rounds, () -> bench.emulatedAttach(java)),
                        new Spread(memory.stream().map(Memory::peak).toList()),
                        new Spread(memory.stream().map(Memory::steady).toList()),
                        repeat(rounds, () -> bench.metaspace(bench.start(java))));
            }
            System.out.println("Metaspace left in Spring Boot with JPA, kB: "
                    + repeat(rounds, () -> bench.metaspace(bench.startSpringBoot())));
            System.out.println("Goals: 3,000 ms, 40,960 kB on the far side, 1,024 kB of metaspace");
            if (replicas > 0) {
                System.out.printf(
                        "%d replicas on Java 17, all shown: %s ms (goal: 15,000)%n",
                        replicas, repeat(1, () -> bench.firstSamples(17, replicas)));
            }
        }
    }

    private static Spread repeat(int rounds, Callable<Double> measure) throws Exception {
        var values = new ArrayList<Double>();
        for (int round = 0; round < rounds; round++) {
            values.add(measure.call());
        }
        return new Spread(values);
    }

    private TestStore start(int java) throws IOException, InterruptedException {
        TestStore store = TestStore.jdbc(
                TestPostgres.shared().newDatabase(), java, Map.of("maximumPoolSize", 1), "-Dname=" + marker);
        store.call("GET /product?id=1");
        return store;
    }

    private TestStore startSpringBoot() throws IOException {
        return TestStore.jpa(TestPostgres.shared().newDatabase(), Map.of("maximumPoolSize", 1), "-Dname=" + marker);
    }

    private Discovery discover() {
        return Sources.discovery(
                new SourceSpec("store", "ssh://app/" + marker, null, Map.of()), new Secrets(sshd.env(), Prompt.NONE));
    }

    private static PoolSource attach(Discovery.Instance instance) {
        PoolSource source = instance.open().apply(instance.name());
        if (!source.poll().getFirst().sample().has(Metric.ACTIVE)) {
            throw new IllegalStateException("The sample is empty");
        }
        return source;
    }

    /** It includes logging in and finding the processes. */
    private double firstSamples(int java, int replicas) throws Exception {
        var stores = new ArrayList<TestStore>();
        try (var threads = Executors.newVirtualThreadPerTaskExecutor()) {
            while (stores.size() < replicas) {
                stores.add(start(java));
            }
            long start = System.nanoTime();
            try (Discovery discovery = discover()) {
                List<Future<PoolSource>> sources = threads.invokeAll(discovery.find().stream()
                        .<Callable<PoolSource>>map(instance -> () -> attach(instance))
                        .toList());
                double millis = (System.nanoTime() - start) / 1e6;
                for (Future<PoolSource> source : sources) {
                    source.get().close();
                }
                if (sources.size() != replicas) {
                    throw new IllegalStateException("Found " + sources.size() + " of " + replicas);
                }
                return millis;
            }
        } finally {
            for (TestStore store : stores) {
                store.close();
            }
        }
    }

    private record Memory(double peak, double steady) {}

    /** The growth in proportional set size of the application, and of all that sshd has started, sessions included. */
    private Memory memory(int java) throws Exception {
        try (TestStore store = start(java);
                Discovery discovery = discover()) {
            double before = farKilobytes(store);
            var attached =
                    CompletableFuture.supplyAsync(() -> attach(discovery.find().getFirst()));
            double peak = 0;
            while (!attached.isDone()) {
                peak = Math.max(peak, farKilobytes(store) - before);
            }
            try (PoolSource source = attached.get()) {
                for (int poll = 0; poll < POLLS; poll++) {
                    source.poll();
                }
                double steady = farKilobytes(store) - before;
                return new Memory(Math.max(peak, steady), steady);
            }
        }
    }

    private static double farKilobytes(TestStore store) {
        Stream<Long> overSsh = ProcessHandle.current()
                .children()
                .filter(child -> child.info().commandLine().orElse("").contains("sshd_config"))
                .flatMap(ProcessHandle::descendants)
                .map(ProcessHandle::pid);
        return Stream.concat(Stream.of(store.pid()), overSsh)
                .mapToDouble(SshAttachBench::kilobytes)
                .sum();
    }

    private static double kilobytes(long pid) {
        try {
            return Files.readAllLines(Path.of("/proc/" + pid + "/smaps_rollup")).stream()
                    .filter(line -> line.startsWith("Pss:"))
                    .mapToDouble(line -> Double.parseDouble(line.replaceAll("\\D", "")))
                    .sum();
        } catch (IOException ended) {
            return 0;
        }
    }

    /** After watching under load and detaching. The same load has run before, so its own classes do not count. */
    private double metaspace(TestStore store) throws Exception {
        try (store) {
            load(store).await().close();
            double before = metaspaceOf(store);
            try (Discovery discovery = discover();
                    PoolSource source = attach(discovery.find().getFirst());
                    Traffic traffic = load(store)) {
                for (int poll = 0; poll < POLLS; poll++) {
                    Thread.sleep(50);
                    source.poll();
                }
                traffic.await();
            }
            return metaspaceOf(store) - before;
        }
    }

    private static Traffic load(TestStore store) {
        return store.traffic(2, 600, _ -> "GET /report?millis=2");
    }

    /** The counter is renewed at each collection. */
    private static double metaspaceOf(TestStore store) throws IOException {
        String pid = String.valueOf(store.pid());
        run("jcmd", pid, "GC.run");
        List<List<String>> table = run("jstat", "-J-Duser.language=en", "-gc", pid)
                .lines()
                .map(line -> List.of(line.strip().split("\\s+", -1)))
                .toList();
        return Double.parseDouble(table.getLast().get(table.getFirst().indexOf("MU")));
    }

    private double emulatedAttach(int java) throws Exception {
        Path jar = Files.createTempFile("empty-agent", ".jar");
        try (TestStore store = start(java)) {
            writeEmptyAgent(jar);
            String classPath = Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
                    .filter(entry -> entry.matches(".*(test-classes|byte-buddy-agent-.*|jna-.*)"))
                    .collect(Collectors.joining(File.pathSeparator));
            long start = System.nanoTime();
            run(
                    "java",
                    "--enable-native-access=ALL-UNNAMED",
                    "-cp",
                    classPath,
                    Peer.class.getName(),
                    jar.toString(),
                    String.valueOf(store.pid()));
            return (System.nanoTime() - start) / 1e6;
        } finally {
            Files.delete(jar);
        }
    }

    /** Byte Buddy's own agent only keeps the instrumentation, and runs on Java 8. */
    private static void writeEmptyAgent(Path jar) throws IOException {
        String type = "net.bytebuddy.agent.Installer";
        String file = type.replace('.', '/') + ".class";
        var manifest = new Manifest();
        manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
        manifest.getMainAttributes().putValue("Agent-Class", type);
        try (var out = new JarOutputStream(Files.newOutputStream(jar), manifest);
                var in = ByteBuddyAgent.class.getResourceAsStream("/" + file)) {
            out.putNextEntry(new JarEntry(file));
            in.transferTo(out);
        }
    }

    private static String run(String tool, String... arguments) throws IOException {
        var command =
                new ArrayList<>(List.of(TestShop.ownJava().resolveSibling(tool).toString()));
        command.addAll(List.of(arguments));
        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        if (process.onExit().join().exitValue() != 0) {
            throw new IllegalStateException(tool + " failed: " + output);
        }
        return output;
    }

    /** Takes an agent's jar and a pid. */
    static final class Peer {
        private Peer() {}

        static void main(String[] arguments) {
            ByteBuddyAgent.attach(
                    new File(arguments[0]),
                    arguments[1],
                    ByteBuddyAgent.AttachmentProvider.ForEmulatedAttachment.INSTANCE);
        }
    }
}
