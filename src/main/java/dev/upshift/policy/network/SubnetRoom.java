package dev.upshift.policy.network;

import dev.upshift.model.Finding;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.RuleId;
import dev.upshift.model.Severity;
import dev.upshift.model.Source;
import dev.upshift.model.Words;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.aws.ec2.Subnet;
import dev.upshift.model.kube.EniConfig;
import dev.upshift.model.kube.Node;
import dev.upshift.model.kube.Pod;
import dev.upshift.model.snapshot.Snapshot;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Checks that the subnets have enough IP addresses for a node group's new nodes and their pods. Each subnet and each
 * zone is checked separately: free addresses in one are of no use to a node in another.
 */
public final class SubnetRoom {

    /** By the user guide's <a href="https://docs.aws.amazon.com/eks/latest/userguide/update-cluster.html">page</a>. */
    public static final int FOR_CONTROL_PLANE = 5;

    private final Snapshot snapshot;
    private final Nodegroup group;
    private final GroupNetwork network;
    private final PodLoad load;

    /** @param nodes the group's own, or those that its nodes will replace */
    public SubnetRoom(Snapshot snapshot, Nodegroup group, List<Node> nodes, Function<Node, List<Pod>> podsOn) {
        this.snapshot = snapshot;
        this.group = group;
        network = new GroupNetwork(snapshot, group, nodes, podsOn);
        load = network.averageLoad();
    }

    public static SubnetRoom of(Nodegroup group, Snapshot snapshot) {
        return replacing(group.name(), group, snapshot);
    }

    /** For a group whose nodes will take over the pods of another. */
    public static SubnetRoom replacing(String old, Nodegroup group, Snapshot snapshot) {
        List<Node> nodes = snapshot.kubernetes().nodesOf(old);
        Map<String, List<Pod>> pods = new HashMap<>();
        nodes.forEach(node -> pods.put(node.name(), new ArrayList<>()));
        snapshot.kubernetes()
                .pods()
                .forEach(pod -> Optional.ofNullable(pods.get(pod.node())).ifPresent(there -> there.add(pod)));
        return new SubnetRoom(snapshot, group, nodes, node -> pods.getOrDefault(node.name(), List.of()));
    }

    /** Whether a group's surge fits, warm pools included, when the others have launched all of theirs. */
    public static boolean fitAlongside(Nodegroup candidate, List<Nodegroup> others, Snapshot snapshot) {
        List<Subnet> subnets = snapshot.capacity().subnets();
        FreeAddresses free = lessControlPlane(snapshot);
        others.forEach(other -> of(other, snapshot).zonesShortOfWarmPools(Surge.of(other, subnets), free));
        return of(candidate, snapshot)
                .zonesShortOfWarmPools(Surge.of(candidate, subnets), free)
                .isEmpty();
    }

    /** What one new node takes in the end, its own address included. */
    public int perNode() {
        return 1
                + network.pool().settled(load).stream()
                        .mapToInt(Allocation::size)
                        .sum();
    }

    /** The zones in which so many new nodes would lack addresses for themselves, their pods or their warm pools. */
    public List<String> zonesShortOf(int count) {
        return zonesShortOfWarmPools(count, lessControlPlane(snapshot));
    }

    /** A blocker if the group, or an ENIConfig that its nodes select, names a subnet that was deleted. */
    public Optional<Finding> missingSubnets(ObjectRef about) {
        List<String> gone = Stream.concat(
                        group.subnetIds().stream(),
                        network.zones().stream()
                                .filter(zone -> !network.nodesIn(zone).isEmpty())
                                .flatMap(zone -> network.eniConfigIn(zone).stream())
                                .map(EniConfig::subnetId))
                .filter(id -> !id.isEmpty() && subnet(id).isEmpty())
                .toList();
        if (gone.isEmpty() || !snapshot.wasRead(Source.Type.SUBNETS)) {
            return Optional.empty();
        }
        return Optional.of(Finding.blocker(RuleId.NODEGROUP_SUBNET_MISSING)
                .about(about)
                .from(Source.of(Source.Type.SUBNETS))
                .saying(
                        "The new nodes of node group %s need subnets that no longer exist: %s."
                                .formatted(group.name(), String.join(", ", gone)),
                        group.subnetIds().contains(gone.get(0))
                                ? "A node group's subnets cannot be changed. Create a node group in existing subnets, then use 'upshift plan retire-nodegroup'."
                                : "Name an existing subnet of the same zone in the ENIConfig."));
    }

