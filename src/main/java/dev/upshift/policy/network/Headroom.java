package dev.upshift.policy.network;

import dev.upshift.model.Source;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.aws.ec2.InstanceType;
import dev.upshift.model.aws.ec2.QuotaClass;
import dev.upshift.model.aws.ec2.VcpuQuota;
import dev.upshift.model.kube.Node;
import dev.upshift.model.snapshot.Snapshot;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Checks that subnets and vCPU quotas have room for the extra instances that node group updates launch. */
public final class Headroom {
    private Headroom() {}

    /** From the group, else from its launch template, else from its nodes. */
    public static List<String> instanceTypesOf(Nodegroup group, Snapshot.Eks eks, List<Node> nodes) {
        if (!group.instanceTypes().isEmpty()) {
            return group.instanceTypes();
        }
        List<String> fromTemplate = eks.launchTemplates().stream()
                .filter(version ->
                        new Nodegroup.Template(version.templateId(), version.version()).equals(group.launchTemplate()))
                .flatMap(version -> Stream.ofNullable(version.instanceType()))
                .toList();
        if (!fromTemplate.isEmpty()) {
            return fromTemplate;
        }
        return nodes.stream()
                .filter(node -> node.isIn(group.name()))
                .flatMap(node -> node.label(Node.INSTANCE_TYPE_LABEL).stream())
                .distinct()
                .toList();
    }

    /**
     * Whether a group can surge while others do. It errs towards no: each of the others is counted at its full surge,
     * though it may have launched some of it already, and what could not be read has no room.
     */
    public static boolean allowsAlongside(Nodegroup candidate, List<Nodegroup> updating, Snapshot snapshot) {
        if (Stream.of(Source.Type.SUBNETS, Source.Type.QUOTAS, Source.Type.INSTANCE_TYPES)
                .anyMatch(type -> !snapshot.wasRead(type))) {
            return false;
        }
        List<Nodegroup> together =
                Stream.concat(Stream.of(candidate), updating.stream()).toList();
        return SubnetRoom.fitAlongside(candidate, updating, snapshot)
                && snapshot.capacity().quotas().stream()
                        .filter(quota -> surgeVcpus(candidate, quota, snapshot) > 0)
                        .allMatch(quota -> together.stream()
                                        .mapToInt(group -> surgeVcpus(group, quota, snapshot))
                                        .sum()
                                <= quota.limit() - quota.used());
    }

    /** The cluster's instances that would take places in an open reservation. */
    public static int running(String instanceType, String zone, Snapshot snapshot) {
        return (int) snapshot.kubernetes().nodes().stream()
                .filter(node -> instanceType.equals(node.labels().get(Node.INSTANCE_TYPE_LABEL))
                        && zone.equals(node.labels().get(Node.ZONE_LABEL)))
                .count();
    }

    /** With the largest of the group's types that this quota covers. */
    public static int vcpusPerNode(Nodegroup group, VcpuQuota quota, Snapshot snapshot) {
        if (group.market() != quota.market()) {
            return 0;
        }
        List<String> names =
                instanceTypesOf(group, snapshot.eks(), snapshot.kubernetes().nodes());
        return snapshot.capacity().instanceTypes().stream()
                .filter(type -> names.contains(type.name())
                        && QuotaClass.of(type.name()).equals(Optional.of(quota.quotaClass())))
                .mapToInt(InstanceType::vcpus)
                .max()
                .orElse(0);
    }

    public static int surgeVcpus(Nodegroup group, VcpuQuota quota, Snapshot snapshot) {
        return Surge.of(group, snapshot.capacity().subnets()) * vcpusPerNode(group, quota, snapshot);
    }
}
