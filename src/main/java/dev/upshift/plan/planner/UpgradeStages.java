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
import dev.upshift.plan.planner.draft.Task;
import dev.upshift.plan.planner.draft.TaskChain;
import dev.upshift.plan.planner.karpenter.DriftHolds;
import dev.upshift.plan.planner.karpenter.KarpenterPools;
import dev.upshift.plan.planner.migration.NodegroupReplacement;
import dev.upshift.plan.planner.migration.ReplacementOptions;
import dev.upshift.plan.planner.node.NodeTracks;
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

    UpgradeStages(Draft draft, Strategy strategy) {
        this.draft = draft;
        this.strategy = strategy;
        addons = new AddonTracks(draft);
        nodes = new NodeTracks(draft);
        components = new ComponentTracks(draft);
        pools = new KarpenterPools(draft);
        holds = new DriftHolds(pools);
    }

    void write() {
        KubeVersion present = draft.survey().version();
        pools.disclose();
        KubeVersion lastOnAmazonLinux2 = draft.catalog().calendar().lastAmazonLinux2();
        if (present.isAfter(lastOnAmazonLinux2) || !draft.to().isAfter(lastOnAmazonLinux2)) {
            replaceGroups(present);
        }
        if (present.equals(draft.to())) {
            settle(draft.beginStage(present.toString()), present);
        }
        for (KubeVersion hop : present.hopsTo(draft.to())) {
            if (hop.previous().equals(lastOnAmazonLinux2)) {
                replaceGroups(lastOnAmazonLinux2);
            }
            StageDraft stage = draft.beginStage(hop.toString());
            // A manual step may wait for days, so no temporary change is made before it.
            ComponentTracks.Later later = components.prepare(stage, hop.previous(), hop);
            catchUp(stage, hop);
            // Drift is paused first, so that nodes are replaced once for both a new release and the new control plane.
            holds.begin(stage);
            later.addTo(stage);
            Task move = ControlPlaneUpgrades.to(hop, draft);
            stage.inTurn(List.of(TaskChain.of(move)));
            holds.cover(stage.idOf(move));
            settle(stage, hop);
        }
        components.noteWhatIsLeft();
    }

    /** Each replacement gets its own stage, because deleting a node group cannot be undone. */
    private void replaceGroups(KubeVersion version) {
        ClusterIndex survey = draft.survey();
        for (String name : new TreeSet<>(survey.options().replace())) {
            Nodegroup old = survey.requireGroup(name);
            StageDraft stage = draft.beginStage("replace-" + name);
            nodes.replace(
                    survey.nodesOf(old),
                    new NodegroupReplacement(draft, old, ReplacementOptions.BY_DEFAULT).write(stage, version));
            stage.end(version);
        }
    }

    /** Updates the add-ons and nodes that are too old for the next control plane upgrade. */
    private void catchUp(StageDraft stage, KubeVersion hop) {
        KubeVersion present = hop.previous();
        stage.then(addons.prepare(hop));
        nodes.move(present, (set, kubelet) -> reasonToCatchUp(set, kubelet, hop)).stream()
                .map(phase -> phase.stream().map(TaskChain::catchingUp).toList())
                .forEach(stage::then);
        stage.then(addons.prepareKubeProxy(hop));
    }

    /** Updates add-ons, components and nodes after a control plane upgrade. */
    private void settle(StageDraft stage, KubeVersion version) {
        stage.then(addons.follow(version));
        ComponentTracks.Later later =
                components.follow(stage, version, pools.all().stream().anyMatch(pools::canHold));
        List<List<TaskChain>> phases = nodes.move(version, (set, kubelet) -> reasonToFollow(set, kubelet, version));
        phases.subList(0, phases.size() - 1).forEach(stage::then);
        holds.end(stage, set -> nodes.hasReached(set, version));
        stage.then(phases.get(phases.size() - 1));
        stage.then(addons.followNodes(version, nodes));
        later.addTo(stage, version.equals(draft.to()) ? draft.survey().pins().apps(draft) : List.of());
        stage.end(version, nodes.goals(), addons.goals());
    }

    private Optional<String> reasonToCatchUp(NodeSet set, KubeVersion kubelet, KubeVersion hop) {
        // The EKS documentation is inconsistent on whether these two kinds may be older than the control plane when it
        // is upgraded, so the cautious strategy updates them first.
        boolean runByEks = set.compute() == Compute.MANAGED || set.compute() == Compute.FARGATE;
        return tooFarBehind(kubelet, hop)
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

    private static Optional<String> tooFarBehind(KubeVersion kubelet, KubeVersion hop) {
        if (SkewPolicy.allows(hop, kubelet)) {
            return Optional.empty();
        }
        return Optional.of(
                ("The control plane upgrade to %s would leave their kubelets %d minor versions behind, which the"
                                + " Kubernetes version skew policy does not allow.")
                        .formatted(hop, kubelet.minorsBehind(hop)));
    }
}
