package dev.upshift.model.aws;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The details of a node group that are needed only to replace or delete it.
 *
 * @param diskSize in GiB; missing where a launch template decides
 */
public record GroupDetail(
        String nodegroup,
        String nodeRole,
        Map<String, String> tags,
        @Nullable Integer diskSize,
        @Nullable RemoteAccess remoteAccess,
        boolean repairsNodes,
        @Nullable RepairLimits repairLimits,
        @Nullable WarmPool warmPool) {
    /** The tag of a temporary node group. Its value names the node group that it is a copy of. */
    public static final String TEMPORARY_TAG = "upshift.dev/temporary-copy-of";

    /** A node group with EKS's defaults: no remote access, node repair or warm pool. */
    public static GroupDetail of(String nodegroup, String nodeRole, Map<String, String> tags) {
        return new GroupDetail(nodegroup, nodeRole, tags, null, null, false, null, null);
    }

    public GroupDetail named(String name) {
        return new GroupDetail(name, nodeRole, tags, diskSize, remoteAccess, repairsNodes, repairLimits, warmPool);
    }

    /** Without the tags that only AWS may set, or that would make another tool treat the copy as its own. */
    public GroupDetail forCopy() {
        Map<String, String> own = new TreeMap<>(tags);
        own.keySet().removeIf(OutsideOwner::isMark);
        return new GroupDetail(nodegroup, nodeRole, own, diskSize, remoteAccess, repairsNodes, repairLimits, warmPool);
    }

    /** Node repair would hide a bad node version, and a warm pool would only cost money. */
    public GroupDetail forTemporaryCopy() {
        Map<String, String> marked = new TreeMap<>(forCopy().tags());
        marked.put(TEMPORARY_TAG, nodegroup);
        return new GroupDetail(nodegroup, nodeRole, marked, diskSize, remoteAccess, false, null, null);
    }

    public boolean hasTemporaryTag() {
        return tags.containsKey(TEMPORARY_TAG);
    }

    /** The rest of {@code nodeRepairConfig}, under EKS's names. */
    public record RepairLimits(
            @Nullable Integer maxUnhealthyNodeThresholdCount,
            @Nullable Integer maxUnhealthyNodeThresholdPercentage,
            @Nullable Integer maxParallelNodesRepairedCount,
            @Nullable Integer maxParallelNodesRepairedPercentage,
            List<RepairOverride> nodeRepairConfigOverrides) {
        public static final RepairLimits NONE = new RepairLimits(null, null, null, null, List.of());
    }

    public record RepairOverride(
            @Nullable String nodeMonitoringCondition,
            @Nullable String nodeUnhealthyReason,
            @Nullable Integer minRepairWaitTimeMins,
            @Nullable String repairAction) {}

    /** An enabled {@code warmPoolConfig}, under EKS's names. */
    public record WarmPool(
            @Nullable Integer minSize,
            @Nullable Integer maxGroupPreparedCapacity,
            @Nullable String poolState,
            @Nullable Boolean reuseOnScaleIn) {}

    public record RemoteAccess(String keyName, List<String> securityGroups) {}
}
