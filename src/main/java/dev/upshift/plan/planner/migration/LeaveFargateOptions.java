package dev.upshift.plan.planner.migration;

import java.util.List;

/**
 * The user's options for leaving a Fargate profile.
 *
 * @param pins the pods get a node selector for the destination
 * @param workloads {@code NAMESPACE/NAME} of those to move; with any, the profile stays
 * @param testsDns a test pod resolves a name after CoreDNS has moved
 */
public record LeaveFargateOptions(
        String profile,
        MoveDestination destination,
        boolean pins,
        List<String> workloads,
        boolean keepsProfile,
        boolean testsDns) {
    public boolean deletesProfile() {
        return workloads.isEmpty() && !keepsProfile;
    }
}
