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
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Orders an offline upgrade. It is a single stage, because the cluster serves traffic again only at its end. */
public final class OfflineStage {
    private final Draft draft;
    private final ClusterIndex survey;
    private final AddonTracks addons;
    private final NodeTracks nodes;
    private final OfflineChanges changes;
    private final StageDraft stage;

    public OfflineStage(Draft draft) {
        this.draft = draft;
        survey = draft.survey();
        addons = new AddonTracks(draft);
        nodes = new NodeTracks(
                draft,
                survey.nodes().stream()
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
        OfflineObstacles.of(survey, pools).forEach(draft::note);
        ComponentTracks components = new ComponentTracks(draft);
        // A new Karpenter release may mark every node as drifted, and would replace them just before the outage.
        boolean karpenterMoves = components.isKarpenterTooOldFor(to);
        ComponentTracks.Later later = components.prepare(stage, survey.version(), to);
        components.unfitForOutage().forEach(draft::note);
        stage.during(karpenterMoves ? pools.holds() : List.of(), OfflineStage::needsNoNodes, () -> {
            later.addTo(stage);
            prepareAddons();
            stopAndRestart(pools);
        });
        components.follow(stage, to, true).addTo(stage, survey.pins().apps(draft));
        components.noteWhatIsLeft();
        List<IndexedNodes> launched = survey.nodes().stream()
                .filter(set -> pools.of(set.set()).isPresent())
                .toList();
        stage.then(launched.stream()
                .map(set -> TaskChain.of(OtherCompute.replace(
                                new NodeVersionChange(
                                        set, set.oldest(), to, "They were all launched again after the outage."),
                                true)
                        .disrupting(null)))
                .toList());
        stage.end(
                to,
                Stream.concat(nodes.goals().stream(), launched.stream().map(set -> new Goal.KubeletsAt(set.set(), to)))
                        .toList(),
                addons.goals());
    }

    private void prepareAddons() {
        KubeVersion present = survey.version();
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
        stage.during(
                changes.heldAutoscalers(),
                OfflineStage::needsNoNodes,
                () -> stage.during(changes.emptiedGroups(), OfflineStage::needsNoNodes, this::hops));
    }

    private void hops() {
        KubeVersion present = survey.version();
        rollEmptyGroups(present);
        for (KubeVersion hop : present.hopsTo(draft.to())) {
            then(List.of(TaskChain.of(ControlPlaneUpgrades.to(hop, draft).disrupting(null))), hop);
            rollEmptyGroups(hop);
            boolean last = hop.equals(draft.to());
            if (survey.options().testNodes().after().contains(hop) || (!last && addons.mustMoveBefore(hop.next()))) {
                stop(hop, last ? List.of() : addons.prepareForLong(hop.next()));
            } else if (!last) {
                // No add-on needs an update here, but one that will have no compatible version is reported.
                then(addons.prepare(hop.next()), hop);
            }
        }
    }

    private void stop(KubeVersion version, List<TaskChain> updates) {
        updates.stream()
                .flatMap(chain -> chain.tasks().stream())
                .forEach(task -> OfflineObstacles.ofUpdate(task).ifPresent(draft::note));
        Predicate<Action> anyUpdate = action -> action.aim().isPresent();
        stage.during(
                changes.testNodeType(version),
                anyUpdate,
                () -> stage.during(changes.testNode(version), anyUpdate, () -> then(updates, version)));
    }

    /** Each update of a node group with a custom AMI needs a new AMI, so it is updated only when it must be. */
    private void rollEmptyGroups(KubeVersion version) {
        nodes.move(version, (set, kubelet) -> {
                    boolean custom = survey.groups().stream()
                            .anyMatch(group -> group.name().equals(set.name())
                                    && group.amiType().isCustom());
                    boolean mayLag =
                            custom && version.isBefore(draft.to()) && SkewPolicy.allows(version.next(), kubelet);
                    return mayLag ? Optional.empty() : Optional.of("No node is replaced.");
                })
                .forEach(phase -> then(phase, version));
    }

    private void then(List<TaskChain> phase, KubeVersion version) {
        stage.then(phase.stream().map(chain -> chain.under(version.toString())).toList());
    }

    private static boolean needsNoNodes(Action action) {
        return action.aim().filter(goal -> !(goal instanceof Goal.AddonAt)).isPresent();
    }

    private static IndexedNodes emptied(IndexedNodes set) {
        return new IndexedNodes(set.set(), 0, set.oldest(), set.newest(), List.of(), set.group());
    }
}
