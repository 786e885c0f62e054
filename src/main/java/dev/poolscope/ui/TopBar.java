package dev.poolscope.ui;

import dev.poolscope.ui.action.Action;
import dev.poolscope.ui.action.ActionId;
import dev.poolscope.ui.action.Menus;
import dev.poolscope.ui.chart.TimeView;
import dev.poolscope.ui.kit.Fx;
import dev.poolscope.ui.kit.Segmented;
import dev.poolscope.ui.kit.Theme;
import dev.poolscope.ui.kit.Tone;
import dev.poolscope.ui.kit.Ui;
import dev.poolscope.ui.screen.ScreenContext;
import dev.poolscope.util.Durations;
import dev.poolscope.workspace.Mode;
import dev.poolscope.workspace.Preferences;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import javafx.beans.binding.Bindings;
import javafx.event.ActionEvent;
import javafx.geometry.Insets;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.control.MenuButton;
import javafx.scene.layout.HBox;
import javafx.scene.shape.Circle;
import org.kordamp.ikonli.feather.Feather;

/** The workspace and its mode, Find, the charts' time range, and the features' own buttons. */
final class TopBar {

    private static final String SPAN = "chart-span";
    private static final List<String> SPANS = List.of("1m", "5m", "15m", "1h", "24h");
    private static final String THEME = "Theme";

    private final ScreenContext context;
    private final WorkspaceMenu workspace;
    private final MenuButton menu;
    private final Label mode = Ui.chip("", Tone.NEUTRAL);
    private final Label unsaved = Ui.rigid(Ui.caption("unsaved"));
    private final HBox time;
    private final HBox view;

    TopBar(ScreenContext context, WorkspaceMenu workspace, Preferences preferences, Optional<String> aboutDemo) {
        this.context = context;
        this.workspace = workspace;
        menu = Ui.styled(Menus.button("", Feather.FOLDER, workspace::items), "quiet", "strong-label");
        menu.setId("workspace-menu");
        menu.setMaxWidth(240);
        Node logo = Theme.logoView(28);
        HBox.setMargin(logo, new Insets(0, 20, 0, 0));
        String keys = Objects.requireNonNull(
                        context.actions().get(ActionId.FIND).shortcut())
                .getDisplayText();
        Button find = Ui.styled(
                Ui.button(
                        "Find a pool or an action   " + keys,
                        Feather.SEARCH,
                        () -> context.actions().run(ActionId.FIND)),
                "find");
        time = Ui.row(spans(preferences), liveButton());
        Label demo = Ui.chip("THROW-AWAY", Tone.NEUTRAL);
        demo.setTooltip(Ui.tooltip(aboutDemo.orElse("")));
        Ui.show(demo, aboutDemo.isPresent());
        HBox tools = Ui.row();
        Bindings.bindContent(tools.getChildren(), context.tools());

        Node export = Ui.rigid(
                Menus.button("Export", Feather.DOWNLOAD, () -> context.actions().menuItems("Export")));

        view = Ui.styled(
                Ui.row(logo, menu, demo, mode, unsaved, Ui.spacer(), find, Ui.spacer(), time, export, tools, themes()),
                "top-bar");
        context.screen().subscribe(this::update);
    }

    Node view() {
        return view;
    }

    void update() {
        Mode now = context.workspace().mode();
        menu.setText(workspace.name());
        mode.setText(now.key().toUpperCase(Locale.ROOT));
        Tone.set(mode, now == Mode.PRODUCTION ? Tone.DANGER : Tone.INFO);
        Ui.show(mode, now != Mode.NORMAL);
        Ui.show(unsaved, workspace.hasUnsavedWork());
        // It keeps its room, so that Find stays in place from screen to screen.
        time.setVisible(
                switch (context.screen().get()) {
                    case POOLS -> !context.snapshot().merged().isEmpty();
                    case SERVER -> !context.snapshot().servers().isEmpty();
                    default -> false;
                });
    }

    private Node spans(Preferences preferences) {
        var spans = new Segmented<>(
                SPANS, preferences.get(SPAN).filter(SPANS::contains).orElse(SPANS.getFirst()), span -> span);
        TimeView timeView = context.timeView();
        timeView.follow(Durations.parse(spans.value()));
        spans.valueProperty()
                .addListener(
                        (_, _, span) -> Fx.run(() -> preferences.put(SPAN, span), () -> {}, context.notices()::fail));
        // Pressing the chosen span again also ends a zoom.
        spans.addEventHandler(ActionEvent.ACTION, _ -> timeView.follow(Durations.parse(spans.value())));
        return spans;
    }

    private Button liveButton() {
        TimeView timeView = context.timeView();
        context.actions()
                .add(Action.of("View", "Freeze or resume the charts", Feather.PAUSE, timeView::toggleLive)
                        .on("Shortcut+P"));
        Button button = Ui.button("", timeView::toggleLive);
        button.setMinWidth(88);
        button.setTooltip(Ui.tooltip("Freezes or resumes the charts. Sampling goes on."));
        timeView.live().subscribe(live -> {
            button.setText(live ? "Live" : "Frozen");
            button.setGraphic(live ? Tone.GOOD.paint(Ui.styled(new Circle(4), "state-mark")) : Ui.icon(Feather.PLAY));
        });
        return button;
    }

    private Node themes() {
        Stream.of(Theme.Choice.values()).map(TopBar::choosing).forEach(context.actions()::add);
        return Menus.iconButton(
                THEME,
                Feather.SUN,
                () -> Menus.oneOf(Theme.Choice.values(), Theme.choice().get(), TopBar::choosing));
    }

    private static Action choosing(Theme.Choice choice) {
        Runnable choose = () -> Theme.choice().set(choice);
        return switch (choice) {
            case SYSTEM -> Action.of(THEME, "Follow the system's theme", Feather.MONITOR, choose);
            case LIGHT -> Action.of(THEME, "Light theme", Feather.SUN, choose);
            case DARK -> Action.of(THEME, "Dark theme", Feather.MOON, choose);
        };
    }
}
