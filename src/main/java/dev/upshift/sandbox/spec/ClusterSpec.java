package dev.upshift.sandbox.spec;

import dev.upshift.model.DefaultAddon;
import dev.upshift.model.Digests;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.ObjectKind;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.aws.CapacityType;
import dev.upshift.model.aws.FargateProfile;
import dev.upshift.model.aws.Insight;
import dev.upshift.model.aws.Status;
import dev.upshift.model.aws.ec2.QuotaClass;
import dev.upshift.model.aws.ec2.Subnet;
import dev.upshift.model.aws.ec2.VcpuQuota;
import dev.upshift.model.kube.Compute;
import dev.upshift.model.kube.DisruptionBudget;
import dev.upshift.model.kube.LoadBalancer;
import dev.upshift.model.kube.NodeSet;
import dev.upshift.model.kube.Service;
import dev.upshift.model.kube.VolumeClaim;
import dev.upshift.sandbox.fleet.Contents;
import dev.upshift.sandbox.fleet.Extras;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Builds the cluster that a sandbox starts with. It begins with three roomy subnets, ample quotas, the three default
 * add-ons managed by EKS, the {@linkplain Quirks#DOCUMENTED documented quirks} and no nodes.
 *
 * <pre>{@code
 * ClusterSpec.cluster("shop", "1.32")
 *         .with(GroupSpec.named("general").nodes(3))
 *         .with(AddonSpec.selfManaged(DefaultAddon.VPC_CNI).setting("env.WARM_IP_TARGET", "5"))
 *         .with(WorkloadSpec.deployment("shop", "web").replicas(3))
 *         .with(BudgetSpec.named("shop", "web").minAvailable("2"));
 * }</pre>
 */
public final class ClusterSpec {
    private static final int ROOMY_SUBNET = 4000;

    private final String name;
    private final KubeVersion version;
    private final List<Subnet> subnets = new ArrayList<>();
    private final List<VcpuQuota> quotas = new ArrayList<>();
    private final List<GroupSpec> groups = new ArrayList<>();
    private final Map<String, KubeVersion> amis = new TreeMap<>();
    private final Map<String, Blueprint.AddonChoice> addons = new TreeMap<>();
    private final List<FargateProfile> profiles = new ArrayList<>();
    private final List<Blueprint.OtherNodes> otherNodes = new ArrayList<>();
    private final List<WorkloadSpec> workloads = new ArrayList<>();
    private final Map<ObjectRef, DisruptionBudget> budgets = new TreeMap<>();
    private final List<VolumeClaim> claims = new ArrayList<>();
    private final List<LoadBalancer> loadBalancers = new ArrayList<>();
    private final List<ControllerSpec> controllers = new ArrayList<>();
    private final List<Insight> insights = new ArrayList<>();
    private final Map<String, String> tags = new TreeMap<>();
    private Extras extras = Extras.NONE;
    private Instant start = Instant.parse("2026-12-01T09:00:00Z");
    private Quirks quirks = Quirks.DOCUMENTED;
    private Timings timings = Timings.REALISTIC;

    private ClusterSpec(String name, KubeVersion version) {
        this.name = name;
        this.version = version;
    }

    public static ClusterSpec cluster(String name, String version) {
        ClusterSpec spec = new ClusterSpec(name, KubeVersion.parse(version)).zones(3);
        for (DefaultAddon addon : DefaultAddon.values()) {
            spec.with(AddonSpec.managed(addon));
        }
        return spec;
    }

    /** So many zones, each with one roomy subnet. */
    public ClusterSpec zones(int count) {
        return freeAddresses(IntStream.range(0, count).map(zone -> ROOMY_SUBNET).toArray());
    }

    /** One zone and subnet for each number: the addresses that are free once the cluster is running. */
    public ClusterSpec freeAddresses(int... perSubnet) {
        subnets.clear();
        for (int index = 0; index < perSubnet.length; index++) {
            String zone = zone(index);
            subnets.add(new Subnet("subnet-0" + Digests.sha256(zone).substring(0, 16), zone, perSubnet[index]));
        }
        return this;
    }

    /** The name of a zone, counting from 0. */
    public static String zone(int index) {
        return Blueprint.REGION + (char) ('a' + index);
    }

    public ClusterSpec quota(QuotaClass quotaClass, CapacityType market, int vcpus) {
        quotas.add(new VcpuQuota(quotaClass, market, vcpus, 0));
        return this;
    }

    public ClusterSpec with(GroupSpec group) {
        groups.add(group);
        return this;
    }

    /** Replaces what was said of this add-on before. */
    public ClusterSpec with(AddonSpec addon) {
        Blueprint.AddonChoice choice = addon.toChoice();
        addons.put(choice.name(), choice);
        return this;
    }

    public ClusterSpec with(WorkloadSpec workload) {
        workloads.add(workload);
        return this;
    }

    public ClusterSpec with(ControllerSpec controller) {
        controllers.add(controller);
        return with(controller.workload());
    }

    /** Replaces a PDB of the same name. */
    public ClusterSpec with(BudgetSpec spec) {
        DisruptionBudget budget = spec.toBudget();
        budgets.put(budget.ref(), budget);
        return this;
    }

    /** An insight beside those that the sandbox works out for itself. */
    public ClusterSpec with(Insight insight) {
        insights.add(insight);
        return this;
    }

    public ClusterSpec with(FargateProfile profile) {
        profiles.add(profile);
        return this;
    }

    public ClusterSpec without(DefaultAddon addon) {
        addons.remove(addon.addonName());
        return this;
    }

    /** Says which kubelet a custom AMI has. One that was never named has the cluster's version when it is first used. */
    public ClusterSpec ami(String imageId, String kubelet) {
        amis.put(imageId, KubeVersion.parse(kubelet));
        return this;
    }

    /** A profile that selects whole namespaces. Wildcards work. */
    public ClusterSpec fargateProfile(String profile, String... namespaces) {
        List<FargateProfile.Selector> selectors = Arrays.stream(namespaces)
                .map(namespace -> new FargateProfile.Selector(namespace, Map.of()))
                .toList();
        return with(new FargateProfile(profile, Status.ACTIVE, selectors));
    }

    public ClusterSpec selfManagedNodes(int count, String kubelet) {
        return nodes(NodeSet.all(Compute.SELF_MANAGED), count, kubelet);
    }

    /** Self-managed nodes at the cluster's version, on version 1 of a launch template. The group is at its maximum size. */
    public ClusterSpec scalingGroup(String group, int count) {
        otherNodes.add(new Blueprint.OtherNodes(NodeSet.all(Compute.SELF_MANAGED), count, version, group));
        return this;
    }

    /** CronJobs, Services and the like. */
    public ClusterSpec with(Extras more) {
        extras = extras.plus(more);
        return this;
    }

    public ClusterSpec hybridNodes(int count, String kubelet) {
        return nodes(NodeSet.all(Compute.HYBRID), count, kubelet);
    }

    public ClusterSpec karpenterNodes(String pool, int count, String kubelet) {
        return nodes(NodeSet.karpenterPool(pool), count, kubelet);
    }

    public ClusterSpec autoModeNodes(int count) {
        return nodes(NodeSet.all(Compute.AUTO_MODE), count, version.toString());
    }

    /** Adds a bound PVC, tied to a zone if one is given. */
    public ClusterSpec claim(String namespace, String claim, @Nullable String zone) {
        claims.add(VolumeClaim.boundIn(zone, namespace, claim));
        return this;
    }

    /** A Service of type LoadBalancer in front of the pods labelled {@code app=SERVICE}. */
    public ClusterSpec loadBalancer(String namespace, String service, String address) {
        loadBalancers.add(new LoadBalancer(ObjectKind.SERVICE.named(namespace, service), List.of(address)));
        Service front = new Service(namespace, service, Map.of("app", service), List.of());
        return with(new Extras(List.of(), List.of(front), false, List.of(), List.of()));
    }

    public ClusterSpec tag(String key, String value) {
        tags.put(key, value);
        return this;
    }

    public ClusterSpec startingAt(Instant time) {
        start = time;
        return this;
    }

    /** Exactly these quirks. */
    public ClusterSpec quirks(Quirks all) {
        quirks = all;
        return this;
    }

    /** One more quirk. */
    public ClusterSpec with(Quirk quirk) {
        return quirks(quirks.with(quirk));
    }

    public ClusterSpec timings(Timings all) {
        timings = all;
        return this;
    }

    public ClusterSpec timing(Timing timing, Duration duration) {
        return timings(timings.with(timing, duration));
    }

    public Blueprint build() {
        return new Blueprint(
                name,
                version,
                start,
                List.copyOf(subnets),
                List.copyOf(quotas),
                groups.stream()
                        .map(group -> group.toNodegroup(version, subnets))
                        .toList(),
                groups.stream()
                        .flatMap(group -> group.templateVersions().stream())
                        .toList(),
                Map.copyOf(amis),
                List.copyOf(addons.values()),
                List.copyOf(profiles),
                List.copyOf(otherNodes),
                contents(),
                List.copyOf(insights),
                Map.copyOf(tags),
                quirks,
                timings,
                groups.stream().map(GroupSpec::toDetail).toList(),
                groups.stream()
                        .flatMap(group -> group.templateDetails().stream())
                        .toList(),
                ControllerSpec.stateOf(controllers));
    }

    private ClusterSpec nodes(NodeSet set, int count, String kubelet) {
        otherNodes.add(new Blueprint.OtherNodes(set, count, KubeVersion.parse(kubelet), null));
        return this;
    }

    private Contents contents() {
        List<VolumeClaim> allClaims = new ArrayList<>(claims);
        workloads.forEach(workload -> allClaims.addAll(workload.toClaims(subnets)));
        return new Contents(
                workloads.stream()
                        .flatMap(workload -> workload.toWorkload().stream())
                        .toList(),
                workloads.stream()
                        .flatMap(workload -> workload.toBarePod().stream())
                        .toList(),
                List.copyOf(budgets.values()),
                List.copyOf(allClaims),
                List.copyOf(loadBalancers),
                extras);
    }
}
