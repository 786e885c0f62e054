package dev.poolscope.cli;

import dev.poolscope.app.WindowOpener;
import dev.poolscope.app.Workbench;
import dev.poolscope.util.BadInputException;
import dev.poolscope.util.Durations;
import dev.poolscope.util.Fault;
import dev.poolscope.util.OutputFile;
import dev.poolscope.util.Redaction;
import dev.poolscope.util.TargetException;
import dev.poolscope.workspace.Folders;
import dev.poolscope.workspace.Preferences;
import dev.poolscope.workspace.Workspace;
import dev.poolscope.workspace.WorkspaceFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ScopeType;

/** The {@code poolscope} command itself, which opens the window, and the error handling of all commands. */
@Command(
        name = "poolscope",
        description = "Watch, size and rescue database connection pools. Without a command, opens the window.",
        mixinStandardHelpOptions = true,
        scope = ScopeType.INHERIT,
        sortOptions = false,
        usageHelpAutoWidth = true,
        versionProvider = Cli.Version.class,
        subcommands = {
            DemoCommand.class,
            WatchCommand.class,
            LoadCommand.class,
            CaptureCommand.class,
            TuneCommand.class,
            AdviseCommand.class,
            CompareCommand.class,
            ConnectionsCommand.class,
            ProfileCommand.class,
            SessionsCommand.class,
            ResizeCommand.class,
            CloseCommand.class,
            BudgetCommand.class,
            DiagnoseCommand.class,
            ImportCommand.class,
            ExportCommand.class,
            AgentJarCommand.class
        })
public final class Cli implements Callable<Integer> {
    /** Set by the Maven command, where a first start goes straight to the demo. */
    private static final String DEMO_FIRST = "poolscope.demoFirst";

    final Terminal terminal;
    final WindowOpener window;

    @Parameters(arity = "0..1", paramLabel = "TARGET", description = "What to open; the last workspace if left out.")
    @Nullable
    String target;

    @Mixin
    RouteOptions route;

    private Cli(Terminal terminal, WindowOpener window) {
        this.terminal = terminal;
        this.window = window;
    }

    /** Returns the exit status. */
    public static int run(Terminal terminal, WindowOpener window, String... arguments) {
        CommandLine command = commandLine(terminal, window);
        String first = arguments.length == 0 ? "" : arguments[0];
        if (first.matches("\\p{Alpha}[\\p{Alpha}-]*")
                && !command.getSubcommands().containsKey(first)
                && Files.notExists(Path.of(first))) {
            List<String> near = new CommandLine.UnmatchedArgumentException(command, List.of(first)).getSuggestions();
            terminal.tell("'" + first + "' is no command and no workspace file"
                    + (near.isEmpty() ? "" : "; the nearest command is " + near.getFirst())
                    + ". See 'poolscope --help'.");
            return Exit.BAD_INPUT;
        }
        return command.execute(arguments);
    }

    /** The build makes the shell completion from this too. */
    public static CommandLine commandLine(Terminal terminal, WindowOpener window) {
        return new CommandLine(new Cli(terminal, window))
                .setOut(terminal.out())
                .setErr(terminal.err())
                .setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .registerConverter(Duration.class, Cli::duration)
                .setExecutionStrategy(Cli::execute)
                .setParameterExceptionHandler((failure, typed) -> misuse(terminal, failure, typed))
                .setExecutionExceptionHandler((failure, _, _) -> failure(terminal, failure));
    }

    private static int execute(CommandLine.ParseResult parsed) {
        Cli cli = parsed.commandSpec().commandLine().getCommand();
        if (parsed.hasSubcommand() && (cli.target != null || !cli.route.isEmpty())) {
            throw new CommandLine.ParameterException(
                    parsed.subcommand().commandSpec().commandLine(),
                    "The command comes first, before its target and options");
        }
        return new CommandLine.RunLast().execute(parsed);
    }

    @Override
    public Integer call() {
        if (target == null && Boolean.getBoolean(DEMO_FIRST) && lastWorkspace().isEmpty()) {
            return DemoCommand.run(this);
        }
        Optional<String> noWindow = window.open(options -> target == null
                ? lastWorkspace()
                        .map(file -> Workbench.open(WorkspaceFile.open(file), options))
                        .orElseGet(() -> Workbench.open(Workspace.EMPTY, options))
                : route.to(target).openWithoutPool(options));
        noWindow.ifPresent(terminal.err()::println);
        return noWindow.isPresent() ? Exit.TARGET_FAILED : Exit.FINE;
    }

    private static Optional<Path> lastWorkspace() {
        return Preferences.load().recentFiles().stream()
                .filter(Files::isRegularFile)
                .findFirst();
    }

    private static Duration duration(String text) {
        try {
            return Durations.parse(text);
        } catch (BadInputException e) {
            throw new CommandLine.TypeConversionException(e.getMessage());
        }
    }

    private static int misuse(Terminal terminal, CommandLine.ParameterException failure, String[] arguments) {
        String message = String.valueOf(failure.getMessage());
        for (String argument : arguments) {
            String value = argument.replaceFirst("^--[\\w-]+=", "");
            // The path of a webhook is its secret.
            message = message.replace(
                    value, Redaction.address(value).replaceFirst("(?is)(https?://[^/?]*)[/?].+", "$1/…"));
        }
        terminal.err()
                .println(Redaction.scrub(message).replaceFirst("^Error: ", "").replaceFirst("\\.?$", ".") + " See '"
                        + failure.getCommandLine().getCommandSpec().qualifiedName() + " --help'.");
        return Exit.BAD_INPUT;
    }

    private static int failure(Terminal terminal, Throwable failure) {
        Throwable cause =
                failure instanceof CompletionException && failure.getCause() != null ? failure.getCause() : failure;
        String message = Terminal.plain(
                cause instanceof OutputFile.ExistsException exists
                        ? exists.advising("choose another name, or replace it with --force")
                        : Fault.of(cause).message());
        if (!(cause instanceof BadInputException || cause instanceof TargetException)) {
            LoggerFactory.getLogger(Cli.class).error("A command failed", cause);
            message = "Poolscope failed: " + message + " (details are in " + Folders.logs() + ").";
        }
        terminal.err().println(message);
        return cause instanceof BadInputException ? Exit.BAD_INPUT : Exit.TARGET_FAILED;
    }

    static final class Version implements CommandLine.IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {
                "Poolscope "
                        + Objects.requireNonNullElse(Cli.class.getPackage().getImplementationVersion(), "(from source)")
            };
        }
    }
}
