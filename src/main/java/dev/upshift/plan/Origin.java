package dev.upshift.plan;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.Reason;
import dev.upshift.model.UpshiftException;
import dev.upshift.model.Version;
import dev.upshift.model.aws.AddonVersion;
import dev.upshift.model.aws.AmiType;
import dev.upshift.model.aws.Cluster;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.aws.UpdateConfig;
import dev.upshift.model.kube.NodeSet;
import dev.upshift.model.release.Release;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The state of the cluster when the plan was created. The plan is bound to this state, and the validator starts from
 * it. It has no pods, node names or desired sizes, because those change all the time.
 *
 * @param kubelets every node set, including empty managed node groups
 * @param builds the versions that EKS offers of each add-on, from the installed one up
 */
public record Origin(
        String clusterName,
        String clusterArn,
        Instant clusterCreatedAt,
        Instant observedAt,
        KubeVersion version,
        List<Group> nodegroups,
        List<String> fargateProfiles,
        List<Kubelets> kubelets,
        List<InstalledAddon> addons,
        List<AddonVersion> builds,
        @Nullable Release runs) {

    /** {@code surge} is how many instances, and how much maximum size, EKS may add during the node group update. */
    public record Group(
            String name,
            KubeVersion version,
            AmiType amiType,
            int minSize,
            int maxSize,
            int surge,
            UpdateConfig updateConfig,
            Nodegroup.@Nullable Template launchTemplate) {}

    public record Kubelets(
            NodeSet nodes,
            KubeVersion oldest,
            KubeVersion newest,
            @JsonInclude(JsonInclude.Include.NON_EMPTY) List<Hazard> restartHazards) {}

    /** A risk of restarting a workload. A rollout does not use the eviction API, so PDBs do not limit it. */
    public enum Hazard {
        DELETES_EMPTY_DIR,
        EXCEEDS_BUDGET
    }

    /**
     * @param version for a self-managed add-on, its image tag, or null if that tag is not a version
     * @param running in a rollback, the version that kube-proxy's pods run if that is too new, whatever EKS reports
     */
    public record InstalledAddon(
            String name,
            @Nullable Version version,
            boolean managed,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            Version running) {
        public InstalledAddon(String name, @Nullable Version version, boolean managed) {
            this(name, version, managed, null);
        }
    }

    /** Refuses any other cluster, including one that was deleted and created again with the same name. */
    public void requireSame(Cluster cluster) {
        if (!cluster.arn().equals(clusterArn) || !cluster.createdAt().equals(clusterCreatedAt)) {
            throw new UpshiftException(
                    Reason.WRONG_CLUSTER,
                    "The plan was made for %s, created %s, but this is %s, created %s."
                            .formatted(clusterArn, clusterCreatedAt, cluster.arn(), cluster.createdAt()),
                    "Check the credentials and the Region, or create a plan for this cluster.");
        }
    }

    /** The Region and partition are part of the ARN: {@code arn:aws:eks:REGION:ACCOUNT:cluster/NAME}. */
    public String region() {
        return Cluster.regionOf(clusterArn);
    }
}
