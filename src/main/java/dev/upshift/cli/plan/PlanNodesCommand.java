package dev.upshift.cli.plan;

import dev.upshift.app.Connection;
import dev.upshift.app.PlanService;
import dev.upshift.cli.support.CanaryOption;
import dev.upshift.cli.support.SoakOption;
import dev.upshift.model.RuleId;
import dev.upshift.model.Severity;
import dev.upshift.model.UpshiftException;
import dev.upshift.model.aws.Update;
import dev.upshift.model.aws.UpdateSubject;
import dev.upshift.observe.Observer;
import dev.upshift.plan.Plan;
import dev.upshift.plan.SavedPlan;
import dev.upshift.plan.planner.draft.PlanOptions;
import dev.upshift.plan.planner.node.PatchOptions;
import dev.upshift.release.ReleaseFile;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "nodes",
        description = "Plan newer AMIs for managed node groups, at their present Kubernetes version.",
        footer = "  upshift plan nodes --cluster shop --canary 1 --save plan.json")
final class PlanNodesCommand extends PlanSubcommand {
    @Option(
            names = "--nodegroup",
            paramLabel = "NAME",
            description = "Patch only this node group. Repeat it for more. By default, all are patched.")
    private Set<String> nodegroups = new TreeSet<>();

    @Option(
            names = "--ami-release",
            paramLabel = "RELEASE",
            description =
                    "The AMI release, such as 1.35.9-20261026. By default, each node group gets the newest for its AMI type.")
    private @Nullable String amiRelease;

    @Option(
            names = "--release",
            paramLabel = "FILE",
            description = "A release file that pins the AMI releases. Its other versions are not installed.")
    private @Nullable Path releaseFile;

    @Mixin
    private SoakOption soak;

    @Mixin
    private CanaryOption canary;

    @Mixin
    private SurgeOptions surge;

    @Mixin
    ForceNodegroupOption forcedGroups;

    @Mixin
    MoveConsentOptions moves;

    private List<Update> history = List.of();

    @Override
    Function<PlanService, SavedPlan> planner() {
        if (amiRelease != null && releaseFile != null) {
            throw UpshiftException.usage(
                    "--ami-release and --release both choose the AMI release.", "Give only one of them.");
        }
        PlanOptions options = surge.with(PlanOptions.TestNodes.NONE, Set.of())
                .pinnedTo(releaseFile == null ? null : ReleaseFile.read(releaseFile))
                .soaking(soak.read())
                .withCanary(canary.read());
        return planning -> planning.nodes(new PatchOptions(nodegroups, amiRelease, history), options);
    }

    /** After a failed update, a node group may report an AMI that only some of its nodes have. */
    @Override
    Observer prepare(Connection connection, Observer observer) {
        history = connection.ports().eks().nodegroupNames().stream()
                .filter(name -> nodegroups.isEmpty() || nodegroups.contains(name))
                .flatMap(name -> observer.history().of(UpdateSubject.nodegroup(name)).stream())
                .toList();
        return observer;
    }

    @Override
    Optional<String> whyNothingChanges(Plan plan) {
        if (plan.steps().stream().anyMatch(step -> step.action().aim().isPresent())) {
            return Optional.empty();
        }
        if (plan.origin().nodegroups().isEmpty()) {
            return Optional.of("Nothing to do: the cluster has no managed node group.");
        }
        String wanted = amiRelease == null && releaseFile == null ? "the newest AMI" : "the AMI that you named";
        boolean leavesSome = plan.findings().stream()
                .anyMatch(finding ->
                        finding.rule().equals(RuleId.NODES_NOT_PATCHED) && finding.severity() == Severity.WARNING);
        return Optional.of(
                leavesSome
                        ? "This plan patches nothing. The warnings name the node groups that it cannot patch, and any others already have "
                                + wanted + "."
                        : "Nothing to do: every node group" + (nodegroups.isEmpty() ? "" : " that you named")
                                + " already has " + wanted + ".");
    }
}
