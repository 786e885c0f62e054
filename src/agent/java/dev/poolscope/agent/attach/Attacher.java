package dev.poolscope.agent.attach;

import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.channels.ByteChannel;
import java.nio.charset.StandardCharsets;

/**
 * Has a HotSpot JVM on Linux load the agent, and exits. It speaks the attach protocol itself, since most production
 * runtimes lack jdk.attach. It prints one of the words below, and then what the JVM said. The caller has checked that
 * the process is a HotSpot JVM.
 */
public final class Attacher implements Runnable {
    /** Comes first, once the JVM may have the request. */
    private static final String ASKED = "asked";

    private static final String LOADED = "loaded";
    private static final String REFUSED = "refused";
    private static final String SILENT = "silent";
    private static final String NO_NATIVE_CODE = "no-native-code";

    private static final long TIMEOUT_MILLIS = 20_000;
    private static final long RESEND_AFTER_MILLIS = 5_000;
    private static final int SIGQUIT_BIT = 4;
    private static final int MAX_ANSWER = 2_000;

    private final String pid;
    private final String socket;
    private final File trigger;

    private Attacher(String pid, String ownPid) {
        // The application may have a /tmp and a pid namespace of its own.
        String tmp = "/proc/" + pid + "/root/tmp/";
        this.pid = pid;
        socket = tmp + ".java_pid" + ownPid;
        trigger = new File(tmp + ".attach_pid" + ownPid);
    }

    /** Takes the pid as seen here, the pid as the JVM sees it, and {@code jar=options} as the JVM sees them. */
    public static void main(String[] arguments) throws Exception {
        Attacher attacher = new Attacher(arguments[0], arguments[1]);
        Thread watchdog = new Thread(attacher);
        watchdog.setDaemon(true);
        watchdog.start();
        try {
            String answer =
                    attacher.load(arguments[2]).replace("return code: ", "").trim();
            // The first line is the listener's status, and the second the agent's.
            attacher.finish(answer.equals("0\n0") ? LOADED : REFUSED + " " + answer);
        } catch (UnsatisfiedLinkError failure) {
            attacher.finish(NO_NATIVE_CODE + " " + failure.getMessage());
        }
    }

    /** Gives up on a JVM that does not answer. */
    @Override
    public void run() {
        try {
            Thread.sleep(TIMEOUT_MILLIS);
            trigger.delete();
            finish(SILENT);
        } catch (InterruptedException unexpected) {
            Thread.currentThread().interrupt();
        }
    }

    private synchronized void finish(String outcome) {
        System.out.println(outcome);
        Runtime.getRuntime().halt(0);
    }

    private String load(String agent) throws IOException, InterruptedException, ReflectiveOperationException {
        try (ByteChannel listener = connect()) {
            // The protocol's version, the command, and its three arguments.
            String command = String.join("\0", "1", "load", "instrument", "false", agent, "");
            ByteBuffer request = ByteBuffer.wrap(command.getBytes(StandardCharsets.UTF_8));
            System.out.println(ASKED);
            while (request.hasRemaining()) {
                listener.write(request);
            }
            ByteBuffer answer = ByteBuffer.allocate(MAX_ANSWER);
            while (answer.hasRemaining() && listener.read(answer) >= 0) {}
            return new String(answer.array(), 0, answer.position(), StandardCharsets.UTF_8);
        }
    }

    private ByteChannel connect() throws IOException, InterruptedException, ReflectiveOperationException {
        ByteChannel listener = UnixSockets.tryConnect(socket);
        if (listener != null) {
            return listener;
        }
        // Poolscopes take turns on a file of the process itself, since a second signal would ask for a thread dump.
        try (RandomAccessFile turn = new RandomAccessFile("/proc/" + pid + "/comm", "rw")) {
            turn.getChannel().lock();
            listener = UnixSockets.tryConnect(socket);
            return listener != null ? listener : startListener();
        }
    }

    /** A JVM starts its attach listener when it gets SIGQUIT and finds the trigger file. */
    private ByteChannel startListener() throws IOException, InterruptedException, ReflectiveOperationException {
        trigger.createNewFile();
        try {
            long waited = 0;
            while (true) {
                ByteChannel listener = UnixSockets.tryConnect(socket);
                if (listener != null) {
                    return listener;
                }
                // The second signal is for a JVM that was still starting, and ignored the first.
                if (waited != 0 && waited != RESEND_AFTER_MILLIS) {
                    waited += 10;
                } else if (catchesQuit()) {
                    signal();
                    waited += 10;
                }
                Thread.sleep(10);
            }
        } finally {
            trigger.delete();
        }
    }

    /** Until it does, the signal would end it. */
    private boolean catchesQuit() throws IOException {
        try (RandomAccessFile status = new RandomAccessFile("/proc/" + pid + "/status", "r")) {
            for (String line = status.readLine(); line != null; line = status.readLine()) {
                if (line.startsWith("SigCgt:")) {
                    return (Character.digit(line.charAt(line.length() - 1), 16) & SIGQUIT_BIT) != 0;
                }
            }
            return false;
        }
    }

    private void signal() throws IOException, InterruptedException {
        if (new ProcessBuilder("sh", "-c", "kill -QUIT \"$0\"", pid).start().waitFor() != 0) {
            throw new IOException("Process " + pid + " could not be signalled");
        }
    }
}
