package dev.upshift.app.rehearsal;

import dev.upshift.app.CommandContext;
import dev.upshift.app.PlanService;
import dev.upshift.model.UpshiftException;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.aws.UpdateConfig;
import dev.upshift.model.settings.CanarySize;
import dev.upshift.model.settings.Settings;
import dev.upshift.model.settings.Strategy;
import dev.upshift.model.snapshot.Snapshot;
import dev.upshift.plan.Action;
import dev.upshift.plan.Goal;
import dev.upshift.plan.NodeImage;
import dev.upshift.plan.Plan;
import dev.upshift.plan.SavedPlan;
import dev.upshift.plan.planner.draft.PlanOptions;
import dev.upshift.plan.planner.node.PatchOptions;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Plans the same change again: without a canary if the plan has one, and otherwise with a canary of one node. */
record CanaryCounterpart(CommandContext context, Plan plan, Snapshot snapshot) {
    private static final CanarySize ONE_NODE = new CanarySize(1, false);

    /** Whether this kind of plan takes {@code --canary}. */
    static boolean existsFor(Plan plan) {
        return plan.operation() == Plan.Operation.NODES
                || (plan.operation() == Plan.Operation.UPGRADE && !plan.goesOffline());
    }

    /** The canaries of NodePools and self-managed node groups have no action of their own, but every canary has this step. */
    static boolean hasCanary(Plan plan) {
        return plan.steps().stream().anyMatch(step -> step.id().text().endsWith("/canary/soak"));
    }

    /** @throws UpshiftException if no such plan can be made */
    SavedPlan make() {
        PlanService planning = new PlanService(
                new CommandContext(context.catalog(), settings(), context.asOf()), snapshot, plan.consents());
        SavedPlan other = plan.operation() == Plan.Operation.NODES
                ? planning.nodes(patches(), options())
                : planning.upgrade(
                        plan.to(), Objects.requireNonNullElse(plan.strategy(), Strategy.LOCKSTEP), options());
        if (!hasCanary(plan) && !hasCanary(other.plan())) {
            throw UpshiftException.usage("None of the nodes that are still to be replaced can have a canary.", "");
        }
        return other;
    }

    /** The same node groups, and the same AMI release if they all get one. */
    private PatchOptions patches() {
        Set<String> groups = plan.steps().stream()
                .flatMap(step -> step.action().aim().stream())
                .filter(Goal.KubeletsAt.class::isInstance)
                .flatMap(goal ->
                        Stream.ofNullable(((Goal.KubeletsAt) goal).nodes().name()))
                .collect(Collectors.toSet());
        List<String> releases = plan.actions(Action.RollNodegroup.class)
                .flatMap(update -> update.image() instanceof NodeImage.EksRelease eks
                        ? Stream.ofNullable(eks.release())
                        : Stream.empty())
                .toList();
        boolean shareOne =
                releases.size() == groups.size() && Set.copyOf(releases).size() == 1;
        return new PatchOptions(
                groups, shareOne ? releases.get(0) : null, snapshot.eks().updates());
    }

    /** A plan does not record its options, but its steps show those that change how nodes are replaced. */
    private PlanOptions options() {
        Set<String> minimal = updateConfigs()
                .filter(config -> config.to().strategy() == UpdateConfig.Strategy.MINIMAL)
                .map(Action.SetUpdateConfig::nodegroup)
                .collect(Collectors.toSet());
        Set<String> reserved = plan.actions(Action.ReserveCapacity.class)
                .map(Action.ReserveCapacity::nodegroup)
                .collect(Collectors.toSet());
        Set<String> replaced = snapshot.eks().nodegroups().stream()
                .filter(group -> plan.deletionOf(group.ref()).isPresent()
                        && group.amiType().isAmazonLinux2())
                .map(Nodegroup::name)
                .collect(Collectors.toSet());
        Duration soak = hasCanary(plan)
                ? null
                : plan.actions(Action.Soak.class)
                        .findFirst()
                        .map(Action.Soak::duration)
                        .orElse(null);
        return new PlanOptions(minimal, reserved, PlanOptions.TestNodes.NONE, replaced)
                .soaking(soak)
                .withCanary(hasCanary(plan) ? CanarySize.NONE : ONE_NODE);
    }

    /** The settings file may not be the one that the plan was made with, so what the plan shows of that one wins. */
    private Settings settings() {
        Settings present = context.settings();
        Map<String, Settings.Group> groups = new HashMap<>(present.nodegroups());
        updateConfigs()
                .forEach(config -> groups.put(
                        config.nodegroup(),
                        new Settings.Group(
                                config.to().maxUnavailable(),
                                present.group(config.nodegroup()).images())));
        return new Settings(
                present.addons(),
                groups,
                present.owners(),
                context.runSettingsFor(plan),
                present.canary(),
                present.scalingGroups(),
                present.charts(),
                present.components());
    }

    private Stream<Action.SetUpdateConfig> updateConfigs() {
        return plan.steps().stream()
                .filter(step -> plan.openedBy(step).isPresent())
                .flatMap(step -> step.action(Action.SetUpdateConfig.class).stream());
    }
}
