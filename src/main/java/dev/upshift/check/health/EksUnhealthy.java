package dev.upshift.check.health;

import com.google.auto.service.AutoService;
import dev.upshift.catalog.Explained;
import dev.upshift.catalog.Subject;
import dev.upshift.check.ControlPlaneMove;
import dev.upshift.check.Evidence;
import dev.upshift.check.NodeReplacement;
import dev.upshift.check.Rule;
import dev.upshift.model.Finding;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.RuleId;
import dev.upshift.model.Severity;
import dev.upshift.model.aws.Cluster;
import dev.upshift.model.aws.Issue;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.aws.Status;
import dev.upshift.plan.Goal;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Reports the status and the health issues that EKS gives for the cluster and its node groups. */
@AutoService(Explained.class)
public final class EksUnhealthy extends Rule {
    /** EKS updates a DEGRADED group only if all its issues are among these, which its refusal lists. */
    private static final Set<String> ALLOWED_IN_UPDATE = Set.of(
            "AsgInstanceLaunchFailures",
            "InstanceLimitExceeded",
            "InsufficientFreeAddresses",
            "ClusterUnreachable",
            "Ec2LaunchTemplateVersionMismatch");

    public EksUnhealthy() {
        super(
                waivedIn(Situation.OWN_DRAIN, Situation.EMPTY_NODEGROUP),
                Subject.HEALTH.rule(
                        RuleId.CLUSTER_UNHEALTHY,
                        "EKS reports issues with the cluster, or it is not ACTIVE, so an update could fail midway.",
                        "Fix the issues that EKS reports, or wait until the cluster is ACTIVE."),
                Subject.HEALTH.rule(
                        RuleId.NODEGROUP_UNHEALTHY,
                        "EKS reports issues with the node group, so its update could fail.",
                        "Fix the issues that EKS reports, or replace the node group."));
    }

    @Override
    public boolean findsCauses() {
        return true;
    }

    @Override
    public Stream<Finding> beforeUpgrade(ControlPlaneMove move, Evidence evidence) {
        return Stream.concat(ofCluster(evidence), ofGroups(evidence));
    }

    @Override
    public Stream<Finding> beforeReplacement(NodeReplacement update, Evidence evidence) {
        ObjectRef group = update.nodes().ref();
        return Stream.concat(ofCluster(evidence), ofGroups(evidence).filter(finding -> group.equals(finding.object())));
    }

    @Override
    public Finding inRollback(Finding finding, NodeReplacement update, Evidence evidence) {
        if (finding.rule().equals(RuleId.CLUSTER_UNHEALTHY)) {
            return checkedAfterRollback(finding);
        }
        if (!finding.blocks() || finding.mayPass()) {
            return finding;
        }
        return finding.withFix(
                "EKS refuses to update a node group in this state, even in a rollback, and no flag changes"
                        + " that. Fix the issues that EKS reports, or move the pods and delete the node group. Then plan again.");
    }

    @Override
    public Stream<Finding> afterwards(List<Goal> goals, Evidence evidence) {
        return Stream.concat(ofCluster(evidence), ofGroups(evidence));
    }

    private static Stream<Finding> ofCluster(Evidence evidence) {
        Cluster cluster = evidence.snapshot().cluster();
        Finding.Builder finding = Finding.blocker(RuleId.CLUSTER_UNHEALTHY).about(cluster.ref());
        if (!cluster.healthIssues().isEmpty()) {
            return Stream.of(finding.saying(
                    "EKS reports health issues for the cluster" + Issue.reporting(cluster.healthIssues()),
                    "Fix the reported issues. EKS can take some hours to clear them."));
        }
        if (cluster.status() == Status.ACTIVE) {
            return Stream.empty();
        }
        if (cluster.status() != Status.FAILED && cluster.status() != Status.DELETING) {
            finding.mayPass();
        }
        return Stream.of(finding.saying(
                "The cluster is " + cluster.status() + ", not ACTIVE.",
                "Wait until EKS reports it ACTIVE. 'upshift status' shows running updates."));
    }

    private static Stream<Finding> ofGroups(Evidence evidence) {
        return evidence.snapshot().eks().nodegroups().stream()
                .filter(group ->
                        group.status() != Status.ACTIVE || !group.healthIssues().isEmpty())
                .map(EksUnhealthy::judge);
    }

    private static Finding judge(Nodegroup group) {
        List<Issue> issues = group.healthIssues();
        boolean mayBeUpdated = group.status() == Status.DEGRADED
                && !issues.isEmpty()
                && issues.stream().allMatch(issue -> ALLOWED_IN_UPDATE.contains(issue.code()));
        boolean usable = group.status() == Status.ACTIVE || mayBeUpdated;
        Finding.Builder finding = Finding.of(RuleId.NODEGROUP_UNHEALTHY, usable ? Severity.WARNING : Severity.BLOCKER)
                .about(group.ref());
        boolean inTransit = Set.of(Status.CREATING, Status.UPDATING, Status.DELETING, Status.UNKNOWN)
                .contains(group.status());
        if (inTransit) {
            finding.mayPass();
        }
        return finding.saying(
                "Node group " + group.name() + " is " + group.status() + Issue.reporting(issues),
                inTransit
                        ? "Wait until EKS has finished with it."
                        : "Fix the issues that EKS reports, or replace the node group.");
    }
}
