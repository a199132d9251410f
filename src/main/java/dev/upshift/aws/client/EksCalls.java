package dev.upshift.aws.client;

import dev.upshift.model.Reason;
import dev.upshift.model.Target;
import dev.upshift.model.UpshiftException;
import dev.upshift.port.PortException;
import java.util.Optional;
import java.util.function.Function;
import software.amazon.awssdk.services.eks.EksClient;
import software.amazon.awssdk.services.eks.model.Addon;
import software.amazon.awssdk.services.eks.model.Cluster;
import software.amazon.awssdk.services.eks.model.FargateProfile;
import software.amazon.awssdk.services.eks.model.Nodegroup;

/** Makes the EKS API calls for one cluster, so that every call reports a missing cluster with the same error. */
public record EksCalls(Target.Eks target, Clients clients) {
    private static final String NO_CLUSTER = "No cluster found";

    public String clusterName() {
        return target.name();
    }

    /**
     * EKS uses one exception for every missing resource. Only its text distinguishes a missing cluster from a missing
     * node group.
     */
    public <T> T call(String operation, Function<EksClient, T> call) {
        try {
            return clients.eks(operation, call);
        } catch (PortException e) {
            if (e.kind() == PortException.Kind.NOT_FOUND
                    && e.problem().message().contains(NO_CLUSTER)) {
                throw noSuchCluster();
            }
            throw e;
        }
    }

    public <T> Optional<T> find(String operation, Function<EksClient, T> call) {
        return AwsFailures.ifFound(() -> call(operation, call));
    }

    /** For calls that name nothing but the cluster, so that nothing else can be missing. */
    public <T> T onCluster(String operation, Function<EksClient, T> call) {
        return find(operation, call).orElseThrow(this::noSuchCluster);
    }

    public Cluster describeCluster() {
        Cluster cluster = onCluster(
                        "DescribeCluster", eks -> eks.describeCluster(request -> request.name(target.name())))
                .cluster();
        if (cluster == null) {
            throw AwsFailures.unreadable("a description of cluster " + target.name(), null);
        }
        if (cluster.connectorConfig() != null) {
            throw unsupported(
                    "is only registered through the EKS Connector", "the tools of the platform that hosts it");
        }
        if (cluster.outpostConfig() != null) {
            throw unsupported("is a local cluster on AWS Outposts", "AWS's procedure for local clusters");
        }
        return cluster;
    }

    private UpshiftException unsupported(String what, String instead) {
        return new UpshiftException(
                Reason.UNSUPPORTED_CLUSTER,
                "Cluster '" + target.name() + "' " + what + ". Upshift handles only clusters whose control plane EKS"
                        + " runs in an AWS Region.",
                "Upgrade it with " + instead + ".");
    }

    private UpshiftException noSuchCluster() {
        return new UpshiftException(
                Reason.NO_SUCH_CLUSTER,
                "This AWS account has no EKS cluster named '" + target.name() + "' in " + target.region() + ".",
                "Check the name, --region and --profile; 'aws eks list-clusters --region " + target.region()
                        + "' lists the clusters.");
    }

    public Optional<Nodegroup> describeNodegroup(String name) {
        return find(
                        "DescribeNodegroup",
                        eks -> eks.describeNodegroup(
                                request -> request.clusterName(clusterName()).nodegroupName(name)))
                .map(answer -> AwsFields.required(answer.nodegroup(), "node group " + name));
    }

    public Optional<Addon> describeAddon(String name) {
        return find(
                        "DescribeAddon",
                        eks -> eks.describeAddon(
                                request -> request.clusterName(clusterName()).addonName(name)))
                .map(answer -> AwsFields.required(answer.addon(), "add-on " + name));
    }

    public Optional<FargateProfile> describeFargateProfile(String name) {
        return find(
                        "DescribeFargateProfile",
                        eks -> eks.describeFargateProfile(
                                request -> request.clusterName(clusterName()).fargateProfileName(name)))
                .map(answer -> AwsFields.required(answer.fargateProfile(), "Fargate profile " + name));
    }
}
