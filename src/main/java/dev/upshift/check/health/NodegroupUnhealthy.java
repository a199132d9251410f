package dev.upshift.check.health;

import com.google.auto.service.AutoService;
import dev.upshift.catalog.Explained;
import dev.upshift.catalog.RuleBook;
import dev.upshift.catalog.Subject;
import dev.upshift.check.ControlPlaneMove;
import dev.upshift.check.Evidence;
import dev.upshift.check.NodeReplacement;
import dev.upshift.check.Rule;
import dev.upshift.check.Situation;
import dev.upshift.model.Finding;
import dev.upshift.model.aws.Issue;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.aws.Status;
import dev.upshift.plan.Goal;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

@AutoService(Explained.class)
public final class NodegroupUnhealthy implements Rule {
    private static final String ID = "nodegroup-unhealthy";

    /** EKS updates a DEGRADED group only if all its issues are among these, which its refusal lists. */
    private static final Set<String> ALLOWED_IN_UPDATE = Set.of(
            "AsgInstanceLaunchFailures",
            "InstanceLimitExceeded",
            "InsufficientFreeAddresses",
            "ClusterUnreachable",
            "Ec2LaunchTemplateVersionMismatch");

    @Override
    public List<RuleBook.Entry> explanations() {
        return List.of(Subject.HEALTH.rule(
                ID,
                "EKS reports issues with the node group, so its update could fail.",
                "Fix the issues that EKS reports, or replace the node group."));
    }

    @Override
    public Set<Situation> waivedIn() {
        return Set.of(Situation.OUR_DRAIN, Situation.OFFLINE_ROLL);
    }

    @Override
    public boolean findsCauses() {
        return true;
    }

    @Override
    public Stream<Finding> beforeHop(ControlPlaneMove hop, Evidence evidence) {
        return judgeAll(evidence);
    }

    @Override
    public Stream<Finding> beforeRoll(NodeReplacement roll, Evidence evidence) {
        return judgeAll(evidence).filter(finding -> roll.nodes().ref().equals(finding.object()));
    }

    @Override
    public Stream<Finding> afterwards(List<Goal> goals, Evidence evidence) {
        return judgeAll(evidence);
    }

    private static Stream<Finding> judgeAll(Evidence evidence) {
        return evidence.snapshot().eks().nodegroups().stream()
                .filter(group ->
                        group.status() != Status.ACTIVE || !group.healthIssues().isEmpty())
                .map(NodegroupUnhealthy::judge);
    }

    private static Finding judge(Nodegroup group) {
        List<Issue> issues = group.healthIssues();
        boolean mayBeUpdated = group.status() == Status.DEGRADED
                && !issues.isEmpty()
                && issues.stream().allMatch(issue -> ALLOWED_IN_UPDATE.contains(issue.code()));
        boolean usable = group.status() == Status.ACTIVE || mayBeUpdated;
        Finding.Builder finding = (usable ? Finding.warning(ID) : Finding.blocker(ID)).about(group.ref());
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
