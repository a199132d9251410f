package dev.upshift.policy.network;

import dev.upshift.model.aws.ec2.InstanceType;
import dev.upshift.model.aws.ec2.Subnet;
import java.util.ArrayList;
import java.util.List;

/**
 * The addresses that the VPC CNI takes for the pods of one node, by the rules of its <a
 * href="https://github.com/aws/amazon-vpc-cni-k8s/blob/master/docs/eni-and-ip-target.md">warm pool</a>.
 *
 * @param maxPods the kubelet's limit, at which the pool stops growing
 */
record AddressPool(PodNetwork network, InstanceType.Network hardware, int maxPods) {

    /** Once the pods run and the warm pool is full. */
    List<Allocation> settled(PodLoad pods) {
        return allocations(slotsWanted(pods.pooled()), pods.branched());
    }

    /** What a new node takes as it starts, whether or not any pod comes to it: it fills one interface. */
    List<Allocation> atStart() {
        return allocations(Math.min(slotsWanted(0), slotsPerInterface()), 0);
    }

    /** The least with which these pods can start. Only the first interface can be filled one address at a time. */
    List<Allocation> least(PodLoad pods) {
        int slots = usesPrefixes() ? ceil(pods.pooled(), Subnet.ADDRESSES_PER_PREFIX) : pods.pooled();
        boolean onPrimary = slots <= slotsPerInterface() && !network.usesCustomNetworking();
        return allocations(takesWholeInterfaces() && !onPrimary ? wholeInterfaces(slots) : slots, pods.branched());
    }

    /** The settings that decide the size of the pool. */
    String describe() {
        if (network.mode() == PodNetwork.Mode.NODES_ONLY) {
            return "its pods take none";
        }
        String target = usesPrefixes() ? "WARM_PREFIX_TARGET=" + warmPrefixes() : "WARM_ENI_TARGET=" + warmInterfaces();
        return (usesPrefixes() ? "prefix delegation, " : "")
                + (hasAddressTargets()
                        ? "WARM_IP_TARGET=" + warmAddresses() + ", MINIMUM_IP_TARGET=" + minimumAddresses()
                        : target);
    }

    boolean usesPrefixes() {
        return network.modeOf(hardware) == PodNetwork.Mode.PREFIXES;
    }

    /** A slot of an interface holds one secondary address, or one prefix. */
    private int slotsWanted(int pods) {
        int perSlot = usesPrefixes() ? Subnet.ADDRESSES_PER_PREFIX : 1;
        int addresses;
        if (hasAddressTargets()) {
            addresses = Math.max(pods + warmAddresses(), minimumAddresses());
        } else {
            int spare = usesPrefixes() ? warmPrefixes() * perSlot : warmInterfaces() * slotsPerInterface();
            // With a target of 0, the pool still grows when no address is left.
            addresses = pods + Math.max(1, spare);
        }
        int slots = ceil(Math.min(addresses, Math.max(pods, maxPods)), perSlot);
        return takesWholeInterfaces() ? wholeInterfaces(slots) : slots;
    }

    private List<Allocation> allocations(int slots, int branches) {
        List<Allocation> all = new ArrayList<>();
        if (network.mode() == PodNetwork.Mode.NODES_ONLY) {
            return all;
        }
        int trunks = network.hasTrunkInterface() ? 1 : 0;
        int limit = network.number("MAX_ENI", 0);
        int interfaces = (limit > 0 ? Math.min(limit, hardware.interfaces()) : hardware.interfaces()) - trunks;
        int left = slots;
        // With custom networking, the first interface is not used for pods.
        for (int index = network.usesCustomNetworking() ? 1 : 0; index < interfaces && left > 0; index++) {
            int here = Math.min(left, slotsPerInterface());
            int own = index == 0 ? 0 : 1;
            all.add(usesPrefixes() ? new Allocation(index == 0, own, here) : new Allocation(index == 0, own + here, 0));
            left -= here;
        }
        if (trunks + branches > 0) {
            all.add(new Allocation(!network.usesCustomNetworking(), trunks + branches, 0));
        }
        return all;
    }

    private boolean takesWholeInterfaces() {
        return !usesPrefixes() && !hasAddressTargets();
    }

    private int wholeInterfaces(int slots) {
        return ceil(slots, slotsPerInterface()) * slotsPerInterface();
    }

    private int slotsPerInterface() {
        return Math.max(1, hardware.addressesPerInterface() - 1);
    }

    private boolean hasAddressTargets() {
        return warmAddresses() > 0 || minimumAddresses() > 0;
    }

    private int warmAddresses() {
        return network.number("WARM_IP_TARGET", 0);
    }

    private int minimumAddresses() {
        return network.number("MINIMUM_IP_TARGET", 0);
    }

    private int warmInterfaces() {
        return network.number("WARM_ENI_TARGET", 1);
    }

    private int warmPrefixes() {
        return network.number("WARM_PREFIX_TARGET", 1);
    }

    private static int ceil(int amount, int unit) {
        return (amount + unit - 1) / unit;
    }
}
