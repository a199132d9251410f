package dev.upshift.check.rules;

import static java.util.stream.Collectors.toCollection;

import dev.upshift.catalog.SupportCalendar;
import dev.upshift.check.ControlPlaneMove;
import dev.upshift.check.Evidence;
import dev.upshift.check.Goals;
import dev.upshift.check.NodeReplacement;
import dev.upshift.check.ProjectedVersions;
import dev.upshift.check.Rule.Situation;
import dev.upshift.check.rollback.RollbackConditions;
import dev.upshift.check.rollback.RollbackInsights;
import dev.upshift.check.versions.AddonUpdateRisks;
import dev.upshift.model.DefaultAddon;
import dev.upshift.model.Finding;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.RuleId;
import dev.upshift.model.Severity;
import dev.upshift.model.Version;
import dev.upshift.model.aws.Addon;
import dev.upshift.model.aws.AddonVersion;
import dev.upshift.model.aws.Cluster;
import dev.upshift.model.aws.Status;
import dev.upshift.model.kube.Compute;
import dev.upshift.model.kube.NodeSet;
import dev.upshift.model.settings.Settings;
import dev.upshift.model.snapshot.Snapshot;
import dev.upshift.plan.Goal;
import dev.upshift.policy.RollbackWindow;
import dev.upshift.policy.addon.AddonUpdatePath;
import dev.upshift.policy.addon.RunningKubeProxy;
import dev.upshift.policy.controller.ComponentAdvice;
import dev.upshift.policy.controller.InstalledComponent;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Runs all the checks for rolling back the last control plane upgrade. */
public final class RollbackReadiness {

    private RollbackReadiness() {}

    /** For use before there is a plan: problems that a plan would fix are only notes. */
    public static List<Finding> beforePlanning(Evidence evidence, Settings settings) {
        List<Finding> unmet = RollbackConditions.unmet(evidence);
        if (unmet.stream().anyMatch(finding -> !finding.mayPass())) {
            return unmet;
        }
        Snapshot snapshot = evidence.snapshot();
        KubeVersion to = evidence.version().previous();
        Set<String> addons = AddonUpdatePath.allOf(snapshot.eks(), List.of(), snapshot.offerings()).stream()
                .filter(path -> !path.rollback().isEmpty())
                .map(AddonUpdatePath::addon)
                .collect(toCollection(HashSet::new));
        snapshot.eks().addons().stream()
                .filter(addon -> addon.status() == Status.UPDATE_FAILED)
                .map(Addon::name)
                .forEach(addons::add);
        RunningKubeProxy.aheadOf(to, snapshot.kubernetes())
                .ifPresent(ahead -> addons.add(DefaultAddon.KUBE_PROXY.addonName()));
        ProjectedVersions projected = ProjectedVersions.updating(addons);
        ControlPlaneMove move = new ControlPlaneMove(to, projected, Set.of(Situation.UNPLANNED));
        Stream<Finding> ofNodes = evidence.nodeSets().keySet().stream()
                .filter(nodes -> nodes.compute() == Compute.MANAGED
                        && ahead(nodes, move, evidence).isPresent())
                .map(nodes -> new NodeReplacement(nodes, to, projected, Set.of(Situation.ROLLBACK), 0))
                .flatMap(update -> Rules.beforeReplacement(update, evidence).stream())
                .filter(Finding::blocks)
                // Only what EKS would refuse is a blocker here, because a plan can have flags that override the rest.
                .map(finding -> finding.rule().equals(RuleId.NODEGROUP_UNHEALTHY) && !finding.mayPass()
                        ? finding
                        : finding.softened());
        List<Finding> ofControlPlane =
                beforeControlPlane(move, snapshot.offerings().addonBuilds(), Instant.MAX, evidence);
        Stream<Finding> ofUpdates = AddonUpdateRisks.ofRollback(snapshot, settings);
        return Stream.of(ofControlPlane.stream(), ofNodes, unfitAddons(to, snapshot), ofUpdates)
                .flatMap(Function.identity())
                .toList();
    }

