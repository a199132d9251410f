package dev.upshift.sandbox.eks;

import dev.upshift.model.KubeVersion;
import dev.upshift.model.aws.Addon;
import dev.upshift.model.aws.Cluster;
import dev.upshift.model.aws.FargateProfile;
import dev.upshift.model.aws.Insight;
import dev.upshift.model.aws.InsightsRefresh;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.aws.Update;
import dev.upshift.model.aws.UpdateConfig;
import dev.upshift.model.aws.ec2.LaunchTemplateVersion;
import dev.upshift.model.aws.ec2.Reservation;
import dev.upshift.model.kube.NodeSet;
import dev.upshift.model.snapshot.Snapshot;
import dev.upshift.port.EksPort;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The saved state of the AWS side of a sandbox.
 *
 * @param updates oldest first
 * @param tokens what each request token was answered with
 * @param serial numbers the next instance or update
 */
public record EksState(
        Cluster cluster,
        Snapshot.Offerings offerings,
        Ec2 ec2,
        List<Nodegroup> nodegroups,
        List<Addon> addons,
        List<FargateProfile> fargateProfiles,
        List<Update> updates,
        Insights insights,
        Work work,
        Map<String, String> tokens,
        long serial,
        @Nullable AccountResources estate) {

    /**
     * @param capacity subnets and quotas as they would be without the instances
     * @param amis the kubelet of each custom AMI
     */
    record Ec2(
            Snapshot.Capacity capacity,
            List<Instance> instances,
            List<LaunchTemplateVersion> launchTemplates,
            Map<String, KubeVersion> amis,
            List<Reservation> reservations) {}

    /** {@code given} are those that the model cannot work out for itself. */
    record Insights(
            List<Insight> given,
            List<Insight> shown,
            @Nullable InsightsRefresh refresh) {}

    /** The operations that EKS has in progress, other than a control plane update. */
    record Work(
            @Nullable VersionChange lastHop,
            List<GroupJob> groups,
            List<AddonJob> addons,
            List<Replacement> renewals,
            List<String> resizing) {
        static final Work NONE = new Work(null, List.of(), List.of(), List.of(), List.of());
    }

    /** The last finished change of the control plane's version. */
    record VersionChange(KubeVersion from, Instant endedAt, boolean fargateFollowed) {}

    /**
     * A running update of a node group: a rolling update to {@code launch}, or a change to {@code config} or
     * {@code sizes}.
     *
     * @param shortSince since when new nodes have been missing
     */
    record GroupJob(
            String updateId,
            String group,
            Instance.@Nullable Launch launch,
            @Nullable UpdateConfig config,
            Nodegroup.@Nullable Scaling sizes,
            boolean force,
            @Nullable Instant shortSince) {

        static GroupJob ofVersion(String updateId, String group, Instance.Launch launch, boolean force) {
            return new GroupJob(updateId, group, launch, null, null, force, null);
        }

        static GroupJob ofConfig(String updateId, String group, UpdateConfig config) {
            return new GroupJob(updateId, group, null, config, null, false, null);
        }

        static GroupJob ofSizes(String updateId, String group, Nodegroup.Scaling sizes) {
            return new GroupJob(updateId, group, null, null, sizes, false, null);
        }

        GroupJob shortSince(@Nullable Instant since) {
            return new GroupJob(updateId, group, launch, config, sizes, force, since);
        }
    }

    /** Creating an add-on has no update. {@code wanted} is the add-on as it will be described once the job is done. */
    record AddonJob(
            @Nullable String updateId,
            Addon wanted,
            EksPort.Conflicts conflicts,
            Instant startedAt,
            boolean installed) {}

    /** Nodes outside the managed groups that their owner replaces, one at a time. */
    record Replacement(
            NodeSet nodes,
            KubeVersion to,
            Instant from,
            @Nullable String draining) {}
}
