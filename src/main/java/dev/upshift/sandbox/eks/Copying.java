package dev.upshift.sandbox.eks;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import dev.upshift.catalog.Catalog;
import dev.upshift.model.DefaultAddon;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.aws.Addon;
import dev.upshift.model.aws.FargateProfile;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.aws.Status;
import dev.upshift.model.aws.ec2.InstanceType;
import dev.upshift.model.aws.ec2.QuotaClass;
import dev.upshift.model.aws.ec2.Subnet;
import dev.upshift.model.aws.ec2.VcpuQuota;
import dev.upshift.model.kube.Node;
import dev.upshift.model.snapshot.Snapshot;
import dev.upshift.sandbox.fleet.AddonWorkload;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Builds the AWS side of a sandbox from a snapshot. */
public final class Copying {
    private Copying() {}

    public static EksState stateOf(Snapshot snapshot, Catalog catalog) {
        Snapshot.Eks eks = snapshot.eks();
        List<Instance> instances = eks.nodegroups().stream()
                .flatMap(group -> snapshot.kubernetes().nodesOf(group.name()).stream()
                        .map(node -> instanceOf(node, group, snapshot)))
                .toList();
        Map<String, KubeVersion> amis = new TreeMap<>();
        for (Instance instance : instances) {
            String release = instance.launch().release();
            if (release != null && release.startsWith("ami-")) {
                amis.merge(release, instance.launch().kubelet(), (one, other) -> one.isBefore(other) ? one : other);
            }
        }
        return new EksState(
                eks.cluster(),
                offeringsOf(snapshot, catalog),
                new EksState.Ec2(
                        capacityWithout(instances, snapshot), instances, eks.launchTemplates(), amis, List.of()),
                eks.nodegroups(),
                eks.addons().stream()
                        .map(addon -> AddonValuesModel.withRejectedKeys(addon, snapshot.offerings()))
                        .toList(),
                eks.fargateProfiles(),
                eks.updates(),
                new EksState.Insights(eks.insights(), eks.insights(), null),
                EksState.Work.NONE,
                Map.of(),
                eks.updates().size() + 1L,
                resourcesOf(snapshot));
    }

    /** A deletion that the snapshot caught goes on in the copy. */
    private static AccountResources resourcesOf(Snapshot snapshot) {

        List<AccountResources.Change> changes = Stream.concat(
                        snapshot.eks().fargateProfiles().stream()
                                .filter(profile -> profile.status() == Status.DELETING)
                                .map(profile -> FargateProfile.refOf(profile.name())),
                        snapshot.eks().nodegroups().stream()
                                .filter(group -> group.status() == Status.DELETING || group.status() == Status.CREATING)
                                .map(Nodegroup::ref))
                .map(resource -> new AccountResources.Change(resource, snapshot.takenAt()))
                .toList();
        return AccountResources.of(
                snapshot.detailsOrUnknown(), snapshot.kubernetes().nodes(), changes);
    }

    /** The default add-ons, and those others whose workload the sandbox can tell. */
    public static List<AddonWorkload> addonWorkloadsOf(Snapshot snapshot) {
        Stream<AddonWorkload> defaults = snapshot.kubernetes().defaultAddons().stream()
                .map(install -> new AddonWorkload(
                        install.addon().addonName(),
                        install.addon().workload(),
                        install.image(),
                        install.owner(),
                        install.roleArn(),
                        install.settings()));
        Stream<AddonWorkload> others = snapshot.eks().addons().stream()
                .filter(addon -> DefaultAddon.named(addon.name()).isEmpty())
                .flatMap(addon ->
                        AddonPackage.named(addon.name()).flatMap(shipped -> find(addon, shipped, snapshot)).stream());
        return Stream.concat(defaults, others).toList();
    }

    private static Optional<AddonWorkload> find(Addon addon, AddonPackage shipped, Snapshot snapshot) {
        String imageName = shipped.imageAt(addon.version()).shortName();
        return snapshot.kubernetes().workloads().stream()
                .filter(workload -> workload.ref().equals(shipped.workload()))
                .flatMap(workload -> workload.template().images().stream()
                        .filter(image -> image.shortName().equals(imageName))
                        .map(image -> new AddonWorkload(
                                addon.name(),
                                workload.ref(),
                                image,
                                workload.owner(),
                                addon.serviceAccountRoleArn(),
                                List.of())))
                .findFirst();
    }

    private static Snapshot.Offerings offeringsOf(Snapshot snapshot, Catalog catalog) {
        Snapshot.Offerings seen = snapshot.offerings();
        return new Snapshot.Offerings(
                seen.clusterVersions().isEmpty() ? catalog.calendar().clusterVersions() : seen.clusterVersions(),
                seen.addonBuilds(),
                Stream.concat(seen.addonSchemas().stream(), snapshot.detailsOrUnknown().addonSchemas().stream())
                        .toList(),
                seen.amiReleases(),
                seen.addonValues());
    }

    private static Instance instanceOf(Node node, Nodegroup group, Snapshot snapshot) {
        String subnetId = snapshot.capacity().subnets().stream()
                .filter(subnet -> group.subnetIds().contains(subnet.id())
                        && subnet.zone().equals(node.labels().get(Node.ZONE_LABEL)))
                .map(Subnet::id)
                .findFirst()
                .orElse("");
        String type = node.label(Node.INSTANCE_TYPE_LABEL).orElse("");
        Instance.Launch launch = new Instance.Launch(node.kubelet(), group.releaseVersion(), group.launchTemplate());
        return new Instance(
                node.name(), group.name(), subnetId, type, launch, Instance.Stage.RUNNING, node.createdAt());
    }

    private static Snapshot.Capacity capacityWithout(List<Instance> instances, Snapshot snapshot) {
        Snapshot.Capacity seen = snapshot.capacity();
        Map<String, Long> addresses = instances.stream().collect(groupingBy(Instance::subnetId, counting()));
        List<Subnet> subnets = seen.subnets().stream()
                .map(subnet ->
                        subnet.plus(addresses.getOrDefault(subnet.id(), 0L).intValue()))
                .toList();
        List<VcpuQuota> quotas = seen.quotas().stream()
                .map(quota -> new VcpuQuota(
                        quota.quotaClass(),
                        quota.market(),
                        quota.limit(),
                        quota.used() - vcpusOf(instances, quota, snapshot)))
                .toList();
        return new Snapshot.Capacity(subnets, seen.instanceTypes(), quotas, seen.eniConfigs());
    }

    private static int vcpusOf(List<Instance> instances, VcpuQuota quota, Snapshot snapshot) {
        return instances.stream()
                .filter(instance -> QuotaClass.of(instance.type()).equals(Optional.of(quota.quotaClass())))
                .filter(instance ->
                        snapshot.eks().nodegroup(instance.group()).orElseThrow().market() == quota.market())
                .flatMap(instance -> snapshot.capacity().instanceTypes().stream()
                        .filter(type -> type.name().equals(instance.type())))
                .mapToInt(InstanceType::vcpus)
                .sum();
    }
}
