package dev.upshift.plan.planner;

import dev.upshift.catalog.Catalog;
import dev.upshift.model.DefaultAddon;
import dev.upshift.model.Finding;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Source;
import dev.upshift.model.kube.Compute;
import dev.upshift.model.kube.NodeSet;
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
        ClusterIndex survey = draft.survey();
        Catalog catalog = draft.catalog();
        KubeVersion to = draft.to();
        List<Finding> findings = new ArrayList<>();
        if (to.isAfter(survey.version())) {
            KubeVersion firstHop = survey.version().next();
            survey.nodes().stream()
                    .filter(nodes -> !isSteered(nodes.set(), draft))
                    .forEach(nodes -> replacedUnasked(nodes, firstHop).ifPresent(findings::add));
        }
        catalog.calendar().beyond(to).ifPresent(findings::add);
        if (!survey.snapshot().wasRead(Source.Type.DEFAULT_ADDONS)) {
            Arrays.stream(DefaultAddon.values())
                    .filter(addon -> survey.addons().stream().noneMatch(found -> found.is(addon)))
                    .map(Disclosures::unseen)
                    .forEach(findings::add);
        }
        return findings;
    }

    private static boolean isSteered(NodeSet nodes, Draft draft) {
        if (nodes.compute() != Compute.KARPENTER) {
            return false;
        }
        KarpenterPools pools = new KarpenterPools(draft);
        return pools.of(nodes)
                .filter(pool -> pools.canHold(pool) || !pools.drifts(pool))
                .isPresent();
    }

    private static Optional<Finding> replacedUnasked(IndexedNodes nodes, KubeVersion firstHop) {
        Finding.Builder finding = Finding.info("nodes-replaced-unasked")
                .at(firstHop)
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
        return Finding.warning("addon-unseen")
                .about(ObjectRef.of("Addon", addon.addonName()))
                .saying(
                        ("EKS does not manage %s, and %s could not be read. If it runs in this cluster,"
                                        + " this plan does not update it.")
                                .formatted(addon.addonName(), addon.workload()),
                        "Grant read access to it and plan again, or keep it up to date yourself.");
    }
}
