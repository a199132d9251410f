package dev.upshift.sandbox.eks;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNullElseGet;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import dev.upshift.model.aws.CapacityType;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.aws.ec2.InstanceType;
import dev.upshift.model.aws.ec2.LaunchTemplateVersion;
import dev.upshift.model.aws.ec2.QuotaClass;
import dev.upshift.model.aws.ec2.Reservation;
import dev.upshift.model.aws.ec2.Subnet;
import dev.upshift.model.aws.ec2.VcpuQuota;
import dev.upshift.model.kube.Node;
import dev.upshift.model.snapshot.Snapshot;
import dev.upshift.sandbox.spec.Fault;
import dev.upshift.sandbox.spec.Timing;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** EC2 and Auto Scaling: instances, and the addresses and quotas that they use up.  {@link VpcCni} takes the addresses of pods. */
final class Machines {
    private static final EksModel.Peak NONE = new EksModel.Peak(0, 0, 0);
    private static final int AMPLE_QUOTA = 10_000;
    private static final String FALLBACK_TYPE = "m6i.xlarge";

    private final Account account;
    private final Map<String, InstanceType> sizes = new HashMap<>();
    private final Map<String, String> launchFailures = new HashMap<>();
    private final Map<String, Map<String, Instance>> byGroup = new HashMap<>();
    private final Map<String, Integer> addressesUsed = new HashMap<>();
    private EksModel.Peak extra = NONE;
    private EksModel.Peak peak = NONE;

    Machines(Account account) {
        this.account = account;
        List.copyOf(account.instances.values()).forEach(this::put);
    }

    EksModel.Peak peak() {
        return peak;
    }

    void resetPeak() {
        extra = NONE;
        peak = NONE;
    }

    Optional<String> lastLaunchFailure(String group) {
        return Optional.ofNullable(launchFailures.get(group));
    }

    List<Instance> of(String group) {
        return List.copyOf(byGroup.getOrDefault(group, Map.of()).values());
    }

    List<Subnet> subnets(Collection<String> ids) {

        return account.capacity.subnets().stream()
                .filter(subnet -> ids.contains(subnet.id()))
                .map(subnet -> subnet.plus(-addressesUsed.getOrDefault(subnet.id(), 0)))
                .toList();
    }

    /** False if the subnet lacks these single addresses or these whole /28 blocks. */
    boolean takeAddresses(String subnetId, int addresses, int blocks) {
        int size = addresses + blocks * Subnet.ADDRESSES_PER_PREFIX;
        boolean fits = subnets(List.of(subnetId)).stream()
                .allMatch(subnet ->
                        subnet.freeAddresses() >= size && requireNonNullElse(subnet.freePrefixes(), blocks) >= blocks);
        if (fits) {
            changeFree(subnetId, -addresses, -blocks);
        }
        return fits;
    }

    private void changeFree(String subnetId, int addresses, int blocks) {
        int size = addresses + blocks * Subnet.ADDRESSES_PER_PREFIX;
        Snapshot.Capacity before = account.capacity;
        account.capacity = new Snapshot.Capacity(
                before.subnets().stream()
                        .map(subnet -> subnet.id().equals(subnetId)
                                ? subnet.plus(size)
                                        .withFreePrefixes(
                                                subnet.freePrefixes() == null ? null : subnet.freePrefixes() + blocks)
                                : subnet)
                        .toList(),
                before.instanceTypes(),
                before.quotas(),
                before.eniConfigs());
        count(0, 0, -size);
    }

    InstanceType.Network networkOf(Instance instance) {
        InstanceType type = sizeOf(instance.type());
        return requireNonNullElseGet(type.network(), () -> Hardware.network(type.vcpus()));
    }

    /** Call this before a node group's nodes change, so that their addresses are known when they are terminated. */
    void adoptPools(String group) {
        if (of(group).stream()
                .anyMatch(instance ->
                        instance.stage() == Instance.Stage.RUNNING && !account.pools.containsKey(instance.name()))) {
            new VpcCni(account, this).adopt(group);
        }
    }

    int zonesOf(Nodegroup group) {
        long zones = account.capacity.subnets().stream()
                .filter(subnet -> group.subnetIds().contains(subnet.id()))
                .map(Subnet::zone)
                .distinct()
                .count();
        return (int) Math.max(1, zones);
    }

    Optional<InstanceType> instanceType(String name) {
        return account.capacity.instanceTypes().stream()
                .filter(type -> type.name().equals(name))
                .findFirst()
                .or(() -> Hardware.instanceType(name));
    }

