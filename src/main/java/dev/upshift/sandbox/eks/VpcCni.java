package dev.upshift.sandbox.eks;

import dev.upshift.model.DefaultAddon;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.aws.Status;
import dev.upshift.model.aws.ec2.InstanceType;
import dev.upshift.model.aws.ec2.Subnet;
import dev.upshift.model.kube.Node;
import dev.upshift.model.kube.Pod;
import dev.upshift.model.kube.PodSpec;
import dev.upshift.sandbox.fleet.AddonWorkload;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;

/**
 * The VPC CNI on the nodes of the managed groups. It grows a node's pool one request at a time, as ipamd does, and takes
 * what it gets out of the subnets. A new node asks for the addresses of an average node of its group.
 */
final class VpcCni {
    private static final int BLOCK = Subnet.ADDRESSES_PER_PREFIX;
    private static final int DEFAULT_MAX_PODS = 110;
    private static final Set<ObjectRef> ALWAYS_ON_HOST =
            Set.of(DefaultAddon.VPC_CNI.workload(), DefaultAddon.KUBE_PROXY.workload());

    private final Account account;
    private final Machines machines;
    private final Map<String, String> environment = new HashMap<>();
    private final boolean takesAddresses;

    /** What one network interface holds. {@code slots} counts its secondary addresses or its prefixes. */
    record Held(String subnetId, int addresses, int prefixes, int slots) {}

    /** The pool of one node, and the pods that it is sized for. */
    record Pool(int pods, int branches, List<Held> interfaces) {}

    VpcCni(Account account, Machines machines) {
        this.account = account;
        this.machines = machines;
        Optional<AddonWorkload> cni = account.fleet.addon(DefaultAddon.VPC_CNI.addonName());
        cni.stream()
                .flatMap(addon -> addon.settings().stream())
                .filter(setting -> setting.value().isValueNode())
                .forEach(setting ->
                        environment.put(setting.path(), setting.value().asString()));
        takesAddresses = cni.isPresent() && !account.cluster.ipv6() && !isOn("ENABLE_IPv6");
    }

    /** Works out what the group's running nodes hold. The subnets' free addresses allow for that already. */
    void adopt(String group) {
        List<Instance> instances = machines.of(group);
        List<Pod> all = instances.stream()
                .flatMap(instance -> account.fleet.podsOn(instance.name()).stream())
                .toList();
        // Beside another CNI, aws-node is kept off the nodes.
        boolean runsHere = all.isEmpty()
                || all.stream().anyMatch(pod -> DefaultAddon.VPC_CNI.workload().equals(pod.controller()));
        for (Instance instance : instances) {
            if (instance.stage() != Instance.Stage.BOOTING && !account.pools.containsKey(instance.name()) && runsHere) {
                List<Pod> pods = account.fleet.podsOn(instance.name()).stream()
                        .filter(pod -> pod.isActive()
                                && !pod.spec().has(PodSpec.Mark.HOST_NETWORK)
                                && !ALWAYS_ON_HOST.contains(pod.controllerOrSelf()))
                        .toList();
                int branches = (int) pods.stream()
                        .filter(pod -> pod.spec().has(PodSpec.Mark.BRANCH_INTERFACE))
                        .count();
                Ipamd ipamd = new Ipamd(instance, new Pool(pods.size() - branches, branches, List.of()), false);
                ipamd.fill(Integer.MAX_VALUE);
            }
        }
    }

    /** False while the node lacks the addresses for its pods. It keeps what it has got. */
    boolean start(Instance instance) {
        List<Instance> peers = peersOf(instance);
        List<Pool> siblings = peers.stream()
                .flatMap(other -> Stream.ofNullable(account.pools.get(other.name())))
                .toList();
        boolean otherCni =
                siblings.isEmpty() && peers.stream().anyMatch(other -> other.stage() != Instance.Stage.BOOTING);
        if (otherCni) {
            return true;
        }
        Pool pool = account.pools.getOrDefault(
                instance.name(), new Pool(average(siblings, Pool::pods), average(siblings, Pool::branches), List.of()));
        Ipamd ipamd = new Ipamd(instance, pool, true);
        // The pods of the first node that is drained must be able to start even on the node that came last in its zone.
        boolean last = machines.of(instance.group()).stream()
                .noneMatch(other -> other.stage() == Instance.Stage.BOOTING
                        && !other.equals(instance)
                        && !account.pools.containsKey(other.name())
                        && machines.zoneOf(other).equals(machines.zoneOf(instance)));
        int pods = last ? pool.pods() : 0;
        ipamd.fill(pods);
        return ipamd.serves(pods);
    }