    /**
     * A blocker if some of so many new nodes could not launch or start their pods, and a warning if only their warm
     * pools would not fit.
     *
     * @param doing what launches them, as the subject of a sentence
     * @param otherwise sentences that add to the fix
     */
    public List<Finding> beforeLaunching(int count, ObjectRef about, String doing, String otherwise) {
        if (count <= 0 || network.zones().isEmpty() || !snapshot.wasRead(Source.Type.SUBNETS)) {
            return List.of();
        }
        List<String> starved = starvedZones(count);
        List<String> zones = starved.isEmpty() ? zonesShortOf(count) : starved;
        if (zones.isEmpty()) {
            return unknown(about).stream().toList();
        }
        String outcome = starved.isEmpty()
                ? "Pods may wait for an IP address until old nodes are terminated."
                : "New nodes would fail to launch there, or to start their pods.";
        if (starved.isEmpty()
                && zonesShortOfWarmPools(count, new FreeAddresses(snapshot)).isEmpty()) {
            outcome = "That leaves fewer than the %d that the control plane needs in the same subnet."
                    .formatted(FOR_CONTROL_PLANE);
        }
        String nodes = Words.count(shareOf(count), "node");
        String addresses = perNode() > 1 ? "about " + perNode() + " addresses" : "one address";
        String pool = perNode() > 1 ? ", or make the VPC CNI's warm pool smaller with WARM_IP_TARGET." : ".";
        return List.of(Finding.of(RuleId.SURGE_ADDRESSES, starved.isEmpty() ? Severity.WARNING : Severity.BLOCKER)
                .about(about)
                .from(Source.of(Source.Type.SUBNETS))
                .saying(
                        "%s launches up to %s in each zone, and each takes %s (%s). %s %s"
                                .formatted(
                                        doing, nodes, addresses, network.pool().describe(), describe(zones), outcome),
                        "Free up IP addresses in those subnets" + pool + otherwise));
    }

    /** What stops these pods from getting addresses on the group's nodes, if they are spread evenly over them. */
    public Optional<String> shortageFor(List<Pod> arriving, int missingNodes) {
        if (!snapshot.wasRead(Source.Type.SUBNETS)) {
            return Optional.empty();
        }
        int present = network.zones().stream()
                .mapToInt(zone -> network.nodesIn(zone).size())
                .sum();
        PodLoad share = PodLoad.of(arriving).spreadOver(present + missingNodes);
        FreeAddresses free = new FreeAddresses(snapshot);
        List<String> zones = network.zones().stream()
                .filter(zone -> !network.nodesIn(zone).stream()
                                .allMatch(node -> network.allocate(
                                        growth(network.loadOf(node), share), zone, network.subnetsIn(zone), free))
                        || !start(shareOf(missingNodes), share, zone, free))
                .toList();
        return zones.isEmpty() ? Optional.empty() : Optional.of(describe(zones));
    }

    /** The first pods to arrive are served from the warm pool that the node has. */
    private List<Allocation> growth(PodLoad now, PodLoad more) {
        List<Allocation> held = network.pool().settled(now);
        List<Allocation> needed = network.pool().least(now.plus(more));
        int addresses = total(needed, Allocation::addresses) - total(held, Allocation::addresses);
        int prefixes = total(needed, Allocation::prefixes) - total(held, Allocation::prefixes);
        Allocation extra = new Allocation(false, Math.max(more.branched(), addresses), Math.max(0, prefixes));
        return extra.size() == 0 ? List.of() : List.of(extra);
    }

    private static int total(List<Allocation> allocations, ToIntFunction<Allocation> part) {
        return allocations.stream().mapToInt(part).sum();
    }

    /**
     * EKS goes on only when every zone that has a node has a new one. Auto Scaling launches elsewhere what the other
     * zones cannot take, so these matter only if all of them together are too small.
     */
    private List<String> starvedZones(int count) {
        FreeAddresses free = new FreeAddresses(snapshot);
        List<String> starved = network.zones().stream()
                .filter(zone -> !network.nodesIn(zone).isEmpty() && !start(shareOf(count), load, zone, free))
                .toList();
        FreeAddresses forNodes = new FreeAddresses(snapshot);
        int launchable = network.zones().stream()
                .mapToInt(zone -> network.launch(count, zone, forNodes).size())
                .sum();
        return starved.isEmpty() && launchable < count ? List.copyOf(network.zones()) : starved;
    }

