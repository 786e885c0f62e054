package dev.poolscope.agent;

import java.io.DataInputStream;
import java.io.File;
import java.io.IOException;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.jar.JarFile;
import java.util.zip.ZipEntry;

/**
 * Loads the agent apart from the application. The jar is also on the application's class path, so it keeps its ASM in a
 * folder where only this loader looks.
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
        ZipEntry entry = jar.getEntry("META-INF/private/" + name.replace('.', '/') + ".class");
        if (entry == null) {
            throw new ClassNotFoundException(name);
        }
        try (DataInputStream in = new DataInputStream(jar.getInputStream(entry))) {
            byte[] code = new byte[(int) entry.getSize()];
            in.readFully(code);
            return defineClass(name, code, 0, code.length, AgentLoader.class.getProtectionDomain());
        } catch (IOException unreadable) {
            throw new ClassNotFoundException(name, unreadable);
        }
    }
}
