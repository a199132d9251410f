package dev.upshift.model.snapshot;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.upshift.model.DefaultAddon;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.Source;
import dev.upshift.model.Target;
import dev.upshift.model.UnreadableSource;
import dev.upshift.model.aws.Addon;
import dev.upshift.model.aws.AddonSchema;
import dev.upshift.model.aws.AddonValuesCheck;
import dev.upshift.model.aws.AddonVersion;
import dev.upshift.model.aws.AmiRelease;
import dev.upshift.model.aws.AmiType;
import dev.upshift.model.aws.Cluster;
import dev.upshift.model.aws.ClusterVersion;
import dev.upshift.model.aws.FargateProfile;
import dev.upshift.model.aws.Insight;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.aws.Update;
import dev.upshift.model.aws.UpdateSubject;
import dev.upshift.model.aws.ec2.InstanceType;
import dev.upshift.model.aws.ec2.LaunchTemplateVersion;
import dev.upshift.model.aws.ec2.Subnet;
import dev.upshift.model.aws.ec2.VcpuQuota;
import dev.upshift.model.kube.AddonInstall;
import dev.upshift.model.kube.DisruptionBudget;
import dev.upshift.model.kube.EniConfig;
import dev.upshift.model.kube.Inventory;
import dev.upshift.model.kube.LoadBalancer;
import dev.upshift.model.kube.Node;
import dev.upshift.model.kube.Pod;
import dev.upshift.model.kube.VolumeClaim;
import dev.upshift.model.kube.Workload;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The state of a cluster that checks and planning need, read once. It holds no Secret data and no workload's
 * environment values, apart from the literal settings of the three default add-ons. A source that could not be read
 * leaves its list empty and is named in {@code unread}.
 */
public record Snapshot(
        Instant takenAt,
        Target target,
        Eks eks,
        Offerings offerings,
        Capacity capacity,
        Kubernetes kubernetes,
        Inventory inventory,
        List<UnreadableSource> unread,
        @Nullable SnapshotDetails surroundings) {

    /** {@code updates} has the control plane's whole history, and the running updates of node groups and add-ons. */
    public record Eks(
            Cluster cluster,
            List<Nodegroup> nodegroups,
            List<Addon> addons,
            List<FargateProfile> fargateProfiles,
            List<Update> updates,
            List<Insight> insights,
            List<LaunchTemplateVersion> launchTemplates) {

        public Optional<Nodegroup> nodegroup(String name) {
            return nodegroups.stream()
                    .filter(group -> group.name().equals(name))
                    .findFirst();
        }

        public boolean isUpdating(UpdateSubject subject) {
            return updates.stream()
                    .anyMatch(update -> update.isRunning() && update.subject().equals(subject));
        }

        public Optional<Addon> addon(String name) {
            return addons.stream().filter(addon -> addon.name().equals(name)).findFirst();
        }
    }

    /**
     * The Kubernetes versions, add-on versions and AMI releases that AWS offers.
     *
     * @param addonBuilds every version of each add-on that runs here, managed or not
     * @param addonSchemas for each self-managed default add-on, the schema of the add-on version that would adopt it
     * @param amiReleases for each AMI type in use, the recommended release of each version from the previous one on, and of any older node group
     * @param addonValues for each add-on, which versions accept its configuration values
     */
    public record Offerings(
            List<ClusterVersion> clusterVersions,
            List<AddonVersion> addonBuilds,
            List<AddonSchema> addonSchemas,
            List<AmiRelease> amiReleases,
            @JsonInclude(JsonInclude.Include.NON_EMPTY) List<AddonValuesCheck> addonValues) {

        public Optional<String> newestRelease(AmiType type, KubeVersion version) {
            return amiReleases.stream()
                    .filter(offer ->
                            offer.amiType().equals(type) && offer.version().equals(version))
                    .map(AmiRelease::release)
                    .findFirst();
        }

        /** Empty in a snapshot that was taken without checking configuration values. */
        public Optional<AddonValuesCheck> valuesOf(String addon) {
            return addonValues.stream()
                    .filter(check -> check.addon().equals(addon))
                    .findFirst();
        }

        /** Oldest first. */
        public List<AddonVersion> versionsOf(String addon) {
            return addonBuilds.stream()
                    .filter(offered -> offered.addon().equals(addon))
                    .sorted(Comparator.comparing(AddonVersion::version))
                    .toList();
        }
    }

    /**
     * The subnets of the cluster and its node groups, and the instance types and quotas that the node groups use.
     *
     * @param eniConfigs read only where the VPC CNI uses custom networking
     */
    public record Capacity(
            List<Subnet> subnets,
            List<InstanceType> instanceTypes,
            List<VcpuQuota> quotas,
            @JsonInclude(JsonInclude.Include.NON_EMPTY) List<EniConfig> eniConfigs) {
        public Capacity(List<Subnet> subnets, List<InstanceType> instanceTypes, List<VcpuQuota> quotas) {
            this(subnets, instanceTypes, quotas, List.of());
        }

        public Stream<Subnet> subnetsOf(Nodegroup group) {
            return subnets.stream().filter(subnet -> group.subnetIds().contains(subnet.id()));
        }

        /** In order. Empty if the subnets could not be read. */
        public List<String> zonesOf(Nodegroup group) {
            return subnetsOf(group).map(Subnet::zone).distinct().sorted().toList();
        }
    }

    public record Kubernetes(
            @Nullable KubeVersion serverVersion,
            List<Node> nodes,
            List<Pod> pods,
            List<Workload> workloads,
            List<DisruptionBudget> budgets,
            List<VolumeClaim> claims,
            List<LoadBalancer> loadBalancers,
            List<AddonInstall> defaultAddons) {

        public List<Node> nodesOf(String nodegroup) {
            return nodes.stream().filter(node -> node.isIn(nodegroup)).toList();
        }

        public Optional<AddonInstall> install(DefaultAddon addon) {
            return defaultAddons.stream()
                    .filter(install -> install.addon() == addon)
                    .findFirst();
        }
    }

    /** The sources that the inventory could not read are added to the snapshot's own list. */
    public Snapshot with(Inventory read) {
        Inventory objects = read.withUnread(List.of());
        List<UnreadableSource> all =
                Stream.concat(unread.stream(), read.unread().stream()).toList();
        return new Snapshot(takenAt, target, eks, offerings, capacity, kubernetes, objects, all, surroundings);
    }

    public Snapshot with(SnapshotDetails read) {
        return new Snapshot(takenAt, target, eks, offerings, capacity, kubernetes, inventory, unread, read);
    }

    public SnapshotDetails detailsOrUnknown() {
        return surroundings == null ? SnapshotDetails.UNKNOWN : surroundings;
    }

    public Cluster cluster() {
        return eks.cluster();
    }

    public boolean wasRead(Source.Type type) {
        return unreadOf(type).isEmpty();
    }

    public List<UnreadableSource> unreadOf(Source.Type... types) {
        return unread.stream()
                .filter(entry -> List.of(types).contains(entry.source().type()))
                .toList();
    }

    public List<UnreadableSource> essentialUnread() {
        return unread.stream()
                .filter(entry -> entry.source().type().isEssential())
                .toList();
    }

    /** The default add-ons that run, but that EKS does not manage. Empty if the list of add-ons could not be read. */
    public Stream<AddonInstall> selfManagedAddons() {
        return kubernetes.defaultAddons().stream()
                .filter(install -> wasRead(Source.Type.ADDONS)
                        && eks.addon(install.addon().addonName()).isEmpty());
    }
}
