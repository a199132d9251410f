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
import dev.upshift.model.aws.Cluster;
import dev.upshift.model.aws.Issue;
import dev.upshift.model.aws.Status;
import dev.upshift.plan.Goal;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

@AutoService(Explained.class)
public final class ClusterUnhealthy implements Rule {
    private static final String ID = "cluster-unhealthy";

    @Override
    public List<RuleBook.Entry> explanations() {
        return List.of(Subject.HEALTH.rule(
                ID,
                "EKS reports issues with the cluster, or it is not ACTIVE, so an update could fail midway.",
                "Fix the issues that EKS reports, or wait until the cluster is ACTIVE."));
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
        return judge(evidence);
    }

    @Override
    public Stream<Finding> beforeRoll(NodeReplacement roll, Evidence evidence) {
        return judge(evidence);
    }

    @Override
    public Stream<Finding> afterwards(List<Goal> goals, Evidence evidence) {
        return judge(evidence);
    }

    private static Stream<Finding> judge(Evidence evidence) {
        Cluster cluster = evidence.snapshot().cluster();
        Finding.Builder finding = Finding.blocker(ID).about(cluster.ref());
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
}
