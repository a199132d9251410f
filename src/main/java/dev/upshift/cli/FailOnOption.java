package dev.upshift.cli;

import dev.upshift.model.ExitCode;
import dev.upshift.model.Findings;
import picocli.CommandLine.Option;

/** The flag that lets warnings fail a command. */
final class FailOnOption {
    @Option(
            names = "--fail-on",
            paramLabel = "SEVERITY",
            description = "Exit 3 on a blocker (the default), or already on a warning.")
    private FailOn threshold = FailOn.BLOCKER;

    ExitCode exitCodeOf(Findings findings) {
        return findings.exitCode(threshold == FailOn.WARNING);
    }
}
