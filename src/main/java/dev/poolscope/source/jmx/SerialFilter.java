package dev.poolscope.source.jmx;

import java.io.ObjectInputFilter;
import java.lang.reflect.Proxy;
import java.util.Set;
import org.slf4j.LoggerFactory;

/**
 * What another JVM may make us deserialise. A JMX client has no filter of its own, so this one is for the whole
 * process, in which nothing else uses Java serialisation. One given with {@code -Djdk.serialFilter} wins.
 */
final class SerialFilter {
    private static final int MAX_DEPTH = 16;
    private static final ObjectInputFilter VALUES = ObjectInputFilter.Config.createFilter(String.join(
            ";",
            "maxdepth=" + MAX_DEPTH + ";maxrefs=200000;maxarray=100000",
            "java.lang.Object;java.lang.String;java.lang.Number;java.lang.Integer;java.lang.Long;java.lang.Boolean",
            "java.lang.StackTraceElement;java.util.ArrayList;java.util.HashSet;java.util.Map$Entry",
            "java.util.Collections$EmptyList;java.util.Collections$UnmodifiableList",
            "java.util.Collections$UnmodifiableCollection",
            "javax.management.ObjectName;javax.management.Attribute;javax.management.AttributeList",
            "javax.management.remote.rmi.RMIServerImpl_Stub;javax.management.remote.rmi.RMIConnectionImpl_Stub",
            "java.rmi.server.RemoteStub;java.rmi.server.RemoteObject;java.rmi.server.UID;java.rmi.server.ObjID",
            "java.rmi.dgc.Lease;java.rmi.dgc.VMID;javax.rmi.ssl.SslRMIClientSocketFactory",
            "javax.management.remote.rmi.RMIServer;javax.management.remote.rmi.RMIConnection;java.rmi.Remote",
            "java.rmi.server.Unreferenced;java.lang.reflect.Proxy;java.rmi.server.RemoteObjectInvocationHandler",
            TlsSockets.class.getName(),
            TunnelSockets.class.getName(),
            "!*"));
    private static final Set<String> EXCEPTION_PACKAGES = Set.of(
            "java.lang",
            "java.io",
            "java.net",
            "java.rmi",
            "java.security",
            "javax.management",
            "javax.security.auth.login");

    private SerialFilter() {}

    static synchronized void install() {
        if (ObjectInputFilter.Config.getSerialFilter() == null) {
            ObjectInputFilter.Config.setSerialFilter(SerialFilter::check);
        }
    }

    private static ObjectInputFilter.Status check(ObjectInputFilter.FilterInfo info) {
        Class<?> type = info.serialClass();
        boolean harmless = type != null && info.depth() <= MAX_DEPTH && (isPlainException(type) || isStub(type));
        var status = harmless ? ObjectInputFilter.Status.ALLOWED : VALUES.checkInput(info);
        if (status == ObjectInputFilter.Status.REJECTED) {
            LoggerFactory.getLogger(SerialFilter.class)
                    .warn("Refused to deserialise {} at depth {}", type, info.depth());
        }
        return status;
    }

    private static boolean isPlainException(Class<?> type) {
        return Throwable.class.isAssignableFrom(type) && EXCEPTION_PACKAGES.contains(type.getPackageName());
    }

    /** Some JVMs send dynamic proxies as stubs. A proxy's interfaces and handler are each checked as well. */
    private static boolean isStub(Class<?> type) {
        return Proxy.isProxyClass(type);
    }
}
