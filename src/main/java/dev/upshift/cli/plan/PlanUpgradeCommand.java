package dev.upshift.cli.plan;

import dev.upshift.app.PlanService;
import dev.upshift.app.UpgradeGoal;
import dev.upshift.cli.support.GoalOptions;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.release.Release;
import dev.upshift.plan.Consent;
import dev.upshift.plan.SavedPlan;
import dev.upshift.plan.planner.draft.PlanOptions;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "upgrade",
        description = "Plan the way to a later Kubernetes version: control plane, nodes and add-ons.",
        footer = "  upshift plan upgrade --cluster shop --to 1.36 --save plan.json")
final class PlanUpgradeCommand extends PlanSubcommand {
    @Mixin
    private GoalOptions goal;

    @Mixin
    private ConsentOptions consents;

    @Mixin
    private UnpinOption unpin;

    @Option(
            names = "--minimal-surge",
            paramLabel = "NAME",
            description = "Roll this group with no extra instance: each node goes before its successor starts.")
    private Set<String> minimalSurge = new TreeSet<>();

    @Option(
            names = "--reserve-surge",
            paramLabel = "NAME",
            description = "Reserve this group's extra instances before each roll, and release them after it.")
    private Set<String> reserveSurge = new TreeSet<>();

    @Option(
            names = "--replace-nodegroup",
            paramLabel = "NAME",
            description = "Replace this Amazon Linux 2 group with its like on AL2023, before the hop that needs it.")
    private Set<String> replace = new TreeSet<>();

    @Option(
            names = "--test-node-after",
            paramLabel = "VERSION",
            description = "Offline: see one node turn Ready after this hop.")
    private Set<KubeVersion> testAfter = new TreeSet<>();

    @Option(
            names = "--test-node-group",
            paramLabel = "NAME",
            description = "Offline: the group that test nodes come from.")
    private @Nullable String testGroup;

    @Option(
            names = "--test-node-type",
            paramLabel = "TYPE",
            description = "Offline: their instance type, where the group's launch template sets it.")
    private @Nullable String testType;

    private @Nullable UpgradeGoal wanted;

    @Override
    Function<PlanService, SavedPlan> planner() {
        UpgradeGoal upgrade = wanted();
        PlanOptions options = new PlanOptions(
                minimalSurge, reserveSurge, new PlanOptions.TestNodes(testAfter, testGroup, testType), replace);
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

    @Override
    Stream<Consent> consents() {
        return Stream.concat(consents.given(), unpin.given());
    }
}
