package dev.upshift.cli.plan;

import dev.upshift.app.PlanService;
import dev.upshift.app.UpgradeGoal;
import dev.upshift.cli.support.GoalOptions;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.release.Release;
import dev.upshift.plan.SavedPlan;
import dev.upshift.plan.planner.draft.PlanOptions;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "upgrade",
        description = "Plan an upgrade to a later Kubernetes version: control plane, nodes and add-ons.",
        footer = "  upshift plan upgrade --cluster shop --to 1.36 --save plan.json")
final class PlanUpgradeCommand extends PlanSubcommand {
    @Mixin
    private GoalOptions goal;

    @Mixin
    ConsentOptions consents;

    @Mixin
    UnpinOption unpin;

    @Mixin
    private SurgeOptions surge;

    @Option(
            names = "--replace-nodegroup",
            paramLabel = "NAME",
            description =
                    "Replace this Amazon Linux 2 node group with an equivalent AL2023 node group, before the first upgrade that requires it.")
    private Set<String> replace = new TreeSet<>();

    @Option(
            names = "--test-node-after",
            paramLabel = "VERSION",
            description =
                    "With --strategy offline: check that a test node becomes Ready after the upgrade to this version.")
    private Set<KubeVersion> testAfter = new TreeSet<>();

    @Option(
            names = "--test-node-group",
            paramLabel = "NAME",
            description = "With --strategy offline: the node group that launches the test nodes.")
    private @Nullable String testGroup;

    @Option(
            names = "--test-node-type",
            paramLabel = "TYPE",
            description =
                    "With --strategy offline: the instance type of the test nodes, if the node group's launch template sets the type.")
    private @Nullable String testType;

    private @Nullable UpgradeGoal wanted;

    @Override
    Function<PlanService, SavedPlan> planner() {
        UpgradeGoal upgrade = wanted();
        PlanOptions options = surge.with(new PlanOptions.TestNodes(testAfter, testGroup, testType), replace);
        return planning -> upgrade.plan(planning, options);
    }

    @Override
    @Nullable
    Release release() {
        return wanted().release();
    }

    /** It is read once, since the release file may be a pipe. */
    private UpgradeGoal wanted() {
        if (wanted == null) {
            wanted = goal.read();
        }
        return wanted;
    }
}
