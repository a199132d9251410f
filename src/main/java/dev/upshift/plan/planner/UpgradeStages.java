package dev.upshift.plan.planner;

import dev.upshift.model.KubeVersion;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.kube.Compute;
import dev.upshift.model.kube.NodeSet;
import dev.upshift.model.settings.Strategy;
import dev.upshift.plan.planner.addon.AddonTracks;
import dev.upshift.plan.planner.controller.ComponentTracks;
import dev.upshift.plan.planner.controlplane.ControlPlaneUpgrades;
import dev.upshift.plan.planner.draft.ClusterIndex;
import dev.upshift.plan.planner.draft.Draft;
import dev.upshift.plan.planner.draft.StageDraft;
import dev.upshift.plan.planner.draft.TaskChain;
import dev.upshift.plan.planner.karpenter.DriftHolds;
import dev.upshift.plan.planner.karpenter.KarpenterPools;
import dev.upshift.plan.planner.migration.NodegroupReplacement;
import dev.upshift.plan.planner.migration.ReplacementOptions;
import dev.upshift.plan.planner.node.InPlaceCanaries;
import dev.upshift.plan.planner.node.NodeTracks;
import dev.upshift.plan.planner.node.Soaks;
import dev.upshift.policy.SkewPolicy;
import java.util.List;
import java.util.Optional;
import java.util.TreeSet;

/** Orders an online upgrade: it assigns the work to stages, and decides which steps wait for which. */
final class UpgradeStages {
    private final Draft draft;
    private final Strategy strategy;
    private final AddonTracks addons;
    private final NodeTracks nodes;
    private final ComponentTracks components;
    private final KarpenterPools pools;
    private final DriftHolds holds;
    private final Soaks soaks;

    UpgradeStages(Draft draft, Strategy strategy) {
        this.draft = draft;
        this.strategy = strategy;
        addons = new AddonTracks(draft);
        nodes = new NodeTracks(draft);
        components = new ComponentTracks(draft);
        pools = new KarpenterPools(draft);
        holds = new DriftHolds(pools);
        soaks = new Soaks(draft, nodes);
    }

    void write() {
        KubeVersion present = draft.index().version();
        pools.disclose();
        KubeVersion lastOnAmazonLinux2 = draft.catalog().calendar().lastAmazonLinux2();
        if (present.isAfter(lastOnAmazonLinux2) || !draft.to().isAfter(lastOnAmazonLinux2)) {
            replaceGroups(present);
        }
        if (present.equals(draft.to())) {
            StageDraft stage = draft.beginStage(present.toString());
            if (new InPlaceCanaries(draft).size().isPresent()
                    && pools.all().stream()
                            .anyMatch(pool -> !nodes.hasReached(NodeSet.karpenterPool(pool.name()), present))) {
                holds.begin(stage);
            }
            settle(stage, present);
        }
        for (KubeVersion target : present.upgradesTo(draft.to())) {
            if (target.previous().equals(lastOnAmazonLinux2)) {
                replaceGroups(lastOnAmazonLinux2);
            }
            StageDraft stage = draft.beginStage(target.toString());
            // A manual step may wait for days, so no temporary change is made before it.
            List<TaskChain> later = components.prepare(stage, target.previous(), target);
            catchUp(stage, target);
            // Drift is paused first, so that nodes are replaced once for both a new release and the new control plane.
            holds.begin(stage);
            ComponentTracks.lay(stage, later);
            stage.then(ControlPlaneUpgrades.to(target, draft));
            settle(stage, target);
        }
        components.noteWhatIsLeft();
    }

    /** Each replacement gets its own stage, because deleting a node group cannot be undone. */
    private void replaceGroups(KubeVersion version) {
        ClusterIndex index = draft.index();
        for (String name : new TreeSet<>(index.options().replace())) {
            Nodegroup old = index.requireGroup(name);
            StageDraft stage = draft.beginStage("replace-" + name);
            Nodegroup replacement =
                    new NodegroupReplacement(draft, old, ReplacementOptions.BY_DEFAULT).write(stage, version);
            nodes.replace(index.nodesOf(old), replacement);

            stage.end(version);
        }
    }

    /** Updates the add-ons and nodes that are too old for the next control plane upgrade. */
    private void catchUp(StageDraft stage, KubeVersion target) {
        stage.then(addons.prepare(target));
        nodes.move(target.previous(), (set, kubelet) -> reasonToCatchUp(set, kubelet, target))
                .forEach(phase -> soaks.lay(
                        stage,
                        phase.stream()
                                .map(chain -> chain.under(TaskChain.CATCH_UP))
                                .toList()));
        stage.then(addons.prepareKubeProxy(target));
    }

    /** Updates add-ons, components and nodes after a control plane upgrade. */
    private void settle(StageDraft stage, KubeVersion version) {
        stage.then(addons.follow(version));
        List<TaskChain> later =
                components.follow(stage, version, pools.all().stream().anyMatch(pools::canHold));
        List<List<TaskChain>> phases = nodes.move(version, (set, kubelet) -> reasonToFollow(set, kubelet, version));
        phases.subList(0, phases.size() - 1).forEach(phase -> soaks.lay(stage, phase));
        List<TaskChain> last = soaks.layNodePools(
                stage, phases.get(phases.size() - 1), due -> holds.end(stage, set -> due.contains(set.ref())));
        holds.end(stage, set -> nodes.hasReached(set, version));
        soaks.lay(stage, last);
        stage.then(addons.followNodes(version, nodes));
        components.finish(stage, later, version);
        stage.end(version, nodes.goals(), addons.goals());
    }

    private Optional<String> reasonToCatchUp(NodeSet set, KubeVersion kubelet, KubeVersion target) {
        // The EKS documentation is inconsistent on whether these two kinds may be older than the control plane when it
        // is upgraded, so the cautious strategy updates them first.
        boolean runByEks = set.compute() == Compute.MANAGED || set.compute() == Compute.FARGATE;
        return tooFarBehind(kubelet, target)
                .or(() -> strategy == Strategy.LOCKSTEP && runByEks
                        ? Optional.of("The lockstep strategy updates nodes to the control plane's version before each"
                                + " control plane upgrade.")
                        : Optional.empty());
    }

    /** The skew strategy updates nodes as late as possible, which gives the fewest node replacements. */
    private Optional<String> reasonToFollow(NodeSet set, KubeVersion kubelet, KubeVersion version) {
        if (set.compute() == Compute.AUTO_MODE) {
            return Optional.of("AWS replaces them automatically after every control plane upgrade.");
        }
        if (pools.of(set)
                .filter(pool -> pools.drifts(pool) && !pools.canHold(pool))
                .isPresent()) {
            return Optional.of("Karpenter replaces them automatically after every control plane upgrade, and"
                    + " Upshift may not change their NodePool disruption budgets.");
        }
        if (version.equals(draft.to())) {
            return Optional.of("The upgrade ends with every node at the control plane's version.");
        }
        return strategy == Strategy.LOCKSTEP
                ? Optional.of("The lockstep strategy updates nodes after every control plane upgrade.")
                : tooFarBehind(kubelet, version.next());
    }

    private static Optional<String> tooFarBehind(KubeVersion kubelet, KubeVersion target) {
        if (SkewPolicy.allows(target, kubelet)) {
            return Optional.empty();
        }
        return Optional.of(
                ("The control plane upgrade to %s would leave their kubelets %d minor versions behind, which the"
                                + " Kubernetes version skew policy does not allow.")
                        .formatted(target, kubelet.minorsBehind(target)));
    }
}
