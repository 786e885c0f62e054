package dev.poolscope.cli;

import picocli.CommandLine.Option;

/** A command whose result a script can read. */
abstract class JsonCommand extends Subcommand {
    @Option(names = "--json", description = "Print only the result, as one JSON object.")
    boolean json;
}
