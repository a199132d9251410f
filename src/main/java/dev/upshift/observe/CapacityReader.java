package dev.upshift.observe;

import static dev.upshift.port.PortException.ifReadable;

import dev.upshift.model.Source;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.aws.ec2.InstanceType;
import dev.upshift.model.aws.ec2.QuotaClass;
import dev.upshift.model.aws.ec2.Subnet;
import dev.upshift.model.aws.ec2.VcpuQuota;
import dev.upshift.model.kube.Compute;
import dev.upshift.model.kube.EniConfig;
import dev.upshift.model.kube.Node;
import dev.upshift.model.snapshot.Snapshot;
import dev.upshift.policy.network.Headroom;
import dev.upshift.policy.network.PodNetwork;
import dev.upshift.port.Ec2Port;
import dev.upshift.port.QuotasPort;
import dev.upshift.port.ReadPorts;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;

/**
 * Reads the subnets, instance types and quotas that the cluster's nodes use. The rules have a fallback for ENIConfigs,
 * discovered subnets and free prefixes, and say when they use it, so those are never listed as unreadable sources.
 */
final class CapacityReader {
    static final Snapshot.Capacity NOTHING = new Snapshot.Capacity(List.of(), List.of(), List.of());

    private CapacityReader() {}

    static Snapshot.Capacity read(ReadPorts ports, Reads reads, Snapshot.Eks eks, Snapshot.Kubernetes kubernetes) {
        Ec2Port ec2 = ports.ec2();
        List<Node> nodes = kubernetes.nodes();
        PodNetwork network = PodNetwork.of(eks.cluster(), kubernetes);
        List<EniConfig> eniConfigs = network.usesCustomNetworking()
                ? ifReadable(ports.kube()::eniConfigs).orElse(List.of())
                : List.of();
        Set<String> subnetIds = new TreeSet<>(eks.cluster().subnetIds());
        eniConfigs.stream().map(EniConfig::subnetId).filter(id -> !id.isEmpty()).forEach(subnetIds::add);
        Set<String> typeNames = new TreeSet<>();
        Set<QuotasPort.QuotaKey> quotaKeys = new LinkedHashSet<>();
        for (Nodegroup group : eks.nodegroups()) {
            subnetIds.addAll(group.subnetIds());
            for (String type : Headroom.instanceTypesOf(group, eks, nodes)) {
                typeNames.add(type);
                QuotaClass.of(type)
                        .ifPresent(quotaClass -> quotaKeys.add(new QuotasPort.QuotaKey(quotaClass, group.market())));
            }
        }
        // Hybrid nodes are no EC2 instances, whatever their labels say.
        nodes.stream()
                .filter(node -> node.compute() != Compute.HYBRID && node.compute() != Compute.FARGATE)
                .forEach(node -> node.label(Node.INSTANCE_TYPE_LABEL).ifPresent(typeNames::add));

        Supplier<List<Subnet>> subnets = reads.start(Source.Type.SUBNETS, () -> subnets(ec2, subnetIds, network));
        Supplier<List<InstanceType>> types =
                reads.start(Source.Type.INSTANCE_TYPES, () -> ec2.instanceTypes(typeNames));
        Supplier<List<VcpuQuota>> quotas =
                reads.start(Source.Type.QUOTAS, () -> ports.quotas().vcpuQuotas(quotaKeys));
        return new Snapshot.Capacity(subnets.get(), types.get(), quotas.get(), eniConfigs);
    }

    private static List<Subnet> subnets(Ec2Port ec2, Set<String> ids, PodNetwork network) {
        List<Subnet> subnets = new ArrayList<>(ec2.subnets(ids));
        if (network.discoversSubnets() && !subnets.isEmpty()) {
            ifReadable(() -> ec2.discoverableSubnets(subnets.get(0).id())).orElse(List.of()).stream()
                    .filter(subnet -> !ids.contains(subnet.id()))
                    .forEach(subnets::add);
        }
        if (network.mode() == PodNetwork.Mode.PREFIXES) {
            Map<String, Integer> prefixes = ifReadable(() ->
                            ec2.freePrefixes(subnets.stream().map(Subnet::id).toList()))
                    .orElse(Map.of());
            subnets.replaceAll(subnet -> subnet.withFreePrefixes(prefixes.get(subnet.id())));
        }
        return List.copyOf(subnets);
    }
}
