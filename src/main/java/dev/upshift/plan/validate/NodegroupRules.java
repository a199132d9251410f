package dev.upshift.plan.validate;

import static dev.upshift.plan.validate.Consequences.versionOf;

import dev.upshift.model.KubeVersion;
import dev.upshift.model.ObjectKind;
import dev.upshift.model.aws.AmiType;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.aws.UpdateConfig;
import dev.upshift.model.kube.Compute;
import dev.upshift.model.kube.NodeSet;
import dev.upshift.plan.Action;
import dev.upshift.plan.Goal;
import dev.upshift.plan.MigrationAction;
import dev.upshift.plan.NodeImage;
import dev.upshift.plan.Origin;
import dev.upshift.plan.Plan;
import dev.upshift.plan.Step;
import dev.upshift.plan.TemporaryAction;
import dev.upshift.plan.TemporaryChange;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Checks that nodes are updated by a method that suits their kind, to an AMI that exists for them, and that a node
 * group has one change at a time and keeps its update configuration.
 */
record NodegroupRules(Plan plan, StepGraph graph, Violations violations) {
    /** EKS publishes no Amazon Linux 2 AMIs for later versions. */
    private static final KubeVersion LAST_WITH_AL2 = new KubeVersion(1, 32);

    private record Group(AmiType amiType, UpdateConfig updateConfig, Nodegroup.@Nullable Template launchTemplate) {}

    void check() {
        Map<NodeSet, Group> groups = new HashMap<>();
        for (Origin.Group group : plan.origin().nodegroups()) {
            groups.put(
                    NodeSet.nodegroup(group.name()),
                    new Group(group.amiType(), group.updateConfig(), group.launchTemplate()));
        }
        plan.actions(MigrationAction.CreateNodegroup.class)
                .forEach(creation -> groups.put(
                        NodeSet.nodegroup(creation.name()),
                        new Group(creation.amiType(), UpdateConfig.EKS_DEFAULT, creation.launchTemplate())));
        for (Step step : plan.steps()) {
            if (step.action() instanceof MigrationAction.CreateNodegroup creation) {
                NodeSet nodes = NodeSet.nodegroup(creation.name());
                checkMove(step, new Goal.KubeletsAt(nodes, creation.version()), groups.get(nodes));
            }
            versionOf(step, Goal.KubeletsAt.class).ifPresent(move -> checkMove(step, move, groups.get(move.nodes())));
        }
        checkOneChangeAtATime();
        for (TemporaryChange temporary : plan.brackets()) {
            graph.step(temporary.close()).ifPresent(close -> checkRestore(close, groups));
        }
    }

    /** EKS runs only one update of a node group at a time, whatever its type. */
    private void checkOneChangeAtATime() {
        Map<NodeSet, Step> latest = new HashMap<>();
        for (Step step : plan.steps()) {
            NodeSet group = groupChangedBy(step).orElse(null);
            Step previous = group == null ? null : latest.put(group, step);
            if (group != null && previous != null && !graph.precedes(previous, step)) {
                violations.add(step.id(), group, "one change at a time", "no order between this and " + previous.id());
            }
        }
    }

    private static Optional<NodeSet> groupChangedBy(Step step) {
        if (step.action() instanceof TemporaryAction change && change.setting().needsNodegroupUpdate()) {
            return Optional.of(NodeSet.nodegroup(change.setting().object()));
        }
        return versionOf(step, Goal.KubeletsAt.class)
                .map(Goal.KubeletsAt::nodes)
                .filter(nodes -> nodes.compute() == Compute.MANAGED)
                .or(() -> step.deletes()
                        .filter(gone -> gone.is(ObjectKind.NODEGROUP))
                        .map(gone -> NodeSet.nodegroup(gone.name())));
    }

    private void checkRestore(Step close, Map<NodeSet, Group> groups) {
        if (close.action() instanceof Action.SetUpdateConfig restore) {
            NodeSet nodes = NodeSet.nodegroup(restore.nodegroup());
            Group group = groups.get(nodes);
            if (group == null || !group.updateConfig().equals(restore.to())) {
                Object original =
                        group == null ? "an update configuration that the plan recorded" : group.updateConfig();
                violations.add(close.id(), nodes, "a step that restores " + original, restore.to());
            }
        }
    }

    private void checkMove(Step step, Goal.KubeletsAt move, @Nullable Group group) {
        NodeSet nodes = move.nodes();
        if (step.action() instanceof Action.AwaitNodes
                && nodes.compute() != Compute.AUTO_MODE
                && nodes.compute() != Compute.KARPENTER) {
            violations.add(
                    step.id(),
                    nodes,
                    "a step that replaces them",
                    "a wait, which works only for Auto Mode and Karpenter");
        }
        if (group != null && group.amiType().isAmazonLinux2() && move.version().isAfter(LAST_WITH_AL2)) {
            violations.add(step.id(), nodes, "at most " + LAST_WITH_AL2 + " on Amazon Linux 2", move.version());
        }
        if (step.action() instanceof Action.RollNodegroup update) {
            if (group == null) {
                violations.add(step.id(), nodes, "a managed node group", "only nodes that carry its name");
            } else {
                checkImage(step, update, group);
            }
        }
    }

    private void checkImage(Step step, Action.RollNodegroup update, Group group) {
        NodeSet nodes = NodeSet.nodegroup(update.name());
        boolean fromEks = update.image() instanceof NodeImage.EksRelease;
        if (fromEks == group.amiType().isCustom()) {
            violations.add(
                    step.id(),
                    nodes,
                    "an image for the AMI type " + group.amiType(),
                    fromEks ? "one of EKS's releases" : "a custom AMI");
        }
        Nodegroup.Template named = update.image().template();
        Nodegroup.Template own = group.launchTemplate();
        if (named != null && (own == null || !own.id().equals(named.id()))) {
            violations.add(
                    step.id(), nodes, own == null ? "no launch template" : "launch template " + own.id(), named.id());
        }
        if (update.image() instanceof NodeImage.EksRelease eks
                && isForAnotherVersion(eks.release(), group, update.to())) {
            violations.add(step.id(), nodes, "a release of " + update.to(), String.valueOf(eks.release()));
        }
    }

    /** Only Amazon Linux releases are checked, because Bottlerocket has its own version numbers. */
    private static boolean isForAnotherVersion(@Nullable String release, Group group, KubeVersion version) {
        return release != null && group.amiType().name().startsWith("AL2") && !release.startsWith(version + ".");
    }
}