    /** @param offered the add-on versions that EKS offers, which a gate's snapshot lacks */
    public static List<Finding> beforeControlPlane(
            ControlPlaneMove move, List<AddonVersion> offered, Instant plannedAt, Evidence evidence) {
        List<Finding> found = new ArrayList<>(RollbackConditions.unmet(evidence));
        Snapshot snapshot = evidence.snapshot();
        new RollbackInsights(move, snapshot, offered, plannedAt).findings().forEach(found::add);
        kubeProxyAhead(move, snapshot).ifPresent(found::add);
        for (InstalledComponent installed : InstalledComponent.allIn(snapshot, evidence.catalog())) {
            Optional.ofNullable(installed.version())
                    .flatMap(version -> ComponentAdvice.beforeRollback(installed, version, move.to()))
                    .ifPresent(found::add);
        }
        evidence.nodeSets()
                .keySet()
                .forEach(nodes -> ahead(nodes, move, evidence).ifPresent(found::add));
        RollbackWindow.openUntil(snapshot)
                .ifPresent(deadline -> found.add(Finding.info(RuleId.ROLLBACK_WINDOW)
                        .about(snapshot.cluster().ref())
                        .saying(
                                "The rollback of the control plane to %s must start by %s."
                                        .formatted(move.to(), deadline),
                                "Allow time for the nodes, which are rolled back first. EKS also refuses the rollback if the cluster uses a feature that %s lacks, and no API reports that in advance."
                                        .formatted(move.to()))));
        if (RollbackWindow.isPastStandardSupport(move.to(), snapshot, evidence.catalog(), evidence.today())) {
            found.add(price(
                    snapshot.cluster(), move.to(), evidence.catalog().calendar().dollarsPerHour()));
        }
        return found;
    }

    private static Optional<Finding> kubeProxyAhead(ControlPlaneMove move, Snapshot snapshot) {
        Version planned = move.projected().addons().get(DefaultAddon.KUBE_PROXY.addonName());
        if (planned != null && !planned.asKubeVersion().isAfter(move.to())) {
            return Optional.empty();
        }
        return RunningKubeProxy.aheadOf(move.to(), snapshot.kubernetes())
                .map(
                        running -> Finding.of(RuleId.KUBE_PROXY_SKEW, severityAt(move))
                                .about(DefaultAddon.KUBE_PROXY.workload())
                                .at(move.to())
                                .mayPass()
                                .saying(
                                        "kube-proxy runs %s, which is too new for a control plane at %s."
                                                .formatted(running, move.to()),
                                        "A new rollback plan downgrades it first. If its image was set manually, remove that edit."));
    }

    private static Optional<Finding> ahead(NodeSet nodes, ControlPlaneMove move, Evidence evidence) {
        if (nodes.compute() == Compute.AUTO_MODE || move.projected().kubelets().containsKey(nodes)) {
            return Optional.empty();
        }
        String fix = switch (nodes.compute()) {
            case MANAGED -> "A rollback plan rolls them back first.";
            case FARGATE ->
                "Fargate pods cannot be rolled back before the control plane. A rollback plan stops them until the control plane is rolled back.";
            default -> "A rollback plan has a manual step in which you replace them first.";
        };
        return Goals.shortfall(new Goal.Back(new Goal.KubeletsAt(nodes, move.to())), evidence)
                .map(summary -> Finding.of(RuleId.ROLLBACK_NODES, severityAt(move))
                        .about(nodes.ref())
                        .mayPass()
                        .saying(summary, fix));
    }

    /** Without a plan, what a plan would fix is only a note. */
    private static Severity severityAt(ControlPlaneMove move) {
        return move.is(Situation.UNPLANNED) ? Severity.INFO : Severity.BLOCKER;
    }

    private static Stream<Finding> unfitAddons(KubeVersion to, Snapshot snapshot) {
        return snapshot.eks().addons().stream()
                .filter(addon -> snapshot.offerings().versionsOf(addon.name()).stream()
                        .anyMatch(offer -> offer.version().equals(addon.version()) && !offer.fits(to)))
                .map(addon -> Finding.info(RuleId.ROLLBACK_ADDON)
                        .about(addon.ref())
                        .saying(
                                "Add-on %s is at %s, which is not compatible with %s."
                                        .formatted(addon.name(), addon.version(), to),
                                "A rollback plan downgrades it."));
    }

    private static Finding price(Cluster cluster, KubeVersion to, SupportCalendar.Prices prices) {
        return Finding.warning(RuleId.ROLLBACK_SUPPORT)
                .about(cluster.ref())
                .saying(
                        "%s is in extended support, where the control plane costs $%.2f an hour instead of $%.2f."
                                .formatted(to, prices.extended(), prices.standard()),
                        cluster.extendedSupport()
                                ? "Upgrade again soon."
                                : "A rollback plan first sets the cluster's support policy to EXTENDED, as EKS requires.");
    }
}
