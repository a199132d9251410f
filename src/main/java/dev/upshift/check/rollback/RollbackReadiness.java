package dev.upshift.check.rollback;

import static java.util.stream.Collectors.toSet;

import dev.upshift.catalog.SupportCalendar;
import dev.upshift.check.Evidence;
import dev.upshift.check.Goals;
import dev.upshift.check.Hop;
import dev.upshift.check.Provisions;
import dev.upshift.check.eks.EksInsight;
import dev.upshift.check.versions.AddonUpdateRisks;
import dev.upshift.model.Finding;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Severity;
import dev.upshift.model.Snapshot;
import dev.upshift.model.Source;
import dev.upshift.model.aws.Addon;
import dev.upshift.model.aws.Cluster;
import dev.upshift.model.aws.Insight;
import dev.upshift.model.kube.Compute;
import dev.upshift.model.kube.NodeSet;
import dev.upshift.model.settings.Settings;
import dev.upshift.plan.Goal;
import dev.upshift.policy.RollbackWindow;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** All that bears on undoing the last hop. */
public final class RollbackReadiness {
    private static final String NODES = "rollback-nodes";

    private RollbackReadiness() {}

    /** Where there is no plan yet, so that what a plan would see to is only noted. */
    public static List<Finding> beforePlanning(Evidence evidence, Settings settings) {
        List<Finding> unmet = RollbackConditions.unmet(evidence);
        if (unmet.stream().anyMatch(finding -> !finding.mayPass())) {
            return unmet;
        }
        Set<String> addons =
                evidence.snapshot().eks().addons().stream().map(Addon::name).collect(toSet());
        Hop hop = new Hop(evidence.version().previous(), false, new Provisions(Map.of(), Map.of(), addons));
        return Stream.concat(
                        beforeControlPlane(hop, evidence).stream()
                                .map(finding -> finding.rule().equals(NODES) ? finding.asNote() : finding),
                        Stream.concat(
                                unfitAddons(hop.to(), evidence.snapshot()),
                                AddonUpdateRisks.ofRollback(evidence.snapshot(), settings)))
                .toList();
    }

    public static List<Finding> beforeControlPlane(Hop hop, Evidence evidence) {
        List<Finding> found = new ArrayList<>(RollbackConditions.unmet(evidence));
        Snapshot snapshot = evidence.snapshot();
        snapshot.eks().insights().stream()
                .filter(insight -> insight.category() == Insight.Category.ROLLBACK_READINESS
                        && insight.state() != Insight.State.PASSING)
                .forEach(insight -> found.add(judge(insight, hop)));
        evidence.nodeSets()
                .keySet()
                .forEach(nodes -> ahead(nodes, hop, evidence).ifPresent(found::add));
        RollbackWindow.openUntil(snapshot)
                .ifPresent(deadline -> found.add(Finding.info("rollback-window")
                        .about(snapshot.cluster().ref())
                        .saying(
                                "The rollback of the control plane to %s must start by %s."
                                        .formatted(hop.to(), deadline),
                                "Leave time for the nodes, which go first. EKS also refuses if a feature is on that %s lacks, and has no call that says so beforehand."
                                        .formatted(hop.to()))));
        if (RollbackWindow.isPastStandardSupport(hop.to(), snapshot, evidence.catalog(), evidence.today())) {
            found.add(price(
                    snapshot.cluster(), hop.to(), evidence.catalog().calendar().dollarsPerHour()));
        }
        return found;
    }

    /** Here, unlike before an upgrade, EKS also blocks on an insight that it could not work out. */
    private static Finding judge(Insight insight, Hop hop) {
        boolean seenTo = EksInsight.isSeenTo(insight, hop.provisions());
        boolean blocks = insight.state() != Insight.State.WARNING && !hop.force() && !seenTo;
        Severity milder = seenTo ? Severity.INFO : Severity.WARNING;
        return Finding.of("eks-insight", blocks ? Severity.BLOCKER : milder)
                .about(ObjectRef.of("Insight", insight.name()))
                .at(hop.to())
                .from(Source.of(Source.Type.INSIGHTS))
                .saying(
                        "EKS's rollback insight '%s' is %s: %s"
                                .formatted(insight.name(), insight.state(), insight.reason()),
                        seenTo
                                ? "Nothing: a rollback plan sees to this first."
                                : (insight.recommendation()
                                                + (blocks
                                                        ? " To go on in spite of it, plan with --force-insights "
                                                                + hop.to() + "."
                                                        : ""))
                                        .strip());
    }

    private static Optional<Finding> ahead(NodeSet nodes, Hop hop, Evidence evidence) {
        if (nodes.compute() == Compute.AUTO_MODE || hop.provisions().kubelets().containsKey(nodes)) {
            return Optional.empty();
        }
        String fix = switch (nodes.compute()) {
            case MANAGED -> "A rollback plan rolls them back first.";
            case FARGATE -> "Fargate pods cannot go back: a rollback plan stops them until the control plane has.";
            default -> "A rollback plan hands them to their owner to replace first.";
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
                                "Add-on %s is at %s, which does not fit %s."
                                        .formatted(addon.name(), addon.version(), to),
                                "A rollback plan moves it back."));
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
