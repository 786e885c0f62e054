package dev.poolscope.pool;

import dev.poolscope.util.BadInputException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Tells the application's stack frames from those of the JDK and of libraries. A frame is text such as
 * {@code com.example.Orders.place(Orders.java:12)}, and a stack has its innermost frame first.
 *
 * @param packages the user's own; if empty, all code but the JDK and well-known libraries is the application's
 */
public record ApplicationCode(List<String> packages) {
    public static final ApplicationCode DEFAULT = new ApplicationCode(List.of());

    private static final Pattern PACKAGE = Pattern.compile("[\\p{L}_$][\\p{L}\\p{N}_$.]*+(?<!\\.)");
    private static final Pattern LAMBDA = Pattern.compile("lambda\\$([^$]+)\\$.*");
    private static final Pattern HANDS_OUT =
            Pattern.compile("(?i).*(conn|session|transaction).*|(get|open|acquire|borrow|obtain|begin|start|<?init).*");

    /** A sampled stack this deep may have lost its outer frames. */
    private static final int MAX_DEPTH = 160;

    private static final List<String> LIBRARIES =
            Stream.of("""
        java javax jakarta jdk sun com.sun kotlin kotlinx scala groovy clojure org.codehaus org.graalvm
        org.springframework org.hibernate org.apache org.eclipse org.glassfish org.jboss org.wildfly org.xnio
        org.aspectj org.jooq org.jdbi org.mybatis org.flywaydb liquibase org.quartz org.jetbrains org.junit
        org.postgresql oracle org.h2 com.mysql org.mariadb com.microsoft.sqlserver com.zaxxer com.mchange
        com.alibaba.druid com.baomidou com.querydsl com.p6spy net.ttddyy com.atomikos com.arjuna io.agroal
        io.quarkus io.micronaut io.smallrye io.vertx io.netty io.undertow io.grpc io.ktor io.dropwizard io.javalin
        io.micrometer io.opentelemetry io.sentry io.reactivex io.lettuce io.github.resilience4j reactor akka play
        okhttp3 okio retrofit2 feign redis.clients org.redisson com.mongodb com.rabbitmq com.hazelcast
        com.amazonaws software.amazon com.azure com.google com.fasterxml tools.jackson com.netflix
        com.github.benmanes net.bytebuddy net.sf.cglib org.slf4j ch.qos org.bouncycastle datadog com.newrelic
        co.elastic brave weblogic com.ibm.ws dev.poolscope.agent dev.poolscope.source dev.poolscope.util
        dev.poolscope.load
        """.strip().split("\\s+")).toList();

    /** Neighbouring frames that are all the application's, or all not. */
    public record Run(boolean application, List<String> frames) {}

    /** Takes {@code com.example} and {@code com.example.*} alike. */
    public ApplicationCode {
        packages = packages.stream().map(ApplicationCode::checked).distinct().toList();
    }

    public boolean isApplication(String frame) {
        String name = qualifiedName(frame);
        // These generated classes have no source, and only pass on the call from the next frame.
        if (name.contains("$$Lambda") || name.contains("$HibernateProxy")) {
            return false;
        }
        return packages.isEmpty() ? !isIn(LIBRARIES, name) : isIn(packages, name);
    }

    /** The innermost frame that is the application's. */
    public Optional<String> firstFrame(List<String> stack) {
        return stack.stream().filter(this::isApplication).findFirst();
    }

    /** The application's frames, innermost first. */
    public List<String> frames(List<String> stack) {
        return stack.stream().filter(this::isApplication).toList();
    }

    /**
     * Whether the method that borrowed at {@code site} is no longer on its thread's {@code stack}. That is normal, and so
     * does not count, where a framework borrowed for it or its name says that it hands the connection on.
     */
    public boolean hasLeft(List<String> site, List<String> stack) {
        if (site.isEmpty() || stack.isEmpty() || stack.size() >= MAX_DEPTH || !isApplication(site.getFirst())) {
            return false;
        }
        String borrower = method(site.getFirst());
        return !HANDS_OUT
                        .matcher(borrower.substring(borrower.lastIndexOf('.') + 1))
                        .matches()
                && stack.stream().map(ApplicationCode::method).noneMatch(borrower::equals);
    }

    /** The whole stack in runs, so that a view can fold those that are not the application's. */
    public List<Run> fold(List<String> stack) {
        var own = new boolean[stack.size()];
        var methods = new HashSet<String>();
        for (int index = 0; index < own.length; index++) {
            String frame = stack.get(index);
            // A proxy's frame adds nothing once the method behind it has been entered.
            own[index] = isApplication(frame) && (methods.add(method(frame)) || !frame.endsWith("(<generated>)"));
        }
        var runs = new ArrayList<Run>();
        int start = 0;
        for (int end = 1; end <= own.length; end++) {
            if (end == own.length || own[end] != own[start]) {
                runs.add(new Run(own[start], stack.subList(start, end)));
                start = end;
            }
        }
        return runs;
    }

    /** As in {@code com.example.Orders.place}. A generated subclass or a lambda counts as the method it stands for. */
    public static String method(String frame) {
        String name = qualifiedName(frame);
        int dot = name.lastIndexOf('.');
        if (dot < 0) {
            return name;
        }
        int generated = name.indexOf("$$");
        String type = name.substring(0, generated > 0 && generated < dot ? generated : dot);
        return type + "." + LAMBDA.matcher(name.substring(dot + 1)).replaceFirst("$1");
    }

    /** As in {@code Orders.place}. */
    public static String shortMethod(String frame) {
        String method = method(frame);
        return method.substring(method.lastIndexOf('.', method.lastIndexOf('.') - 1) + 1);
    }

    /** Without the source position, and without the class loader and module that older recordings have in front. */
    private static String qualifiedName(String frame) {
        int position = frame.indexOf('(');
        String name = position < 0 ? frame : frame.substring(0, position);
        return name.contains("$$Lambda") ? name : name.substring(name.lastIndexOf('/') + 1);
    }

    private static boolean isIn(List<String> prefixes, String name) {
        for (String prefix : prefixes) {
            if (name.startsWith(prefix) && name.startsWith(".", prefix.length())) {
                return true;
            }
        }
        return false;
    }

    private static String checked(String typed) {
        String name = typed.strip().replaceFirst("\\.\\*{0,2}$", "");
        if (!PACKAGE.matcher(name).matches()) {
            throw new BadInputException("'" + typed + "' is not a Java package, such as com.example.shop.");
        }
        return name;
    }
}
