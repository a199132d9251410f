package dev.upshift.cli.plan;

import dev.upshift.plan.Consent;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The flags that accept the risks of moving nodes and the control plane, by name. */
final class ConsentOptions {
    @Option(
            names = "--force-nodegroup",
            paramLabel = "NAME",
            description = "Have EKS delete this group's pods in spite of their budgets.")
    private List<String> forcedGroups = new ArrayList<>();

    @Option(
            names = "--force-insights",
            paramLabel = "VERSION",
            description = "Move to this version in spite of EKS's readiness insights.")
    private List<String> forcedHops = new ArrayList<>();

    @Mixin
    private MoveConsentOptions moves;

    Stream<Consent> given() {
        return Stream.of(
                        PlanSubcommand.named(Consent.Kind.FORCE_NODEGROUP, forcedGroups),
                        PlanSubcommand.named(Consent.Kind.FORCE_INSIGHTS, forcedHops),
                        moves.given())
                .flatMap(Function.identity());
    }
}
