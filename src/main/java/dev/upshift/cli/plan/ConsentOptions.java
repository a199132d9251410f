package dev.upshift.cli.plan;

import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The flags that accept a risk of changing nodes or the control plane. Each names the object that it applies to. */
final class ConsentOptions {
    @Mixin
    ForceNodegroupOption forcedGroups;

    @Option(
            names = "--force-insights",
            paramLabel = "VERSION",
            description = "Move the control plane to this version even if EKS cluster insights report errors.")
    List<String> forcedVersions = new ArrayList<>();

    @Mixin
    MoveConsentOptions moves;
}
