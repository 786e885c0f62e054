package dev.poolscope.agent.core;

import java.io.File;
import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Watches this process's pools while any client has a session. With none it has no thread and no hook. The
 * application's threads never take its lock.
 */
public final class Agent {
    private static final int MAX_SESSIONS = 16;
    private static final long MAINTENANCE_PERIOD_MILLIS = 500;
    private static final long RESIZE_PERIOD_MILLIS = 10;

    private final Pools pools;
    private final Protocol protocol;
    private final Sampler sampler = new Sampler();
    private final Map<Long, ClientSession> sessions = new HashMap<>();

    // Seeded by the clock, so that a client of an earlier process on the same port cannot use a live session's id.
    private long lastSession = System.currentTimeMillis();

    private @Nullable Thread maintenanceThread;
    private boolean resizing;
    private long maintained;

    private Agent(Pools pools) {
        this.pools = pools;
        protocol = new Protocol(this, pools);
    }

    public static Agent create(Instrumentation instrumentation, Reflection reflection, List<PoolLibrary> libraries) {
        return new Agent(new Pools(libraries, reflection, new OtherLibraries(instrumentation)));
    }

    /** Serves clients of the application's JMX port. AgentMain calls it by name. */
    public void publish() {
        JmxChannel.publish(protocol);
    }

    /**
     * Serves the client that has just attached. AgentMain calls it by name.
     *
     * @param besideFirstRelease whether the agent of protocol 1 is loaded too, whose hooks would clash with these
     */
    public void connect(String request, boolean besideFirstRelease) throws IOException {
        Request first = new Request(request);
        if (first.has("jar")) {
            settleClassPath(first.text("jar"));
        }
        StreamChannel channel = StreamChannel.open(this, protocol, first);
        if (besideFirstRelease) {
            channel.refuseAs(1);
            return;
        }
        try {
            startThread(channel, "poolscope-channel");
        } catch (OutOfMemoryError noMoreThreads) {
            channel.close();
            throw noMoreThreads;
        }
    }

    /** Starts watching. The session ends by itself unless it is renewed or polled within each lease. */
    synchronized long open(ClientSession session) {
        if (sessions.size() >= MAX_SESSIONS) {
            throw new IllegalStateException(
                    MAX_SESSIONS + " clients are attached already; detach one of them, then attach again.");
        }
        if (maintenanceThread == null) {
            maintenanceThread = startThread(this::runMaintenance, "poolscope-agent");
        }
        distributeIntervals();
        pools.discover();
        session.renew();
        sessions.put(++lastSession, session);
        return lastSession;
    }

    synchronized boolean isOpen(long id) {
        return sessions.containsKey(id);
    }

    /** False if the session has ended. */
    synchronized boolean renew(long id) {
        ClientSession session = sessions.get(id);
        if (session != null) {
            session.renew();
        }
        return session != null;
    }

    /** Ending the last session removes every hook. */
    synchronized void close(long id) {
        sessions.remove(id);
        if (sessions.isEmpty()) {
            pools.releaseAll();
            notifyAll();
        }
    }

    /** Null if the session has ended. */
    synchronized @Nullable Json poll(long id, boolean afresh) {
        ClientSession session = sessions.get(id);
        if (session == null) {
            return null;
        }
        session.renew();
        maintain();
        distributeIntervals();
        return session.read(pools.allOrThrow(), pools.otherLibraries(), afresh);
    }

    /** Maintains the pools more often, until the resize is complete. */
    synchronized void followResize() {
        resizing = true;
        notifyAll();
    }

    /**
     * Each attach adds its jar to the class path, and after the first, Java would open it only when some search gets that
     * far. By then another user could have put a file there. A search now finds it missing, and Java never looks again.
     */
    private static void settleClassPath(String jar) {
        // If it stays, Java opens it, which is as safe.
        new File(jar).delete();
        ClassLoader.getSystemResource("dev/poolscope/agent/absent");
    }

    private void maintain() {
        resizing = pools.maintain();
        maintained = System.nanoTime();
    }

    private static Thread startThread(Runnable work, String name) {
        Thread thread = new Thread(work, name);
        thread.setDaemon(true);
        thread.setContextClassLoader(null);
        thread.start();
        return thread;
    }

    private void endExpired() {
        for (Iterator<ClientSession> each = sessions.values().iterator(); each.hasNext(); ) {
            ClientSession session = each.next();
            if (session.isExpired()) {
                each.remove();
                session.disconnect();
            }
        }
    }

    private void sample() {
        List<PoolSampler> samplers = new ArrayList<>();
        for (WatchedPool pool : pools.all()) {
            PoolSampler hooked = pool.sampler();
            if (hooked != null) {
                samplers.add(hooked);
            }
        }
        long now = System.nanoTime();
        for (BorrowSample sample : sampler.tick(samplers)) {
            for (ClientSession session : sessions.values()) {
                session.samples.add(sample, now);
            }
        }
    }

    /** Clients poll at their own pace, so each session gets every drained interval. */
    private void distributeIntervals() {
        for (WatchedPool pool : pools.all()) {
            Interval interval = pool.drain();
            if (interval != null) {
                for (ClientSession session : sessions.values()) {
                    session.add(pool, interval);
                }
            }
        }
    }

    private synchronized void runMaintenance() {
        try {
            sampler.start();
            maintained = System.nanoTime();
            while (!sessions.isEmpty()) {
                if (sampler.nanosToNextTick() <= 0) {
                    sample();
                }
                if (resizing || System.nanoTime() - maintained >= MAINTENANCE_PERIOD_MILLIS * 1_000_000) {
                    maintain();
                }
                long toTick = Math.max(0, sampler.nanosToNextTick()) / 1_000_000 + 1;
                wait(Math.min(toTick, resizing ? RESIZE_PERIOD_MILLIS : MAINTENANCE_PERIOD_MILLIS));
                endExpired();
            }
        } catch (Throwable failure) {
            // Some applications exit on any uncaught exception. Clients find their session gone and open another.
            for (ClientSession session : sessions.values()) {
                session.disconnect();
            }
            sessions.clear();
        } finally {
            maintenanceThread = null;
            pools.releaseAll();
        }
    }
}