    /**
     * Returns the instances of its node group and of any equivalent one, because a replacement node group takes over
     * the pods of the original.
     */
    private List<Instance> peersOf(Instance instance) {
        Nodegroup own = Objects.requireNonNull(account.nodegroups.get(instance.group()));
        boolean isNew = own.status() == Status.CREATING;
        return account.nodegroups.values().stream()
                .filter(group -> group.equals(own)
                        || (isNew
                                && group.labels().equals(own.labels())
                                && group.taints().equals(own.taints())
                                && group.scaling().max() == own.scaling().max()))
                .flatMap(group -> machines.of(group.name()).stream())
                .toList();
    }

    /** Fills the warm pool of a node that has started, as far as the subnets allow. */
    void warm(Instance instance) {
        Optional.ofNullable(account.pools.get(instance.name()))
                .ifPresent(pool -> new Ipamd(instance, pool, true).fill(Integer.MAX_VALUE));
    }

    private static int average(List<Pool> pools, ToIntFunction<Pool> part) {
        return (int) Math.ceil(pools.stream().mapToInt(part).average().orElse(0));
    }

    private boolean isOn(String variable) {
        return Boolean.parseBoolean(environment.get("env." + variable));
    }

    private int number(String variable, int otherwise) {
        String text = environment.getOrDefault("env." + variable, "");
        return text.matches("\\d{1,6}") ? Integer.parseInt(text) : otherwise;
    }

    /** The daemon on one node. */
    private final class Ipamd {
        private final Instance instance;
        private final Pool pool;
        private final boolean charged;
        private final List<Held> interfaces;
        private final InstanceType.Network hardware;
        private final boolean custom = isOn("AWS_VPC_K8S_CNI_CUSTOM_NETWORK_CFG");
        private final boolean prefixes;
        private final List<String> sources;
        private boolean refused;

        /** @param charged false for a node that ran before the sandbox looked */
        Ipamd(Instance instance, Pool pool, boolean charged) {
            this.instance = instance;
            this.pool = pool;
            this.charged = charged;
            interfaces = new ArrayList<>(pool.interfaces());
            hardware = machines.networkOf(instance);
            prefixes = isOn("ENABLE_PREFIX_DELEGATION") && hardware.prefixes();
            sources = sources();
        }

        /** Grows the pool until it serves so many pods or meets its targets. */
        void fill(int pods) {
            if (takesAddresses && !sources.isEmpty()) {
                if (interfaces.isEmpty()) {
                    attachFirst();
                }
                // A node fills one interface before any pod has come to it.
                growTo(0, (hardware.addressesPerInterface() - 1) * (prefixes ? BLOCK : 1));

                growTo(pool.pods(), pods);
            }
            account.pools.put(instance.name(), new Pool(pool.pods(), pool.branches(), List.copyOf(interfaces)));
        }

        private void growTo(int running, int most) {
            boolean grew = !refused;
            while (grew && shortfall(running) > 0 && capacity() < most) {
                grew = grow(shortfall(running));
            }
        }

        /** A pool that is small only because the instance has no more interfaces is not the subnet's fault. */
        boolean serves(int pods) {
            return !refused || (!interfaces.isEmpty() && capacity() >= pods);
        }

        /** The trunk and branch interfaces of security groups for pods are booked with the first one. */
        private void attachFirst() {
            int extra = (isOn("ENABLE_POD_ENI") ? 1 : 0) + pool.branches();
            String subnet = custom ? sources.get(0) : instance.subnetId();
            refused = !take(subnet, extra, 0);
            if (!refused) {
                interfaces.add(new Held(subnet, extra, 0, 0));
            }
        }

