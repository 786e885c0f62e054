package dev.poolscope.profile;

import java.util.List;

/** What the holder of a connection waits on. */
public enum Wait {
    DATABASE("database", "running SQL"),
    DATABASE_LOCK("databaseLock", "waiting for a database lock"),
    /** The driver is executing a statement, and the server's side of it was not seen. */
    DRIVER("driver", "running SQL or waiting for a lock"),
    HTTP("http", "waiting on HTTP"),
    NETWORK("network", "waiting on the network"),
    FILE("file", "reading or writing files"),
    SLEEP("sleep", "sleeping"),
    JAVA_LOCK("javaLock", "waiting for a Java lock"),
    CONNECTION("connection", "waiting for another connection"),
    THREAD("thread", "waiting for another thread"),
    /** A stack does not tell running from waiting to enter a synchronized block. */
    CPU("cpu", "running Java code"),
    /** The holder has ended or gone on to other work. */
    ABANDONED("abandoned", "never returned"),
    UNKNOWN("unknown", "held");

    private static final List<String> HTTP_CLIENTS = List.of(
            "java.net.http.",
            "jdk.internal.net.http.",
            "sun.net.www.",
            "java.net.HttpURLConnection.",
            "okhttp3.",
            "org.apache.http.",
            "org.apache.hc.",
            "org.springframework.web.client.",
            "org.springframework.http.client.",
            "feign.",
            "retrofit2.",
            "org.eclipse.jetty.client.",
            "org.glassfish.jersey.client.",
            "io.grpc.stub.ClientCalls.");
    private static final List<String> POOLS = List.of(
            "com.zaxxer.hikari.pool.HikariPool.getConnection",
            "com.zaxxer.hikari.util.ConcurrentBag.borrow",
            "oracle.ucp.jdbc.PoolDataSourceImpl.getConnection",
            "org.apache.tomcat.jdbc.pool.ConnectionPool.borrowConnection",
            "org.apache.commons.dbcp2.PoolingDataSource.getConnection",
            "org.apache.tomcat.dbcp.dbcp2.PoolingDataSource.getConnection",
            "io.agroal.pool.ConnectionPool.handlerFromSharedCache",
            "com.mchange.v2.resourcepool.BasicResourcePool.checkoutResource",
            "com.alibaba.druid.pool.DruidDataSource.getConnectionInternal");
    private static final List<String> SOCKETS = List.of(
            "java.net.Socket",
            "java.net.Inet",
            "java.net.PlainSocket",
            "sun.nio.ch.Net.",
            "sun.nio.ch.NioSocketImpl.",
            "sun.nio.ch.Socket",
            "sun.nio.ch.SelectorImpl.");
    private static final List<String> FILES = List.of(
            "java.io.FileInputStream.",
            "java.io.FileOutputStream.",
            "java.io.RandomAccessFile.",
            "sun.nio.fs.",
            "sun.nio.ch.FileChannelImpl.");
    private static final List<String> SLEEPS = List.of("java.lang.Thread.sleep");
    private static final List<String> PARKS = List.of(
            "java.util.concurrent.locks.LockSupport.park", "java.lang.Object.wait", "java.lang.VirtualThread.park");
    private static final List<String> LOCKS = List.of(
            "java.util.concurrent.locks.Reentrant",
            "java.util.concurrent.locks.StampedLock.",
            "java.util.concurrent.Semaphore.");
    private static final List<String> JDK = List.of("java.", "javax.", "jdk.", "sun.", "com.sun.");

    private final String key;
    private final String phrase;

    Wait(String key, String phrase) {
        this.key = key;
        this.phrase = phrase;
    }

    /** Its name in JSON and CSV. */
    public String key() {
        return key;
    }

    /** As in "waiting on HTTP". */
    public String phrase() {
        return phrase;
    }

    /** For a holder that is outside the driver. {@code calls} are the frames above the application's first. */
    static Wait of(List<String> calls) {
        // Only the JDK's frames at the very top tell what the thread does now.
        List<String> top =
                calls.stream().takeWhile(frame -> startsWith(frame, JDK)).toList();
        boolean parked = has(top, PARKS);
        boolean socket = has(top, SOCKETS);
        if (has(top, SLEEPS)) {
            return SLEEP;
        } else if (has(calls, POOLS)) {
            return CONNECTION;
        } else if ((parked || socket) && has(calls, HTTP_CLIENTS)) {
            return HTTP;
        } else if (socket) {
            return NETWORK;
        } else if (parked) {
            return has(top, LOCKS) ? JAVA_LOCK : THREAD;
        }
        return has(top, FILES) ? FILE : CPU;
    }

    private static boolean has(List<String> frames, List<String> prefixes) {
        return frames.stream().anyMatch(frame -> startsWith(frame, prefixes));
    }

    private static boolean startsWith(String frame, List<String> prefixes) {
        return prefixes.stream().anyMatch(frame::startsWith);
    }
}
