package dev.upshift.observe;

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
import dev.upshift.port.PortException;
import dev.upshift.port.Ports;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;

/** Reads the subnets, instance types and quotas that the cluster's nodes use. */
final class CapacityReader {
    static final Snapshot.Capacity NOTHING = new Snapshot.Capacity(List.of(), List.of(), List.of());

    private CapacityReader() {}

    static Snapshot.Capacity read(Ports ports, Reads reads, Snapshot.Eks eks, Snapshot.Kubernetes kubernetes) {
        Ec2Port ec2 = ports.ec2();
        List<Node> nodes = kubernetes.nodes();
        PodNetwork network = PodNetwork.of(eks.cluster(), kubernetes);
        List<EniConfig> eniConfigs = network.usesCustomNetworking()
                ? optional(ports.workloads()::eniConfigs).orElse(List.of())
                : List.of();
        Set<String> subnetIds = new TreeSet<>(eks.cluster().subnetIds());
        eniConfigs.stream().map(EniConfig::subnetId).filter(id -> !id.isEmpty()).forEach(subnetIds::add);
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

        Supplier<List<Subnet>> subnets = reads.start(Source.Type.SUBNETS, () -> subnets(ec2, subnetIds, network));
        Supplier<List<InstanceType>> types =
                reads.start(Source.Type.INSTANCE_TYPES, () -> ec2.instanceTypes(typeNames));
        Supplier<List<VcpuQuota>> quotas = reads.start(Source.Type.QUOTAS, () -> ec2.vcpuQuotas(quotaKeys));
        return new Snapshot.Capacity(subnets.get(), types.get(), quotas.get(), eniConfigs);
    }

    private static List<Subnet> subnets(Ec2Port ec2, Set<String> ids, PodNetwork network) {
        List<Subnet> subnets = new ArrayList<>(ec2.subnets(ids));
        if (network.discoversSubnets() && !subnets.isEmpty()) {
            optional(() -> ec2.discoverableSubnets(subnets.get(0).id())).orElse(List.of()).stream()
                    .filter(subnet -> !ids.contains(subnet.id()))
                    .forEach(subnets::add);
        }
        if (network.mode() == PodNetwork.Mode.PREFIXES) {
            Map<String, Integer> prefixes = optional(() ->
                            ec2.freePrefixes(subnets.stream().map(Subnet::id).toList()))
                    .orElse(Map.of());
            subnets.replaceAll(subnet -> subnet.withFreePrefixes(prefixes.get(subnet.id())));
        }
        return List.copyOf(subnets);
    }

    /**
     * The rules have a fallback for these reads, and say when they use it. So a failure is not listed as an unreadable
     * source.
     */
    private static <T> Optional<T> optional(Supplier<T> read) {
        try {
            return Optional.of(read.get());
        } catch (PortException e) {
            if (e.kind() == PortException.Kind.CREDENTIALS_EXPIRED) {
                throw e;
            }
            return Optional.empty();
        }
    }
}
