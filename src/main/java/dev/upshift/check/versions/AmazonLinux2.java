package dev.upshift.check.versions;

import dev.upshift.check.Evidence;
import dev.upshift.check.Outlook;
import dev.upshift.check.Rule;
import dev.upshift.model.Finding;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.Severity;
import dev.upshift.model.kube.Compute;
import dev.upshift.model.kube.NodeSet;
import java.util.List;
import java.util.stream.Stream;

/** A plan refuses such a group itself, so this speaks only before there is one. */
public final class AmazonLinux2 implements Rule {
    private static final String OS_IMAGE = "Amazon Linux 2";

    private static final String ID = "amazon-linux-2";

    @Override
    public Stream<Finding> beforePlanning(Outlook outlook, Evidence evidence) {
        KubeVersion last = evidence.catalog().calendar().lastAmazonLinux2();
        if (!outlook.to().isAfter(last)) {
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
        return Stream.concat(
                byType.stream()
                        .map(set -> judge(
                                Severity.BLOCKER,
                                set,
                                last,
                                "EKS cannot change a group's AMI type: use 'upshift plan replace-nodegroup', or plan the upgrade with --replace-nodegroup "
                                        + set.name() + ".")),
                byNodes.map(set ->
                        judge(Severity.WARNING, set, last, "Build their next image on AL2023 or Bottlerocket.")));
    }

    private static Finding judge(Severity severity, NodeSet nodes, KubeVersion last, String fix) {
        return Finding.of(ID, severity)
                .about(nodes.ref())
                .at(last.next())
                .saying("Amazon Linux 2, which %s runs, has no AMI after %s.".formatted(nodes, last), fix);
    }
}
