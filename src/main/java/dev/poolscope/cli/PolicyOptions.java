package dev.poolscope.cli;

import dev.poolscope.app.WorkbenchOptions;
import dev.poolscope.findings.FindingPolicy;
import dev.poolscope.workspace.FindingOptions;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Option;

/** The options that adjust the findings for one run. */
final class PolicyOptions {
    @Option(
            names = "--threshold",
            paramLabel = "KEY=VALUE",
            description =
                    "Add useAbove (90%%), waitersAbove (5), acquireP99Above or usageP99Above (250ms); or set the time aboveFor, leakAfter, slowSqlAfter, lockWaitAfter, idleInTransactionAfter, oversizedAfter, confirmAfter, clearAfter or networkIdleLimit.")
    Map<String, String> thresholds = new LinkedHashMap<>();

    @Option(names = "--mute", paramLabel = "KIND[:POOL]", description = "Leave these findings out.")
    List<String> mute = new ArrayList<>();

    /** Throws {@link BadInputException}. */
    WorkbenchOptions addTo(WorkbenchOptions options) {
        FindingPolicy.parse(thresholds, mute);
        return options.withFindings(new FindingOptions(thresholds, mute));
    }
}
