package dev.upshift.aws.mapping;

import dev.upshift.aws.client.AwsFields;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.aws.Cluster;
import dev.upshift.model.aws.ClusterVersion;
import dev.upshift.model.aws.FargateProfile;
import dev.upshift.model.aws.Status;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import software.amazon.awssdk.services.eks.model.ClusterHealth;
import software.amazon.awssdk.services.eks.model.ClusterVersionInformation;
import software.amazon.awssdk.services.eks.model.RemoteNetworkConfigResponse;
import software.amazon.awssdk.services.eks.model.VpcConfigResponse;

/** Maps the EKS API's descriptions of a cluster, its Fargate profiles and the available Kubernetes versions. */
public final class ClusterMapper {
    private ClusterMapper() {}

    public static Cluster cluster(software.amazon.awssdk.services.eks.model.Cluster answer) {
        VpcConfigResponse network = answer.resourcesVpcConfig();
        RemoteNetworkConfigResponse remote = answer.remoteNetworkConfig();
        // A cluster that was never given a policy gets extended support.
        boolean extendedSupport = answer.upgradePolicy() == null
                || !"STANDARD".equals(answer.upgradePolicy().supportTypeAsString());
        return new Cluster(
                AwsFields.required(answer.name(), "the cluster's name"),
                AwsFields.required(answer.arn(), "the cluster's ARN"),
                Objects.requireNonNullElse(answer.createdAt(), Instant.EPOCH),
                AwsFields.required(answer.version(), KubeVersion::tryParse, "the cluster's version"),
                AwsFields.text(answer.platformVersion()),
                AwsFields.constant(answer.statusAsString(), Status.UNKNOWN),
                network == null ? List.of() : List.copyOf(network.subnetIds()),
                AwsFields.each(
                        answer.health(),
                        ClusterHealth::issues,
                        issue -> AwsFields.issue(issue.codeAsString(), issue.message(), issue.resourceIds())),
                extendedSupport,
                answer.computeConfig() != null
                        && AwsFields.flag(answer.computeConfig().enabled()),
                remote != null && !remote.remoteNodeNetworks().isEmpty(),
                Map.copyOf(answer.tags()),
                answer.kubernetesNetworkConfig() != null
                        && "ipv6".equals(answer.kubernetesNetworkConfig().ipFamilyAsString()));
    }

    public static Optional<ClusterVersion> clusterVersion(ClusterVersionInformation answer) {
        return AwsFields.kubeVersion(answer.clusterVersion())
                .map(version -> new ClusterVersion(
                        version,
                        AwsFields.date(answer.releaseDate()),
                        AwsFields.date(answer.endOfStandardSupportDate()),
                        AwsFields.date(answer.endOfExtendedSupportDate())));
    }

    public static FargateProfile fargateProfile(software.amazon.awssdk.services.eks.model.FargateProfile answer) {
        return new FargateProfile(
                AwsFields.required(answer.fargateProfileName(), "the name of a Fargate profile"),
                AwsFields.constant(answer.statusAsString(), Status.UNKNOWN),
                answer.selectors().stream()
                        .map(selector -> new FargateProfile.Selector(
                                AwsFields.text(selector.namespace()), Map.copyOf(selector.labels())))
                        .toList());
    }
}
