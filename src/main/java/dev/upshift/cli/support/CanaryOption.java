package dev.upshift.cli.support;

import dev.upshift.model.settings.CanarySize;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flag that tries new nodes on a canary first. A command that has it also needs {@link SoakOption}. */
public final class CanaryOption {
    @Option(
            names = "--canary",
            paramLabel = "NODES",
            description =
                    "Try each new node version on this many nodes first, such as 1, 10%% or 100%%, and undo it if the applications fail. It overrides the settings, and 0 switches canaries off.")
    private @Nullable CanarySize canary;

    /** Returns null if the flag was not given, so that the settings decide. */
    public @Nullable CanarySize read() {
        return canary;
    }
}