    VcpuQuota quota(QuotaClass quotaClass, CapacityType market) {
        VcpuQuota others = account.capacity.quotas().stream()
                .filter(quota -> quota.quotaClass() == quotaClass && quota.market() == market)
                .findFirst()
                .orElse(new VcpuQuota(quotaClass, market, AMPLE_QUOTA, 0));
        int ours = account.instances.values().stream()
                .filter(instance -> groupOf(instance).market() == market)
                .collect(groupingBy(Instance::type, counting()))
                .entrySet()
                .stream()
                .filter(count -> QuotaClass.of(count.getKey()).equals(Optional.of(quotaClass)))
                .mapToInt(count ->
                        count.getValue().intValue() * sizeOf(count.getKey()).vcpus())
                .sum();
        return new VcpuQuota(
                quotaClass,
                market,
                others.limit(),
                others.used() + ours + (market == CapacityType.ON_DEMAND ? unusedReserved(quotaClass) : 0));
    }

    private int unusedReserved(QuotaClass quotaClass) {
        return account.reservations.stream()
                .filter(reservation -> QuotaClass.of(reservation.instanceType()).equals(Optional.of(quotaClass)))
                .mapToInt(reservation ->
                        unused(reservation) * sizeOf(reservation.instanceType()).vcpus())
                .sum();
    }

    /** Instances that run already take their places first. */
    int unused(Reservation reservation) {
        long running = account.instances.values().stream()
                .filter(instance -> instance.type().equals(reservation.instanceType())
                        && zoneOf(instance).equals(reservation.zone()))
                .count();
        return (int) Math.max(0, reservation.count() - running);
    }

    String zoneOf(Instance instance) {
        return account.capacity.subnets().stream()
                .filter(subnet -> subnet.id().equals(instance.subnetId()))
                .map(Subnet::zone)
                .findFirst()
                .orElse("");
    }

    /** Why EC2 cannot find so many more instances of a type, if it cannot. */
    Optional<Reservation.Answer> shortage(String type, CapacityType market, int count) {
        boolean overQuota = QuotaClass.of(type)
                .filter(quotaClass -> quotaClass.code(market).isPresent())
                .map(quotaClass -> quota(quotaClass, market))
                .filter(quota -> quota.used() + count * sizeOf(type).vcpus() > quota.limit())
                .isPresent();
        if (overQuota || account.conditions.has(Fault.QUOTA_REACHED)) {
            return Optional.of(new Reservation.Answer(
                    Reservation.Verdict.NO_QUOTA,
                    null,
                    "VcpuLimitExceeded: another " + type + " would pass the account's vCPU quota"));
        }
        return account.conditions.has(Fault.NO_CAPACITY)
                ? Optional.of(new Reservation.Answer(
                        Reservation.Verdict.NO_CAPACITY,
                        null,
                        "InsufficientInstanceCapacity: EC2 has no " + type + " just now"))
                : Optional.empty();
    }

    /** Empty if the instance is on its way; otherwise why not. */
    Optional<String> tryLaunch(Nodegroup group, Instance.Launch launch) {
        adoptPools(group.name());
        Optional<String> obstacle = obstacle(group, launch);
        obstacle.ifPresentOrElse(why -> launchFailures.put(group.name(), why), () -> {
            launchFailures.remove(group.name());
            launch(group, launch);
        });
        return obstacle;
    }

    void joinIfBooted(Instance instance) {
        if (!account.hasPassed(Timing.NODE_BOOT, instance.since()) || account.conditions.has(Fault.NODE_NEVER_JOINS)) {
            return;
        }
        VpcCni cni = new VpcCni(account, this);
        if (!cni.start(instance)) {
            launchFailures.put(
                    instance.group(),
                    "InsufficientFreeAddressesInSubnet: the pods of a new node in " + zoneOf(instance)
                            + " get no addresses");
            return;
        }
        join(instance);
        // Nodes that boot together all get their first addresses before any fills its warm pool.
        List<Instance> group = of(instance.group());
        if (group.stream().noneMatch(other -> other.stage() == Instance.Stage.BOOTING)) {
            group.stream().filter(other -> other.since().equals(account.now)).forEach(cni::warm);
        }
    }

    private Optional<String> obstacle(Nodegroup group, Instance.Launch launch) {
        String type = typeOf(group, launch);
        boolean reserved = account.reservations.stream()
                .anyMatch(held -> held.instanceType().equals(type) && unused(held) > 0);
        Optional<Reservation.Answer> shortage = reserved ? Optional.empty() : shortage(type, group.market(), 1);
        if (shortage.isPresent()) {
            return shortage.map(Reservation.Answer::detail);
        }
        List<Subnet> subnets = subnets(group.subnetIds());
        if (!subnets.isEmpty() && subnets.size() < Set.copyOf(group.subnetIds()).size()) {
            return Optional.of("Ec2SubnetNotFound: a subnet of the group does not exist");
        }
        return !subnets.isEmpty() && subnets.stream().allMatch(subnet -> subnet.freeAddresses() <= 0)
                ? Optional.of("InsufficientFreeAddressesInSubnet: the group's subnets are full")
                : Optional.empty();
    }

