package dev.poolscope.bench;

import dev.poolscope.pool.PoolId;
import dev.poolscope.server.Login;
import dev.poolscope.testing.ShopReplicas;
import dev.poolscope.testing.TestShop;
import dev.poolscope.testing.TestSshd;
import dev.poolscope.workspace.SourceSpec;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;

/**
 * Four replicas under traffic, the oldest of which is replaced at a fixed rate. Every second one is reached through
 * ssh, every third is killed, and every seventh has more callers than connections.
 */
final class RedeployingService implements AutoCloseable {
    static final PoolId POOL = ShopReplicas.POOL;
    static final int REPLICAS = 4;

    private record Replica(ShopReplicas place, TestShop shop, boolean killed) {}

    private final TestSshd sshd;
    private final ShopReplicas near;
    private final ShopReplicas far;
    private final Deque<Replica> running = new ArrayDeque<>();
    private final List<Long> started = new CopyOnWriteArrayList<>();
    private final ScheduledExecutorService scheduler = Executors.newSingleThreadScheduledExecutor();
    private final ScheduledFuture<?> deploys;

    RedeployingService(Login login, TestSshd sshd, Duration every) {
        this.sshd = sshd;
        near = new ShopReplicas(login);
        far = new ShopReplicas(login);
        while (running.size() < REPLICAS) {
            start();
        }
        deploys = scheduler.scheduleAtFixedRate(
                this::replaceOldest, every.toMillis(), every.toMillis(), TimeUnit.MILLISECONDS);
    }

    SourceSpec source(String server) {
        String overSsh = far.target().replace("jvm:", "ssh://app:" + sshd.directPort() + "/");
        return new SourceSpec(POOL.source(), List.of(near.target(), overSsh), server, Map.of());
    }

    /** The pids of all replicas so far. */
    List<Long> started() {
        return List.copyOf(started);
    }

    /** Throws what ended the deploys before now. */
    void stopDeploying() {
        if (deploys.isDone() && !deploys.isCancelled()) {
            throw new IllegalStateException("A deploy failed", deploys.exceptionNow());
        }
        scheduler.close();
    }

    private void replaceOldest() {
        start();
        Replica oldest = running.removeFirst();
        long pid = oldest.shop().pid();
        if (oldest.killed()) {
            ProcessHandle.of(pid).ifPresent(ProcessHandle::destroyForcibly);
        }
        oldest.place().end(oldest.shop());
        // A killed JVM leaves its own attach socket.
        Path.of("/tmp/.java_pid" + pid).toFile().delete();
    }

    private void start() {
        int number = started.size();
        ShopReplicas place = number % 2 == 0 ? near : far;
        TestShop shop = place.add(4);
        started.add(shop.pid());
        running.add(new Replica(place, shop, number % 3 == 0));
        shop.ask("repeat " + (number % 7 == 3 ? 12 : 2) + " select pg_sleep(0.1), " + number);
    }

    @Override
    public void close() {
        scheduler.close();
        near.close();
        far.close();
    }
}
