package dev.poolscope.source.agent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.poolscope.pool.TimeHistogram;
import dev.poolscope.testing.Soon;
import java.lang.ref.WeakReference;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.LongRange;
import net.jqwik.api.constraints.Size;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.json.JsonMapper;

/** The agent's own classes, loaded from its jar since they are on no class path of ours. */
class AgentPartsTest {
    private static final ClassLoader AGENT = load();

    /** Stands in for a pool with a field to hook. */
    private static final class Owner {
        Supplier<String> delegate = () -> "original";
    }

    @Property(tries = 200, seed = "5")
    void percentilesAreWithinTwoPercent(
            @ForAll @Size(min = 1, max = 300) List<@LongRange(max = 100_000_000_000_000L) Long> nanos)
            throws Exception {
        Object histogram = make("core.Histogram");
        Object times = call(histogram, "drain");
        for (long each : nanos) {
            call(histogram, "record", each);
            if (each % 3 == 0) {
                times = call(times, "plus", call(histogram, "drain"));
            }
        }

        var summary = (double[]) call(call(times, "plus", call(histogram, "drain")), "summary");

        List<Long> sorted = nanos.stream().sorted().toList();
        double p50 = sorted.get((int) Math.ceil(sorted.size() * 0.50) - 1) / 1e6;
        double p99 = sorted.get((int) Math.ceil(sorted.size() * 0.99) - 1) / 1e6;
        assertThat(summary[1]).isBetween(p50 * 0.98, p50 * 1.02);
        assertThat(summary[2]).isBetween(p99 * 0.98, p99 * 1.02);
        assertThat(summary[3]).isEqualTo(sorted.getLast() / 1e6);
        assertThat(call(call(histogram, "drain"), "count")).isEqualTo(0L);
    }

    @Test
    void anEvictedEntryIsKeptOnlyWhileItsHolderCanReturnIt() throws Exception {
        Object evicted = make("probe.EvictedEntries");
        var held = new Object();
        call(evicted, "add", held);
        WeakReference<Object> leaked = leakedInto(evicted);

        Soon.until(() -> {
            System.gc();
            return leaked.refersTo(null);
        });

        assertThat(call(evicted, "remove", new Object())).isEqualTo(false);
        assertThat(call(evicted, "remove", held)).isEqualTo(true);
        assertThat(call(evicted, "remove", held)).isEqualTo(false);
    }

    private static WeakReference<Object> leakedInto(Object evicted) throws Exception {
        var entry = new Object();
        call(evicted, "add", entry);
        return new WeakReference<>(entry);
    }

    @Test
    void noRecordingIsLostOrCountedTwiceWhileDraining() throws Exception {
        Object histogram = make("core.Histogram");
        Method record = method(histogram.getClass(), "record");
        Callable<Boolean> recorder = () -> {
            for (long nanos = 0; nanos < 100_000; nanos++) {
                record.invoke(histogram, nanos);
            }
            return true;
        };
        long counted = 0;
        try (ExecutorService threads = Executors.newFixedThreadPool(4)) {
            List<Future<Boolean>> running =
                    Stream.generate(() -> threads.submit(recorder)).limit(4).toList();
            while (!running.stream().allMatch(Future::isDone)) {
                counted += (Long) call(call(histogram, "drain"), "count");
            }
        }
        assertThat(counted + (Long) call(call(histogram, "drain"), "count")).isEqualTo(400_000);
    }

    @Property(tries = 200, seed = "5")
    void anyThreadNameSurvivesTheReply(@ForAll @StringLength(max = 200) String name) throws Exception {
        String reply = call(make("core.Json"), "put", "name", name).toString();
        assertThat(JsonMapper.shared().readTree(reply).get("name").asString()).isEqualTo(name);
    }

    @Property(tries = 200, seed = "5")
    void anyNameSurvivesTheRequest(
            @ForAll @StringLength(max = 200) String name, @ForAll long number, @ForAll boolean flag) throws Exception {
        Object request = make("core.Request", Messages.write(Map.of("pool", name, "borrow", number, "stacks", flag)));

        assertThat(call(request, "text", "pool")).isEqualTo(name);
        assertThat(call(request, "number", "borrow")).isEqualTo(number);
        assertThat(call(request, "flag", "stacks")).isEqualTo(flag);
    }

