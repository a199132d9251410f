package dev.upshift.sandbox.eks;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import dev.upshift.model.KubeVersion;
import dev.upshift.model.aws.InstanceType;
import dev.upshift.model.aws.LaunchTemplateVersion;
import dev.upshift.model.aws.Market;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.aws.QuotaClass;
import dev.upshift.model.aws.Subnet;
import dev.upshift.model.aws.VcpuQuota;
import dev.upshift.model.kube.Node;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** EC2 and Auto Scaling: instances, and the addresses and quotas that they use up. A node takes one address. */
final class Machines {
    private static final int AMPLE_QUOTA = 10_000;
    private static final String FALLBACK_TYPE = "m6i.xlarge";

    private final Account account;

    Machines(Account account) {
        this.account = account;
    }

    List<Instance> of(String group) {
        return account.instances.values().stream()
                .filter(instance -> instance.group().equals(group))
                .toList();
    }

    List<Subnet> subnets(Collection<String> ids) {
        Map<String, Long> used =
                account.instances.values().stream().collect(groupingBy(Instance::subnetId, counting()));
        return account.capacity.subnets().stream()
                .filter(subnet -> ids.contains(subnet.id()))
                .map(subnet -> new Subnet(
                        subnet.id(),
                        subnet.zone(),
                        subnet.freeAddresses()
                                - used.getOrDefault(subnet.id(), 0L).intValue()))
                .toList();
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

    VcpuQuota quota(QuotaClass quotaClass, Market market) {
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
        return new VcpuQuota(quotaClass, market, others.limit(), others.used() + ours);
    }

    /** Why one more instance cannot be launched, if it cannot. */
    Optional<String> obstacle(Nodegroup group, Instance.Launch launch) {
        String type = typeOf(group, launch);
        boolean overQuota = QuotaClass.of(type)
                .filter(quotaClass -> quotaClass.code(group.market()).isPresent())
                .map(quotaClass -> quota(quotaClass, group.market()))
                .filter(quota -> quota.used() + sizeOf(type).vcpus() > quota.limit())
                .isPresent();
        if (overQuota) {
            return Optional.of("VcpuLimitExceeded: another " + type + " would pass the account's vCPU quota");
        }
        List<Subnet> subnets = subnets(group.subnetIds());
        return !subnets.isEmpty() && subnets.stream().allMatch(subnet -> subnet.freeAddresses() <= 0)
                ? Optional.of("InsufficientFreeAddressesInSubnet: the group's subnets are full")
                : Optional.empty();
    }

    /** Into the subnet that has the fewest of its kind, as Auto Scaling balances zones. */
    Instance launch(Nodegroup group, Instance.Launch launch) {
        Map<String, Long> alike = of(group.name()).stream()
                .filter(instance -> instance.launch().equals(launch))
                .collect(groupingBy(Instance::subnetId, counting()));
        String subnetId = subnets(group.subnetIds()).stream()
                .min(comparing((Subnet subnet) -> subnet.freeAddresses() <= 0)
                        .thenComparing(subnet -> alike.getOrDefault(subnet.id(), 0L)))
                .map(Subnet::id)
                .orElse("");
        return launchInto(subnetId, group, launch);
    }

    Instance launchInto(String subnetId, Nodegroup group, Instance.Launch launch) {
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
        Nodegroup group = groupOf(instance);
        Map<String, String> labels = new TreeMap<>();
        // A launch template's user data can add labels and taints that the API does not show.
        Optional<Node> sibling = of(group.name()).stream()
                .flatMap(other -> account.fleet.node(other.name()).stream())
                .findFirst();
        sibling.ifPresent(node -> labels.putAll(node.labels()));
        labels.putAll(group.labels());
        labels.put(Node.NODEGROUP_LABEL, group.name());
        account.capacity.subnets().stream()
                .filter(subnet -> subnet.id().equals(instance.subnetId()))
                .forEach(subnet -> labels.put(Node.ZONE_LABEL, subnet.zone()));
        Nodegroup.Template template = instance.launch().template();
        if (template != null) {
            labels.put(Node.TEMPLATE_VERSION_LABEL, Long.toString(template.version()));
        }
        KubeVersion kubelet = instance.launch().kubelet();
        Node node = Hardware.node(
                instance.name(),
                sizeOf(instance.type()),
                group.amiType(),
                kubelet,
                labels,
                group.taints(),
                account.now);
        account.fleet.join(
                sibling.filter(other -> other.label(Node.INSTANCE_TYPE_LABEL).equals(Optional.of(instance.type())))
                        .map(other -> Hardware.successor(other, node.labels(), kubelet, account.now))
                        .orElse(node));
        put(instance.enter(Instance.Stage.RUNNING, account.now));
    }

    void terminate(Instance instance) {
        account.instances.remove(instance.name());
        account.fleet.remove(instance.name());
    }

    Instance put(Instance instance) {
        account.instances.put(instance.name(), instance);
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
        InstanceType like = instanceType(type)
                .or(() -> Hardware.instanceType(FALLBACK_TYPE))
                .orElseThrow();
        return new InstanceType(type, like.vcpus(), like.memoryMib(), like.gpus());
    }

    private Nodegroup groupOf(Instance instance) {
        return requireNonNull(account.nodegroups.get(instance.group()));
    }
}
