package dev.poolscope.ui;

import static org.assertj.core.api.Assertions.assertThat;

import dev.poolscope.app.Workbench;
import dev.poolscope.pool.Metric;
import dev.poolscope.pool.PoolId;
import dev.poolscope.server.Login;
import dev.poolscope.testing.TestPostgres;
import dev.poolscope.testing.TestStore;
import dev.poolscope.testing.Traffic;
import dev.poolscope.testing.WindowTest;
import dev.poolscope.workspace.Workspace;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import javafx.scene.control.Labeled;
import javafx.scene.input.KeyCode;
import javafx.scene.input.MouseEvent;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A service of three replicas, one of which holds its connections while it calls a slow payment service. */
@Tag("slow")
class ServiceWindowTest extends WindowTest {
    private final Login login = TestPostgres.shared().newDatabase();
    private final String name = "checkout-" + UUID.randomUUID().toString().substring(0, 8);
    private final List<TestStore> replicas = new ArrayList<>();

    private TestStore startReplica() throws IOException {
        replicas.add(TestStore.jdbc(login, 25, Map.of("maximumPoolSize", 4), "-Dspring.application.name=" + name));
        return replicas.getLast();
    }

    @AfterEach
    void stopReplicas() throws IOException {
        for (TestStore replica : replicas) {
            replica.close();
        }
    }

    @Test
    void fromAnEmptyWindowToTheMethodAndOnThroughAResizeAndADeploy() throws Exception {
        startReplica();
        startReplica();
        TestStore slow = startReplica();
        slow.paymentDelay(Duration.ofMillis(500));
        open(options -> Workbench.open(Workspace.EMPTY, options.every(Duration.ofMillis(500))));
        try (Traffic _ = slow.traffic(8, 5_000, number -> "POST /checkout?product=" + (1 + number % 1_000))) {
            findTheMethod();
            lookAtTheOddReplica(slow);
        }
        resizeAndRevert();
        deploy();
    }

    private void findTheMethod() {
        var clicks = new AtomicInteger();
        onFx(() -> stage.addEventFilter(MouseEvent.MOUSE_PRESSED, _ -> clicks.incrementAndGet()));
        click("Attach to an application");
        robot.write(name);
        click(name);
        see("agent into 3 replicas of " + name);
        screenshot("service-attach");
        click("Attach");
        untilNoSheet();
        until(() -> stage.getScene().lookup("#time-summary") instanceof Labeled sentence
                && sentence.getText().contains("PaymentGateway.charge"));
        see("PaymentGateway.charge");
        assertThat(clicks).hasValue(3);
    }

    private void lookAtTheOddReplica(TestStore slow) {
        see("1 pool · 3 replicas");
        see("max 12");
        see(slow.pid() + " stands out among 3");
        screenshot("service-folded");
        click("Connections");
        click("PaymentGateway.charge");
        see(slow.pid() + "\nConnection ");
        screenshot("service-connections");

        click("Show it");
        see("This replica stands out");
        see("max 4");
        screenshot("service-replica");
        click("#go-findings");
        see("Held outside SQL");
        screenshot("service-findings");
        click("Show pool");
        see("In all replicas of " + name);
    }

    private void resizeAndRevert() {
        click("Charts");
        fill("#maximum", "6");
        see("in 3 pools");
        screenshot("service-what-if");
        press(KeyCode.ENTER);
        screenshot("service-confirm");
        click("#confirm");
        until(() -> sizes().equals(List.of(4, 4, 6)));
        see("One replica goes first");
        screenshot("service-canary");
        until(() -> sizes().equals(List.of(6, 6, 6)));
        see("Resized 3 replicas");
        screenshot("service-resized");
        click("#revert-last");
        // It asks first only while the slow replica's queue is recent.
        until(() -> window.context().orElseThrow().dialogs().isShowing() || sizes().contains(4));
        screenshot("service-revert");
        if (fromFx(() -> window.context().orElseThrow().dialogs().isShowing())) {
            click("#confirm");
        }
        until(() -> sizes().equals(List.of(4, 4, 4)));
    }

    private void deploy() throws IOException {
        List<PoolId> selected = fromFx(() -> window.context().orElseThrow().selectedPools());
        assertThat(selected).containsExactly(new PoolId(name, TestStore.POOL));
        TestStore added = startReplica();
        see("1 pool · 4 replicas");
        see(String.valueOf(added.pid()));
        replicas.removeFirst().close();
        see("1 pool · 3 replicas");
        assertThat(fromFx(() -> window.context().orElseThrow().selectedPools())).isEqualTo(selected);

        run("Servers and sources…");
        see("gent · 3 replicas");
        screenshot("service-sources");
        click("Close");
        click("Settings");
        see("maximumPoolSize");
        click("#go-sizing");
        see(name + "/store");
        screenshot("service-sizing");
    }

    private List<Integer> sizes() {
        return workbench().monitor().latest().pools().stream()
                .map(pool -> (int) pool.sample().get(Metric.MAX_SIZE))
                .sorted()
                .toList();
    }
}
