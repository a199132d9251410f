package dev.upshift.helm;

import dev.upshift.port.ClusterAccess;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Tells Helm which cluster to change. Helm is never left to fall back to the current context. */
public sealed interface HelmTarget {
    /** The endpoint that EKS reports, with a token that Upshift signs. */
    record Direct(ClusterAccess access) implements HelmTarget {}

    /**
     * A context that has been verified to point to the cluster. Without a file, the default kubeconfig files are used.
     */
    record Context(@Nullable Path kubeconfig, String name) implements HelmTarget {}
}
