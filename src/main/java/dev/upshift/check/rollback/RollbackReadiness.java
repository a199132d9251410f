package dev.upshift.check.rollback;

import static java.util.stream.Collectors.toCollection;

import dev.upshift.catalog.SupportCalendar;
import dev.upshift.check.ControlPlaneMove;
import dev.upshift.check.Evidence;
import dev.upshift.check.Goals;
import dev.upshift.check.NodeReplacement;
import dev.upshift.check.ProjectedVersions;
import dev.upshift.check.versions.AddonUpdateRisks;
import dev.upshift.model.DefaultAddon;
import dev.upshift.model.Finding;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.Version;
import dev.upshift.model.aws.Addon;
import dev.upshift.model.aws.Cluster;
import dev.upshift.model.aws.Status;
import dev.upshift.model.kube.Compute;
import dev.upshift.model.kube.NodeSet;
import dev.upshift.model.settings.Settings;
import dev.upshift.model.snapshot.Snapshot;
import dev.upshift.plan.Goal;
import dev.upshift.plan.Origin;
import dev.upshift.policy.RollbackWindow;
import dev.upshift.policy.addon.AddonRoute;
import dev.upshift.policy.addon.RunningKubeProxy;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Runs all the checks for rolling back the last control plane upgrade. */
public final class RollbackReadiness {
    private static final String NODES = "rollback-nodes";
    private static final String KUBE_PROXY = "kube-proxy-skew";

    private RollbackReadiness() {}

    /** For use before there is a plan: problems that a plan would fix are only notes. */
    public static List<Finding> beforePlanning(Evidence evidence, Settings settings) {
        List<Finding> unmet = RollbackConditions.unmet(evidence);
        if (unmet.stream().anyMatch(finding -> !finding.mayPass())) {
            return unmet;
        }
        Snapshot snapshot = evidence.snapshot();
        KubeVersion to = evidence.version().previous();
        Set<String> addons = AddonRoute.allOf(snapshot.eks(), List.of(), snapshot.offerings()).stream()
                .filter(route -> !route.rollback().isEmpty())
                .map(AddonRoute::addon)
                .collect(toCollection(HashSet::new));
        snapshot.eks().addons().stream()
                .filter(addon -> addon.status() == Status.UPDATE_FAILED)
                .map(Addon::name)
                .forEach(addons::add);
        RunningKubeProxy.aheadOf(to, snapshot.kubernetes())
                .ifPresent(ahead -> addons.add(DefaultAddon.KUBE_PROXY.addonName()));
        ControlPlaneMove hop = new ControlPlaneMove(to, false, new ProjectedVersions(Map.of(), Map.of(), addons));
        RollbackInsights insights =
                new RollbackInsights(hop, snapshot, snapshot.offerings().addonBuilds(), Instant.MAX);
        Stream<Finding> ofRolls = evidence.nodeSets().keySet().stream()
                .filter(nodes -> nodes.compute() == Compute.MANAGED
                        && ahead(nodes, hop, evidence).isPresent())
                .flatMap(nodes -> RollbackRolls.beforePlanning(
                        new NodeReplacement(nodes, to, false, false, hop.provisions()), evidence));
        return Stream.of(
                        beforeControlPlane(hop, insights, evidence).stream()
                                .map(finding -> Set.of(NODES, KUBE_PROXY).contains(finding.rule())
                                        ? finding.asNote()
                                        : finding),
                        ofRolls,
                        unfitAddons(to, snapshot),
                        AddonUpdateRisks.ofRollback(snapshot, settings))
                .flatMap(Function.identity())
                .toList();
    }

    public static List<Finding> beforeControlPlane(ControlPlaneMove hop, Evidence evidence) {
        return beforeControlPlane(
                hop,
                new RollbackInsights(
                        hop,
                        evidence.snapshot(),
                        evidence.snapshot().offerings().addonBuilds(),
                        Instant.MAX),
                evidence);
    }

    /** For a gate, whose snapshot does not say what EKS offers. */
    public static List<Finding> beforeControlPlane(ControlPlaneMove hop, Origin origin, Evidence evidence) {
        return beforeControlPlane(
                hop, new RollbackInsights(hop, evidence.snapshot(), origin.builds(), origin.observedAt()), evidence);
    }

