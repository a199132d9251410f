package dev.upshift.plan.validate;

import dev.upshift.model.KubeVersion;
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
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Checks that nodes are updated by a method that suits their kind, to an AMI that exists for them. */
record NodegroupRules(Plan plan, Violations violations) {
    /** EKS publishes no Amazon Linux 2 AMIs for later versions. */
    private static final KubeVersion LAST_WITH_AL2 = new KubeVersion(1, 32);

    void check() {
        Map<NodeSet, Origin.Group> groups = new HashMap<>();
        plan.origin().nodegroups().forEach(group -> groups.put(NodeSet.nodegroup(group.name()), group));
        plan.actions(MigrationAction.CreateNodegroup.class)
                .forEach(creation -> groups.put(
                        NodeSet.nodegroup(creation.name()),
                        new Origin.Group(
                                creation.name(),
                                creation.version(),
                                creation.amiType(),
                                0,
                                0,
                                0,
                                UpdateConfig.EKS_DEFAULT,
                                creation.launchTemplate())));
        for (Step step : plan.steps()) {
            if (step.action() instanceof MigrationAction.CreateNodegroup creation) {
                NodeSet nodes = NodeSet.nodegroup(creation.name());
                checkMove(step, new Goal.KubeletsAt(nodes, creation.version()), groups.get(nodes));
            }
            Write.of(step, Goal.KubeletsAt.class).ifPresent(move -> checkMove(step, move, groups.get(move.nodes())));
        }
    }

    private void checkMove(Step step, Goal.KubeletsAt move, Origin.@Nullable Group group) {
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
        if (step.action() instanceof Action.RollNodegroup roll) {
            if (group == null) {
                violations.add(step.id(), nodes, "a managed node group", "only nodes that carry its name");
            } else {
                checkImage(step, roll, group);
            }
        }
    }

    private void checkImage(Step step, Action.RollNodegroup roll, Origin.Group group) {
        NodeSet nodes = NodeSet.nodegroup(group.name());
        boolean fromEks = roll.image() instanceof NodeImage.EksRelease;
        if (fromEks == group.amiType().isCustom()) {
            violations.add(
                    step.id(),
                    nodes,
                    "an image for the AMI type " + group.amiType(),
                    fromEks ? "one of EKS's releases" : "a custom AMI");
        }
        Nodegroup.Template named = templateOf(roll.image());
        Nodegroup.Template own = group.launchTemplate();
        if (named != null && (own == null || !own.id().equals(named.id()))) {
            violations.add(
                    step.id(), nodes, own == null ? "no launch template" : "launch template " + own.id(), named.id());
        }
        if (roll.image() instanceof NodeImage.EksRelease eks && isForAnotherVersion(eks.release(), group, roll.to())) {
            violations.add(step.id(), nodes, "a release of " + roll.to(), String.valueOf(eks.release()));
        }
    }

    /** Only Amazon Linux releases are checked, because Bottlerocket has its own version numbers. */
    private static boolean isForAnotherVersion(@Nullable String release, Origin.Group group, KubeVersion version) {
        return release != null && group.amiType().name().startsWith("AL2") && !release.startsWith(version + ".");
    }

    private static Nodegroup.@Nullable Template templateOf(NodeImage image) {
        if (image instanceof NodeImage.CustomTemplate custom) {
            return custom.template();
        }
        if (image instanceof NodeImage.CustomAmi custom) {
            return custom.source();
        }
        return ((NodeImage.EksRelease) image).template();
    }
}
