package dev.upshift.helm;

import dev.upshift.port.ClusterAccess;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** How helm is told which cluster to change. It never falls back on a current context. */
public sealed interface HelmTarget {
    /** The endpoint that EKS names, with the token that we sign. */
    record Direct(ClusterAccess access) implements HelmTarget {}

    /** A context that has been shown to lead to the cluster. Without a file, it is in the usual ones. */
    record Context(@Nullable Path kubeconfig, String name) implements HelmTarget {}
}
