package dev.upshift.kube;

import dev.upshift.kube.client.ApiRoute;
import dev.upshift.kube.client.ApiServer;
import dev.upshift.kube.client.DirectRoute;
import dev.upshift.kube.client.Kubeconfig;
import dev.upshift.kube.client.KubeconfigRoute;
import dev.upshift.kube.client.Proxies;
import dev.upshift.port.BackupPort;
import dev.upshift.port.ClusterAccess;
import dev.upshift.port.HelmStoragePort;
import dev.upshift.port.KarpenterPort;
import dev.upshift.port.KubePort;
import dev.upshift.port.LeasePort;
import dev.upshift.port.PrometheusPort;
import dev.upshift.port.RbacPort;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The connection to one cluster's API server, and the ports that use it. It is thread-safe. */
public final class KubeSession implements AutoCloseable {
    private static final Duration CALL_TIMEOUT = Duration.ofSeconds(45);

    private final ApiServer server;

    private final @Nullable String context;

    private KubeSession(ApiServer server, @Nullable String context) {
        this.server = server;
        this.context = context;
    }

    /**
     * With neither a kubeconfig nor a context, calls go to the endpoint that EKS names, with a token that Upshift
     * signs, and nothing is asked of EKS until the first call. With either, they follow that context, which must be
     * this cluster's.
     */
    public static KubeSession open(ClusterAccess access, @Nullable Path kubeconfig, @Nullable String context) {
        return open(access, kubeconfig, context, System.getenv(), CALL_TIMEOUT);
    }

    public static KubeSession open(
            ClusterAccess access,
            @Nullable Path kubeconfig,
            @Nullable String context,
            Map<String, String> environment,
            Duration timeout) {
        Proxies proxies = new Proxies(environment);
        if (kubeconfig == null && context == null) {
            return new KubeSession(new ApiServer(new DirectRoute(access, proxies), timeout), null);
        }
        // The current context is looked up once: another terminal may switch it during a run.
        String chosen = Kubeconfig.load(kubeconfig, context, environment).contextName();
        ApiRoute route = new KubeconfigRoute(access, () -> Kubeconfig.load(kubeconfig, chosen, environment), proxies);
        ApiServer server = new ApiServer(route, timeout);
        server.connect();
        return new KubeSession(server, chosen);
    }

    /** The name of the context that calls follow, if they follow one. */
    public Optional<String> context() {
        return Optional.ofNullable(context);
    }

    public KubePort.Writer kube() {
        return new KubeWriter(server);
    }

    public KarpenterPort.Writer karpenter() {
        return new KarpenterAdapter(server);
    }

    public HelmStoragePort.Writer helmStorage() {
        return new HelmStorageAdapter(server);
    }

    public PrometheusPort prometheus() {
        return new PrometheusProxy(server);
    }

    public RbacPort rbac() {
        return new AccessReviews(server);
    }

    public LeasePort.Writer lease() {
        return new LeaseAdapter(server);
    }

    public BackupPort.Writer backups() {
        return new BackupAdapter(server);
    }

    @Override
    public void close() {
        server.close();
    }
}
