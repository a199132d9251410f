package dev.upshift.cli.support;

import dev.upshift.model.ExitCode;
import dev.upshift.model.Findings;
import picocli.CommandLine.Option;

/** The flag that lets warnings fail a command. */
public final class FailOnOption {
    @Option(
            names = "--fail-on",
            paramLabel = "SEVERITY",
            description = "The lowest severity that gives exit code 3: blocker (the default) or warning.")
    private FailOn threshold = FailOn.BLOCKER;

    public ExitCode exitCodeOf(Findings findings) {
        return findings.exitCode(threshold == FailOn.WARNING);
    }

    /** The lowest severity that makes a command exit 3. */
    public enum FailOn {
        BLOCKER,
        WARNING
    }
}