    @Property(tries = 200, seed = "5")
    void theBucketsThatAreSentGiveTheSamePercentiles(
            @ForAll @Size(min = 1, max = 300) List<@LongRange(max = 100_000_000_000_000L) Long> nanos)
            throws Exception {
        Object histogram = make("core.Histogram");
        for (long each : nanos) {
            call(histogram, "record", each);
        }
        Object times = call(histogram, "drain");
        var buckets = (long[]) call(times, "buckets");
        TimeHistogram sent = new Replies.Interval(buckets, buckets, new Replies.Trace(0, false, new long[0]))
                .histograms()
                .usage();

        var summary = (double[]) call(times, "summary");
        assertThat(sent.count()).isEqualTo(nanos.size());
        assertThat(TimeHistogram.percentile(List.of(sent), 0.5)).isEqualTo(summary[1]);
        assertThat(TimeHistogram.percentile(List.of(sent), 0.99)).isEqualTo(summary[2]);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "jdbc:postgresql://db:5432/shop?user=a&password=p@ss | jdbc:postgresql://db:5432/shop",
                "jdbc:postgresql://a:1,[::1]:2/shop | jdbc:postgresql://a:1,[::1]:2/shop",
                "jdbc:mysql://ann:secret@db/shop | jdbc:mysql://db/shop",
                "jdbc:mysql://ann:se?cr/et@db/shop |",
                "jdbc:mysql://(host=db,password=secret)/shop |",
                "jdbc:sqlserver://db:1433;password={a;b} | jdbc:sqlserver://db:1433",
                "jdbc:db2://db:50000/shop:password=secret; | jdbc:db2://db:50000/shop",
                "jdbc:h2:mem:shop;PASSWORD=secret | jdbc:h2:mem:shop",
                "jdbc:oracle:thin:scott/\"ti@ger\"@//db:1521/shop?a=b | jdbc:oracle:thin:@//db:1521/shop",
                "jdbc:oracle:thin:scott/ti@ger@db:1521:shop |",
                "jdbc:oracle:thin:@(DESCRIPTION=(WALLET_PASSWORD=secret)) |"
            })
    void aUrlLeavesWithoutItsPasswordOrNotAtAll(String url, String expected) throws Exception {
        assertThat(method(type("core.Secrets"), "withoutSecrets").invoke(null, url))
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "jdbc:postgresql://db/shop?ssl=true&user=a%40b | given | a@b",
                "jdbc:postgresql://db/shop?password=a;user=secret | |",
                "jdbc:mysql://ann:secret@db/shop | | ann",
                "jdbc:mysql://db/shop?user=ann | given | given",
                "jdbc:sqlserver://db;user=ann;password={a;user=secret} | | ann",
                "jdbc:oracle:thin:scott/tiger@//db:1521/shop | | scott",
                "jdbc:oracle:thin:/@wallet | |",
                "jdbc:oracle:thin:@//db:1521/shop | |"
            })
    void theUserIsTheOneThatTheDriverTakes(String url, String given, String expected) throws Exception {
        assertThat(method(type("core.Login"), "userOf").invoke(null, url, given))
                .isEqualTo(expected);
    }

    @Test
    void aFailingListenerNeverReachesTheApplication() throws Exception {
        var owner = new Owner();
        Supplier<String> original = owner.delegate;
        Object hook = make("hikari.Hook", owner, accessible(Owner.class.getDeclaredField("delegate")));
        call(
                hook,
                "install",
                Proxy.newProxyInstance(
                        AGENT, new Class<?>[] {type("hikari.Hook$Listener")}, (self, method, arguments) -> {
                            throw new OutOfMemoryError("in the agent");
                        }));
        assertThat(owner.delegate.get()).isEqualTo("original");
        assertThat(call(hook, "failure")).isInstanceOf(OutOfMemoryError.class);
        call(hook, "remove");
        assertThat(owner.delegate).isSameAs(original);
    }

    private static Object make(String name, Object... arguments) throws ReflectiveOperationException {
        Constructor<?> constructor = type(name).getDeclaredConstructors()[0];
        return accessible(constructor).newInstance(arguments);
    }

    private static Object call(Object target, String name, Object... arguments) throws ReflectiveOperationException {
        return method(target.getClass(), name).invoke(target, arguments);
    }

    private static Method method(Class<?> type, String name) {
        return accessible(Stream.of(type.getDeclaredMethods())
                .filter(method -> method.getName().equals(name))
                .findFirst()
                .orElseThrow());
    }

    private static <T extends AccessibleObject> T accessible(T member) {
        member.setAccessible(true);
        return member;
    }

    private static Class<?> type(String name) throws ClassNotFoundException {
        return AGENT.loadClass("dev.poolscope.agent." + name);
    }

    private static ClassLoader load() {
        return new URLClassLoader(
                new URL[] {AgentJar.class.getResource(AgentJar.FILE_NAME)}, ClassLoader.getPlatformClassLoader());
    }
}