    /**
     * Launches into the zone with the fewest such instances, as Auto Scaling balances zones, and there into the subnet
     * with the most free addresses.
     */
    private Instance launch(Nodegroup group, Instance.Launch launch) {
        Map<String, Long> alike = of(group.name()).stream()
                .filter(instance -> instance.launch().equals(launch))
                .collect(groupingBy(this::zoneOf, counting()));
        List<Subnet> open = subnets(group.subnetIds()).stream()
                .filter(subnet -> subnet.freeAddresses() > 0)
                .toList();
        String subnetId = open.stream()
                .map(Subnet::zone)
                .min(comparing(zone -> alike.getOrDefault(zone, 0L)))
                .flatMap(zone -> open.stream()
                        .filter(subnet -> subnet.zone().equals(zone))
                        .max(comparing(Subnet::freeAddresses)))
                .map(Subnet::id)
                .orElse("");
        return launchInto(subnetId, group, launch);
    }

    Instance launchInto(String subnetId, Nodegroup group, Instance.Launch launch) {
        count(1, sizeOf(typeOf(group, launch)).vcpus(), 1);
        return put(new Instance(
                account.nextNodeName(),
                group.name(),
                subnetId,
                typeOf(group, launch),
                launch,
                Instance.Stage.BOOTING,
                account.now));
    }

    void join(Instance instance) {
        Node node = new GroupNodes(account, this).nodeOf(instance, sizeOf(instance.type()));
        Optional.ofNullable(instance.launch().release())
                .ifPresent(release -> account.fleet.noteAmiRelease(node.name(), release));
        account.fleet.join(node);
        put(instance.enter(Instance.Stage.RUNNING, account.now));
    }

    private void count(int instances, int vcpus, int addresses) {
        extra = new EksModel.Peak(extra.instances() + instances, extra.vcpus() + vcpus, extra.addresses() + addresses);
        peak = new EksModel.Peak(
                Math.max(peak.instances(), extra.instances()),
                Math.max(peak.vcpus(), extra.vcpus()),
                Math.max(peak.addresses(), extra.addresses()));
    }

    /** Cordons the instance's node, and starts to drain it. */
    void drain(Instance instance) {
        account.fleet.cordon(instance.name());
        put(instance.enter(Instance.Stage.DRAINING, account.now));
    }

    /** The node group's instances that are not being drained or terminated. */
    List<Instance> staying(String group) {
        return of(group).stream().filter(instance -> !instance.isLeaving()).toList();
    }

    void terminate(Instance instance) {
        count(-1, -sizeOf(instance.type()).vcpus(), -1);
        Optional.ofNullable(account.pools.remove(instance.name()))
                .ifPresent(pool -> pool.interfaces()
                        .forEach(held -> changeFree(held.subnetId(), held.addresses(), held.prefixes())));
        account.instances.remove(instance.name());
        requireNonNull(byGroup.get(instance.group())).remove(instance.name());
        addressesUsed.merge(instance.subnetId(), -1, Integer::sum);
        account.fleet.remove(instance.name());
    }

    Instance put(Instance instance) {
        account.instances.put(instance.name(), instance);
        if (byGroup.computeIfAbsent(instance.group(), unused -> new LinkedHashMap<>())
                        .put(instance.name(), instance)
                == null) {
            addressesUsed.merge(instance.subnetId(), 1, Integer::sum);
        }
        return instance;
    }

    Optional<LaunchTemplateVersion> templateVersion(Nodegroup.@Nullable Template template) {
        return account.launchTemplates.stream()
                .filter(version -> new Nodegroup.Template(version.templateId(), version.version()).equals(template))
                .findFirst();
    }

    private String typeOf(Nodegroup group, Instance.Launch launch) {
        return group.instanceTypes().stream()
                .findFirst()
                .or(() -> templateVersion(launch.template()).map(LaunchTemplateVersion::instanceType))
                .or(() -> of(group.name()).stream().map(Instance::type).findFirst())
                .orElse(FALLBACK_TYPE);
    }

    private InstanceType sizeOf(String type) {
        return sizes.computeIfAbsent(type, unused -> {
            InstanceType like = instanceType(type)
                    .or(() -> Hardware.instanceType(FALLBACK_TYPE))
                    .orElseThrow();
            return new InstanceType(type, like.vcpus(), like.memoryMib(), like.gpus(), like.network());
        });
    }

    Nodegroup groupOf(Instance instance) {
        return requireNonNull(account.nodegroups.get(instance.group()));
    }
}
