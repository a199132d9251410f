package dev.upshift.check.health;

import dev.upshift.check.Evidence;
import dev.upshift.check.Hop;
import dev.upshift.check.Phrases;
import dev.upshift.check.Roll;
import dev.upshift.check.Rule;
import dev.upshift.model.Finding;
import dev.upshift.model.aws.Cluster;
import dev.upshift.model.aws.Status;
import dev.upshift.plan.Goal;
import java.util.List;
import java.util.stream.Stream;

public final class ClusterUnhealthy implements Rule {
    private static final String ID = "cluster-unhealthy";

    @Override
    public Stream<Finding> beforeHop(Hop hop, Evidence evidence) {
        return judge(evidence);
    }

    @Override
    public Stream<Finding> beforeRoll(Roll roll, Evidence evidence) {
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
                    "EKS reports health issues for the cluster" + Phrases.reporting(cluster.healthIssues()),
                    "Mend what the issues name. EKS can take some hours to clear them."));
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
