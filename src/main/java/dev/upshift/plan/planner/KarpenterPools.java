package dev.upshift.plan.planner;

import dev.upshift.catalog.Components;
import dev.upshift.model.Finding;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Owner;
import dev.upshift.model.Severity;
import dev.upshift.model.Source;
import dev.upshift.model.aws.ClusterVersion;
import dev.upshift.model.controller.AmiChoice;
import dev.upshift.model.controller.ControllerState;
import dev.upshift.model.controller.NodePool;
import dev.upshift.model.kube.Compute;
import dev.upshift.model.kube.NodeSet;
import dev.upshift.plan.ControllerChange;
import dev.upshift.policy.Installed;
import dev.upshift.policy.KarpenterMigration;
import dev.upshift.policy.RollbackWindow;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What Karpenter will do with each NodePool's nodes after a hop, and how far a plan can steer that. */
final class KarpenterPools {
    /** AMIs for a version are published some days before EKS offers it. */
    private static final int AMI_LEAD_DAYS = 30;

    private static final Pattern DATED_RELEASE = Pattern.compile("v(\\d{4})(\\d{2})(\\d{2})");

    private final Draft draft;
    private final ControllerState state;
    private final List<NodePool> pools;

    KarpenterPools(Draft draft) {
        this.draft = draft;
        state = draft.survey().controllers();
        // The budgets and aliases of earlier releases mean other things.
        boolean speaksV1 = Optional.ofNullable(Installed.oldestIn(draft.survey().snapshot(), draft.catalog())
                        .get(Components.KARPENTER))
                .map(Installed::version)
                .filter(version -> version.isAtLeast(KarpenterMigration.FIRST_WITH_V1))
                .isPresent();
        pools = speaksV1 ? state.nodePools() : List.of();
    }

    List<NodePool> all() {
        return pools;
    }

    Optional<NodePool> of(NodeSet nodes) {
        return pools.stream()
                .filter(pool -> nodes.equals(NodeSet.karpenterPool(pool.name())))
                .findFirst();
    }

    Optional<AmiChoice.Alias> aliasOf(NodePool pool) {
        return state.classOf(pool).flatMap(nodeClass -> nodeClass.amis().alias());
    }

    /** Whether its nodes are replaced with no edit by anyone. */
    boolean drifts(NodePool pool) {
        return aliasOf(pool).isPresent() && !pool.neverDrifts();
    }

    /** A GitOps tool would undo our edit within minutes. */
    boolean isOurs(ObjectRef object, Owner marked) {
        Owner owner = draft.survey().settings().ownerOf(object).orElse(marked);
        return owner == Owner.UPSHIFT || owner == Owner.HELM;
    }

    boolean canHold(NodePool pool) {
        return drifts(pool) && isOurs(pool.ref(), pool.owner());
    }

    List<Interlude> holds() {
        return pools.stream().filter(this::canHold).map(KarpenterPools::hold).toList();
    }

    static Interlude hold(NodePool pool) {
        String name = "karpenter/" + pool.name();
        return new Interlude(
                new Task(
                        name + "/hold",
                        new ControllerChange.SetDriftHold(pool.name(), true, pool.budgets()),
                        Estimates.PATCH,
                        "Karpenter would replace these nodes by itself within minutes of a hop or of some of its own upgrades. Adds a budget that stops that."),
                new Task(
                        name + "/release",
                        new ControllerChange.SetDriftHold(pool.name(), false, pool.budgets()),
                        Estimates.PATCH,
                        "Puts back the pool's own budgets, which set the pace."));
    }

    /** What would keep nodes from following, or make them go sooner than their pods would like. */
    void disclose() {
        if (!pools.isEmpty()
                || draft.survey().nodes().stream().anyMatch(nodes -> nodes.set().compute() == Compute.KARPENTER)) {
            draft.relyOn(Source.Type.NODE_POOLS);
        }
        for (NodePool pool : pools) {
            Finding.Builder stuck = Finding.warning("nodepool-does-not-drift").about(pool.ref());
            if (aliasOf(pool).isEmpty()) {
                draft.note(stuck.saying(
                        "EC2NodeClass " + pool.nodeClass() + " names its AMIs and has no alias, so even new nodes of "
                                + pool.ref() + " keep the old kubelet.",
                        "The plan hands you that edit at each move. With an alias, it would need none."));
            } else if (pool.budgets().stream().anyMatch(NodePool.Budget::allowsNoDrift)) {
                draft.note(stuck.saying(
                        pool.ref() + " has a budget of zero for drift"
                                + (pool.neverDrifts()
                                        ? ", so its nodes never follow a hop."
                                        : " at some times, when its nodes wait."),
                        pool.neverDrifts()
                                ? "Lift it, or do so when the plan hands you these nodes."
                                : "Apply the plan outside those times."));
            }
            aliasOf(pool).filter(AmiChoice.Alias::isPinned).ifPresent(alias -> draft.note(pinned(pool, alias)));
            if (pool.terminationGracePeriod() != null) {
                draft.note(Finding.warning("nodepool-forces-drain")
                        .about(pool.ref())
                        .saying(
                                pool.ref() + " has a terminationGracePeriod of " + pool.terminationGracePeriod()
                                        + ". After that, Karpenter deletes pods in spite of their budgets and marks.",
                                "Check that its pods can bear that."));
            }
        }
    }

    /** A release that is older than a Kubernetes version cannot have been built for it. */
    private Finding pinned(NodePool pool, AmiChoice.Alias alias) {
        Matcher date = DATED_RELEASE.matcher(alias.release());
        String built = date.matches() ? date.replaceFirst("$1-$2-$3") : null;
        Optional<KubeVersion> tooNew = draft.survey().version().hopsTo(draft.to()).stream()
                .filter(hop -> built != null
                        && RollbackWindow.supportOf(hop, draft.survey().snapshot(), draft.catalog())
                                .map(ClusterVersion::released)
                                .filter(released -> built.compareTo(released.minusDays(AMI_LEAD_DAYS)
                                                .toString())
                                        < 0)
                                .isPresent())
                .findFirst();
        String whose = "The alias " + alias + " of EC2NodeClass " + pool.nodeClass();
        return Finding.of("alias-unresolved", tooNew.isPresent() ? Severity.BLOCKER : Severity.WARNING)
                .about(ObjectRef.of("EC2NodeClass", pool.nodeClass()))
                .at(tooNew.orElse(null))
                .saying(
                        tooNew.map(hop -> whose + " is older than Kubernetes " + hop
                                        + ". After that hop it finds no AMI, and no node can launch.")
                                .orElse(whose + " finds an AMI only for the versions that this release was built for."),
                        "Pin a release that exists for every version up to " + draft.to() + ".");
    }
}
