package dev.poolscope.agent;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.jar.JarFile;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;

/**
 * Loads the agent apart from the application. The jar is also on the application's class path, so it keeps its ASM in a
 * nested jar, where only this loader looks.
 */
final class AgentLoader extends URLClassLoader {
    private static final String ASM = "org.objectweb.asm.";

    /** Kept open, since the file is deleted after the attach. */
    private final JarFile jar;

    AgentLoader(URL location) throws ReflectiveOperationException {
        super(new URL[] {location}, ClassLoader.getSystemClassLoader().getParent());
        try {
            jar = new JarFile(new File(location.toURI()));
        } catch (IOException | URISyntaxException unreadable) {
            throw new ReflectiveOperationException(unreadable);
        }
    }

    /** The parent is not asked for ASM, since another agent may have given it a different version. */
    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        if (!name.startsWith(ASM)) {
            return super.loadClass(name, resolve);
        }
        synchronized (getClassLoadingLock(name)) {
            Class<?> loaded = findLoadedClass(name);
            return loaded == null ? definePrivate(name) : loaded;
        }
    }

    private Class<?> definePrivate(String name) throws ClassNotFoundException {
        String path = name.replace('.', '/') + ".class";
        try (ZipInputStream asm = new ZipInputStream(jar.getInputStream(jar.getEntry("META-INF/private/asm.jar")))) {
            for (ZipEntry entry; (entry = asm.getNextEntry()) != null; ) {
                if (entry.getName().equals(path)) {
                    ByteArrayOutputStream code = new ByteArrayOutputStream();
                    byte[] buffer = new byte[8_192];
                    for (int read; (read = asm.read(buffer)) > 0; ) {
                        code.write(buffer, 0, read);
                    }
                    return defineClass(
                            name, code.toByteArray(), 0, code.size(), AgentLoader.class.getProtectionDomain());
                }
            }
        } catch (IOException unreadable) {
            throw new ClassNotFoundException(name, unreadable);
        }
        throw new ClassNotFoundException(name);
    }
}
