package dev.upshift.port;

import dev.upshift.model.KubeVersion;
import dev.upshift.model.Version;
import dev.upshift.model.aws.Addon;
import dev.upshift.model.aws.AddonSchema;
import dev.upshift.model.aws.AddonVersion;
import dev.upshift.model.aws.Cluster;
import dev.upshift.model.aws.ClusterVersion;
import dev.upshift.model.aws.FargateProfile;
import dev.upshift.model.aws.GroupDetail;
import dev.upshift.model.aws.Insight;
import dev.upshift.model.aws.InsightsRefresh;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.aws.Update;
import dev.upshift.model.aws.UpdateConfig;
import dev.upshift.model.aws.UpdateSubject;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The EKS API. Updates return at once, in progress. */
public interface EksPort {
    /** A cluster that does not exist is an {@link UpshiftException} with {@link Reason#NO_SUCH_CLUSTER}. */
    Cluster cluster();

    List<ClusterVersion> clusterVersions();

    List<String> nodegroupNames();

    Optional<Nodegroup> nodegroup(String name);

    Optional<GroupDetail> groupDetail(String nodegroup);

    List<String> addonNames();

    Optional<Addon> addon(String name);

    List<AddonVersion> addonVersions(String addon);

    AddonSchema addonSchema(String addon, Version version);

    List<FargateProfile> fargateProfiles();

    Optional<String> podIdentityRole(String namespace, String serviceAccount);

    /** Empty when the subject does not exist. */
    List<String> updateIds(UpdateSubject subject);

    Update update(UpdateSubject subject, String id);

    /** Of every category, with the details of each that does not pass. */
    List<Insight> insights();

    /** Empty if none was ever asked for. */
    Optional<InsightsRefresh> insightsRefresh();

    /** Not a change: it only makes EKS look again. */
    void startInsightsRefresh();

    interface Writer extends EksPort {
        Update updateClusterVersion(KubeVersion version, boolean force, RequestToken token);

        /** Sets the upgrade policy to EXTENDED. */
        Update enableExtendedSupport(RequestToken token);

        Update updateNodegroupVersion(NodegroupVersionRequest request, RequestToken token);

        Update updateNodegroupConfig(String nodegroup, UpdateConfig config, RequestToken token);

        /** Scaling in ignores PodDisruptionBudgets. */
        Update scaleNodegroup(String nodegroup, Nodegroup.Scaling sizes, RequestToken token);

        /** The status and health of {@code group} mean nothing here. Without a release, EKS takes its newest. */
        void createNodegroup(Nodegroup group, GroupDetail detail, RequestToken token);

        /** EKS terminates the node group's nodes after five minutes, whatever runs on them. */
        void deleteNodegroup(String name);

        /** EKS deletes the profile's pods with it. */
        void deleteFargateProfile(String name);

        /** Never sends pod identity associations, since leaving them out is what keeps them. */
        Update updateAddon(AddonRequest request, RequestToken token);

        /** CreateAddon gives no update to follow: watch the add-on's status. */
        Addon createAddon(AddonRequest request, RequestToken token);
    }

    /** With a custom AMI, only the launch template may be given. */
    record NodegroupVersionRequest(
            String nodegroup,
            @Nullable KubeVersion version,
            @Nullable String releaseVersion,
            Nodegroup.@Nullable Template launchTemplate,
            boolean force) {
        /** EKS chooses its newest AMI release, and the node group keeps its launch template version. */
        public static NodegroupVersionRequest toVersion(String nodegroup, KubeVersion version) {
            return new NodegroupVersionRequest(nodegroup, version, null, null, false);
        }

        public static NodegroupVersionRequest toCustomAmi(
                String nodegroup, Nodegroup.@Nullable Template launchTemplate, boolean force) {
            return new NodegroupVersionRequest(nodegroup, null, null, launchTemplate, force);
        }
    }

    record AddonRequest(
            String addon,
            Version version,
            Conflicts conflicts,
            @Nullable String configurationValues,
            @Nullable String serviceAccountRoleArn) {}

    /** EKS's {@code resolveConflicts}. */
    enum Conflicts {
        NONE,
        OVERWRITE,
        PRESERVE
    }
}
