package dev.upshift.port;

import java.net.URI;

/** Gives the Kubernetes adapter the API server's endpoint and a bearer token, both from AWS. */
public interface ClusterAccess {
    /** Asks EKS again each time: addresses change during an upgrade, and the CA can be rotated. */
    Endpoint endpoint();

    /** A bearer token with minutes of life left. Cheap enough to call for every request. */
    String token();

    /** Makes the next {@link #token()} a newly signed one, after the server has refused the last. */
    void discardToken();

    /** The CA is base64 of PEM, as DescribeCluster and kubeconfigs give it. */
    record Endpoint(URI url, String certificateAuthorityData) {}
}
