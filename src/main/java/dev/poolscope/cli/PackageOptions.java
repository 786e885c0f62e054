package dev.poolscope.cli;

import dev.poolscope.app.WorkbenchOptions;
import dev.poolscope.pool.ApplicationCode;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** The {@code --package} option. */
final class PackageOptions {
    @Option(
            names = "--package",
            paramLabel = "NAME",
            split = ",",
            description = "The application's own Java packages (default: all but the JDK and well-known libraries).")
    List<String> packages = new ArrayList<>();

    WorkbenchOptions addTo(WorkbenchOptions options) {
        return options.withCode(new ApplicationCode(packages));
    }
}
