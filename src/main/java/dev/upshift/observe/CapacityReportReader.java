package dev.upshift.observe;

import static java.util.stream.Collectors.toSet;

import dev.upshift.model.Source;
import dev.upshift.model.UnreadableSource;
import dev.upshift.model.aws.CapacityType;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.aws.ec2.InstanceType;
import dev.upshift.model.aws.ec2.QuotaClass;
import dev.upshift.model.aws.ec2.Subnet;
import dev.upshift.model.aws.ec2.TypeOffering;
import dev.upshift.model.aws.ec2.VcpuQuota;
import dev.upshift.model.kube.Node;
import dev.upshift.model.snapshot.CapacityReport;
import dev.upshift.model.snapshot.Snapshot;
import dev.upshift.policy.network.Headroom;
import dev.upshift.policy.network.SubnetRoom;
import dev.upshift.policy.network.Surge;
import dev.upshift.port.QuotasPort;
import dev.upshift.port.ReadPorts;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads where instance types are offered, and how much of their vCPU quotas is left. */
public record CapacityReportReader(ReadPorts ports, Snapshot snapshot) {
    private record Wanted(@Nullable Nodegroup group, String type) {
        CapacityType market() {
            return group == null ? CapacityType.ON_DEMAND : group.market();
        }

        Optional<QuotasPort.QuotaKey> quota() {
            return QuotaClass.of(type).map(quotaClass -> new QuotasPort.QuotaKey(quotaClass, market()));
        }
    }

    /** @param patterns such as {@code g6.*}; with none, the types of the cluster's node groups */
    public CapacityReport read(List<String> patterns) {
        try (Reads reads = Reads.of(ports)) {
            List<Node> nodes = snapshot.kubernetes().nodes();
            List<Wanted> ofGroups = snapshot.eks().nodegroups().stream()
                    .flatMap(group -> Headroom.instanceTypesOf(group, snapshot.eks(), nodes).stream()
                            .map(type -> new Wanted(group, type)))
                    .toList();
            List<String> asked = patterns.isEmpty()
                    ? ofGroups.stream().map(Wanted::type).distinct().toList()
                    : patterns;
            List<TypeOffering> offerings = asked.isEmpty()
                    ? List.of()
                    : reads.start(Source.Type.TYPE_OFFERINGS, () -> ports.ec2().offerings(asked))
                            .get();
            List<Wanted> wanted = patterns.isEmpty()
                    ? ofGroups
                    : offerings.stream()
                            .map(TypeOffering::instanceType)
                            .distinct()
                            .sorted()
                            .map(type -> new Wanted(null, type))
                            .toList();
            List<String> names = wanted.stream().map(Wanted::type).distinct().toList();
            List<InstanceType> types = reads.start(
                            Source.Type.INSTANCE_TYPES, () -> ports.ec2().instanceTypes(names))
                    .get();
            Set<QuotasPort.QuotaKey> keys =
                    wanted.stream().flatMap(one -> one.quota().stream()).collect(toSet());
            List<VcpuQuota> quotas = reads.start(
                            Source.Type.QUOTAS, () -> ports.quotas().vcpuQuotas(keys))
                    .get();
            List<CapacityReport.Entry> entries = wanted.stream()
                    .flatMap(one -> types.stream()
                            .filter(type -> type.name().equals(one.type()))
                            .map(type -> entry(one, type, offerings, quotas)))
                    .toList();
            Stream<UnreadableSource> missed = snapshot
                    .unreadOf(
                            Source.Type.NODEGROUPS,
                            Source.Type.SUBNETS,
                            Source.Type.LAUNCH_TEMPLATES,
                            Source.Type.NODES)
                    .stream();
            return new CapacityReport(
                    entries,
                    List.of(),
                    List.of(),
                    Stream.concat(missed, reads.unread().stream()).toList());
        }
    }

    private CapacityReport.Entry entry(
            Wanted wanted, InstanceType type, List<TypeOffering> offerings, List<VcpuQuota> quotas) {
        Nodegroup group = wanted.group();
        List<Subnet> subnets = snapshot.capacity().subnets();
        List<String> zones = offerings.stream()
                .filter(offering -> offering.instanceType().equals(type.name()))
                .map(TypeOffering::zone)
                .filter(zone ->
                        group == null || snapshot.capacity().zonesOf(group).contains(zone))
                .distinct()
                .sorted()
                .toList();
        VcpuQuota quota = quotas.stream()
                .filter(found ->
                        wanted.quota().equals(Optional.of(new QuotasPort.QuotaKey(found.quotaClass(), found.market()))))
                .findFirst()
                .orElse(null);
        SubnetRoom room = group == null ? null : SubnetRoom.of(group, snapshot);
        int surge = group == null ? 0 : Surge.of(group, subnets);
        String name = group == null ? null : group.name();
        String code = wanted.quota()
                .flatMap(key -> key.quotaClass().code(key.market()))
                .orElse(null);
        Integer perNode = room == null ? null : room.perNode();
        List<String> shortOf = room == null ? List.of() : room.zonesShortOf(surge);
        return new CapacityReport.Entry(name, type, wanted.market(), zones, quota, code, surge, perNode, shortOf);
    }
}