        private boolean grow(int shortfall) {
            int most = hardware.addressesPerInterface() - 1;
            int wanted = Math.min(most, ceil(shortfall, prefixes ? BLOCK : 1));
            if (!prefixes && !hasAddressTargets()) {
                wanted = most;
            }
            for (int index = custom ? 1 : 0; index < interfaces.size(); index++) {
                Held held = interfaces.get(index);
                int room = Math.min(wanted, most - held.slots());
                if (room > 0 && sources.contains(held.subnetId()) && (assign(index, room) || assign(index, 1))) {
                    return true;
                }
            }
            return attach(wanted);
        }

        /** A further interface is created with all its addresses, or not at all. */
        private boolean attach(int wanted) {
            int limit = number("MAX_ENI", 0) > 0
                    ? Math.min(number("MAX_ENI", 0), hardware.interfaces())
                    : hardware.interfaces();
            if (interfaces.size() >= limit - (isOn("ENABLE_POD_ENI") ? 1 : 0)) {
                return false;
            }
            for (String subnet : sources) {
                Held added = new Held(subnet, 1 + (prefixes ? 0 : wanted), prefixes ? wanted : 0, wanted);
                if (take(subnet, added.addresses(), added.prefixes())) {
                    return interfaces.add(added);
                }
            }
            refused = true;
            return false;
        }

        private boolean assign(int index, int slots) {
            Held held = interfaces.get(index);
            int addresses = prefixes ? 0 : slots;
            if (!take(held.subnetId(), addresses, slots - addresses)) {
                return false;
            }
            interfaces.set(
                    index,
                    new Held(
                            held.subnetId(),
                            held.addresses() + addresses,
                            held.prefixes() + slots - addresses,
                            held.slots() + slots));
            return true;
        }

        private boolean take(String subnetId, int addresses, int blocks) {
            return !charged || machines.takeAddresses(subnetId, addresses, blocks);
        }

        private int capacity() {
            return interfaces.stream().mapToInt(Held::slots).sum() * (prefixes ? BLOCK : 1);
        }

        /** The addresses that the pool lacks to meet its targets. */
        private int shortfall(int pods) {
            int maxPods = account.fleet.node(instance.name()).map(Node::maxPods).orElse(DEFAULT_MAX_PODS);
            int spare = prefixes
                    ? number("WARM_PREFIX_TARGET", 1) * BLOCK
                    : number("WARM_ENI_TARGET", 1) * (hardware.addressesPerInterface() - 1);

            int target = hasAddressTargets()
                    ? Math.max(pods + number("WARM_IP_TARGET", 0), number("MINIMUM_IP_TARGET", 0))
                    : pods + Math.max(1, spare);
            return Math.min(target, maxPods) - capacity();
        }

        private boolean hasAddressTargets() {
            return number("WARM_IP_TARGET", 0) + number("MINIMUM_IP_TARGET", 0) > 0;
        }

        /** The subnets that pods may get addresses from, the roomiest first. Empty if the sandbox does not know them. */
        private List<String> sources() {
            String zone = machines.zoneOf(instance);
            boolean discovers = !"false".equals(environment.get("env.ENABLE_SUBNET_DISCOVERY"));
            List<String> ids = account.capacity.subnets().stream()
                    .filter(subnet -> subnet.zone().equals(zone))
                    .filter(subnet -> custom
                            ? account.capacity.eniConfigs().stream()
                                    .anyMatch(config -> config.subnetId().equals(subnet.id()))
                            : subnet.cniRole() != Subnet.CniRole.EXCLUDED
                                    && (subnet.id().equals(instance.subnetId())
                                            || (discovers && subnet.cniRole() == Subnet.CniRole.DISCOVERED)))
                    .map(Subnet::id)
                    .toList();
            return machines.subnets(ids).stream()
                    .sorted(Comparator.comparingInt(subnet -> -subnet.freeAddresses()))
                    .map(Subnet::id)
                    .toList();
        }
    }

    private static int ceil(int amount, int unit) {
        return (amount + unit - 1) / unit;
    }
}
