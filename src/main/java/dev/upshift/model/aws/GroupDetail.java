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

    public GroupDetail(
            String nodegroup,
            String nodeRole,
            Map<String, String> tags,
            @Nullable Integer diskSize,
            @Nullable RemoteAccess remoteAccess,
            boolean repairsNodes) {
        this(nodegroup, nodeRole, tags, diskSize, remoteAccess, repairsNodes, null, null);
    }

    /** Without the tags that only AWS may set, or that would make another tool treat the copy as its own. */
    public GroupDetail forCopy() {
        Map<String, String> own = new TreeMap<>(tags);
        own.keySet().removeIf(OutsideOwner::isMark);
        return new GroupDetail(nodegroup, nodeRole, own, diskSize, remoteAccess, repairsNodes, repairLimits, warmPool);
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
