package dev.poolscope.bench;

import dev.poolscope.app.Demo;
import dev.poolscope.app.WorkbenchOptions;
import dev.poolscope.pool.PoolId;
import dev.poolscope.testing.WindowTest;
import dev.poolscope.ui.kit.Theme;
import dev.poolscope.ui.screen.ScreenContext;
import dev.poolscope.workspace.Prompt;
import dev.poolscope.workspace.Secrets;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.stream.Stream;
import javafx.application.Platform;
import javafx.scene.input.KeyCode;

/** Plays the demo in the real window, with no display, and writes the pictures of the README and the manual. */
public final class ScreenshotsBench extends WindowTest {
    private final Path images;

    private ScreenshotsBench(Path images) throws IOException {
        this.images = images;
        folder = Files.createTempDirectory("poolscope-screenshots");
        System.setProperty("poolscope.home", folder.toString());
    }

    /** The argument is the folder to write to; {@code docs/images} if left out. */
    public static void main(String[] arguments) throws Throwable {
        System.setProperty("glass.platform", "headless");
        System.setProperty("prism.order", "sw");
        System.setProperty("testfx.robot", "glass");
        var bench = new ScreenshotsBench(Path.of(arguments.length > 0 ? arguments[0] : "docs/images"));
        startJavaFx();
        try {
            bench.shop();
            bench.closeWindow();
            bench.tenants();
        } finally {
            bench.closeWindow();
            Platform.exit();
        }
        System.exit(0);
    }

    private void shop() throws InterruptedException {
        ScreenContext context = show(Demo.Kind.SHOP);
        Thread.sleep(Duration.ofSeconds(58));
        click("Which code and SQL hold its connections?");
        see("stands out among 3");
        see("UPDATE stock");
        click("Close these suggestions");
        take(Theme.Choice.DARK, "time");

        onFx(() -> context.showPool(PoolId.hosted("orders")));
        run("Resize");
        fill("#maximum", "12");
        press(KeyCode.ENTER);
        run("Show charts");
        Thread.sleep(Duration.ofSeconds(22));
        take(Theme.Choice.LIGHT, "pools-light");

        onFx(() -> context.showPool(PoolId.hosted("billing")));
        run("Show connections");
        see("invoice-export-1");
        press(KeyCode.HOME);
        see("Held for");
        take(Theme.Choice.LIGHT, "connections-light");
    }

    private void tenants() throws InterruptedException {
        ScreenContext context = show(Demo.Kind.TENANTS);
        see("84 pools");
        onFx(() -> context.showPools(Stream.of("01", "02", "03", "05")
                .map(number -> PoolId.hosted("tenant_" + number))
                .toList()));
        run("Switch between table and heat map");
        Thread.sleep(Duration.ofSeconds(60));
        take(Theme.Choice.LIGHT, "many-pools-light");
    }

    private ScreenContext show(Demo.Kind kind) {
        ScreenContext context = open(Demo.open(WorkbenchOptions.of(new Secrets(Map.of(), Prompt.NONE)), kind));
        onFx(() -> {
            stage.setWidth(1440);
            stage.setHeight(900);
        });
        return context;
    }

    private void take(Theme.Choice theme, String name) {
        onFx(() -> {
            window.context().orElseThrow().notices().clear();
            stage.getScene().getRoot().requestFocus();
        });
        robot.moveTo(0, 0);
        screenshot(theme, images.resolve(name + ".png"));
    }
}