    private static List<Finding> beforeControlPlane(
            ControlPlaneMove hop, RollbackInsights insights, Evidence evidence) {
        List<Finding> found = new ArrayList<>(RollbackConditions.unmet(evidence));
        Snapshot snapshot = evidence.snapshot();
        insights.findings().forEach(found::add);
        kubeProxyAhead(hop, snapshot).ifPresent(found::add);
        RollbackComponents.unsupportedOn(hop.to(), evidence).forEach(found::add);
        evidence.nodeSets()
                .keySet()
                .forEach(nodes -> ahead(nodes, hop, evidence).ifPresent(found::add));
        RollbackWindow.openUntil(snapshot)
                .ifPresent(deadline -> found.add(Finding.info("rollback-window")
                        .about(snapshot.cluster().ref())
                        .saying(
                                "The rollback of the control plane to %s must start by %s."
                                        .formatted(hop.to(), deadline),
                                "Allow time for the nodes, which are rolled back first. EKS also refuses the rollback if the cluster uses a feature that %s lacks, and no API reports that in advance."
                                        .formatted(hop.to()))));
        if (RollbackWindow.isPastStandardSupport(hop.to(), snapshot, evidence.catalog(), evidence.today())) {
            found.add(price(
                    snapshot.cluster(), hop.to(), evidence.catalog().calendar().dollarsPerHour()));
        }
        return found;
    }

    private static Optional<Finding> kubeProxyAhead(ControlPlaneMove hop, Snapshot snapshot) {
        Version planned = hop.provisions().addons().get(DefaultAddon.KUBE_PROXY.addonName());
        if (planned != null && !planned.asKubeVersion().isAfter(hop.to())) {
            return Optional.empty();
        }
        return RunningKubeProxy.aheadOf(hop.to(), snapshot.kubernetes())
                .map(
                        running -> Finding.blocker(KUBE_PROXY)
                                .about(DefaultAddon.KUBE_PROXY.workload())
                                .at(hop.to())
                                .mayPass()
                                .saying(
                                        "kube-proxy runs %s, which is too new for a control plane at %s."
                                                .formatted(running, hop.to()),
                                        "A new rollback plan downgrades it first. If its image was set manually, remove that edit."));
    }

    private static Optional<Finding> ahead(NodeSet nodes, ControlPlaneMove hop, Evidence evidence) {
        if (nodes.compute() == Compute.AUTO_MODE || hop.provisions().kubelets().containsKey(nodes)) {
            return Optional.empty();
        }
        String fix = switch (nodes.compute()) {
            case MANAGED -> "A rollback plan rolls them back first.";
            case FARGATE ->
                "Fargate pods cannot be rolled back before the control plane. A rollback plan stops them until the control plane is rolled back.";
            default -> "A rollback plan has a manual step in which you replace them first.";
        };
        return Goals.shortfall(new Goal.Back(new Goal.KubeletsAt(nodes, hop.to())), evidence)
                .map(summary ->
                        Finding.blocker(NODES).about(nodes.ref()).mayPass().saying(summary, fix));
    }

    private static Stream<Finding> unfitAddons(KubeVersion to, Snapshot snapshot) {
        return snapshot.eks().addons().stream()
                .filter(addon -> snapshot.offerings().buildsOf(addon.name()).stream()
                        .anyMatch(build -> build.version().equals(addon.version()) && !build.fits(to)))
                .map(addon -> Finding.info("rollback-addon")
                        .about(addon.ref())
                        .saying(
                                "Add-on %s is at %s, which is not compatible with %s."
                                        .formatted(addon.name(), addon.version(), to),
                                "A rollback plan downgrades it."));
    }

    private static Finding price(Cluster cluster, KubeVersion to, SupportCalendar.Prices prices) {
        return Finding.warning("rollback-support")
                .about(cluster.ref())
                .saying(
                        "%s is in extended support, where the control plane costs $%.2f an hour instead of $%.2f."
                                .formatted(to, prices.extended(), prices.standard()),
                        cluster.extendedSupport()
                                ? "Upgrade again soon."
                                : "A rollback plan first sets the cluster's support policy to EXTENDED, as EKS requires.");
    }
}
