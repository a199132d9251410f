package dev.upshift.cli.plan;

import dev.upshift.plan.Consent;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The flags that accept a risk of changing nodes or the control plane. Each names the object that it applies to. */
final class ConsentOptions {
    @Mixin
    private ForceNodegroupOption forcedGroups;

    @Option(
            names = "--force-insights",
            paramLabel = "VERSION",
            description = "Move the control plane to this version even if EKS cluster insights report errors.")
    private List<String> forcedVersions = new ArrayList<>();

    @Mixin
    private MoveConsentOptions moves;

    Stream<Consent> given() {
        return Stream.of(
                        forcedGroups.given(),
                        PlanSubcommand.named(Consent.Kind.FORCE_INSIGHTS, forcedVersions),
                        moves.given())
                .flatMap(Function.identity());
    }
}
