package dev.poolscope.ui;

import dev.poolscope.monitor.FleetSnapshot;
import dev.poolscope.monitor.SourceStatus;
import dev.poolscope.pool.PoolReading;
import dev.poolscope.ui.action.ActionId;
import dev.poolscope.ui.attach.AttachConsent;
import dev.poolscope.ui.kit.Banner;
import dev.poolscope.ui.kit.Fx;
import dev.poolscope.ui.kit.Tone;
import dev.poolscope.ui.kit.Ui;
import dev.poolscope.ui.screen.ScreenContext;
import dev.poolscope.util.Fault;
import dev.poolscope.workspace.SourceSpec;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Objects;
import javafx.geometry.Insets;
import javafx.scene.Node;
import javafx.scene.layout.VBox;

/** Says which servers and sources fail, above every screen. They are retried by themselves; Retry asks for passwords. */
final class FaultBanners {
    private final ScreenContext context;
    private final Runnable retry;
    private final List<Banner> banners = List.of(new Banner(), new Banner());
    private final VBox view = new VBox(6);
    private List<Problem> shown = List.of();

    private enum Remedy {
        RETRY("Retry"),
        PASSWORD("Enter password…"),
        ATTACH("Attach…"),
        SOURCES("Servers and sources…");

        final String verb;

        Remedy(String verb) {
            this.verb = verb;
        }
    }

    private record Problem(String text, Remedy remedy) {}

    FaultBanners(ScreenContext context, Runnable retry) {
        this.retry = retry;
        this.context = context;
        view.getChildren().addAll(banners);
        view.setId("faults");
        view.setPadding(new Insets(10, 14, 0, 14));
        Ui.show(view, false);
    }

    Node view() {
        return view;
    }

    void update(FleetSnapshot snapshot) {
        List<Problem> problems = problems(snapshot);
        if (problems.equals(shown)) {
            return;
        }
        shown = problems;
        Ui.show(view, !problems.isEmpty());
        banners.forEach(Banner::hide);
        int count = Math.min(problems.size(), banners.size());
        for (int index = 0; index < count; index++) {
            int more = index == count - 1 ? problems.size() - count : 0;
            String text =
                    problems.get(index).text() + (more > 0 ? " Servers and sources lists " + more + " more." : "");
            Remedy remedy = problems.get(index).remedy();
            banners.get(index).show(Tone.DANGER, text, remedy.verb, () -> apply(remedy));
        }
    }

    private void apply(Remedy remedy) {
        switch (remedy) {
            case RETRY, PASSWORD -> Fx.run(retry, () -> {}, context.notices()::fail);
            case ATTACH -> AttachConsent.ask(context);
            case SOURCES -> context.actions().run(ActionId.SERVERS_AND_SOURCES);
        }
    }

    private List<Problem> problems(FleetSnapshot snapshot) {
        var problems = new ArrayList<Problem>();
        List<String> withheld = context.workspace().attachQuestion().stream()
                .flatMap(question -> question.sources().stream())
                .map(SourceSpec::name)
                .toList();
        if (!withheld.isEmpty()) {
            problems.add(new Problem(
                    "Not attached to " + String.join(", ", withheld) + ", since the workspace was opened read-only.",
                    Remedy.ATTACH));
        }
        problems.addAll(faults(snapshot, withheld));
        for (SourceStatus source : snapshot.sources()) {
            if (source.fault() == null
                    && !source.gaps().isEmpty()
                    && snapshot.pools().stream()
                            .noneMatch(pool -> pool.info().source().equals(source.name()))) {
                problems.add(new Problem(
                        "Source " + source.name() + " shows no pool. "
                                + source.gaps().getFirst().reason(),
                        Remedy.SOURCES));
            }
        }
        return problems;
    }

    private static List<Problem> faults(FleetSnapshot snapshot, List<String> withheld) {
        var byOrigin = new LinkedHashMap<String, Fault>();
        snapshot.servers().stream()
                .filter(server -> server.fault() != null)
                .forEach(server -> byOrigin.put("Server " + server.name(), Objects.requireNonNull(server.fault())));
        snapshot.sources().stream()
                .filter(source -> source.fault() != null && !withheld.contains(source.name()))
                .forEach(source -> byOrigin.put("Source " + source.name(), Objects.requireNonNull(source.fault())));
        for (PoolReading pool : snapshot.pools()) {
            Fault fault = pool.fault();
            if (fault != null
                    && fault.kind() == Fault.Kind.SERVER_FULL
                    && pool.phase() != PoolReading.Phase.STOPPED
                    && pool.info().server() != null) {
                byOrigin.putIfAbsent("Server " + pool.info().server(), fault);
            }
        }
        return byOrigin.entrySet().stream()
                .map(entry -> new Problem(
                        entry.getKey() + " " + condition(entry.getValue()) + ". "
                                + entry.getValue().message(),
                        entry.getValue().kind() == Fault.Kind.BAD_LOGIN ? Remedy.PASSWORD : Remedy.RETRY))
                .toList();
    }

    private static String condition(Fault fault) {
        return switch (fault.kind()) {
            case UNREACHABLE -> "is unreachable";
            case NOT_ANSWERING -> "is not answering";
            case SERVER_FULL -> "is full";
            case BAD_LOGIN -> "refuses the login";
            case BAD_ADDRESS, DENIED, OTHER -> "cannot be read";
        };
    }
}
