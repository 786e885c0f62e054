package dev.poolscope.source.agent;

import com.sun.jna.Native;
import dev.poolscope.source.jmx.LocalJvm;
import dev.poolscope.util.Fault;
import dev.poolscope.util.TargetException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.Semaphore;
import java.util.regex.Pattern;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import java.util.zip.ZipOutputStream;
import org.jspecify.annotations.Nullable;

/** The agent's jar, which the build puts on the class path. */
public final class AgentJar {
    public static final String FILE_NAME = "poolscope-agent.jar";

    /** JNA's core, and its libraries for the processors that Linux servers have. */
    private static final Pattern NATIVE_ACCESS =
            Pattern.compile("com/sun/jna/((internal/|ptr/)?[^/]+\\.class|linux-(x86-64|aarch64|ppc64le|s390x)/.+)");

    private static byte @Nullable [] nativeAccess;

    private AgentJar() {}

    public static byte[] bytes() {
        return resource(FILE_NAME);
    }

    static byte[] resource(String name) {
        try (InputStream in = AgentJar.class.getResourceAsStream(name)) {
            return Objects.requireNonNull(in, "The build left out " + name).readAllBytes();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** What a Java before 16 needs to attach: a quarter of our own JNA jar. */
    static synchronized byte[] nativeAccess() {
        if (nativeAccess == null) {
            URL whole = Native.class.getProtectionDomain().getCodeSource().getLocation();
            var bytes = new ByteArrayOutputStream();
            try (var in = new ZipInputStream(whole.openStream());
                    var out = new ZipOutputStream(bytes)) {
                for (ZipEntry entry = in.getNextEntry(); entry != null; entry = in.getNextEntry()) {
                    if (NATIVE_ACCESS.matcher(entry.getName()).matches()) {
                        out.putNextEntry(new ZipEntry(entry.getName()));
                        in.transferTo(out);
                    }
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            nativeAccess = bytes.toByteArray();
        }
        return nativeAccess;
    }

    /** Has the JVM load the agent, with that request as its options. */
    static void loadInto(LocalJvm jvm, Map<String, Object> request) {
        // A service may have a /tmp of its own, which Linux shows under /proc.
        Path theirs = Path.of("/proc", String.valueOf(jvm.pid()), "root", "tmp");
        boolean throughProc = Files.isWritable(theirs);
        Path directory = throughProc ? theirs : Path.of(System.getProperty("java.io.tmpdir"));
        Path name = Path.of("poolscope-" + UUID.randomUUID());
        Path folder = directory.resolve(name);
        Path jar = folder.resolve(name + ".jar");
        var use = new Semaphore(1);
        try {
            // When root attaches, the application's user must be able to read it.
            share(Files.createDirectory(folder), "rwxr-xr-x");
            share(Files.write(jar, bytes(), StandardOpenOption.CREATE_NEW), "rw-r--r--");
            if (throughProc) {
                // The agent deletes a jar that it does not need, which Java would otherwise keep open for good.
                Files.setOwner(folder, Files.getOwner(Path.of("/proc", String.valueOf(jvm.pid()))));
            }
            String path = (throughProc ? Path.of("/tmp").resolve(name).resolve(jar.getFileName()) : jar).toString();
            jvm.loadAgent(path, Messages.write(Messages.with(request, "jar", path)), use);
        } catch (IOException e) {
            throw new TargetException(Fault.Kind.OTHER, "The agent's jar could not be written to " + directory + ".");
        } finally {
            // The application keeps it open, so Windows refuses this and the file stays.
            jar.toFile().delete();
            // If the JVM may yet load from this path, the emptied folder stays, so that no other user can take its
            // name.
            if (use.tryAcquire()) {
                folder.toFile().delete();
            }
        }
    }

    private static void share(Path file, String permissions) throws IOException {
        var posix = Files.getFileAttributeView(file, PosixFileAttributeView.class, LinkOption.NOFOLLOW_LINKS);
        if (posix != null) {
            posix.setPermissions(PosixFilePermissions.fromString(permissions));
        }
    }
}
