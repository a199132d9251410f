package dev.upshift.cli;

import dev.upshift.app.Checking;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.aws.Cluster;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "check",
        description = "Find what would break or hold up an upgrade, at every hop on the way. Only reads.")
final class CheckCommand extends FindingsSubcommand {
    @Mixin
    private TargetOptions target;

    @Option(names = "--to", paramLabel = "VERSION", description = "The Kubernetes version, if not the next.")
    private @Nullable KubeVersion to;

    @Override
    Report find() {
        Checking checking = new Checking(root().premises(), target.snapshot());
        Cluster cluster = checking.snapshot().cluster();
        KubeVersion version = checking.target(to);
        return new Report(
                "Readiness of %s, from %s to %s".formatted(cluster.name(), cluster.version(), version),
                checking.check(version));
    }
}
