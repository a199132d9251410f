package dev.upshift.model.aws;

import dev.upshift.model.KubeVersion;
import dev.upshift.model.Version;
import java.util.List;

/**
 * One add-on version from DescribeAddonVersions.
 *
 * @param defaultFor the cluster versions for which EKS picks this add-on version; it need not be the newest
 */
public record AddonVersion(
        String addon,
        Version version,
        List<KubeVersion> clusterVersions,
        List<KubeVersion> defaultFor,
        boolean requiresConfiguration) {
    public boolean fits(KubeVersion cluster) {
        return clusterVersions.contains(cluster);
    }
}
