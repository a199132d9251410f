package dev.upshift.plan.planner;

import java.util.List;

/**
 * What the user asks of leaving a Fargate profile.
 *
 * @param pins the pods get a node selector for the destination
 * @param workloads {@code NAMESPACE/NAME} of those to move; with any, the profile stays
 * @param testsDns a test pod resolves a name after CoreDNS has moved
 */
public record FargateExit(
        String profile,
        Destination destination,
        boolean pins,
        List<String> workloads,
        boolean keepsProfile,
        boolean testsDns) {
    boolean deletesProfile() {
        return workloads.isEmpty() && !keepsProfile;
    }
}
