package dev.upshift.cli;

import static java.util.Objects.requireNonNull;

import dev.upshift.app.Planning;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.settings.Strategy;
import dev.upshift.plan.Consent;
import dev.upshift.plan.SavedPlan;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "upgrade",
        description = "Plan the way to a later Kubernetes version: control plane, nodes and add-ons.")
final class PlanUpgradeCommand extends PlanSubcommand {
    @Option(
            names = "--to",
            paramLabel = "VERSION",
            required = true,
            description = "The Kubernetes version, such as 1.36.")
    private @Nullable KubeVersion to;

    @Option(
            names = "--strategy",
            paramLabel = "NAME",
            description = {
                "lockstep (the default) brings nodes level after every hop.",
                "skew replaces them as seldom as the rules allow."
            })
    private Strategy strategy = Strategy.LOCKSTEP;

    @Option(
            names = "--force-nodegroup",
            paramLabel = "NAME",
            description = "Have EKS delete this group's pods in spite of their budgets.")
    private List<String> forcedGroups = new ArrayList<>();

    @Option(
            names = "--force-insights",
            paramLabel = "VERSION",
            description = "Make this hop in spite of EKS's readiness insights.")
    private List<String> forcedHops = new ArrayList<>();

    @Option(
            names = "--allow-restart",
            paramLabel = "NAMESPACE/NAME",
            description = "Restart this Fargate workload although that loses emptyDir data or exceeds a budget.")
    private List<String> allowedRestarts = new ArrayList<>();

    @Override
    SavedPlan plan(Planning planning) {
        return planning.upgrade(requireNonNull(to), strategy);
    }

    @Override
    Stream<Consent> consents() {
        return Stream.of(
                        named(Consent.Kind.FORCE_NODEGROUP, forcedGroups),
                        named(Consent.Kind.FORCE_INSIGHTS, forcedHops),
                        named(Consent.Kind.ALLOW_RESTART, allowedRestarts))
                .flatMap(Function.identity());
    }
}
