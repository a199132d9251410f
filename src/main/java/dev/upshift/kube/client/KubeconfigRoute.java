package dev.upshift.kube.client;

import dev.upshift.model.Reason;
import dev.upshift.model.UpshiftException;
import dev.upshift.port.ClusterAccess;
import dev.upshift.process.Ttys;
import io.fabric8.kubernetes.api.model.AuthInfo;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.internal.CertUtils;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.util.Collections;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Connects through a context of the user's kubeconfig, after checking that its CA is that of the cluster which EKS
 * describes.
 */
public record KubeconfigRoute(ClusterAccess access, Supplier<Kubeconfig> loader, Proxies proxies) implements ApiRoute {
    @Override
    public ApiConnection connect() {
        Kubeconfig kubeconfig = loader.get();
        Config config = kubeconfig.clientConfig();
        ClusterAccess.Endpoint endpoint = access.endpoint();
        requireSameCluster(kubeconfig, config, endpoint);

        // The context's bundle may hold other clusters' CAs as well, so only this cluster's are trusted.
        config.setCaCertFile(null);
        config.setCaCertData(endpoint.certificateAuthorityData());
        proxies.configure(config, kubeconfig.proxyUrl());
        try {
            return ApiConnection.open(config, credentials(kubeconfig, config));
        } catch (KubernetesClientException | IllegalArgumentException e) {
            throw kubeconfig.unusable("its server name, client certificate or key cannot be used", e);
        }
    }

    private static Credentials credentials(Kubeconfig kubeconfig, Config config) {
        AuthInfo user = kubeconfig.user();
        if (user.getExec() != null && user.getToken() == null) {
            ExecPlugin plugin = new ExecPlugin(
                    user.getExec(), kubeconfig.userFile(), kubeconfig::clusterInfo, Ttys.isTty(Ttys.STANDARD_INPUT));
            plugin.addClientCertificateTo(config);
            return plugin;
        }
        return new StoredToken(kubeconfig, config.getAutoOAuthToken());
    }

    private static void requireSameCluster(Kubeconfig kubeconfig, Config config, ClusterAccess.Endpoint endpoint) {
        boolean hasAuthority = config.getCaCertData() != null || config.getCaCertFile() != null;
        if (!hasAuthority || config.isTrustCerts() || !config.getMasterUrl().startsWith("https://")) {
            throw new UpshiftException(
                    Reason.WRONG_CLUSTER,
                    "The " + kubeconfig + " does not verify its server against a certificate authority, so there is no"
                            + " way to tell which cluster it points to.",
                    "Give it an https server and the cluster's certificate-authority-data, and drop"
                            + " insecure-skip-tls-verify. For a tunnel, add 'tls-server-name: "
                            + endpoint.url().getHost() + "'.");
        }
        try {
            Set<Certificate> theirs = certificates(config.getCaCertData(), config.getCaCertFile());
            if (Collections.disjoint(theirs, certificates(endpoint.certificateAuthorityData(), null))) {
                throw new UpshiftException(
                        Reason.WRONG_CLUSTER,
                        "The " + kubeconfig + " trusts a certificate authority that is not this cluster's. It points to"
                                + " a different cluster, whose workloads would be read and changed instead.",
                        "Choose this cluster's context with --context, update it with 'aws eks update-kubeconfig', or"
                                + " leave out --kubeconfig and --context.");
            }
        } catch (IOException | CertificateException | IllegalArgumentException e) {
            throw kubeconfig.unusable("its certificate authority cannot be read", e);
        }
    }

    private static Set<Certificate> certificates(@Nullable String data, @Nullable String file)
            throws IOException, CertificateException {
        try (InputStream pem = CertUtils.getInputStreamFromDataOrFile(data, file)) {
            return Set.copyOf(CertificateFactory.getInstance("X.509").generateCertificates(pem));
        }
    }

    /** A token in the kubeconfig, or in a file that something else keeps fresh. */
    private record StoredToken(
            Kubeconfig kubeconfig, @Nullable String inline) implements Credentials {
        @Override
        public Optional<String> token() {
            String file = kubeconfig.user().getTokenFile();
            if (file == null) {
                return Optional.ofNullable(inline);
            }
            try {
                return Optional.of(Files.readString(kubeconfig.userFile().resolveSibling(file))
                        .strip());
            } catch (IOException e) {
                throw kubeconfig.unusable("its tokenFile " + file + " cannot be read", e);
            }
        }
    }
}
