package dev.upshift.cli;

import dev.upshift.plan.Consent;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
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

    @Option(
            names = "--allow-restart",
            paramLabel = "NAMESPACE/NAME",
            description = "Restart this Fargate workload although that loses emptyDir data or exceeds a budget.")
    private List<String> allowedRestarts = new ArrayList<>();

    Stream<Consent> given() {
        return Stream.of(
                        PlanSubcommand.named(Consent.Kind.FORCE_NODEGROUP, forcedGroups),
                        PlanSubcommand.named(Consent.Kind.FORCE_INSIGHTS, forcedHops),
                        PlanSubcommand.named(Consent.Kind.ALLOW_RESTART, allowedRestarts))
                .flatMap(Function.identity());
    }
}
