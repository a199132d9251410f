package dev.upshift.aws;

import dev.upshift.aws.client.EksCalls;
import dev.upshift.aws.client.TokenSigner;
import dev.upshift.port.ClusterAccess;
import dev.upshift.port.PortException;
import java.net.URI;
import software.amazon.awssdk.services.eks.model.Certificate;
import software.amazon.awssdk.services.eks.model.Cluster;

/** Provides the API server's address from DescribeCluster, and a token that Upshift signs itself. */
record EksClusterAccess(EksCalls calls, TokenSigner tokens) implements ClusterAccess {

    @Override
    public Endpoint endpoint() {
        Cluster cluster = calls.describeCluster();
        Certificate authority = cluster.certificateAuthority();
        if (cluster.endpoint() == null || authority == null || authority.data() == null) {
            throw new PortException(
                    PortException.Kind.BUSY,
                    "Cluster '" + calls.clusterName() + "' has no API endpoint; its status is "
                            + cluster.statusAsString() + ".",
                    "Run the command again when the cluster is ACTIVE.");
        }
        return new Endpoint(URI.create(cluster.endpoint()), authority.data());
    }

    @Override
    public String token() {
        return tokens.token();
    }

    @Override
    public void discardToken() {
        tokens.discard();
    }
}
