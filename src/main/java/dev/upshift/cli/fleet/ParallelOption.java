package dev.upshift.cli.fleet;

import dev.upshift.model.UpshiftException;
import picocli.CommandLine.Option;

final class ParallelOption {
    private static final int MOST = 100;

    @Option(
            names = "--parallel",
            paramLabel = "N",
            description = "How many clusters of a wave to change at once (default: 1).")
    private int atOnce = 1;

    int atOnce() {
        if (atOnce < 1 || atOnce > MOST) {
            throw UpshiftException.usage("--parallel is " + atOnce + ".", "Give a number from 1 to " + MOST + ".");
        }
        return atOnce;
    }
}
