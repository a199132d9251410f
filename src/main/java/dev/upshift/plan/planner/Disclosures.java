package dev.upshift.plan.planner;

import dev.upshift.catalog.Catalog;
import dev.upshift.model.DefaultAddon;
import dev.upshift.model.Finding;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.ObjectKind;
import dev.upshift.model.RuleId;
import dev.upshift.model.Source;
import dev.upshift.model.kube.Compute;
import dev.upshift.model.kube.NodeSet;
import dev.upshift.model.settings.CanarySize;
import dev.upshift.plan.Goal;
import dev.upshift.plan.planner.draft.ClusterIndex;
import dev.upshift.plan.planner.draft.Draft;
import dev.upshift.plan.planner.draft.IndexedNodes;
import dev.upshift.plan.planner.karpenter.KarpenterPools;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** Creates the findings about what will happen besides the plan's steps, and what the plan cannot guarantee. */
final class Disclosures {
    private Disclosures() {}

    static List<Finding> of(Draft draft) {
        ClusterIndex index = draft.index();
        Catalog catalog = draft.catalog();
        KubeVersion to = draft.to();
        List<Finding> findings = new ArrayList<>();
        if (to.isAfter(index.version())) {
            KarpenterPools pools = new KarpenterPools(draft);
            KubeVersion firstUpgrade = index.version().next();
            index.nodes().stream()
                    .filter(nodes -> !isSteered(nodes.set(), pools))
                    .forEach(nodes -> pools.revertedHold(nodes.set(), firstUpgrade)
                            .or(() -> replacedUnasked(nodes, firstUpgrade))
                            .ifPresent(findings::add));
        }
        catalog.calendar().beyond(to).ifPresent(findings::add);
        unusedCanary(draft).ifPresent(findings::add);
        if (!index.snapshot().wasRead(Source.Type.DEFAULT_ADDONS)) {
            Arrays.stream(DefaultAddon.values())
                    .filter(addon -> index.addons().stream().noneMatch(found -> found.is(addon)))
                    .map(Disclosures::unseen)
                    .forEach(findings::add);
        }
        return findings;
    }

    /** This is no usage error, because a fleet gives the same flag to clusters that are up to date. */
    private static Optional<Finding> unusedCanary(Draft draft) {
        CanarySize size = draft.index().options().canary();
        boolean replacesNodes = draft.steps().stream()
                .anyMatch(step -> step.action()
                        .aim()
                        .filter(Goal.KubeletsAt.class::isInstance)
                        .isPresent());
        return size == null || size.isNone() || replacesNodes
                ? Optional.empty()
                : Optional.of(Finding.info(RuleId.CANARY_UNUSED)
                        .saying("This plan updates no nodes, so --canary has no effect.", "Nothing needs to be done."));
    }

    private static boolean isSteered(NodeSet nodes, KarpenterPools pools) {
        return nodes.compute() == Compute.KARPENTER
                && pools.of(nodes)
                        .filter(pool -> pools.canHold(pool) || !pools.drifts(pool))
                        .isPresent();
    }

    private static Optional<Finding> replacedUnasked(IndexedNodes nodes, KubeVersion firstUpgrade) {
        Finding.Builder finding = Finding.info(RuleId.NODES_REPLACED_UNASKED)
                .at(firstUpgrade)
                .about(nodes.set().ref());
        return switch (nodes.set().compute()) {
            case AUTO_MODE ->
                Optional.of(finding.saying(
                        ("AWS replaces the Auto Mode nodes (%d now) after each control plane upgrade,"
                                        + " regardless of the strategy.")
                                .formatted(nodes.size()),
                        "To slow the replacement, set disruption budgets on the NodePools before you apply."));
            case KARPENTER ->
                Optional.of(finding.saying(
                        ("Karpenter starts to replace the nodes of NodePool %s (%d now) within minutes of"
                                        + " each control plane upgrade, unless their AMI is pinned by ID.")
                                .formatted(nodes.set().name(), nodes.size()),
                        "To slow the replacement, set spec.disruption.budgets on the NodePool before you apply."));
            case MANAGED, FARGATE, HYBRID, SELF_MANAGED -> Optional.empty();
        };
    }

    private static Finding unseen(DefaultAddon addon) {
        return Finding.warning(RuleId.ADDON_UNSEEN)
                .about(ObjectKind.ADDON.named(addon.addonName()))
                .saying(
                        ("EKS does not manage %s, and %s could not be read. If it runs in this cluster,"
                                        + " this plan does not update it.")
                                .formatted(addon.addonName(), addon.workload()),
                        "Grant read access to it and plan again, or keep it up to date yourself.");
    }
}
