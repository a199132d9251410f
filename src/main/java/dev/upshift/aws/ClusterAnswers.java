package dev.upshift.aws;

import dev.upshift.model.KubeVersion;
import dev.upshift.model.aws.Cluster;
import dev.upshift.model.aws.ClusterVersion;
import dev.upshift.model.aws.FargateProfile;
import dev.upshift.model.aws.Issue;
import dev.upshift.model.aws.Status;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.eks.model.ClusterHealth;
import software.amazon.awssdk.services.eks.model.ClusterVersionInformation;
import software.amazon.awssdk.services.eks.model.RemoteNetworkConfigResponse;
import software.amazon.awssdk.services.eks.model.VpcConfigResponse;

/** Reads what EKS says of a cluster, its Fargate profiles and the versions on offer. */
final class ClusterAnswers {
    private ClusterAnswers() {}

    static Cluster cluster(software.amazon.awssdk.services.eks.model.Cluster answer) {
        VpcConfigResponse network = answer.resourcesVpcConfig();
        RemoteNetworkConfigResponse remote = answer.remoteNetworkConfig();
        // A cluster that was never given a policy gets extended support.
        boolean extendedSupport = answer.upgradePolicy() == null
                || !"STANDARD".equals(answer.upgradePolicy().supportTypeAsString());
        return new Cluster(
                Fields.required(answer.name(), "the cluster's name"),
                Fields.required(answer.arn(), "the cluster's ARN"),
                Objects.requireNonNullElse(answer.createdAt(), Instant.EPOCH),
                Fields.required(answer.version(), KubeVersion::tryParse, "the cluster's version"),
                Fields.text(answer.platformVersion()),
                Fields.constant(answer.statusAsString(), Status.UNKNOWN),
                network == null ? List.of() : List.copyOf(network.subnetIds()),
                issues(answer.health()),
                extendedSupport,
                answer.computeConfig() != null
                        && Fields.flag(answer.computeConfig().enabled()),
                remote != null && !remote.remoteNodeNetworks().isEmpty(),
                Map.copyOf(answer.tags()),
                answer.kubernetesNetworkConfig() != null
                        && "ipv6".equals(answer.kubernetesNetworkConfig().ipFamilyAsString()));
    }

    private static List<Issue> issues(@Nullable ClusterHealth health) {
        if (health == null) {
            return List.of();
        }
        return health.issues().stream()
                .map(issue -> Fields.issue(issue.codeAsString(), issue.message(), issue.resourceIds()))
                .toList();
    }

    static Optional<ClusterVersion> clusterVersion(ClusterVersionInformation answer) {
        return Fields.kubeVersion(answer.clusterVersion())
                .map(version -> new ClusterVersion(
                        version,
                        Fields.date(answer.releaseDate()),
                        Fields.date(answer.endOfStandardSupportDate()),
                        Fields.date(answer.endOfExtendedSupportDate())));
    }

    static FargateProfile fargateProfile(software.amazon.awssdk.services.eks.model.FargateProfile answer) {
        return new FargateProfile(
                Fields.required(answer.fargateProfileName(), "the name of a Fargate profile"),
                Fields.constant(answer.statusAsString(), Status.UNKNOWN),
                answer.selectors().stream()
                        .map(selector -> new FargateProfile.Selector(
                                Fields.text(selector.namespace()), Map.copyOf(selector.labels())))
                        .toList());
    }
}
