package dev.poolscope.testing;

import dev.poolscope.demo.Programs;
import dev.poolscope.server.Login;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Containers without an engine: each is process 1 of its own pid and mount namespaces, with a /tmp of its own, on this
 * machine's network. The {@code docker} and {@code kubectl} of {@link #env} enter them for an {@code exec}; for all else
 * they are the real clients, talking to a {@link StandInApi}. Pods are in the namespace {@code shop}.
 */
public final class TestContainers implements AutoCloseable {
    private static final String USER_NAMESPACE = Programs.isRoot() ? "" : "--user --map-root-user";

    private final Path folder = Files.createTempDirectory("test-containers");
    private final StandInApi api = new StandInApi(this::isRunning);
    private final Map<String, TestShop> shops = new ConcurrentHashMap<>();
    private final AtomicInteger numbers = new AtomicInteger();

    private TestContainers() throws IOException {
        Files.createDirectories(folder.resolve("running"));
        Files.writeString(folder.resolve("kubeconfig"), """
                {"apiVersion": "v1", "kind": "Config", "current-context": "test",
                 "clusters": [{"name": "test", "cluster": {"server": "http://127.0.0.1:%d"}}],
                 "contexts": [{"name": "test", "context": {"cluster": "test"}}]}
                """.formatted(api.port()));
        client(
                "kubectl",
                "KUBECONFIG='" + folder.resolve("kubeconfig") + "'",
                "while [ \"$1\" != -- ]; do case $1 in -* | exec) ;; *) name=$1 ;; esac; shift; done; shift");
        client("docker", "DOCKER_HOST=tcp://127.0.0.1:" + api.port(), """
                while case $1 in --user=*) ids=${1#*=} ;; -* | exec) ;; *) false ;; esac; do shift; done
                name=$1; shift
                [ -z "$ids" ] || set -- setpriv --reuid "${ids%:*}" --regid "${ids#*:}" --clear-groups "$@"
                """);
    }

    public static TestContainers start() throws IOException {
        Stream.of("unshare", "nsenter", "docker", "kubectl").forEach(Prerequisites::program);
        Process probe = new ProcessBuilder("sh", "-c", "unshare " + USER_NAMESPACE + " -pf --mount-proc true").start();
        Prerequisites.require(probe.onExit().join().exitValue() == 0, "This user may not make namespaces");
        return new TestContainers();
    }

    /** @param parse sets {@code name}, and leaves the command as the arguments */
    private void client(String program, String setting, String parse) {
        Scripts.write(bin().resolve(program), """
                enter() {
                  %4$s
                  read -r pid 2>/dev/null <'%1$s/running/'"$name" && [ -e "/proc/$pid/ns/mnt" ] || return
                  exec env -i PATH=/usr/sbin:/usr/bin:/sbin:/bin nsenter %5$s --mount="/proc/$pid/ns/mnt" \\
                    --pid="/proc/$pid/ns/pid_for_children" "$@"
                }
                echo "$1" >>'%1$s/calls'
                case "$1 $2" in "exec "* | *" exec") enter "$@" ;; esac
                exec env -i PATH="$PATH" HOME='%1$s' %3$s '%2$s' "$@"
                """.formatted(
                        folder,
                        Prerequisites.program(program),
                        setting,
                        parse,
                        Programs.isRoot() ? "" : "--user=\"/proc/$pid/ns/user\" --preserve-credentials"));
    }

    public Path bin() {
        return folder.resolve("bin");
    }

    /** For {@code Secrets} or a command line. */
    public Map<String, String> env() {
        return Map.of("PATH", bin() + ":" + System.getenv("PATH"));
    }

    public StandInApi api() {
        return api;
    }

    /** How often either client has been started. */
    public int calls() throws IOException {
        return Files.readAllLines(folder.resolve("calls")).size();
    }

