package dev.poolscope.drill;

import static org.assertj.core.api.Assertions.assertThat;

import dev.poolscope.app.Workbench;
import dev.poolscope.app.WorkbenchOptions;
import dev.poolscope.change.Change;
import dev.poolscope.change.JournalEntry;
import dev.poolscope.change.Outcome;
import dev.poolscope.pool.PoolId;
import dev.poolscope.pool.PooledConnection;
import dev.poolscope.server.Login;
import dev.poolscope.source.ConnectionListing;
import dev.poolscope.source.Resizing;
import dev.poolscope.testing.PoolBuild;
import dev.poolscope.testing.Soon;
import dev.poolscope.testing.TestPostgres;
import dev.poolscope.testing.TestShop;
import dev.poolscope.testing.Workbenches;
import dev.poolscope.workspace.SourceSpec;
import dev.poolscope.workspace.Workspace;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Random resizes, retirements and force-closes through the agent; with {@code -Dpoolscope.builds=UCP.*} on some builds. */
class AttachedChangesDrill {
    private static final Duration DURATION = Duration.ofSeconds(10);
    private static final int MIN_CHANGES = 20;
    private static final int LAST_SIZE = 5;

    private final Login login = TestPostgres.shared().newDatabase();
    private final Random random = new Random(1);
    private final Set<String> targeted = new HashSet<>();
    private final List<String> violations = new ArrayList<>();
    private final Map<String, Integer> outcomes = new TreeMap<>();

    static Stream<PoolBuild> builds() {
        return Stream.of(PoolBuild.values())
                .filter(build -> build.name().matches(System.getProperty("poolscope.builds", ".*")));
    }

    @ParameterizedTest
    @MethodSource("builds")
    void noSlotIsLostAndNoBystanderFails(PoolBuild build) {
        WorkbenchOptions options = Workbenches.options();
        try (TestShop shop = TestShop.of(build, login)) {
            shop.ask("open 3 90000");
            try (Workbench workbench = Workbench.open(
                    Workspace.EMPTY
                            .withServer(options.secrets().adopt(Workbenches.server(login)))
                            .withSource(new SourceSpec("app", shop.target(), Workbenches.SERVER, Map.of())),
                    options)) {
                Soon.until(() -> !workbench.monitor().latest().pools().isEmpty());
                PoolId pool = workbench.monitor().latest().pools().getFirst().id();

                shop.ask("crowd 8");
                long end = System.nanoTime() + DURATION.toNanos();
                for (int done = 0; done < MIN_CHANGES || System.nanoTime() - end < 0; done++) {
                    change(workbench, pool);
                }
                apply(workbench, new Change.Resize(pool, LAST_SIZE, 1));
                shop.ask("release");
                System.out.println(build + ": " + shop.ask("served") + " borrows beside " + outcomes);

                Stream.of(shop.ask("mishaps").split(";"))
                        .filter(mishap -> !mishap.isBlank() && !targeted.contains(mishap.split(":", 2)[0]))
                        .forEach(violations::add);
                assertThat(violations).isEmpty();
                checkEverySlotIsThere(
                        shop,
                        workbench.registry().capability(pool, Resizing.class).orThrow());
            }
        }
    }

    private void change(Workbench workbench, PoolId pool) {
        List<PooledConnection> connections = workbench
                .registry()
                .capability(pool, ConnectionListing.class)
                .orThrow()
                .connections(false);
        int kind = random.nextInt(10);
        if (kind < 2 || connections.isEmpty()) {
            int size = 1 + random.nextInt(6);
            apply(workbench, new Change.Resize(pool, size, random.nextInt(size + 1)));
            return;
        }
        PooledConnection victim = connections.get(random.nextInt(connections.size()));
        if (kind < 4) {
            apply(workbench, new Change.Retire(List.of(victim.ref())));
        } else if (apply(workbench, new Change.ForceClose(List.of(victim.ref()))) && victim.holder() != null) {
            targeted.add(victim.holder().name());
        }
    }

    /** Returns false if it was skipped. */
    private boolean apply(Workbench workbench, Change change) {
        Outcome outcome = Workbenches.apply(workbench, change);
        outcomes.merge(
                change.getClass().getSimpleName() + " " + outcome.status().label(), 1, Integer::sum);
        boolean skipped = outcome.status() == JournalEntry.Status.SKIPPED;
        if (!outcome.isDone() && !skipped) {
            violations.add(outcome.action() + ": " + outcome.result());
        }
        return !skipped;
    }

    /** One caller more than fits: the pool lends exactly its maximum, and the server has as many sessions. */
    private void checkEverySlotIsThere(TestShop shop, Resizing resizing) {
        shop.ask("hold " + (LAST_SIZE + 1));
        String sessions = "select count(*) from pg_stat_activity where usename = '" + login.user()
                + "' and application_name not ilike 'poolscope%'";
        Soon.asserted(() -> {
            assertThat(shop.count("holding")).isEqualTo(LAST_SIZE);
            assertThat(resizing.size().waiting()).isOne();
            assertThat(shop.ask("counts")).isEqualTo(LAST_SIZE + " 0 " + LAST_SIZE);
            assertThat(TestPostgres.queryLong(TestPostgres.shared().admin(), sessions))
                    .isEqualTo(LAST_SIZE);
        });
        assertThat(shop.count("release")).as("failed holders").isZero();
    }
}
