package dev.upshift.policy.network;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElseGet;

import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.aws.ec2.InstanceType;
import dev.upshift.model.aws.ec2.Subnet;
import dev.upshift.model.kube.EniConfig;
import dev.upshift.model.kube.Node;
import dev.upshift.model.kube.Pod;
import dev.upshift.model.snapshot.Snapshot;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Models the subnets from which the nodes of one managed node group, and their pods, get IP addresses. */
final class GroupNetwork {
    private static final Allocation NODE_ADDRESS = new Allocation(true, 1, 0);
    private static final int DEFAULT_MAX_PODS = 110;

    /**
     * For a snapshot that does not have the limits of an instance type: those of most current types, by the most vCPUs
     * that have them.
     */
    private static final NavigableMap<Integer, InstanceType.Network> USUAL_LIMITS = new TreeMap<>(Map.of(
            2,
            new InstanceType.Network(3, 10, true),
            8,
            new InstanceType.Network(4, 15, true),
            48,
            new InstanceType.Network(8, 30, true),
            Integer.MAX_VALUE,
            new InstanceType.Network(15, 50, true)));

    private final Snapshot snapshot;
    private final PodNetwork network;
    private final Nodegroup group;
    private final List<Node> nodes;
    private final Map<String, List<Pod>> podsByNode;
    private final SortedMap<String, List<String>> subnetsByZone = new TreeMap<>();
    private final Map<String, List<Node>> nodesByZone;
    private final AddressPool pool;

    /** @param nodes the group's own, or those that its nodes will replace */
    GroupNetwork(Snapshot snapshot, Nodegroup group, List<Node> nodes, Function<Node, List<Pod>> podsOn) {
        this.snapshot = snapshot;
        this.group = group;
        this.nodes = nodes;
        network = PodNetwork.of(snapshot);
        nodesByZone = nodes.stream()
                .collect(Collectors.groupingBy(
                        node -> node.label(Node.ZONE_LABEL).orElse("")));
        podsByNode = nodes.stream().collect(Collectors.toMap(Node::name, podsOn, (first, second) -> first));
        snapshot.capacity()
                .subnetsOf(group)
                .forEach(subnet -> subnetsByZone
                        .computeIfAbsent(subnet.zone(), unused -> new ArrayList<>())
                        .add(subnet.id()));
        pool = new AddressPool(
                network,
                hardware(),
                nodes.stream().mapToInt(Node::maxPods).max().orElse(DEFAULT_MAX_PODS));
    }

    /** Of the group's types, the one whose interfaces take the most addresses. */
    private InstanceType.Network hardware() {
        List<String> names = Headroom.instanceTypesOf(group, snapshot.eks(), nodes);
        Stream<String> running = nodes.stream().flatMap(node -> node.label(Node.INSTANCE_TYPE_LABEL).stream());
        return largest(names)
                .or(() -> largest(running.distinct().toList()))
                .orElse(USUAL_LIMITS.firstEntry().getValue());
    }

    private Optional<InstanceType.Network> largest(List<String> names) {
        return snapshot.capacity().instanceTypes().stream()
                .filter(type -> names.contains(type.name()))
                .map(type -> requireNonNullElseGet(
                        type.network(),
                        () -> requireNonNull(USUAL_LIMITS.ceilingEntry(type.vcpus()))
                                .getValue()))
                .max(Comparator.comparingInt(InstanceType.Network::addressesPerInterface));
    }

    AddressPool pool() {
        return pool;
    }

    Set<String> zones() {
        return subnetsByZone.keySet();
    }

    List<String> subnetsIn(String zone) {
        return subnetsByZone.getOrDefault(zone, List.of());
    }

    List<Node> nodesIn(String zone) {
        return nodesByZone.getOrDefault(zone, List.of());
    }

    PodLoad loadOf(Node node) {
        return PodLoad.of(podsByNode.getOrDefault(node.name(), List.of()));
    }

    /** Pods may move to any zone, so each new node is expected to get an equal share. */
    PodLoad averageLoad() {
        return nodes.stream()
                .map(this::loadOf)
                .reduce(new PodLoad(0, 0), PodLoad::plus)
                .spreadOver(nodes.size());
    }

    /** Takes the addresses of as many of these nodes as have one, and gives the subnet of each. */
    List<String> launch(int count, String zone, FreeAddresses free) {
        return IntStream.range(0, count)
                .mapToObj(unused -> free.take(NODE_ADDRESS, subnetsIn(zone)))
                .flatMap(Optional::stream)
                .toList();
    }

    /** False if some of the addresses are not available. Pods whose subnet is unknown are assumed to have room. */
    boolean allocate(List<Allocation> wanted, String zone, List<String> nodeSubnets, FreeAddresses free) {
        if (isPodSubnetUnknown(zone)) {
            return true;
        }
        List<String> sources = podSubnets(zone, nodeSubnets);
        List<String> own = sources.stream().filter(nodeSubnets::contains).toList();
        return wanted.stream()
                .allMatch(allocation ->
                        (allocation.primary() && free.take(allocation, own).isPresent())
                                || free.take(allocation, sources).isPresent());
    }

    boolean isPodSubnetUnknown(String zone) {
        return network.usesCustomNetworking() && eniConfigIn(zone).isEmpty();
    }

    /** The subnets that the pods of a node in one of {@code nodeSubnets} may get addresses from. */
    List<String> podSubnets(String zone, List<String> nodeSubnets) {
        if (network.usesCustomNetworking()) {
            return eniConfigIn(zone).map(EniConfig::subnetId).stream().toList();
        }
        return snapshot.capacity().subnets().stream()
                .filter(subnet -> subnet.zone().equals(zone) && subnet.cniRole() != Subnet.CniRole.EXCLUDED)
                .filter(subnet -> nodeSubnets.contains(subnet.id())
                        || (subnet.cniRole() == Subnet.CniRole.DISCOVERED && network.discoversSubnets()))
                .map(Subnet::id)
                .toList();
    }

    /** A node can also select one by an annotation, which a snapshot lacks. The zone's only ENIConfig is then the one. */
    Optional<EniConfig> eniConfigIn(String zone) {
        List<EniConfig> configs = snapshot.capacity().eniConfigs();
        String selected = nodesIn(zone).stream()
                .findFirst()
                .flatMap(node -> network.eniConfigOf(node.labels()))
                .orElse(zone);
        List<EniConfig> inZone = configs.stream()
                .filter(config -> snapshot.capacity().subnets().stream()
                        .anyMatch(subnet -> subnet.id().equals(config.subnetId())
                                && subnet.zone().equals(zone)))
                .toList();
        return configs.stream()
                .filter(config -> config.name().equals(selected))
                .findFirst()
                .or(() -> inZone.size() == 1 ? Optional.of(inZone.get(0)) : Optional.empty());
    }
}
