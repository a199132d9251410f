package dev.upshift.kube.client;

import dev.upshift.port.ClusterAccess;
import io.fabric8.kubernetes.client.Config;
import java.util.Optional;

/**
 * Connects to the endpoint and CA that EKS reports, with a token that Upshift signs. No kubeconfig or service account
 * is read.
 */
public record DirectRoute(ClusterAccess access, Proxies proxies) implements ApiRoute {
    @Override
    public ApiConnection connect() {
        ClusterAccess.Endpoint endpoint = access.endpoint();
        Config config = Config.empty();
        config.setMasterUrl(endpoint.url().toString());
        config.setCaCertData(endpoint.certificateAuthorityData());
        proxies.configure(config, null);
        return ApiConnection.open(config, new SignedToken(access));
    }

    private record SignedToken(ClusterAccess access) implements Credentials {
        @Override
        public Optional<String> token() {
            return Optional.of(access.token());
        }

        @Override
        public void discard() {
            access.discardToken();
        }
    }
}
