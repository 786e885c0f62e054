package dev.poolscope.ui.pools;

import dev.poolscope.change.LiveResizes;
import dev.poolscope.monitor.FleetSnapshot;
import dev.poolscope.pool.PoolId;
import dev.poolscope.ui.kit.Banner;
import dev.poolscope.ui.kit.CopyLines;
import dev.poolscope.ui.kit.Tone;
import dev.poolscope.ui.screen.ScreenContext;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import javafx.scene.Node;

/** Says that a resized pool is back at its old size: once in a notice, and above the pool for as long as it is. */
final class UndoneBanner {
    private final ScreenContext context;
    private final LiveResizes resizes;
    private final Banner banner = new Banner();
    private final Set<LiveResizes.Undone> announced = new HashSet<>();
    private List<LiveResizes.Resized> shown = List.of();

    UndoneBanner(ScreenContext context, LiveResizes resizes) {
        this.context = context;
        this.resizes = resizes;
        banner.getChildren().add(new CopyLines(context.notices(), () -> LiveResizes.configs(shown)));
        context.onSnapshot(this::announce);
    }

    Node view() {
        return banner;
    }

    void show(List<PoolId> selected) {
        List<LiveResizes.Undone> undone = resizes.undone(context.snapshot().pools()).stream()
                .filter(each -> selected.contains(each.pool()))
                .toList();
        shown = undone.stream().map(LiveResizes.Undone::resize).toList();
        if (undone.isEmpty()) {
            banner.hide();
        } else {
            banner.show(Tone.WARNING, undone.getFirst().sentence());
        }
    }

    private void announce(FleetSnapshot snapshot) {
        List<LiveResizes.Undone> undone = resizes.undone(snapshot.pools());
        for (LiveResizes.Undone each : undone) {
            if (announced.add(each)) {
                context.notices()
                        .show(
                                Tone.WARNING,
                                each.sentence(),
                                new CopyLines(context.notices(), () -> LiveResizes.configs(List.of(each.resize()))));
            }
        }
    }
}
