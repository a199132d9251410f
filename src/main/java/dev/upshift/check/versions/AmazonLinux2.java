package dev.upshift.check.versions;

import com.google.auto.service.AutoService;
import dev.upshift.catalog.Explained;
import dev.upshift.catalog.Subject;
import dev.upshift.check.CheckRequest;
import dev.upshift.check.Evidence;
import dev.upshift.check.Rule;
import dev.upshift.model.Finding;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.RuleId;
import dev.upshift.model.Severity;
import dev.upshift.model.kube.Compute;
import dev.upshift.model.kube.NodeSet;
import java.util.List;
import java.util.stream.Stream;

/** Finds Amazon Linux 2 nodes. The planner refuses such a node group itself, so this rule runs only before planning. */
@AutoService(Explained.class)
public final class AmazonLinux2 extends Rule {
    private static final String OS_IMAGE = "Amazon Linux 2";

    public AmazonLinux2() {
        super(Subject.VERSIONS.rule(
                RuleId.AMAZON_LINUX_2,
                "There is no Amazon Linux 2 AMI after 1.32, and EKS cannot change a node group's AMI type.",
                "Create an AL2023 or Bottlerocket node group, and retire the old one."));
    }

    @Override
    public Stream<Finding> beforePlanning(CheckRequest request, Evidence evidence) {
        KubeVersion last = evidence.catalog().calendar().lastAmazonLinux2();
        if (!request.to().isAfter(last)) {
            return Stream.empty();
        }
        List<NodeSet> byType = evidence.snapshot().eks().nodegroups().stream()
                .filter(group -> group.amiType().isAmazonLinux2())
                .map(group -> NodeSet.nodegroup(group.name()))
                .toList();
        Stream<NodeSet> byNodes = evidence.nodeSets().keySet().stream()
                .filter(set -> set.compute() != Compute.FARGATE && !byType.contains(set))
                .filter(set -> evidence.nodesOf(set).stream()
                        .anyMatch(node -> node.osImage().equals(OS_IMAGE)));
        String replace =
                "EKS cannot change a node group's AMI type: use 'upshift plan replace-nodegroup', or plan the upgrade with --replace-nodegroup ";
        String rebuild = "Build their next image on AL2023 or Bottlerocket.";
        return Stream.concat(
                byType.stream().map(set -> judge(Severity.BLOCKER, set, last, replace + set.name() + ".")),
                byNodes.map(set -> judge(Severity.WARNING, set, last, rebuild)));
    }

    private static Finding judge(Severity severity, NodeSet nodes, KubeVersion last, String fix) {
        return Finding.of(RuleId.AMAZON_LINUX_2, severity)
                .about(nodes.ref())
                .at(last.next())
                .saying(summary(nodes.toString(), last), fix);
    }

    public static String summary(String nodes, KubeVersion last) {
        return "Amazon Linux 2, which %s runs, has no AMI after %s.".formatted(nodes, last);
    }
}
