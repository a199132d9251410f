package dev.upshift.model.aws;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.ObjectKind;
import dev.upshift.model.ObjectRef;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/**
 * An EKS cluster. {@code createdAt} belongs to the cluster's identity: one that is deleted and made again has the same
 * ARN.
 */
public record Cluster(
        String name,
        String arn,
        Instant createdAt,
        KubeVersion version,
        String platformVersion,
        Status status,
        List<String> subnetIds,
        List<Issue> healthIssues,
        boolean extendedSupport,
        boolean autoMode,
        boolean hybridNodes,
        Map<String, String> tags,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean ipv6) {

    public ObjectRef ref() {
        return ObjectKind.CLUSTER.named(name);
    }

    public String region() {
        return regionOf(arn);
    }

    public static String regionOf(String clusterArn) {
        return clusterArn.split(":", -1)[3];
    }
}
