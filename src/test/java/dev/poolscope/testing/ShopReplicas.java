package dev.poolscope.testing;

import dev.poolscope.app.Workbench;
import dev.poolscope.app.WorkbenchOptions;
import dev.poolscope.monitor.ServicePool;
import dev.poolscope.pool.PoolId;
import dev.poolscope.pool.PoolReading;
import dev.poolscope.server.Login;
import dev.poolscope.workspace.SourceSpec;
import dev.poolscope.workspace.Workspace;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;

/** Replicas of {@link TestShop#plain}, which one {@code jvm:} target finds. */
public final class ShopReplicas implements AutoCloseable {
    public static final PoolId POOL = new PoolId("checkout", "shop");

    private final Login login;
    private final String mark = "replica-" + UUID.randomUUID();
    private final List<TestShop> shops = new CopyOnWriteArrayList<>();

    /** One replica for each size. */
    public ShopReplicas(Login login, int... sizes) {
        this.login = login;
        shops.addAll(IntStream.of(sizes).parallel().mapToObj(this::launch).toList());
    }

    public TestShop add(int size, String... flags) {
        TestShop shop = launch(size, flags);
        shops.add(shop);
        return shop;
    }

    private TestShop launch(int size, String... flags) {
        var all = new ArrayList<>(List.of("-Dshop.mark=" + mark, "-Dshop.size=" + size));
        all.addAll(List.of(flags));
        return TestShop.plain(login, all.toArray(String[]::new));
    }

    public void end(TestShop shop) {
        shops.remove(shop);
        shop.close();
    }

    public List<TestShop> all() {
        return List.copyOf(shops);
    }

    public TestShop get(int index) {
        return shops.get(index);
    }

    public void tellAll(String command) {
        shops.forEach(shop -> shop.ask(command));
    }

    public String target() {
        return "jvm:" + mark;
    }

    /** As the source "checkout" on the server "main", with its journal and notes in that folder. */
    public Workbench open(Path folder, Workspace base) {
        WorkbenchOptions options =
                Workbenches.options().every(Duration.ofMillis(250)).withJournal(folder.resolve("journal.jsonl"));
        Workbench workbench = Workbench.open(
                base.withServer(options.secrets().adopt(Workbenches.server(login)))
                        .withSource(new SourceSpec(POOL.source(), target(), Workbenches.SERVER, Map.of())),
                options);
        awaitAll(workbench);
        return workbench;
    }

    public Workbench open(Path folder) {
        return open(folder, Workspace.EMPTY);
    }

    /** Waits until the workbench shows just the replicas that run. */
    public void awaitAll(Workbench workbench) {
        Soon.until(() -> workbench
                .registry()
                .service(POOL)
                .map(ServicePool::members)
                .filter(members -> members.size() == shops.size()
                        && members.stream().allMatch(member -> member.phase() == PoolReading.Phase.RUNNING)
                        && shops.stream().allMatch(shop -> members.stream().anyMatch(member -> runsIn(member, shop))))
                .isPresent());
    }

    private static boolean runsIn(PoolReading replica, TestShop shop) {
        return nameOf(shop).equals(replica.info().origin().instance());
    }

    public static String nameOf(TestShop shop) {
        return shop.target();
    }

    public static PoolId poolOf(TestShop shop) {
        return new PoolId(POOL.source() + "@" + nameOf(shop), POOL.name());
    }

    /** As the applications themselves give them, in the order of their start. */
    public List<Integer> maximums() {
        return shops.stream().map(shop -> (int) shop.count("maximum")).toList();
    }

    @Override
    public void close() {
        shops.parallelStream().forEach(TestShop::close);
    }
}