    /** Whether the last of the new nodes can still start its pods, when the others have taken what they start with. */
    private boolean start(int count, PodLoad pods, String zone, FreeAddresses free) {
        List<String> launched = network.launch(count, zone, free);
        AddressPool pool = network.pool();
        return (count == 0 || !launched.isEmpty())
                && IntStream.range(0, launched.size())
                        .allMatch(index -> network.allocate(
                                index == launched.size() - 1 ? pool.least(pods) : pool.atStart(),
                                zone,
                                List.of(launched.get(index)),
                                free));
    }

    private List<String> zonesShortOfWarmPools(int count, FreeAddresses free) {
        List<Allocation> settled = network.pool().settled(load);
        List<String> lacking = new ArrayList<>();
        for (String zone : network.zones()) {
            List<String> launched = network.launch(shareOf(count), zone, free);
            long served = launched.stream()
                    .filter(subnet -> network.allocate(settled, zone, List.of(subnet), free))
                    .count();
            if (served < shareOf(count)) {
                lacking.add(zone);
            }
        }
        return lacking;
    }

    /** Auto Scaling spreads new instances evenly over the zones. */
    private int shareOf(int count) {
        int zones = Math.max(1, network.zones().size());
        return (count + zones - 1) / zones;
    }

    /** EKS makes new network interfaces for the control plane whenever it replaces an API server. */
    private static FreeAddresses lessControlPlane(Snapshot snapshot) {
        FreeAddresses free = new FreeAddresses(snapshot);
        snapshot.cluster().subnetIds().forEach(id -> free.holdBack(id, FOR_CONTROL_PLANE));
        return free;
    }

    private Optional<Finding> unknown(ObjectRef about) {
        Finding.Builder note =
                Finding.of(RuleId.POD_ADDRESSES_UNKNOWN, Severity.INFO).about(about);
        List<String> unplaced =
                network.zones().stream().filter(network::isPodSubnetUnknown).toList();
        if (!unplaced.isEmpty()) {
            return Optional.of(
                    note.saying(
                            "The pods of node group %s use custom networking, and their ENIConfig in %s is not known, so their addresses were not counted."
                                    .formatted(group.name(), String.join(", ", unplaced)),
                            "Allow 'list eniconfigs.crd.k8s.amazonaws.com' and take a new snapshot, or check those subnets yourself."));
        }
        boolean blocksUnread = network.pool().usesPrefixes()
                && network.zones().stream()
                        .flatMap(this::subnetsUsedIn)
                        .anyMatch(subnet -> subnet.freePrefixes() == null);
        return blocksUnread
                ? Optional.of(note.saying(
                        "The nodes of node group %s need whole /28 blocks. Its subnets have enough addresses, but it is not known how fragmented they are."
                                .formatted(group.name()),
                        "Allow ec2:DescribeNetworkInterfaces and take a new snapshot."))
                : Optional.empty();
    }

    private String describe(List<String> zones) {
        return zones.stream()
                .map(zone -> subnetsUsedIn(zone)
                        .map(this::describe)
                        .collect(Collectors.joining(" and ", "In " + zone + ", ", ".")))
                .collect(Collectors.joining(" "));
    }

    private String describe(Subnet subnet) {
        return subnet.id() + " has " + subnet.freeAddresses() + " free"
                + (network.pool().usesPrefixes()
                        ? " (whole /28 blocks: " + FreeAddresses.prefixesIn(subnet) + ")"
                        : "");
    }

    private Stream<Subnet> subnetsUsedIn(String zone) {
        List<String> own = network.subnetsIn(zone);
        return Stream.concat(own.stream(), network.podSubnets(zone, own).stream())
                .distinct()
                .flatMap(id -> subnet(id).stream());
    }

    private Optional<Subnet> subnet(String id) {
        return snapshot.capacity().subnets().stream()
                .filter(subnet -> subnet.id().equals(id))
                .findFirst();
    }
}
