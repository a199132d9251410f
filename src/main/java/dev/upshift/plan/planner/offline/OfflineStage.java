package dev.upshift.plan.planner.offline;

import dev.upshift.model.KubeVersion;
import dev.upshift.plan.Action;
import dev.upshift.plan.Goal;
import dev.upshift.plan.planner.addon.AddonTracks;
import dev.upshift.plan.planner.controller.ComponentTracks;
import dev.upshift.plan.planner.controlplane.ControlPlaneUpgrades;
import dev.upshift.plan.planner.draft.ClusterIndex;
import dev.upshift.plan.planner.draft.Draft;
import dev.upshift.plan.planner.draft.IndexedNodes;
import dev.upshift.plan.planner.draft.StageDraft;
import dev.upshift.plan.planner.draft.TaskChain;
import dev.upshift.plan.planner.karpenter.KarpenterPools;
import dev.upshift.plan.planner.node.NodeTracks;
import dev.upshift.plan.planner.node.NodeVersionChange;
import dev.upshift.plan.planner.node.OtherCompute;
import dev.upshift.policy.SkewPolicy;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** Orders an offline upgrade. It is a single stage, because the cluster serves traffic again only at its end. */
public final class OfflineStage {
    private final Draft draft;
    private final ClusterIndex index;
    private final AddonTracks addons;
    private final NodeTracks nodes;
    private final OfflineChanges changes;
    private final StageDraft stage;

    public OfflineStage(Draft draft) {
        this.draft = draft;
        index = draft.index();
        addons = new AddonTracks(draft);
        nodes = new NodeTracks(
                draft,
                index.nodes().stream()
                        .filter(set -> set.group() != null)
                        .map(OfflineStage::emptied)
                        .toList());
        changes = new OfflineChanges(draft);
        stage = draft.beginStage("offline");
    }

    public void write() {
        KubeVersion to = draft.to();
        KarpenterPools pools = new KarpenterPools(draft);
        pools.disclose();
        OfflineObstacles.of(index, pools).forEach(draft::note);
        ComponentTracks components = new ComponentTracks(draft);
        // A new Karpenter release may mark every node as drifted, and would replace them just before the outage.
        boolean karpenterMoves = components.isKarpenterTooOldFor(to);
        List<TaskChain> later = components.prepare(stage, index.version(), to);
        components
                .unfitForOutage()
                .forEach(unfit -> draft.note(OfflineObstacles.ofComponent(unfit, index.version(), to)));
        stage.during(karpenterMoves ? pools.holds() : List.of(), OfflineStage::needsNoNodes, () -> {
            ComponentTracks.lay(stage, later);
            prepareAddons();
            stopAndRestart(pools);
        });
        components.finish(stage, components.follow(stage, to, true), to);
        components.noteWhatIsLeft();
        List<Goal> goals = new ArrayList<>(nodes.goals());
        List<TaskChain> waits = new ArrayList<>();
        for (IndexedNodes set : index.nodes()) {
            if (pools.of(set.set()).isPresent()) {
                String reason = "They were all launched again after the outage.";
                waits.add(TaskChain.of(OtherCompute.await(new NodeVersionChange(set, set.oldest(), to, reason))
                        .disrupting(null)));
                goals.add(new Goal.KubeletsAt(set.set(), to));
            }
        }
        stage.then(waits);
        stage.end(to, goals, addons.goals());
    }

    private void prepareAddons() {
        KubeVersion present = index.version();
        if (present.isBefore(draft.to())) {
            then(addons.prepareForLong(present.next()), present);
        }
    }

    /**
     * Webhooks are set to fail open first and restored last, because their pods may need an autoscaler's nodes. Add-on
     * updates come after all steps that restore nodes, so that a failed update does not prolong the outage.
     */
    private void stopAndRestart(KarpenterPools pools) {
        stage.during(changes.relaxedWebhooks(), OfflineStage::needsNoNodes, () -> {
            stage.during(changes.emptiedPools(pools), OfflineStage::needsNoNodes, this::outage);
            stage.then(addons.follow(draft.to()));
            stage.then(addons.followNodes(draft.to(), nodes));
        });
    }

    private void outage() {
        List<StageDraft.Made> held = stage.make(changes.heldAutoscalers());
        stage.during(changes.emptiedGroups(), OfflineStage::needsNoNodes, this::upgradeControlPlane);
        stage.undo(held, OfflineStage::needsNoNodes);
    }

    private void upgradeControlPlane() {
        KubeVersion present = index.version();
        updateEmptyGroups(present);
        for (KubeVersion target : present.upgradesTo(draft.to())) {
            then(List.of(TaskChain.of(ControlPlaneUpgrades.to(target, draft).disrupting(null))), target);
            updateEmptyGroups(target);
            boolean last = target.equals(draft.to());
            if (index.options().testNodes().after().contains(target)
                    || (!last && addons.mustMoveBefore(target.next()))) {
                updateOnTestNode(target, last ? List.of() : addons.prepareForLong(target.next()));
            } else if (!last) {
                // No add-on needs an update here, but one that will have no compatible version is reported.
                then(addons.prepare(target.next()), target);
            }
        }
    }

    private void updateOnTestNode(KubeVersion version, List<TaskChain> updates) {
        updates.stream()
                .flatMap(chain -> chain.tasks().stream())
                .forEach(task -> OfflineObstacles.ofUpdate(task).ifPresent(draft::note));
        Predicate<Action> anyUpdate = action -> action.aim().isPresent();
        List<StageDraft.Made> type = stage.make(changes.testNodeType(version));
        stage.during(changes.testNode(version), anyUpdate, () -> then(updates, version));
        stage.undo(type, anyUpdate);
    }

    /** Each update of a node group with a custom AMI needs a new AMI, so it is updated only when it must be. */
    private void updateEmptyGroups(KubeVersion version) {
        nodes.move(version, (set, kubelet) -> {
                    boolean custom = index.groups().stream()
                            .anyMatch(group -> group.name().equals(set.name())
                                    && group.amiType().isCustom());
                    boolean mayLag =
                            custom && version.isBefore(draft.to()) && SkewPolicy.allows(version.next(), kubelet);
                    return mayLag ? Optional.empty() : Optional.of("No node is replaced.");
                })
                .forEach(phase -> then(phase, version));
    }

    private void then(List<TaskChain> phase, KubeVersion version) {
        stage.then(version.toString(), phase);
    }

    private static boolean needsNoNodes(Action action) {
        return action.aim().filter(goal -> !(goal instanceof Goal.AddonAt)).isPresent();
    }

    private static IndexedNodes emptied(IndexedNodes set) {
        return new IndexedNodes(set.set(), 0, set.oldest(), set.newest(), List.of(), set.group());
    }
}
