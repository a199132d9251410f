package dev.upshift.sandbox.spec;

import dev.upshift.model.KubeVersion;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The nodes that a workload can run on. Its pods crash on every other node.
 *
 * @param amiReleases the AMI releases of managed node groups that work; if there are none, only the kubelet matters
 */
public record WorkingNodes(KubeVersion newestKubelet, List<String> amiReleases) {

    /** @param amiRelease missing for a node that the sandbox did not launch for a managed node group */
    public boolean include(KubeVersion kubelet, @Nullable String amiRelease) {
        return !kubelet.isAfter(newestKubelet)
                && (amiRelease == null || amiReleases.isEmpty() || amiReleases.contains(amiRelease));
    }
}
