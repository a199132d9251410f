package dev.upshift.plan.planner.offline;

import dev.upshift.model.Finding;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.ObjectKind;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Owner;
import dev.upshift.model.RuleId;
import dev.upshift.model.aws.Cluster;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.controller.NodePool;
import dev.upshift.model.kube.NodeSet;
import dev.upshift.model.kube.Workload;
import dev.upshift.plan.Action;
import dev.upshift.plan.Goal;
import dev.upshift.plan.planner.draft.ClusterIndex;
import dev.upshift.plan.planner.draft.Task;
import dev.upshift.plan.planner.draft.TerraformVariableMapper;
import dev.upshift.plan.planner.karpenter.KarpenterPools;
import dev.upshift.policy.controller.InstalledComponent;
import dev.upshift.policy.karpenter.NodePoolObstacles;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Finds the blockers that keep a cluster from being scaled to zero nodes and back. */
final class OfflineObstacles {

    private OfflineObstacles() {}

    static List<Finding> of(ClusterIndex index, KarpenterPools pools) {
        List<Finding> found = new ArrayList<>();
        index.nodes().stream()
                .filter(nodes -> nodes.group() == null && pools.of(nodes.set()).isEmpty())
                .map(nodes -> unmanaged(nodes.set()))
                .forEach(found::add);
        pools.all().forEach(pool -> found.addAll(ofPool(pool, index, pools)));
        for (Nodegroup group : index.groups()) {
            Owner owner = index.ownerOf(group.ref());
            if (owner == Owner.TERRAFORM && index.settings().run().terraform() != null) {
                if (!TerraformVariableMapper.of(index).canEmpty(group)) {
                    found.add(blocker(
                            group.ref(),
                            "Running terraform apply would restore the sizes of node group " + group.name() + ".",
                            "Name its minSize and desiredSize under terraform.variables.nodegroups in the settings."));
                }
            } else if (owner != Owner.UPSHIFT) {
                found.add(blocker(
                        group.ref(),
                        "Node group " + group.name() + " is managed by " + owner.title()
                                + ", so Upshift may not scale it.",
                        "Name upshift as its owner in the settings."));
            }
        }
        Cluster cluster = index.snapshot().cluster();
        if (cluster.autoMode() || index.groups().isEmpty()) {
            found.add(blocker(
                    cluster.ref(),
                    cluster.autoMode()
                            ? "Auto Mode would launch nodes for the pods that a drain leaves Pending."
                            : "The cluster has no managed node group to scale to zero.",
                    cluster.autoMode() ? "Turn Auto Mode off." : "Add a managed node group."));
        }
        return found;
    }

    private static List<Finding> ofPool(NodePool pool, ClusterIndex index, KarpenterPools pools) {
        List<Finding> found = new ArrayList<>();
        if (!pools.isOurs(pool.ref(), pool.owner())) {
            found.add(blocker(
                    pool.ref(),
                    "Upshift may not change the limits of " + pool.ref()
                            + ", so Karpenter would launch nodes during the outage.",
                    "Suspend its sync, and name upshift as its owner in the settings."));
        } else if (pools.aliasOf(pool).isEmpty()) {
            found.add(blocker(
                    pool.ref(),
                    "The nodes of " + pool.ref() + " would be launched again with their old kubelet version.",
                    "Set an AMI alias in its EC2NodeClass."));
        }
        // Its nodes would go, and none would come back.
        if (index.nodes().stream().anyMatch(nodes -> nodes.set().equals(NodeSet.karpenterPool(pool.name())))) {
            new NodePoolObstacles(index.controllers(), pool).notReady().ifPresent(found::add);
        }
        return found;
    }

    static Finding ofAutoscaler(Workload autoscaler, Owner owner) {
        return blocker(
                autoscaler.ref(),
                owner.title() + " would start " + autoscaler.ref() + " again, and that would launch nodes.",
                "Suspend its sync, and name upshift as its owner in the settings.");
    }

    /** A tool that runs in the cluster cannot be counted on while the cluster has one node. */
    static Optional<Finding> ofUpdate(Task update) {
        if (update.action() instanceof Action.Handoff manualStep
                && manualStep.goal() instanceof Goal.AddonAt addon
                && Set.of(Owner.ARGO_CD, Owner.FLUX).contains(manualStep.owner())) {
            return Optional.of(blocker(
                    ObjectKind.ADDON.named(addon.name()),
                    "Add-on %s must be updated during the outage, when %s may not be running."
                            .formatted(addon.name(), manualStep.owner().title()),
                    "Upgrade by fewer versions at a time."));
        }
        return Optional.empty();
    }

    private static Finding unmanaged(NodeSet nodes) {
        String fix = switch (nodes.compute()) {
            case FARGATE -> "Fargate starts a node for each pod: scale the workload to zero first.";
            case KARPENTER, AUTO_MODE -> "New nodes would be launched for the drained pods: delete the NodePool first.";
            case MANAGED, HYBRID, SELF_MANAGED -> "Remove these nodes from the cluster first.";
        };
        return blocker(
                nodes.ref(),
                "No instance may run during an offline upgrade, and Upshift cannot stop " + nodes + ".",
                fix);
    }

    static Finding ofComponent(InstalledComponent installed, KubeVersion from, KubeVersion to) {
        return blocker(
                installed.object(),
                "No known release of %s supports both %s and %s."
                        .formatted(installed.component().title(), from, to),
                "Upgrade by fewer versions at a time.");
    }

    private static Finding blocker(ObjectRef about, String summary, String fix) {
        return Finding.blocker(RuleId.CANNOT_GO_OFFLINE)
                .about(about)
                .saying(summary, fix + " Or plan with --strategy lockstep or skew.");
    }
}
