package dev.upshift.plan.planner.node;

import static java.util.Objects.requireNonNull;

import dev.upshift.model.Finding;
import dev.upshift.model.RuleId;
import dev.upshift.model.Source;
import dev.upshift.model.Words;
import dev.upshift.model.aws.ec2.SelfManagedGroup;
import dev.upshift.model.kube.Compute;
import dev.upshift.model.kube.Node;
import dev.upshift.model.kube.Pod;
import dev.upshift.plan.Action;
import dev.upshift.plan.DrainTarget;
import dev.upshift.plan.MigrationAction;
import dev.upshift.plan.planner.draft.ClusterIndex;
import dev.upshift.plan.planner.draft.Draft;
import dev.upshift.plan.planner.draft.Estimates;
import dev.upshift.plan.planner.draft.RequiredSources;
import dev.upshift.plan.planner.draft.Task;
import dev.upshift.plan.planner.draft.TaskChain;
import dev.upshift.plan.planner.draft.TemporaryChangeDraft;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Plans the replacement of self-managed nodes, if the settings name a launch template version for each Auto Scaling
 * group.
 */
record ScalingGroupUpdates(Draft draft, NodeVersionChange change) {
    /** Returns chains that must run in order, or none if the nodes need a manual step. */
    List<TaskChain> chains() {
        ClusterIndex index = draft.index();
        if (index.settings().scalingGroups().isEmpty()) {
            return List.of();
        }
        RequiredSources.requireNone(index.details().unreadOf(Source.Type.MACHINES));
        List<Node> nodes = index.snapshot().kubernetes().nodes().stream()
                .filter(node -> node.compute() == Compute.SELF_MANAGED)
                .toList();
        List<SelfManagedGroup> groups = index.details().scalingGroups().stream()
                .filter(group -> nodes.stream().anyMatch(node -> has(group, node)))
                .toList();
        List<String> obstacles = new ArrayList<>();
        nodes.stream()
                .filter(node -> groups.stream().noneMatch(group -> has(group, node)))
                .forEach(node -> obstacles.add(node.name() + " is in no Auto Scaling group"));
        for (SelfManagedGroup group : groups) {
            if (group.templateVersion() == null) {
                obstacles.add(group.name() + " has no launch template");
            } else if (!index.settings().templateVersions(group.name()).containsKey(change.to())) {
                obstacles.add("the settings name no version for " + group.name());
            }
        }
        if (!obstacles.isEmpty()) {
            draft.note(Finding.warning(RuleId.SCALING_GROUP_UNNAMED)
                    .at(change.to())
                    .about(change.nodes().set().ref())
                    .keyedBy(change.to().toString())
                    .saying(
                            "The update of the self-managed nodes to " + change.to() + " remains a manual step: "
                                    + Words.some(obstacles) + ".",
                            "Under scalingGroups.NAME.launchTemplateVersions in the settings, add \"" + change.to()
                                    + "\": N for each Auto Scaling group."));
            return List.of();
        }
        groups.forEach(this::checkOverrides);
        List<TaskChain> chains = new ArrayList<>();
        for (SelfManagedGroup group : groups) {
            long version = requireNonNull(
                    index.settings().templateVersions(group.name()).get(change.to()));
            chains.add(update(group, version, nodes, chains.size() == groups.size() - 1));
        }
        return chains;
    }

    private void checkOverrides(SelfManagedGroup group) {
        if (!group.typesWithOwnTemplate().isEmpty()) {
            draft.note(
                    Finding.blocker(RuleId.SCALING_GROUP_OVERRIDES)
                            .about(group.ref())
                            .saying(
                                    "Auto Scaling group %s launches %s from another launch template, so new instances could keep the old kubelet."
                                            .formatted(group.name(), Words.list(group.typesWithOwnTemplate())),
                                    "Remove that template from the mixed instances policy. Or remove the Auto Scaling group from scalingGroups in the settings, and replace its nodes yourself."));
        }
    }

    private TaskChain update(SelfManagedGroup group, long version, List<Node> all, boolean last) {
        Set<String> nodes =
                all.stream().filter(node -> has(group, node)).map(Node::name).collect(Collectors.toSet());
        String name = "scaling-group/" + group.name();
        DrainSteps drain = new DrainSteps(draft, new DrainTarget.Outdated(group.name(), version, change.to()), name);
        int max = group.scaling().max();
        Action widen = new MigrationAction.SetScalingGroup(group.name(), version, max + 1, true);
        Action narrow = new MigrationAction.SetScalingGroup(group.name(), version, max, false);
        TemporaryChangeDraft widening = Task.of(name + "/widen", widen, Estimates.SCALE_UP)
                .because(change.why() + " Sets " + group.name() + " to version " + version
                        + " of its launch template, and adds one instance.")
                .undoneBy(name + "/narrow", narrow, Estimates.PATCH)
                .because("Restores the Auto Scaling group's original maximum size.");
        List<Pod> pods = change.nodes().pods().stream()
                .filter(pod -> nodes.contains(pod.node()))
                .toList();
        InPlaceCanaries canaries = new InPlaceCanaries(draft);
        return drain.drain(pods, nodes.size(), last, rest -> canaries.before(rest, drain, group, nodes.size()))
                .within(drain.cordon())
                .within(widening);
    }

    private static boolean has(SelfManagedGroup group, Node node) {
        return group.instances().stream().anyMatch(instance -> instance.id().equals(node.instanceId()));
    }
}
