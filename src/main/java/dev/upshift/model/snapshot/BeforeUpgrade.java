package dev.upshift.model.snapshot;

import dev.upshift.model.Version;
import java.util.List;
import java.util.Map;

/**
 * The record that an upgrade stores in the cluster for a later rollback.
 *
 * @param baseline what was healthy when the upgrade was planned, or just before the control plane moved
 * @param addons the versions that ran when the upgrade's stage began
 * @param cordonedNodes those that somebody had cordoned before EKS updated any node group
 */
public record BeforeUpgrade(
        int formatVersion, Baseline baseline, Map<String, Version> addons, List<String> cordonedNodes) {

    public static final int FORMAT_VERSION = 1;
}