    /**
     * A script that runs the program, with the script's arguments, as the container of that name. It can be given to
     * {@link TestShop} as its {@code java}.
     *
     * @param setup shell commands that run in the container first, such as {@code mount -o remount,ro /tmp}
     */
    public Path launcher(String name, Path program, String setup) {
        api.addContainer(name);
        Path init = Scripts.write(folder.resolve("init-" + name), """
                cd /tmp && mount -t tmpfs tmpfs /tmp || exit
                for kept in %s; do mkdir "/tmp/$kept" && mount --no-canonicalize --rbind "./$kept" "/tmp/$kept"; done
                cd /
                %s
                exec '%s' "$@"
                """.formatted(keptOfTmp(), setup, program));
        return Scripts.write(folder.resolve("start-" + name), """
                echo $$ >'%s/running/%s'
                exec unshare %s --pid --fork --kill-child --mount-proc '%s' "$@"
                """.formatted(folder, name, USER_NAMESPACE, init));
    }

    /** The folders of /tmp that hold this build, if it is there. */
    private static String keptOfTmp() {
        return Stream.concat(
                        Stream.of(System.getProperty("java.class.path").split(File.pathSeparator)),
                        Stream.of(".", "target/test-application-jars"))
                .map(Path::of)
                .filter(Files::exists)
                .flatMap(path -> Stream.of(path.toAbsolutePath().normalize(), real(path)))
                .filter(path -> path.startsWith("/tmp") && path.getNameCount() > 2)
                .map(path -> "'" + path.getName(1) + "'")
                .distinct()
                .collect(Collectors.joining(" "));
    }

    private static Path real(Path path) {
        try {
            return path.toRealPath();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** {@link TestShop#plain} as the container of that name. */
    public TestShop run(String name, Login login, String... flags) {
        TestShop shop = TestShop.plain(login, launcher(name, TestShop.ownJava(), ""), ShopBuilds.hikari(7), flags);
        shops.put(name, shop);
        return shop;
    }

    /** Starts {@link TestShop#plain} as one more pod of the deployment, and gives the pod's name. */
    public String addPod(String deployment, Login login, String... flags) {
        String name = deployment + "-" + StandInApi.HASH + "-" + numbers.incrementAndGet();
        run(name, login, flags);
        api.addPod(deployment, name);
        return name;
    }

    public TestShop shop(String name) {
        return shops.get(name);
    }

    /** As Kubernetes does it: the pod is marked as terminating, its process ends, and it is gone. */
    public void deletePod(String name) {
        api.editPod(name, pod -> pod.withObject("/metadata").put("deletionTimestamp", "2026-01-01T00:00:00Z"));
        stop(name);
        api.removePod(name);
    }

    /** Ends process 1, and with it all that runs in the container. */
    public void stop(String name) {
        List<ProcessHandle> first = outer(name).flatMap(ProcessHandle::children).toList();
        first.forEach(ProcessHandle::destroyForcibly);
        Soon.until(() -> !isRunning(name));
        shops.remove(name);
    }

    /** The container's /tmp, as this machine sees it. */
    public Path tmp(String name) {
        return inside(name, "tmp");
    }

    /** The command lines of all that runs in the container, by their pids there. */
    public Map<String, String> processes(String name) throws IOException {
        var found = new ConcurrentHashMap<String, String>();
        for (String pid : inside(name, "proc").toFile().list((_, entry) -> entry.matches("\\d+"))) {
            try {
                found.put(
                        pid,
                        Files.readString(inside(name, "proc/" + pid + "/cmdline"))
                                .replace('\0', ' '));
            } catch (IOException ended) {
                found.remove(pid);
            }
        }
        return found;
    }

    private Path inside(String name, String path) {
        return Path.of("/proc/" + outer(name).findFirst().orElseThrow().pid() + "/root/" + path);
    }

    private boolean isRunning(String name) {
        return outer(name).findAny().isPresent();
    }

    /** The process that waits for the container's first. */
    private Stream<ProcessHandle> outer(String name) {
        try {
            return Files.readAllLines(folder.resolve("running").resolve(name)).stream()
                    .flatMap(pid -> ProcessHandle.of(Long.parseLong(pid)).stream())
                    .filter(process -> process.parent().equals(Optional.of(ProcessHandle.current())));
        } catch (IOException neverStarted) {
            return Stream.empty();
        }
    }

    @Override
    public void close() throws IOException {
        Stream.of(folder.resolve("running").toFile().list()).forEach(this::stop);
        api.close();
        Scripts.delete(folder);
    }
}
