package dev.upshift.cli.support;

import dev.upshift.app.UpgradeGoal;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.UpshiftException;
import dev.upshift.model.release.Release;
import dev.upshift.model.settings.Strategy;
import dev.upshift.release.ReleaseFile;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The flags that set the target version, the strategy, the soak and the canary of an upgrade. */
public final class GoalOptions {
    @Option(names = "--to", paramLabel = "VERSION", description = "The Kubernetes version, such as 1.36.")
    private @Nullable KubeVersion to;

    @Option(names = "--release", paramLabel = "FILE", description = "A release file with the versions to upgrade to.")
    private @Nullable Path releaseFile;

    @Option(
            names = "--strategy",
            paramLabel = "NAME",
            description = {
                "lockstep (the default) updates the nodes after each control plane upgrade.",
                "skew updates the nodes as rarely as the Kubernetes version skew policy allows.",
                "offline terminates all nodes until the last control plane upgrade is done. This causes an outage."
            })
    private Strategy strategy = Strategy.LOCKSTEP;

    @Mixin
    private final SoakOption soak = new SoakOption();

    @Mixin
    private final CanaryOption canary = new CanaryOption();

    public UpgradeGoal read() {
        Release release = releaseFile == null ? null : ReleaseFile.read(releaseFile);
        KubeVersion pinned = release == null ? null : release.kubernetes().orElse(null);
        if (to != null && pinned != null && !to.equals(pinned)) {
            throw UpshiftException.usage(
                    releaseFile + " pins Kubernetes " + pinned + ", not " + to + ".", "Leave out --to.");
        }
        KubeVersion version = to != null ? to : pinned;
        if (version == null) {
            throw UpshiftException.usage(
                    release == null
                            ? "Missing required option: '--to=VERSION'."
                            : releaseFile + " names no Kubernetes version.",
                    "Give --to VERSION, or --release with a file that names one.");
        }
        return new UpgradeGoal(version, strategy, release, soak.read(), canary.read());
    }
}
