package dev.poolscope.cli;

import dev.poolscope.app.Demo;
import dev.poolscope.app.Workbench;
import dev.poolscope.app.WorkbenchOptions;
import dev.poolscope.monitor.history.SnapshotCsv;
import dev.poolscope.util.BadInputException;
import dev.poolscope.util.Words;
import dev.poolscope.workspace.Folders;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "demo", description = "Run pools under load on a throw-away database, in the window or as text.")
final class DemoCommand extends Subcommand {
    private static final DateTimeFormatter STAMP = DateTimeFormatter.ofPattern("yyyyMMdd-HHmmss-SSS", Locale.ROOT);

    @Option(names = "--text", description = "Play the story in the terminal, and end with the path of its CSV.")
    boolean text;

    @Option(
            names = "--scenario",
            paramLabel = "NAME",
            description = "shop: four pools, each in its own condition (default); tenants: 84 schemas over budget.")
    Demo.Kind scenario = Demo.Kind.SHOP;

    @Option(
            names = "--interval",
            paramLabel = "TIME",
            description = "Time between samples with --text, which sets its pace (default: 1s).")
    Duration interval = WorkbenchOptions.DEFAULT_INTERVAL;

    @Mixin
    CsvOptions csv = new CsvOptions();

    /** What the program does with no workspace to open: the demo, as text where no window can open. */
    static int run(Cli cli) {
        var command = new DemoCommand();
        command.cli = cli;
        return command.call();
    }

    @Override
    public Integer call() {
        if (!text) {
            if (csv.file != null) {
                throw new BadInputException("--csv goes with --text; in the window, use Export.");
            }
            Optional<String> noWindow = cli.window.open(options -> Demo.open(options, scenario));
            if (noWindow.isEmpty()) {
                return Exit.FINE;
            }
            terminal().err().println(noWindow.get());
        }
        return play();
    }

    private int play() {
        csv.check();
        WorkbenchOptions options = terminal().options().every(interval);
        terminal().err().println("Starting a throw-away database…");
        Path file;
        boolean complete;
        try (Workbench workbench = Demo.openAlone(options, scenario)) {
            var story = new DemoStory(workbench, terminal());
            complete = scenario == Demo.Kind.SHOP ? story.shop() : story.tenants();
            story.keyChange();
            if (scenario == Demo.Kind.SHOP) {
                story.service();
                story.server();
            }
            file = (csv.file == null ? defaultFile() : csv.file).toAbsolutePath();
            long rows = SnapshotCsv.writeRange(
                    file,
                    csv.style(),
                    csv.force,
                    workbench.monitor().history(),
                    workbench.monitor().history().pools(),
                    0,
                    Long.MAX_VALUE);
            story.chapter("Export what was measured: " + Words.count(rows, "row") + ", one for each pool and sample.");
        }
        terminal().out().println(file);
        return complete ? Exit.FINE : Exit.UNMET;
    }

    private static Path defaultFile() {
        return Folders.data().resolve("demo-" + STAMP.format(LocalDateTime.now(ZoneId.systemDefault())) + ".csv");
    }
}
