package dev.upshift.plan.planner.karpenter;

import dev.upshift.model.Finding;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Owner;
import dev.upshift.model.Source;
import dev.upshift.model.controller.AmiChoice;
import dev.upshift.model.controller.ControllerState;
import dev.upshift.model.controller.NodePool;
import dev.upshift.model.kube.Compute;
import dev.upshift.model.kube.NodeSet;
import dev.upshift.plan.ControllerChange;
import dev.upshift.plan.planner.draft.Draft;
import dev.upshift.plan.planner.draft.Estimates;
import dev.upshift.plan.planner.draft.Task;
import dev.upshift.plan.planner.draft.TemporaryChangeDraft;
import dev.upshift.policy.karpenter.NodePoolObstacles;
import java.util.List;
import java.util.Optional;

/**
 * Determines whether Karpenter replaces each NodePool's nodes after a control plane upgrade, and whether a plan can
 * pause that.
 */
public final class KarpenterPools {
    private final Draft draft;
    private final ControllerState state;
    private final List<NodePool> pools;

    public KarpenterPools(Draft draft) {
        this.draft = draft;
        state = draft.index().controllers();
        // Finding Karpenter reads every workload, so a cluster without NodePools is not searched.
        pools = !state.nodePools().isEmpty() && NodePoolObstacles.applyTo(draft.snapshot(), draft.catalog())
                ? state.nodePools()
                : List.of();
    }

    public List<NodePool> all() {
        return pools;
    }

    public Optional<NodePool> of(NodeSet nodes) {
        return pools.stream()
                .filter(pool -> nodes.equals(NodeSet.karpenterPool(pool.name())))
                .findFirst();
    }

    public Optional<AmiChoice.Alias> aliasOf(NodePool pool) {
        return state.classOf(pool).flatMap(nodeClass -> nodeClass.amis().alias());
    }

    /** Returns true if Karpenter replaces the NodePool's nodes without any edit. */
    public boolean drifts(NodePool pool) {
        return aliasOf(pool).isPresent() && !pool.neverDrifts();
    }

    /** Within minutes, a GitOps tool would undo an edit of a field that is in git. */
    public boolean isOurs(ObjectRef object, Owner marked) {
        Owner owner = draft.settings().ownerOf(object).orElse(marked.installsWithHelm() ? Owner.HELM : marked);
        return owner == Owner.UPSHIFT || owner == Owner.HELM;
    }

    public boolean canHold(NodePool pool) {
        boolean gitLeavesBudgets = pool.has(NodePool.Mark.BUDGETS_NOT_IN_GIT)
                && draft.settings().ownerOf(pool.ref()).isEmpty();
        return drifts(pool) && (gitLeavesBudgets || isOurs(pool.ref(), pool.owner()));
    }

    public List<TemporaryChangeDraft> holds() {
        return pools.stream().filter(this::canHold).map(KarpenterPools::hold).toList();
    }

    static TemporaryChangeDraft hold(NodePool pool) {
        String name = "karpenter/" + pool.name();
        return Task.of(
                        name + "/hold",
                        new ControllerChange.SetDriftHold(pool.name(), true, pool.budgets()),
                        Estimates.PATCH)
                .because("Karpenter would replace these nodes within minutes of a control plane upgrade,"
                        + " or of some Karpenter upgrades. Adds a NodePool disruption budget that pauses"
                        + " drift.")
                .undoneBy(name + "/release", new ControllerChange.SetDriftHold(pool.name(), false, pool.budgets()))
                .because("Restores the NodePool's original disruption budgets, which limit how fast nodes"
                        + " are replaced.");
    }

    /** Says what follows, and what to set, where Argo CD or Flux would revert a hold of these nodes' drift. */
    public Optional<Finding> revertedHold(NodeSet nodes, KubeVersion firstUpgrade) {
        return of(nodes).filter(pool -> drifts(pool) && !canHold(pool)).flatMap(pool -> {
            Optional<Owner> named = draft.settings().ownerOf(pool.ref());
            return Optional.of(named.orElse(pool.owner()))
                    .filter(Owner::isGitOps)
                    .map(owner -> new RevertedHold(pool, owner, named.isPresent()).finding(firstUpgrade));
        });
    }

    /** Notes the settings that would keep nodes from being updated, or would terminate their pods early. */
    public void disclose() {
        if (!pools.isEmpty()
                || draft.index().nodes().stream().anyMatch(nodes -> nodes.set().compute() == Compute.KARPENTER)) {
            draft.relyOn(Source.Type.NODE_POOLS);
        }
        pools.stream()
                .flatMap(pool -> new NodePoolObstacles(state, pool)
                        .settingsUpTo(draft.to(), draft.snapshot(), draft.catalog()).stream())
                .forEach(draft::note);
    }
}
