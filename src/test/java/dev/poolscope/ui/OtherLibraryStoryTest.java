package dev.poolscope.ui;

import static org.assertj.core.api.Assertions.assertThat;

import dev.poolscope.app.Target;
import dev.poolscope.testing.PoolBuild;
import dev.poolscope.testing.TestPostgres;
import dev.poolscope.testing.TestShop;
import dev.poolscope.testing.WindowTest;
import dev.poolscope.ui.screen.ScreenContext;
import javafx.scene.control.MenuButton;
import javafx.scene.control.MenuItem;
import org.junit.jupiter.api.Test;

class OtherLibraryStoryTest extends WindowTest {
    @Test
    void aPoolOfC3p0HasItsOwnSettingsAndLines() {
        try (TestShop shop = TestShop.of(PoolBuild.C3P0, TestPostgres.shared().newDatabase())) {
            shop.ask("open 4 0");
            ScreenContext context = open(options -> new Target(shop.target(), null).open(options));
            until(() -> !context.selectedPools().isEmpty());
            click("Settings");
            see("0 (for ever; the default)");

            fill("Maximum size", "7");
            click("#apply-size");
            click("#confirm");
            see("A restart of the application undoes this");
            screenshot("c3p0");
            var copy = (MenuButton) find("Copy lines");
            click("Copy lines");
            until(copy::isShowing);
            assertThat(fromFx(() ->
                            copy.getItems().stream().map(MenuItem::getText).toList()))
                    .containsExactly("c3p0.properties", "a Spring XML bean", "Hibernate properties");
            onFx(copy::hide);
        }
    }
}
