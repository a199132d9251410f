package dev.upshift.observe;

import dev.upshift.model.Snapshot;
import dev.upshift.model.Source;
import dev.upshift.model.aws.InstanceType;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.aws.QuotaClass;
import dev.upshift.model.aws.Subnet;
import dev.upshift.model.aws.VcpuQuota;
import dev.upshift.model.kube.Compute;
import dev.upshift.model.kube.Node;
import dev.upshift.policy.Headroom;
import dev.upshift.port.Ec2Port;
import dev.upshift.port.Ports;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;

/** Reads the subnets, instance types and quotas that the cluster's nodes draw on. */
record CapacityReader(Ec2Port ec2, Reads reads) {
    static final Snapshot.Capacity NOTHING = new Snapshot.Capacity(List.of(), List.of(), List.of());

    static Snapshot.Capacity read(Ports ports, Reads reads, Snapshot.Eks eks, Snapshot.Kubernetes kubernetes) {
        return new CapacityReader(ports.ec2(), reads).read(eks, kubernetes.nodes());
    }

    Snapshot.Capacity read(Snapshot.Eks eks, List<Node> nodes) {
        Set<String> subnetIds = new TreeSet<>(eks.cluster().subnetIds());
        Set<String> typeNames = new TreeSet<>();
        Set<Ec2Port.QuotaKey> quotaKeys = new LinkedHashSet<>();
        for (Nodegroup group : eks.nodegroups()) {
            subnetIds.addAll(group.subnetIds());
            for (String type : Headroom.instanceTypesOf(group, eks, nodes)) {
                typeNames.add(type);
                QuotaClass.of(type)
                        .ifPresent(quotaClass -> quotaKeys.add(new Ec2Port.QuotaKey(quotaClass, group.market())));
            }
        }
        // Hybrid nodes are no EC2 instances, whatever their labels say.
        nodes.stream()
                .filter(node -> node.compute() != Compute.HYBRID && node.compute() != Compute.FARGATE)
                .forEach(node -> node.label(Node.INSTANCE_TYPE_LABEL).ifPresent(typeNames::add));

        Supplier<List<Subnet>> subnets = reads.start(Source.Type.SUBNETS, () -> ec2.subnets(subnetIds));
        Supplier<List<InstanceType>> types =
                reads.start(Source.Type.INSTANCE_TYPES, () -> ec2.instanceTypes(typeNames));
        Supplier<List<VcpuQuota>> quotas = reads.start(Source.Type.QUOTAS, () -> ec2.vcpuQuotas(quotaKeys));
        return new Snapshot.Capacity(subnets.get(), types.get(), quotas.get());
    }
}
