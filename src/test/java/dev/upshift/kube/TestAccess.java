package dev.upshift.kube;

import dev.upshift.lab.cluster.Authority;
import dev.upshift.port.ClusterAccess;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** Stands in for EKS: an endpoint that can move, and tokens numbered from 1. */
public final class TestAccess implements ClusterAccess {
    private final AtomicInteger token = new AtomicInteger(1);
    private volatile Endpoint endpoint;

    TestAccess(URI url, Authority authority) {
        moveTo(url, authority);
    }

    public void moveTo(URI url, Authority authority) {
        endpoint = new Endpoint(url, authority.data());
    }

    @Override
    public Endpoint endpoint() {
        return endpoint;
    }

    @Override
    public String token() {
        return "token-" + token.get();
    }

    @Override
    public void discardToken() {
        token.incrementAndGet();
    }

    /** With no variable of the machine's own. */
    public KubeSession open(@Nullable Path kubeconfig, @Nullable String context, Map<String, String> environment) {
        return KubeSession.open(this, kubeconfig, context, environment, Duration.ofSeconds(45));
    }
}
